"""Whether each proposed API has been released, and how it then differs."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.existing.changes import changed_apis
from rfckit.analysis.model import Signature
from rfckit.analysis.released import released_name
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.signatures.diff import ChangeKind, ParameterChange, diff
from rfckit.signatures.printing import printed

Status = Literal["proposed", "shipped", "shipped with differences"]
# Why the signatures were not compared in full: the RFC states none; the name is a module's or a constant's; the
# released one cannot be read, or is only `*args, **kwargs`; or one side leaves some of its parameters unnamed.
Gap = Literal["unstated", "not callable", "unreadable", "partial"]


class Shipping(NamedTuple):
    name: str
    signature: Signature | None  # as proposed
    released_as: str | None = None  # the name that the package has for it, if it has one
    api: Api | None = None  # as released
    changes: tuple[ParameterChange, ...] = ()  # from the proposed parameters to the released ones
    gap: Gap | None = None
    pending: bool = False  # the API exists, and the change that the RFC proposes to it has not been made
    place: Span = Span(0, 0)  # where the RFC names it

    @property
    def status(self) -> Status:
        if self.released_as is None or self.pending:
            return "proposed"
        return "shipped with differences" if self.changes or self.released_as != self.name else "shipped"

    @property
    def compared(self) -> bool:
        """Whether any of its parameters were compared with the release."""
        return self.released_as is not None and self.gap in (None, "partial")

    @property
    def differences(self) -> tuple[Problem, ...]:
        """How the release differs from the proposal, in words, each at its place in the RFC."""
        if self.status == "proposed":
            return ()
        found = list(_differences(self.signature, self.api, self.changes)) if self.signature and self.api else []
        if self.released_as != self.name:
            message = Text(
                f"`{self.name}` was released as `{self.released_as}`", f"`{self.name}` 发布时名为 `{self.released_as}`"
            )
            found.insert(0, Problem(self.place, message, self.name, self.released_as))
        return tuple(found)


def shipping_of(analysis: Analysis, catalogue: Catalogue) -> tuple[Shipping, ...]:
    """What became of each API that the RFC proposes."""
    found = [_shipping(name, analysis, catalogue) for name in analysis.proposal.names]
    # An API that cannot be compared, such as an in-place form, is no evidence that a change to its fellows was made.
    if (compared := [each for each in found if each.compared]) and all(each.pending for each in compared):
        return tuple(each._replace(pending=each.released_as is not None) for each in found)
    return tuple(found)


def _shipping(name: str, analysis: Analysis, catalogue: Catalogue) -> Shipping:
    signature = next((each for each in analysis.proposal.proposes if each.api == name), None)
    released = released_name(name, analysis, catalogue)
    if released is None:
        return Shipping(name, signature)
    namings = (each.name.span for each in analysis.proposal.namings if each.dotted == name)
    api, place = catalogue.find(released), signature.name.span if signature else next(namings, Span(0, 0))
    found = Shipping(name, signature, released, api, place=place)
    if api is None:
        return found._replace(gap="not callable")
    if signature is None:
        keywords = (word.text for call in analysis.proposal.calls if call.api == name for word in call.keywords)
        return found._replace(
            gap="unstated", pending=not all(map(api.accepts, keywords)) and name in changed_apis(analysis, catalogue)
        )
    if api.params is None or (api.is_open and not api.param_names):
        return found._replace(gap="unreadable")
    synonyms = analysis.project.profile.preferred
    every = diff(signature.params, api.params, aliases=api.aliases, synonyms=synonyms, method=api.kind == "method")
    # What one side does not name may hide behind its `...` or its `**kwargs`.
    hidden = {ChangeKind.ADDED} if signature.partial else set()
    hidden |= {ChangeKind.REMOVED} if api.is_open else set()
    unsure = hidden | {ChangeKind.RENAMED} if hidden else hidden
    changes = tuple(each for each in every if each.kind not in unsure and _is_news(each, signature))
    gap: Gap | None = "partial" if any(each.kind in unsure for each in every) else None
    pending = any(each.kind == ChangeKind.REMOVED for each in changes) and name in changed_apis(analysis, catalogue)
    return found._replace(changes=changes, gap=gap, pending=pending)


def _is_news(change: ParameterChange, signature: Signature) -> bool:
    """False where the release only allows more ways to pass a parameter, or the RFC shows no defaults at all."""
    if change.kind == ChangeKind.DEFAULT_GAINED:
        return signature.shows_defaults
    return change.breaks or change.kind != ChangeKind.KIND


def _differences(signature: Signature, api: Api, changes: tuple[ParameterChange, ...]) -> Iterator[Problem]:
    def released(how: Text) -> Text:
        return Text(f"`{api.name}` was released {how.en}", f"`{api.name}` 发布时{how.zh}")

    for kind, old, new, *_ in changes:
        if old and new is None:
            yield Problem(old.span, released(Text(f"without `{old.name}`", f"没有参数 `{old.name}`")), old.name)
        elif old is None or new is None or kind == ChangeKind.MOVED:
            continue
        elif kind in (ChangeKind.RENAMED, ChangeKind.KIND):
            is_renamed = kind == ChangeKind.RENAMED
            was, now = (side.name if is_renamed else printed([side], annotations=False) for side in (old, new))
            message = released(Text(f"with `{now}` in place of `{was}`", f"用 `{now}` 代替了 `{was}`"))
            yield Problem(old.span, message, was, now)
        elif kind == ChangeKind.DEFAULT_LOST:
            message = released(Text(f"with no default for `{new.name}`", f" `{new.name}` 没有默认值"))
            yield Problem(old.default_span, message, old.default)
        else:
            message = released(Text(f"with `{new.name}={new.default}`", f"为 `{new.name}={new.default}`"))
            yield Problem(max(old.span, old.default_span), message, old.default, new.default)
    if names := ", ".join(each.parameter.name for each in changes if each.kind == ChangeKind.ADDED):
        yield Problem(
            signature.name.span, released(Text(f"with more parameters: {names}", f"增加了参数：{names}")), None, names
        )
    if any(each.kind == ChangeKind.MOVED for each in changes):
        names = ", ".join(name for name in api.param_names if name in signature.param_names)
        message = released(Text(f"in another order: {names}", f"的参数顺序不同：{names}"))
        yield Problem(signature.name.span, message, None, names)
