"""Which statements of an RFC have to agree with which."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rfckit.analysis.model import Signature
from rfckit.analysis.rfc.naming import is_method
from rfckit.findings import Text
from rfckit.rules.param.mirrors import mirrored_function, repeats_receiver
from rfckit.rules.registry import Context
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import is_class_name, key_of

_SIGNATURE = Text("the signature", "签名")
_OPERATOR = Text("the operator", "算子定义")
_IMPLEMENTATION = Text("the reference implementation", "参考实现")


class Pair(NamedTuple):
    """Findings are placed in `statement`."""

    statement: Signature
    standard: Signature
    source: Text  # what to call `standard`
    complete: bool  # both are meant to have every parameter


@lru_cache(maxsize=1)
def pairs_of(context: Context) -> list[Pair]:
    best = {each.api: each for each in context.proposal.proposes}
    pairs = (
        *_code_pairs(context, best),
        *_operator_pairs(context, best),
        *_mirror_pairs(context),
        *_layer_pairs(context),
    )
    return [pair for pair in pairs if not pair.statement.is_open and not pair.standard.is_open]


def _code_pairs(context: Context, best: dict[str, Signature]) -> Iterator[Pair]:
    for implemented in context.proposal.implementation:
        if best[implemented.api] is not implemented:
            yield Pair(best[implemented.api], implemented, _IMPLEMENTATION, complete=True)
    for definition in (each for each in context.proposal.signatures if each.form == "definition"):
        if (standard := best.get(definition.api)) and standard.form == "stated":
            yield Pair(definition, standard, _SIGNATURE, complete=True)


def _operator_pairs(context: Context, best: dict[str, Signature]) -> Iterator[Pair]:
    trailing = context.project.profile.trailing_name
    firsts: dict[str, Signature] = {}
    for operator in (each for each in context.proposal.signatures if each.form == "operator"):
        first, standard = firsts.setdefault(operator.name.text, operator), best.get(operator.api)
        if first is not operator:
            yield Pair(operator, first, _OPERATOR, complete=False)
        elif standard and {*standard.param_names} - {trailing} == {*operator.param_names}:
            # An operator may rightly differ from its API, so only the order of the very same names is compared.
            plain = operator._replace(params=tuple(Parameter(param.name, span=param.span) for param in operator.params))
            yield Pair(plain, standard, _SIGNATURE, complete=False)


def _mirror_pairs(context: Context) -> Iterator[Pair]:
    proposal, profile = context.proposal, context.project.profile
    written = (each for each in proposal.proposes if each.form != "sketch" and each not in proposal.implementation)
    for signature in written:
        if function := mirrored_function(signature, context):
            if is_method(signature.api, profile) and not repeats_receiver(signature, function):
                function = function._replace(params=function.params[1:])
            yield Pair(signature, function, _as_source(function), complete=False)


def _layer_pairs(context: Context) -> Iterator[Pair]:
    """A layer and its function differ in their parameters and in their order, so only defaults are compared."""
    proposes = [each for each in context.proposal.proposes if each.form != "sketch"]
    functions = {key_of(each.api): each for each in proposes if not is_class_name(each.api)}
    for layer in (each for each in proposes if is_class_name(each.api) and key_of(each.api) in functions):
        function = functions[key_of(layer.api)]
        ours, theirs = _with_values(layer), _with_values(function)
        shared = [name for name in ours if name in theirs]
        statement = layer._replace(params=tuple(ours[name] for name in shared))
        standard = function._replace(params=tuple(theirs[name] for name in shared))
        yield Pair(statement, standard, _as_source(function), complete=False)


def _with_values(signature: Signature) -> dict[str, Parameter]:
    """Not `None`: a function takes the tensor that its layer is told whether to make."""
    return {each.name: each for each in signature.params if each.default and each.default != "None"}


def _as_source(function: Signature) -> Text:
    return Text(f"the function `{function.api}`", f"函数 `{function.api}`")
