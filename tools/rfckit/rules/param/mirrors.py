"""A method or an in-place form, and the function that it mirrors."""

from rfckit.analysis.model import Signature
from rfckit.analysis.rfc.naming import is_method
from rfckit.rules.registry import Context
from rfckit.spelling import is_class_name, last_part


def mirrored_function(signature: Signature, context: Context) -> Signature | None:
    """`Tensor.f_` mirrors `f_` if that is proposed, and else `f`."""
    profile, name = context.project.profile, last_part(signature.api)
    if is_class_name(name) or not (is_method(signature.api, profile) or name.endswith("_")):
        return None
    functions = [each for each in context.proposal.proposes if not is_method(each.api, profile)]
    wanted = (name, name.rstrip("_")) if is_method(signature.api, profile) else (name.rstrip("_"),)
    function = next((each for last in wanted for each in functions if last_part(each.api) == last), None)
    return function if function and _takes_operand(function) else None


def repeats_receiver(method: Signature, function: Signature) -> bool:
    return _takes_operand(function) and method.param_names[:1] == function.param_names[:1]


def _takes_operand(function: Signature) -> bool:
    """`normal(mean=0, …)` makes a tensor, where `normal_(x, mean=0, …)` fills one."""
    return bool(function.params) and function.params[0].default is None
