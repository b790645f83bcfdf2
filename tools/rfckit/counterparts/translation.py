"""A counterpart's signature as our package would write it."""

import re
from collections import Counter

from rfckit.api.model import Api
from rfckit.api.precedent import Precedent
from rfckit.counterparts.conventions import is_usually_dropped
from rfckit.counterparts.finding import Counterpart
from rfckit.counterparts.naming import Question, preferred_name
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import is_class_name

_CUSTOM = 20  # this many APIs make a default the usual one


def translated(api: str, counterpart: Counterpart, precedent: Precedent) -> dict[str, Parameter]:
    """Our parameter for each of theirs, in order. Those that our APIs usually leave out are left out."""
    catalogue, profile, package = precedent.catalogue, precedent.profile, counterpart.library
    theirs = [param for param in counterpart.api.params or () if param.stars != "**" and param.name[0] != "_"]
    theirs[:0] = [Parameter("input")] if counterpart.name.startswith("torch.Tensor.") else []
    siblings = [param.name for param in theirs]
    ours: dict[str, Parameter] = {}
    for position, param in enumerate(theirs):
        is_needed = param.default is None and param.name not in profile.unpaired
        if is_needed or not is_usually_dropped(param.name, package, catalogue, profile):
            question = Question(param.name, position, api, siblings, None if position else counterpart.api.takes_tensor)
            name = _name(question, package, precedent)
            name = param.name if any(taken.name == name for taken in ours.values()) else name
            ours[param.name] = Parameter(name, _default(param, name, counterpart.api, precedent))
    return ours


def _name(question: Question, package: str, precedent: Precedent) -> str:
    """Only a class keeps capitals, as in `T_max`."""
    if better := preferred_name(question, [package], precedent):
        return better.name
    if question.name == question.name.lower() or is_class_name(question.api):
        return question.name
    return _name(question._replace(name=question.name.lower()), package, precedent)


def _default(param: Parameter, our_name: str, theirs: Api, precedent: Precedent) -> str | None:
    """An overload may hide that it is optional. For a value that only their library has, our usual one stands."""
    documented = (other.default for form in theirs.documented for other in form if other.name == param.name)
    default = param.default or next(documented, None)
    if default is None or not re.match(r"\.\.\.|[A-Za-z_]\w*\.", default):
        return default
    usual = Counter(
        other.default for api in precedent.users(our_name) for other in api.params or () if other.name == our_name
    )
    return next((value for value, count in usual.most_common(1) if value and count >= _CUSTOM), "None")
