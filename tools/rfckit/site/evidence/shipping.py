"""A proposed signature beside the released one."""

from collections.abc import Sequence
from typing import NamedTuple

from rfckit.analysis.shipping import Shipping
from rfckit.findings import Language
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed_pieces
from rfckit.site.entry import Status


class Argument(NamedTuple):
    text: str
    differs: bool


class SideBySide(NamedTuple):
    name: str
    status: Status
    proposed: tuple[Argument, ...] | None  # None where there is no signature to show
    released: tuple[Argument, ...] | None
    differences: tuple[str, ...]


def compare(shipping: Shipping, language: Language) -> SideBySide:
    signature, api, differences = shipping.signature, shipping.api, shipping.differences
    changed = {param for change in shipping.changes for param in (change.old, change.new) if param}
    status: Status = "proposed" if api is None else "shipped with differences" if differences else "shipped"

    def arguments(params: Sequence[Parameter] | None) -> tuple[Argument, ...] | None:
        pieces = printed_pieces(params or (), annotations=False)
        return None if params is None else tuple(Argument(text, param in changed) for text, param in pieces)

    proposed, released = (arguments(side.params if side else None) for side in (signature, api))
    messages = tuple(problem.message.in_language(language) for problem in differences)
    return SideBySide(shipping.name, status, proposed, released, messages)
