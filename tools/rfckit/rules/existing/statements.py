"""What an RFC says of the existing API, against the index."""

from collections.abc import Iterable, Iterator

from rfckit.analysis.existing.age import age_of
from rfckit.analysis.existing.claims import (
    is_pending,
    is_planned,
    is_taken_for_granted,
    quoted_signatures,
    said_to_be_lacking,
)
from rfckit.analysis.model import Mention, Signature
from rfckit.analysis.names.near_misses import NearMisses
from rfckit.analysis.rfc.naming import spelt_out
from rfckit.api.catalogue import Missing
from rfckit.api.model import Api
from rfckit.counterparts.libraries import library_of
from rfckit.findings import Problem, Related, Text
from rfckit.rules.api.prior_art import misquotations
from rfckit.rules.registry import Context, rule
from rfckit.signatures.diff import ChangeKind, diff
from rfckit.signatures.printing import printed
from rfckit.spelling import key_of, last_part


@rule("error")
def api_unknown(context: Context) -> Iterable[Problem]:
    """The design builds on an API that does not exist, or any section says that it exists.

    It cannot be implemented as written. A name that the RFC defines, or calls new or missing, is left alone.
    One that may be on its way gets only a warning.

    ~~~markdown bad
    # paddle.log_trace

    ## Design

    It calls `paddle.trace` and `paddle.safe_log`.
    ~~~

    ~~~markdown good
    # paddle.log_trace

    ## Design

    It calls `paddle.trace` and `paddle.log`.
    ~~~
    """
    return _unknown(context) if _is_answerable(context) else ()


@rule("warning")
def api_exists(context: Context) -> Iterable[Problem]:
    """The RFC says that the package lacks an API which it has.

    The proposal may then be needless, or could build on that API.

    ~~~markdown bad
    # paddle.log_ratio

    Paddle has no `paddle.log1p`.
    ~~~

    ~~~markdown good
    # paddle.log_ratio

    Paddle has no `paddle.log_ratio`.
    ~~~
    """
    return _existing(context) if _is_answerable(context) else ()


@rule("warning")
def api_misquoted(context: Context) -> Iterable[Problem]:
    """The section on the current state quotes an existing API with a parameter, default or order that it does not have.

    Reviewers judge the proposal against that quotation. Leaving parameters out is no fault.

    ~~~markdown bad
    # paddle.log_trace

    ## Current state

    The nearest API has the signature `paddle.trace(x, offset=1, axis1=0, axis2=1)`.
    ~~~

    ~~~markdown good
    # paddle.log_trace

    ## Current state

    The nearest API has the signature `paddle.trace(x, offset=0, axis1=0, axis2=1)`.
    ~~~
    """
    return _misquoted(context) if _is_answerable(context) else ()


@rule("hint")
def shipped_outdated(context: Context) -> Iterator[Problem]:
    """An RFC that is older than the installed release says something that does not hold today.

    It stands in for `api-unknown`, `api-exists`, `api-misquoted` and `api-prior-art`, since the RFC may have been right
    in its day.

    ~~~markdown bad 20190101_api_design_for_log_ratio.md
    # paddle.log_ratio

    Paddle has no `paddle.log1p`.
    ~~~

    ~~~markdown good 20190101_api_design_for_log1p.md
    # paddle.log1p

    Paddle has no `paddle.log1p`.
    ~~~
    """
    if context.proposal.names and not _is_answerable(context):
        for untruths in (_unknown, _existing, _misquoted, misquotations):
            yield from untruths(context)


def _is_answerable(context: Context) -> bool:
    """Whether it proposes an API, and is not older than the release."""
    return bool(context.proposal.names) and age_of(context.analysis, context.catalogue) != "older"


def _unknown(context: Context) -> Iterator[Problem]:
    analysis, profile, release = context.analysis, context.project.profile, context.catalogue.release
    roots, own = (profile.package, *profile.import_names), {key_of(name) for name in context.proposal.names}
    uses: dict[str, list[Mention]] = {}
    for mention in (each for each in context.proposal.mentions if each.name.text.partition(".")[0] in roots):
        name = spelt_out(mention.name.text, profile)
        missing = context.catalogue.resolve(name)
        is_unknown = isinstance(missing, Missing) and not name.startswith(profile.retired + profile.private_modules)
        is_own = not own.isdisjoint(key_of(part.removesuffix("_grad")) for part in name.split("."))
        if is_unknown and not is_own and is_taken_for_granted(mention, analysis):
            uses.setdefault(name, []).append(mention)
    for name, (first, *others) in list(uses.items())[:100]:
        near_misses = NearMisses(context.proposal, context.catalogue, profile)
        if not near_misses.meant(first) and not is_planned(name, analysis):  # api-misspelt reports slips
            message = Text(
                f"{release} has no `{name}`; build on an API that exists, or propose this one too",
                f"{release} 中没有 `{name}`；请改用已有的 API，或在本文中一并提出",
            )
            related = tuple(Related(each.name.span, Text("also used here", "此处也用到")) for each in others)
            moved = near_misses.meant(first._replace(role="design"))  # where a namesake in another module counts
            doubtful = _may_be_awaited(name, uses[name], context)
            yield Problem(first.name.span, message, first.name.text, moved, related=related, doubtful=doubtful)


def _may_be_awaited(name: str, uses: list[Mention], context: Context) -> bool:
    """Unless the RFC says that it exists, an API that a cited library has may be what another RFC is adding."""
    analysis = context.analysis
    if is_pending(name, analysis):
        return True
    is_claimed = any(is_taken_for_granted(use._replace(role="other"), analysis) for use in uses)
    is_wanted = any(library_of(library).named(key_of(name)) for library in context.names.quoted.libraries)
    return is_wanted and not (is_claimed or context.catalogue.named(key_of(name)))


def _existing(context: Context) -> Iterator[Problem]:
    profile, release = context.project.profile, context.catalogue.release
    own = {last_part(name): name for name in reversed(context.proposal.names)}
    for word, span in said_to_be_lacking(context.analysis):
        name = spelt_out(word, profile) if "." in word else own.get(word, f"{profile.package}.{word}")
        api = context.catalogue.find(name)
        if not api or not api.public:
            continue
        # The RFC's own API may have shipped since, unless the RFC is younger than the release.
        if last_part(name) not in own or age_of(context.analysis, context.catalogue) == "current":
            message = Text(
                f"{release} does have `{name}`; build on it, or say what it lacks",
                f"{release} 已有 `{name}`；请基于它设计，或说明它的不足",
            )
            yield Problem(span, message, word)


def _misquoted(context: Context) -> Iterator[Problem]:
    for quoted, is_announced in quoted_signatures(context.analysis):
        api = context.catalogue.find(quoted.api)
        if not (api and api.params and quoted.params) or api.is_open:
            continue
        if wrong := _first_misquotation(quoted, api, is_announced):
            real = f"{quoted.api}({printed(api.params, annotations=False)})"
            message = Text(
                f"`{wrong}` is misquoted; in {context.catalogue.release} it is `{real}`",
                f"`{wrong}` 引用有误；{context.catalogue.release} 中为 `{real}`",
            )
            yield Problem(next(each.span for each in quoted.params if each.name == wrong), message, wrong, real)


def _first_misquotation(quoted: Signature, api: Api, is_announced: bool) -> str | None:
    """The first parameter that is wrong. Unless `quoted` is surely a signature, it may be a call with other values."""
    trailing = api.param_names[-1:] == quoted.param_names[-1:] and quoted.params[-1].default == "None"
    is_signature = is_announced or trailing
    for change in diff(quoted.params, api.params or (), aliases=api.aliases, method=api.kind == "method"):
        if (written := change.old) is None or written.name in api.aliases or written.stars:
            continue
        is_other_name = change.kind in (ChangeKind.REMOVED, ChangeKind.RENAMED)
        if is_other_name and (is_signature or (written.default and not api.accepts(written.name))):
            return written.name
        if is_signature and change.kind in (ChangeKind.DEFAULT_CHANGED, ChangeKind.MOVED):
            return written.name
    return None
