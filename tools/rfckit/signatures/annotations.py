"""A parameter's type, where its name, its default or a description tells it."""

import ast
import re

from rfckit.profiles import Profile
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import last_part

_PROSE_TYPES = {"string": "str", "integer": "int", "boolean": "bool", "scalar": "float", "number": "float"}
_KNOWN = {"int", "float", "complex", "bool", "str", "list", "tuple", "dict", "None", "Sequence", "Callable"}


def evident_type(param: Parameter, profile: Profile) -> str:
    """From an annotation, a literal default, or a name that only tensors have. Empty if there is none of these."""
    try:
        value = ast.literal_eval(param.default or "None")
    except (ValueError, SyntaxError):
        value = None
    if param.name == profile.trailing_name:
        return "str|None"
    tensor = last_part(profile.receiver or "") if param.name in (*profile.inputs, "out") else ""
    return param.annotation or (tensor if value is None else type(value).__name__)


def annotation_for(described: str, default: str | None, profile: Profile) -> str:
    """A type as prose has it, such as `int, list[int] or paddle.Tensor`, as Python. `Any` if it is not understood."""
    tensor = last_part(profile.receiver or "")
    separator = profile.vocabulary.regex(r"\s*(?:[|,，、/]|<parameters.or>)(?![^\[]*\])\s*")
    words = separator.split(described.replace(f"{profile.package}.", ""))
    kinds = [_PROSE_TYPES.get(word.lower(), word) for word in map(str.strip, words) if word]
    names = {name for kind in kinds for name in re.findall(r"[^\[\],|. ]+", kind)}
    if not kinds or not names <= {*_KNOWN, tensor} or not all(re.fullmatch(r"\w+(\[[\w,|. ]+\])?", k) for k in kinds):
        return "Any"
    return " | ".join(dict.fromkeys([*kinds, *["None"] * (default == "None")]))
