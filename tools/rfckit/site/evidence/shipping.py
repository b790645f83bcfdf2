"""A proposed signature beside the released one."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rfckit.analysis.shipping import Gap, Shipping
from rfckit.findings import Language
from rfckit.signatures.diff import ChangeKind, without_receiver
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed_pieces
from rfckit.site.entry import ProposedApi


class Argument(NamedTuple):
    text: str
    differs: bool


class SideBySide(NamedTuple):
    api: ProposedApi
    proposed: tuple[Argument, ...] | None  # None where there is no signature to show
    released: tuple[Argument, ...] | None
    differences: tuple[str, ...]
    gap: Gap | None
    pending: bool
    receiver: str | None  # the parameter that one side of a method spells out in place of `self`
    new_defaults: Literal["passed over", "counted"] | None  # those that only the release has


def compare(shipping: Shipping, language: Language) -> SideBySide:
    changed = {param for change in shipping.changes for param in (change.old, change.new) if param}

    def arguments(params: Sequence[Parameter] | None) -> tuple[Argument, ...] | None:
        pieces = printed_pieces(params or (), annotations=False)
        return None if params is None else tuple(Argument(text, param in changed) for text, param in pieces)

    ours, theirs = (side.params if side else None for side in (shipping.signature, shipping.api))
    receiver = None
    if shipping.api and shipping.api.kind == "method" and ours is not None and theirs is not None:
        kept = without_receiver(ours, theirs), without_receiver(theirs, ours)
        receiver = next(
            (side[0].name for side, rest in zip((ours, theirs), kept, strict=True) if len(rest) < len(side)), None
        )
        ours, theirs = map(tuple, kept)
    proposed, released = arguments(ours), arguments(theirs)
    if proposed is not None and shipping.signature and shipping.signature.partial:
        proposed += (Argument("...", False),)
    other_name = shipping.released_as if shipping.released_as != shipping.name else None
    api = ProposedApi(shipping.name, shipping.status, other_name, shipping.compared)
    messages = tuple(problem.message.in_language(language) for problem in shipping.differences)
    return SideBySide(
        api, proposed, released, messages, shipping.gap, shipping.pending, receiver, _new_defaults(shipping)
    )


def _new_defaults(shipping: Shipping) -> Literal["passed over", "counted"] | None:
    if not (shipping.compared and shipping.signature and shipping.api) or shipping.pending:
        return None
    if any(change.kind == ChangeKind.DEFAULT_GAINED for change in shipping.changes):
        return "counted"
    optional = {param.name for param in shipping.api.params or () if param.default is not None}
    return (
        "passed over"
        if not shipping.signature.shows_defaults and optional & {*shipping.signature.param_names}
        else None
    )
