"""Whether each proposed API has been released, and how it then differs."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.model import Proposal, Signature
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.findings import Problem, Text
from rfckit.profiles import load_profile
from rfckit.signatures.diff import ChangeKind, ParameterChange, diff
from rfckit.signatures.printing import printed


class Shipping(NamedTuple):
    name: str
    signature: Signature | None  # as proposed
    api: Api | None  # as released
    changes: tuple[ParameterChange, ...]  # from the proposed parameters to the released ones

    @property
    def differences(self) -> tuple[Problem, ...]:
        """The changes in words, each at its place in the RFC."""
        return tuple(_differences(self.signature, self.api, self.changes)) if self.signature and self.api else ()


def shipping_of(proposal: Proposal, catalogue: Catalogue) -> tuple[Shipping, ...]:
    signatures = {signature.api: signature for signature in proposal.proposes}
    synonyms = {each.avoid: each.prefer for each in load_profile(catalogue.index.package).conventions}

    def shipping(name: str) -> Shipping:
        signature, api = signatures.get(name), catalogue.find(name)
        if not (signature and api) or api.params is None or signature.partial or api.is_open:
            return Shipping(name, signature, api, ())
        changes = diff(
            signature.params, api.params, aliases=api.aliases, synonyms=synonyms, method=api.kind == "method"
        )
        return Shipping(name, signature, api, tuple(each for each in changes if _is_news(each, signature)))

    return tuple(map(shipping, proposal.names))


def _is_news(change: ParameterChange, signature: Signature) -> bool:
    """False where the release only allows more ways to pass a parameter, or the RFC shows no defaults at all."""
    if change.kind == ChangeKind.DEFAULT_GAINED:
        return signature.shows_defaults
    return change.breaks or change.kind != ChangeKind.KIND


def _differences(signature: Signature, api: Api, changes: tuple[ParameterChange, ...]) -> Iterator[Problem]:
    def released(english: str, chinese: str) -> Text:
        return Text(f"`{api.name}` was released {english}", f"`{api.name}` 发布时{chinese}")

    for kind, old, new, *_ in changes:
        if old and new is None:
            yield Problem(old.span, released(f"without `{old.name}`", f"没有参数 `{old.name}`"), old.name)
        elif old is None or new is None or kind == ChangeKind.MOVED:
            continue
        elif kind == ChangeKind.RENAMED:
            message = released(f"with `{new.name}` in place of `{old.name}`", f"用 `{new.name}` 代替了 `{old.name}`")
            yield Problem(old.span, message, old.name, new.name)
        elif kind == ChangeKind.KIND:
            was, now = (printed([each], annotations=False) for each in (old, new))
            yield Problem(
                old.span, released(f"with `{now}` in place of `{was}`", f"用 `{now}` 代替了 `{was}`"), was, now
            )
        elif kind == ChangeKind.DEFAULT_LOST:
            message = released(f"with no default for `{new.name}`", f" `{new.name}` 没有默认值")
            yield Problem(old.default_span, message, old.default)
        else:
            message = released(f"with `{new.name}={new.default}`", f"为 `{new.name}={new.default}`")
            yield Problem(max(old.span, old.default_span), message, old.default, new.default)
    if names := ", ".join(each.parameter.name for each in changes if each.kind == ChangeKind.ADDED):
        yield Problem(
            signature.name.span, released(f"with more parameters: {names}", f"增加了参数：{names}"), None, names
        )
    if any(each.kind == ChangeKind.MOVED for each in changes):
        names = ", ".join(name for name in api.param_names if name in signature.param_names)
        message = released(f"in another order: {names}", f"的参数顺序不同：{names}")
        yield Problem(signature.name.span, message, None, names)
