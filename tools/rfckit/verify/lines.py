"""Reads calls in the form of PaddleAPITest, one on a line. A line is parsed, and never evaluated."""

import ast
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.verify.model import Blank, Line

_DTYPE = re.compile(r"bool|u?int(?:8|16|32|64)|bfloat16|float(?:16|32|64)|complex(?:64|128)")
_EMPTY_LIST = re.compile(r"""("[^"]*"|'[^']*')|\blist\[\s*\]""")  # which is no Python; strings stay as they are
_CONSTANTS = {"inf": math.inf, "nan": math.nan, "pi": math.pi, "Ellipsis": ...}


def read_lines(file: Path, project: Project) -> tuple[list[Line], list[str]]:
    """The calls, and what is wrong with each other line. Blank lines and comments are passed over."""
    lines, errors = [], []
    packages = [name.partition(".")[0] for name in (project.profile.package, *project.settings.modules)]
    try:
        texts = file.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not UTF-8 (GBK or UTF-16?); save it as UTF-8"
        raise RfckitError(f"{display_path(file)}: {cause}") from None
    for number, text in enumerate(map(str.strip, texts), 1):
        try:
            lines += [_line(number, text, packages)] if text and not text.startswith("#") else []
        except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
            errors.append(f"{display_path(file)}:{number}: cannot read this call: {getattr(error, 'msg', error)}")
    return lines, errors


def _line(number: int, text: str, packages: Sequence[str]) -> Line:
    call = ast.parse(_EMPTY_LIST.sub(lambda found: found[1] or "[]", text), mode="eval").body
    if not isinstance(call, ast.Call) or not re.fullmatch(r"\w+(\.\w+)+", api := ast.unparse(call.func)):
        raise ValueError('it is not of the form `paddle.abs(Tensor([2],"float32"))`')
    if api.partition(".")[0] not in packages:
        raise ValueError(f"`{api}` is not of the package {packages[0]}")
    keywords = {keyword.arg or "": _value(keyword.value) for keyword in call.keywords}
    if "" in keywords or len(keywords) < len(call.keywords):
        raise ValueError("each keyword must be written out, and only once")
    tensors = (node for node in ast.walk(call) if isinstance(node, ast.Call) and _name(node.func) == "Tensor")
    elements = sum(math.prod(size or 3 for size in _value(node).shape) for node in tensors)  # a law fills empty ones
    return Line(number, api, tuple(map(_value, call.args)), keywords, elements)


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.List(items) | ast.Subscript(ast.Name("list"), ast.Tuple(items)):
            return list(map(_value, items))
        case ast.Subscript(ast.Name("list"), item):
            return [_value(item)]
        case ast.Tuple(items) | ast.Call(ast.Name("tuple"), items, []):
            return tuple(map(_value, items))
        case ast.Name() | ast.Attribute() if _name(node) in _CONSTANTS or _DTYPE.fullmatch(_name(node)):
            return _CONSTANTS.get(_name(node), Blank(_name(node)))
        case ast.Call(callee, arguments, []) if _name(callee) in _MAKERS:
            return _MAKERS[_name(callee)](*map(_value, arguments))
    raise ValueError(f"`{ast.unparse(node)[:60]}` is no value that a line may hold")


def _name(node: ast.expr) -> str:
    """Without its module."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _dtype(name: object) -> Blank:
    if not isinstance(name, Blank) and not _DTYPE.fullmatch(str(name)):
        raise ValueError(f"`{name}` is no dtype that verify knows")
    return name if isinstance(name, Blank) else Blank(str(name))


def _tensor(shape: Any = None, dtype: object = None, *more: object) -> Blank:
    if more or not isinstance(shape, list) or shape[32:] or not all(type(size) is int and size >= 0 for size in shape):
        raise ValueError('a tensor needs a list of sizes and a dtype, as in `Tensor([0, 4],"float32")`')
    return Blank(_dtype(dtype).dtype, tuple(shape))


_MAKERS: dict[str, Callable[..., object]] = {
    **{"Tensor": _tensor, "Size": list, "Dtype": _dtype, "VarType": _dtype, "slice": slice, "complex": complex},
    **dict.fromkeys(("float", "float32", "float64"), float),
    **dict.fromkeys(("int32", "int64"), int),
}
