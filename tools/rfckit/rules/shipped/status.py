"""Whether each proposed API has been released, and how it then differs."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.model import Proposal, Signature
from rfckit.analysis.values import same_value
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.findings import Problem, Text


class Shipping(NamedTuple):
    name: str
    signature: Signature | None  # as proposed
    api: Api | None  # as released
    differences: tuple[Problem, ...]


def shipping_of(proposal: Proposal, catalogue: Catalogue) -> tuple[Shipping, ...]:
    signatures = {signature.api: signature for signature in proposal.proposes}

    def shipping(name: str) -> Shipping:
        signature, api = signatures.get(name), catalogue.find(name)
        return Shipping(name, signature, api, tuple(_differences(signature, api)) if signature and api else ())

    return tuple(map(shipping, proposal.names))


def _differences(signature: Signature, api: Api) -> Iterator[Problem]:
    if api.params is None or any(param.kind == "**" for param in api.params) or signature.partial:
        return
    released = {param.name: param for param in api.params}
    proposed = signature.param_names
    added = [name for name in released if name not in proposed]
    for position, param in enumerate(signature.params):
        name, span = param.name
        if name in released:
            default = released[name].default
            if param.default and default and not same_value(param.default.text, default):
                message = Text(
                    f"`{api.name}` was released with `{name}={default}`", f"`{api.name}` 发布时为 `{name}={default}`"
                )
                yield Problem(param.default.span, message, param.default.text, default)
        elif position < len(api.params) and (renamed := api.params[position].name) in added:
            added.remove(renamed)
            message = Text(
                f"`{api.name}` was released with `{renamed}` in place of `{name}`",
                f"`{api.name}` 发布时用 `{renamed}` 代替了 `{name}`",
            )
            yield Problem(span, message, name, renamed)
        else:
            message = Text(f"`{api.name}` was released without `{name}`", f"`{api.name}` 发布时没有参数 `{name}`")
            yield Problem(span, message, name)
    if added:
        names = ", ".join(added)
        message = Text(
            f"`{api.name}` was released with more parameters: {names}", f"`{api.name}` 发布时增加了参数：{names}"
        )
        yield Problem(signature.name.span, message, None, names)
    order = [name for name in released if name in proposed]
    if order != [name for name in dict.fromkeys(proposed) if name in released]:
        names = ", ".join(order)
        message = Text(
            f"`{api.name}` was released in another order: {names}", f"`{api.name}` 发布时的参数顺序不同：{names}"
        )
        yield Problem(signature.name.span, message, None, names)
