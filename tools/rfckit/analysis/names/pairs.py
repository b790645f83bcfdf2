"""Which statements of an RFC have to agree with which."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.analysis.model import Proposal, Signature
from rfckit.analysis.rfc.naming import is_method
from rfckit.findings import Text
from rfckit.profiles import Profile
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import is_class_name, key_of, last_part

_SIGNATURE = Text("the signature", "签名")
_OPERATOR = Text("the operator", "算子定义")
_IMPLEMENTATION = Text("the reference implementation", "参考实现")


class SignaturePair(NamedTuple):
    """Findings are placed in `statement`."""

    statement: Signature
    standard: Signature
    source: Text  # what to call `standard`
    complete: bool  # both are meant to have every parameter


def pairs_of(proposal: Proposal, profile: Profile) -> list[SignaturePair]:
    best = {each.api: each for each in proposal.proposes}
    pairs = (
        *_code_pairs(proposal, best),
        *_operator_pairs(proposal, profile, best),
        *_mirror_pairs(proposal, profile),
        *_layer_pairs(proposal),
    )
    return [pair for pair in pairs if not pair.statement.is_open and not pair.standard.is_open]


def _code_pairs(proposal: Proposal, best: dict[str, Signature]) -> Iterator[SignaturePair]:
    for implemented in proposal.implementation:
        if best[implemented.api] is not implemented:
            yield SignaturePair(best[implemented.api], implemented, _IMPLEMENTATION, complete=True)
    for definition in (each for each in proposal.signatures if each.form == "definition"):
        if (standard := best.get(definition.api)) and standard.form == "stated":
            yield SignaturePair(definition, standard, _SIGNATURE, complete=True)


def _operator_pairs(proposal: Proposal, profile: Profile, best: dict[str, Signature]) -> Iterator[SignaturePair]:
    trailing = profile.trailing_name
    firsts: dict[str, Signature] = {}
    for operator in (each for each in proposal.signatures if each.form == "operator"):
        first, standard = firsts.setdefault(operator.name.text, operator), best.get(operator.api)
        if first is not operator:
            yield SignaturePair(operator, first, _OPERATOR, complete=False)
        elif standard and {*standard.param_names} - {trailing} == {*operator.param_names}:
            # An operator may rightly differ from its API, so only the order of the very same names is compared.
            plain = operator._replace(params=tuple(Parameter(param.name, span=param.span) for param in operator.params))
            yield SignaturePair(plain, standard, _SIGNATURE, complete=False)


def _mirror_pairs(proposal: Proposal, profile: Profile) -> Iterator[SignaturePair]:
    written = (each for each in proposal.proposes if each.form != "sketch" and each not in proposal.implementation)
    for signature in written:
        if function := mirrored_function(signature, proposal, profile):
            if is_method(signature.api, profile) and not repeats_receiver(signature, function):
                function = function._replace(params=function.params[1:])
            yield SignaturePair(signature, function, _as_source(function), complete=False)


def _layer_pairs(proposal: Proposal) -> Iterator[SignaturePair]:
    """A layer and its function differ in their parameters and in their order, so only defaults are compared."""
    proposes = [each for each in proposal.proposes if each.form != "sketch"]
    functions = {key_of(each.api): each for each in proposes if not is_class_name(each.api)}
    for layer in (each for each in proposes if is_class_name(each.api) and key_of(each.api) in functions):
        function = functions[key_of(layer.api)]
        ours, theirs = _with_values(layer), _with_values(function)
        shared = [name for name in ours if name in theirs]
        statement = layer._replace(params=tuple(ours[name] for name in shared))
        standard = function._replace(params=tuple(theirs[name] for name in shared))
        yield SignaturePair(statement, standard, _as_source(function), complete=False)


def _with_values(signature: Signature) -> dict[str, Parameter]:
    """The parameters with a default other than `None`. A function has `bias=None` where its layer has `bias=True`."""
    return {each.name: each for each in signature.params if each.default and each.default != "None"}


def _as_source(function: Signature) -> Text:
    return Text(f"the function `{function.api}`", f"函数 `{function.api}`")


def mirrored_function(signature: Signature, proposal: Proposal, profile: Profile) -> Signature | None:
    """The function of which `signature` is a method or in-place form. For `Tensor.f_` that is `f_`, or else `f`."""
    name = last_part(signature.api)
    if is_class_name(name) or not (is_method(signature.api, profile) or name.endswith("_")):
        return None
    functions = [each for each in proposal.proposes if not is_method(each.api, profile)]
    wanted = (name, name.rstrip("_")) if is_method(signature.api, profile) else (name.rstrip("_"),)
    function = next((each for last in wanted for each in functions if last_part(each.api) == last), None)
    return function if function and _takes_operand(function) else None


def repeats_receiver(method: Signature, function: Signature) -> bool:
    return _takes_operand(function) and method.param_names[:1] == function.param_names[:1]


def _takes_operand(function: Signature) -> bool:
    """Whether its first parameter is required: `normal(mean=0, …)` makes a tensor, and `normal_(x, …)` fills one."""
    return bool(function.params) and function.params[0].default is None
