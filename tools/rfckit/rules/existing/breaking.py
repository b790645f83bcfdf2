"""The rule on a change to an existing API that breaks its callers."""

from collections.abc import Iterator

from rfckit.analysis.existing.age import age_of
from rfckit.analysis.existing.changes import admits_breaking, changed_apis
from rfckit.analysis.model import Signature
from rfckit.api.model import Api
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule
from rfckit.signatures.diff import ChangeKind, ParameterChange, counterparts, diff
from rfckit.signatures.printing import printed

# What breaks, and the cure. {0} is the parameter, {1} its new name or the one that it displaces, {2} its old default.
_WORDING = {
    ChangeKind.ADDED: Text("the new {0} is required; give it a default", "新增的 {0} 是必选参数；请给它默认值"),
    ChangeKind.REMOVED: Text("{0} is gone; keep it", "{0} 被删除；请保留它"),
    ChangeKind.RENAMED: Text("{0} becomes {1}; keep the name", "{0} 改名为 {1}；请保留原名"),
    ChangeKind.MOVED: Text("{0} takes the position of {1}; put it later", "{0} 占用了 {1} 的位置；请把它放到后面"),
    ChangeKind.KIND: Text("{0} cannot be passed as before; allow that", "{0} 不能再按原方式传入；请保留原方式"),
    ChangeKind.DEFAULT_LOST: Text("{0} loses its default {2}; keep it", "{0} 失去了默认值 {2}；请保留它"),
    ChangeKind.DEFAULT_CHANGED: Text("the default of {0} was {2}; keep it", "{0} 的默认值原为 {2}；请保留原值"),
}


@rule("error")
def api_breaking_change(context: Context) -> Iterator[Problem]:
    """A change to an existing API breaks its callers, and the RFC does not say so.

    Callers break when a parameter is removed, renamed or moved, when a default changes or goes, and when a new
    parameter is required or takes another's position. A new parameter just before a final `name` is the custom, and
    is accepted. An RFC that is older than the installed release answers only for the parameters that it would add.

    ~~~markdown bad
    # paddle.nanmean

    This adds a parameter, `fill`, to the existing `paddle.nanmean`.

    `paddle.nanmean(x, axis=None, fill=None, keepdim=False, name=None)`
    ~~~

    ~~~markdown good
    # paddle.nanmean

    This adds a parameter, `fill`, to the existing `paddle.nanmean`.

    `paddle.nanmean(x, axis=None, keepdim=False, fill=None, name=None)`
    ~~~
    """
    for signature in (each for each in context.proposal.proposes if each.form != "sketch"):
        api = context.catalogue.find(signature.api)
        if api and (changes := _breaks(signature, api, context)) and signature.api in context.once(_unadmitted):
            yield from (_problem(change, signature, api) for change in changes)


def _unadmitted(context: Context) -> list[str]:
    """The existing APIs that the RFC changes; none if it says that it breaks callers."""
    changed = changed_apis(context.analysis, context.catalogue)
    return [] if changed and admits_breaking(context.analysis) else changed


def _breaks(signature: Signature, api: Api, context: Context) -> list[ParameterChange]:
    if api.params is None or all(each.stars for each in api.params):
        return []
    trailing = context.project.profile.trailing_name
    aliases = _kept_aliases(signature, api, context)
    synonyms = context.project.profile.preferred
    changes = diff(api.params, signature.params, aliases=aliases, synonyms=synonyms, method=api.kind == "method")
    changes = [each for each in changes if each.breaks and not _is_excused(each, signature, trailing)]
    if changes and age_of(context.analysis, context.catalogue) == "older":
        # The release may have changed since. If it has a parameter that the RFC lacks, that may be the new one renamed.
        knows_today = not any(each.kind == ChangeKind.REMOVED and each.parameter.by_position for each in changes)
        return [each for each in changes if knows_today and each.kind == ChangeKind.ADDED]
    return changes


def _kept_aliases(signature: Signature, api: Api, context: Context) -> dict[str, str]:
    """Each old name that the RFC keeps as an alias, with the parameter that takes its place."""
    pairs = counterparts(api.params or (), signature.params, by_place=True)
    return {old: new.name for old, new in pairs.items() if old != new.name and context.names.is_deliberate(old)}


def _is_excused(change: ParameterChange, signature: Signature, trailing: str | None) -> bool:
    """Whether the signature is merely abridged there, or follows the custom of a final `name`."""
    if change.kind == ChangeKind.REMOVED:
        return signature.is_open or change.parameter.name == trailing or bool(change.parameter.stars)
    if change.kind == ChangeKind.ADDED and not (change.parameter.is_required and signature.shows_defaults):
        return not change.displaced or change.displaced.name == trailing
    return change.kind == ChangeKind.DEFAULT_LOST and not signature.shows_defaults


def what_breaks(change: ParameterChange) -> Text:
    old, new = change.parameter, change.new or change.parameter
    other = change.displaced.name if change.displaced else new.name
    wording = _WORDING[ChangeKind.MOVED if change.displaced else change.kind]
    return Text(*(text.format(f"`{old.name}`", f"`{other}`", f"`{old.default}`") for text in wording))


def _problem(change: ParameterChange, signature: Signature, api: Api) -> Problem:
    new, how = change.new or change.parameter, what_breaks(change)
    message = Text(
        f"this breaks callers of `{api.name}`: {how.en}, or say that the change is incompatible",
        f"此改动会破坏 `{api.name}` 的现有调用：{how.zh}，或在文中说明这是不兼容改动",
    )
    today = f"{api.name}({printed(api.params or (), annotations=False)})"
    span = new.span if change.new else signature.name.span
    return Problem(span, message, new.name, evidence=Text(f"today: {today}", f"现状：{today}"))
