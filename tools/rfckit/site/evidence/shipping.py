"""A proposed signature beside the released one."""

from collections.abc import Sequence
from typing import NamedTuple

from rfckit.analysis.shipping import Gap, Shipping
from rfckit.findings import Language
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


def compare(shipping: Shipping, language: Language) -> SideBySide:
    changed = {param for change in shipping.changes for param in (change.old, change.new) if param}

    def arguments(params: Sequence[Parameter] | None) -> tuple[Argument, ...] | None:
        pieces = printed_pieces(params or (), annotations=False)
        return None if params is None else tuple(Argument(text, param in changed) for text, param in pieces)

    proposed, released = (arguments(side.params if side else None) for side in (shipping.signature, shipping.api))
    if proposed is not None and shipping.signature and shipping.signature.partial:
        proposed += (Argument("...", False),)
    other_name = shipping.released_as if shipping.released_as != shipping.name else None
    api = ProposedApi(shipping.name, shipping.status, other_name, shipping.compared)
    messages = tuple(problem.message.in_language(language) for problem in shipping.differences)
    return SideBySide(api, proposed, released, messages, shipping.gap, shipping.pending)
