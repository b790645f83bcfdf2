"""A proposed signature beside the released one."""

from typing import NamedTuple

from rfckit.findings import Language
from rfckit.rules.shipped.status import Shipping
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
    proposed = released = None
    changed = {
        param.name.text
        for param in (signature.params if signature else ())
        if any(problem.span in (param.name.span, param.default and param.default.span) for problem in differences)
    }
    if signature:
        proposed = tuple(
            _argument(param.stars, param.name.text, param.default.text if param.default else None, changed)
            for param in signature.params
        )
    if api and api.params is not None:
        if signature and differences:
            changed |= {param.name for param in api.params} - set(signature.param_names)
        released = tuple(
            _argument("" if param.kind == "keyword" else param.kind, param.name, param.default, changed)
            for param in api.params
        )
        if keywords := [index for index, param in enumerate(api.params) if param.kind in ("*", "keyword")]:
            marker = (Argument("*", False),) if api.params[keywords[0]].kind == "keyword" else ()
            released = released[: keywords[0]] + marker + released[keywords[0] :]
    status: Status = "proposed" if api is None else "shipped with differences" if differences else "shipped"
    messages = tuple(problem.message.in_language(language) for problem in differences)
    return SideBySide(shipping.name, status, proposed, released, messages)


def _argument(stars: str, name: str, default: str | None, changed: set[str]) -> Argument:
    return Argument(f"{stars}{name}" + ("" if default is None else f"={default}"), name in changed)
