"""Collects every statement of each API's parameters, whatever its form, with how far it can be relied on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

import msgspec
from msgspec.structs import replace

from rfckit.analysis.model import Call, ParameterList, Proposal, Signature
from rfckit.analysis.rfc.naming import is_method
from rfckit.documents.source import Span
from rfckit.profiles import Profile
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.values import plain_value, same_value
from rfckit.spelling import is_class_name, key_of, last_part

# mirror: the signature of a function's method or in-place form; layer: that of the class which wraps it.
Form = Literal[
    "implementation", "stated", "definition", "mirror", "list", "layer", "operator", "sketch", "call", "body", "prose"
]
# What a statement of each form counts in a vote. The signature outweighs any one other statement, but not two.
WEIGHTS: dict[Form, float] = {"implementation": 10, "stated": 1.5, "definition": 1.3, "mirror": 1, "list": 1}
LIGHT = 0.4  # the weight of every other form


class Statement(msgspec.Struct, frozen=True, eq=False, dict=True):
    form: Form
    api: str
    params: Sequence[Parameter]
    span: Span  # where to report that it lacks a parameter
    owes: Literal["all", "required", "none"] = "all"  # the parameters that it is meant to have
    is_open: bool = False  # its API may take keywords that it does not name
    excused: frozenset[str] = frozenset()  # names that it need not have
    tolerated: frozenset[str] = frozenset()  # names that it alone may have
    is_ordered: bool = True
    unordered: frozenset[str] = frozenset()  # names that share an item of a list, and so are out of their places

    @cached_property
    def shows_defaults(self) -> bool:
        return any(param.default for param in self.params)


def statements_of(proposal: Proposal, profile: Profile) -> Iterator[list[Statement]]:
    """For each API of an RFC, the statements that have to agree, with the best one first."""
    by_api: dict[str, list[Signature]] = {}
    relatives: dict[str, list[Signature]] = {}
    for signature in (*proposal.implementation, *proposal.signatures):
        by_api.setdefault(signature.api, []).append(signature)
    for signature in proposal.proposes:
        relatives.setdefault(key_of(signature.api), []).append(signature)
    for best in (each for each in proposal.proposes if each.api not in proposal.overloaded):
        signatures, family = by_api.get(best.api, []), relatives[key_of(best.api)]
        method = f"{profile.receiver}.{last_part(best.api)}"  # one without a signature of its own takes the function's
        method = "" if any(each.api == method for each in family) else method
        # Where no API is named, two definitions of one name may be any two functions.
        others = [each for each in signatures if each is not best and (proposal.names or best.form == "stated")]
        lists = [each for each in proposal.parameter_lists if any(one.api == best.api for one in each.signatures)]
        yield [
            *(each for signature in (best, *others) for each in _of_signature(signature, best, proposal, profile)),
            *(each for other in family for each in _of_relative(other, best, proposal, profile)),
            *(of_list(each, best.api) for each in lists),
            *(_of_call(each) for each in proposal.calls if each.api in (best.api, method)),
        ]
    operators: dict[str, list[Statement]] = {}  # a backward operator repeats its forward one
    for each in (each for each in proposal.signatures if each.form == "operator"):
        statement = Statement("operator", each.api, each.params, each.name.span, "required")
        operators.setdefault(each.api, []).append(statement)
    yield from operators.values()


def form_of(signature: Signature, proposal: Proposal) -> Form:
    return "implementation" if signature in proposal.implementation else signature.form


def of_signature(signature: Signature, form: Form, profile: Profile) -> Statement:
    is_open = signature.is_open
    params = [each for each in signature.params if not (is_open and each.stars)]
    owes: Literal["all", "none"] = "none" if is_open else "all"
    excused = frozenset([profile.trailing_name or ""])
    return Statement(form, signature.api, params, signature.name.span, owes, is_open, excused, excused)


def _of_signature(signature: Signature, best: Signature, proposal: Proposal, profile: Profile) -> Iterator[Statement]:
    api, span = signature.api, signature.name.span
    if signature.form == "sketch" or _is_call(signature, best):  # then only its keywords name parameters
        keywords = [replace(each, default="...") for each in signature.params if each.default]
        params = signature.params if signature is best else keywords
        yield Statement("sketch", api, params, span, "none", is_open=signature is best, is_ordered=False)
    elif signature.form != "operator":
        statement = of_signature(signature, form_of(signature, proposal), profile)
        is_shorthand = signature.form == best.form == "stated" and best.shows_defaults > signature.shows_defaults
        yield replace(statement, owes="none") if is_shorthand else statement
    elif {*best.param_names} - {profile.trailing_name} == {*signature.param_names}:
        # An operator may rightly differ from its API, so only the order of the very same names is compared.
        yield Statement("operator", api, [replace(each, default=None) for each in signature.params], span, "none")


def _is_call(signature: Signature, best: Signature) -> bool:
    """Whether what looks like a further signature is a call.

    It is one if it gives the first parameter a value, leaves out several, or has fewer names and none in common.
    """
    if signature.form != "stated" or signature is best or not signature.params or not best.params:
        return False
    if len(signature.params) < len(best.params) and {*signature.param_names}.isdisjoint(best.param_names):
        return True
    is_short = len(signature.params) < len(best.params) - 1
    return (is_short and signature.shows_defaults) or signature.params[0].is_required < best.params[0].is_required


def _of_relative(other: Signature, function: Signature, proposal: Proposal, profile: Profile) -> Iterator[Statement]:
    """What the signature of a method, an in-place form or a layer says of `function`."""
    if other.form == "sketch" or other in proposal.implementation:
        return
    if mirrored_function(other, proposal, profile) is function and not other.is_open:
        implied = is_method(other.api, profile) and not repeats_receiver(other, function)
        params = (*function.params[:implied], *other.params)
        trailing = frozenset([profile.trailing_name or ""])
        yield Statement("mirror", other.api, params, other.name.span, "required", tolerated=trailing)
    elif is_class_name(other.api) and not is_class_name(function.api):
        # Only values are compared: a function has `bias=None` where its layer has `bias=True`.
        valued = {each.name for each in function.params if each.default not in (None, "None")}
        params = tuple(each for each in other.params if each.name in valued and each.default not in (None, "None"))
        yield Statement("layer", other.api, params, other.name.span, "none", is_ordered=False)


def of_list(listed: ParameterList, api: str) -> Statement:
    """What a list says of `api`, without the items and defaults that it gives for its other signatures."""
    signature, *others = sorted(listed.signatures, key=lambda each: each.api != api)
    own = {each.name: each for each in signature.params}
    elsewhere = {name for other in others if other.api != api for name in other.param_names}
    siblings = [each for other in others if key_of(other.api) != key_of(signature.api) for each in other.params]
    params = []
    for item in (entry.parameter for entry in listed.entries):
        known = own.get(item.name)
        # Where the signature says `None`, the list may say what that stands for.
        is_moot = known and (known.default == "None" or _may_stand_for(known.default, item.default))
        is_siblings = any(a.name == item.name and same_value(a.default or "?", item.default or "?") for a in siblings)
        if (known and not (known.stars and signature.is_open)) or not (known or item.name in elsewhere):
            params.append(replace(item, default=None) if is_moot or is_siblings else item)
    owes: Literal["all", "none"] = "all" if 2 * len(listed.entries) >= len(own) else "none"  # or it is only remarks
    excused = listed.mentioned.union(each.name for each in own.values() if each.stars or each.name[0] == "_")
    inputs = listed.call_inputs if is_class_name(signature.api) else frozenset()
    if any(each.stars for each in own.values()):  # `*args` may stand for any further item
        inputs = frozenset(each.name for each in params)
    is_ordered = len({is_class_name(each.api) for each in listed.signatures}) == 1  # a layer's order is its own
    items = Counter(each.description.span for each in listed.entries)
    grouped = frozenset(each.name.text for each in listed.entries if items[each.description.span] > 1)
    return Statement("list", signature.api, params, listed.span, owes, False, excused, inputs, is_ordered, grouped)


def _may_stand_for(default: str | None, described: str | None) -> bool:
    """Whether a description may give the long form of a default: `'lowpass'` for `'low'`, or `float64` for `float`."""
    short, long = plain_value(default or "?"), plain_value(described or "?")
    if not (isinstance(short, str) and isinstance(long, str) and len(short) > 2 and long.startswith(short)):
        return False
    rest = long.removeprefix(short)
    return (rest.isalpha() and len(rest) > 2) or (rest.isdigit() and default in ("int", "float", "complex"))


def _of_call(call: Call) -> Statement:
    keywords = [Parameter(name, "...", span=span) for name, span in call.keywords]
    return Statement("call", call.api, keywords, call.span, "none", is_ordered=False)


def mirrored_function(signature: Signature, proposal: Proposal, profile: Profile) -> Signature | None:
    """The function of which `signature` is a method or in-place form. For `Tensor.f_` that is `f_`, or else `f`."""
    name = last_part(signature.api)
    if is_class_name(name) or not (is_method(signature.api, profile) or name.endswith("_")):
        return None
    functions = [each for each in proposal.proposes if not is_method(each.api, profile)]
    wanted = (name, name.rstrip("_")) if is_method(signature.api, profile) else (name.rstrip("_"),)
    function = next((each for last in wanted for each in functions if last_part(each.api) == last), None)
    # `normal(mean=0, …)` makes a tensor, where `normal_(x, mean=0, …)` fills one.
    return function if function and function.params and function.params[0].default is None else None


def repeats_receiver(method: Signature, function: Signature) -> bool:
    return any(each.default is None and [each.name] == method.param_names[:1] for each in function.params[:1])
