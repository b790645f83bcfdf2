"""The dotted names that the text mentions, against the proposed ones and those that exist."""

from collections import Counter
from collections.abc import Iterator

from rfckit.api.catalogue import Missing
from rfckit.findings import Problem, Text, replace_with
from rfckit.proposal.model import Mention
from rfckit.proposal.rfc.naming import is_method, spelt_out
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, is_class_name, key_of, last_part, slips


@rule("warning")
def api_misspelt(context: Context) -> Iterator[Problem]:
    """A dotted name does not exist, and is a near miss of one that does or of the one proposed.

    A name that is simply unknown is left alone: it may be planned, or belong to an older release. The fix is safe
    where only the package's name or the case of a letter is wrong.

    ~~~markdown bad
    The result starts as `paddel.zeros`.
    ~~~

    ~~~markdown good
    The result starts as `paddle.zeros`.
    ~~~
    """
    proposal = context.proposal
    judged = {each.name.span.start for each in proposal.namings if each.overruled_by}
    counts = Counter(each.name.text for each in proposal.mentions)
    verdicts: dict[str, str | None] = {}
    for mention in (each for each in proposal.mentions if each.name.span.start not in judged):
        name, span = mention.name
        if name not in verdicts:
            verdicts[name] = _meant(mention, counts, context)
        if right := verdicts[name]:
            safe = name.lower() == right.lower() or name.partition(".")[2] == right.partition(".")[2]
            message = Text(f"`{name}` should be `{right}`", f"`{name}` 应为 `{right}`")
            yield Problem(span, message, name, right, fix=replace_with(span, right, safe=safe))


def _meant(mention: Mention, counts: Counter[str], context: Context) -> str | None:
    profile, name = context.project.profile, mention.name.text
    full = spelt_out(name, profile)
    if not full.startswith(f"{profile.package}."):
        return _with_root_mended(name, counts, context)
    if any(f"{each}.".startswith(f"{full}.") or full.startswith(f"{each}.") for each in context.proposal.names):
        return None
    missing = context.catalogue.resolve(full)
    if not isinstance(missing, Missing) or full.startswith(tuple(profile.retired)):
        return None
    right = _proposed_instead(full, counts, context) or _existing_instead(full, missing, context)
    written_root = name[: len(name) - len(last_part(name))]
    return written_root + last_part(right) if right and full.rpartition(".")[0] == right.rpartition(".")[0] else right


def _with_root_mended(name: str, counts: Counter[str], context: Context) -> str | None:
    """`paddel.zeros`, where `paddle.zeros` exists; `ttorch.div`, where the RFC also has `torch.div`."""
    profile = context.project.profile
    root, _, rest = name.partition(".")
    if root.lower() in profile.frameworks or root.lower() in context.catalogue.words:
        return None
    right_root = closest(root, [profile.package, last_part(profile.receiver or ""), *profile.frameworks])
    mended = f"{right_root}.{rest}"
    full = spelt_out(mended, profile)
    is_ours = context.catalogue.exists(full) or any(
        key_of(each) == key_of(full) or slips(each, full) for each in context.proposal.names
    )
    return mended if right_root and counts[name] < 5 and (is_ours or counts[mended]) else None


def _proposed_instead(full: str, counts: Counter[str], context: Context) -> str | None:
    profile, names = context.project.profile, context.proposal.names
    path, _, last = full.rpartition(".")
    if is_method(full, profile):
        functions = [last_part(each) for each in names]
        right = None if last.rstrip("_") in functions else closest(last, functions)
        return right and f"{path}.{right}"
    for each in (each for each in names if not is_method(each, profile)):
        own_path, _, own_last = each.rpartition(".")
        if last.rstrip("_") == own_last.rstrip("_"):
            if profile.receiver and path == profile.receiver.lower():
                return f"{profile.receiver}.{last}"
            # A deeper path is the file that will define it.
            return (
                None
                if path.startswith(f"{own_path}.") and own_path != profile.package or path == own_path
                else f"{own_path}.{last}"
            )
    siblings = [each for each in names if is_class_name(each) == is_class_name(full) or each.rpartition(".")[0] == path]
    right_last = closest(last, map(last_part, siblings))
    return next((each for each in siblings if last_part(each) == right_last), None)


def _existing_instead(full: str, missing: Missing, context: Context) -> str | None:
    catalogue = context.catalogue
    parts = full.split(".")
    at = parts.index(missing.attribute, 1)
    if any(key_of(each) == key_of(missing.attribute) for each in context.proposal.names):
        return None
    members = catalogue.members(missing.container)
    public = (
        name
        for name, target in members.items()
        if target not in catalogue.index.apis or catalogue.index.apis[target].public
    )
    right = closest(missing.attribute, public)
    mended = ".".join([*parts[:at], right or "", *parts[at + 1 :]])
    return mended if right and catalogue.exists(mended) else None
