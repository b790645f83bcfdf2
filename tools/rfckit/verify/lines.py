"""Reads calls in the form of PaddleAPITest, one on a line. A line is parsed, and never evaluated."""

import ast
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rfckit.documents.source import display_path
from rfckit.errors import error_at, system_message
from rfckit.language import Text, localized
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
        not_utf8 = Text(
            "not UTF-8 (GBK or UTF-16?); save it as UTF-8", "不是 UTF-8 编码（是否为 GBK 或 UTF-16？）；请另存为 UTF-8"
        )
        raise error_at(display_path(file), system_message(error) if isinstance(error, OSError) else not_utf8) from None
    for number, text in enumerate(map(str.strip, texts), 1):
        try:
            lines += [_line(number, text, packages)] if text and not text.startswith("#") else []
        except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
            errors.append(
                localized(
                    f"{display_path(file)}:{number}: cannot read this call: {getattr(error, 'msg', error)}",
                    f"{display_path(file)}:{number}: 无法读取此调用：{getattr(error, 'msg', error)}",
                )
            )
    return lines, errors


def _line(number: int, text: str, packages: Sequence[str]) -> Line:
    call = ast.parse(_EMPTY_LIST.sub(lambda found: found[1] or "[]", text), mode="eval").body
    if not isinstance(call, ast.Call) or not re.fullmatch(r"\w+(\.\w+)+", api := ast.unparse(call.func)):
        raise ValueError(
            localized(
                'it is not of the form `paddle.abs(Tensor([2],"float32"))`',
                '它不是 `paddle.abs(Tensor([2],"float32"))` 这样的形式',
            )
        )
    if api.partition(".")[0] not in packages:
        raise ValueError(localized(f"`{api}` is not of the package {packages[0]}", f"`{api}` 不属于包 {packages[0]}"))
    keywords = {keyword.arg or "": _value(keyword.value) for keyword in call.keywords}
    if "" in keywords or len(keywords) < len(call.keywords):
        raise ValueError(
            localized("each keyword must be written out, and only once", "每个关键字都必须写明，且只能出现一次")
        )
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
    raise ValueError(
        localized(
            f"`{ast.unparse(node)[:60]}` is no value that a line may hold",
            f"`{ast.unparse(node)[:60]}` 不是此处允许的值",
        )
    )


def _name(node: ast.expr) -> str:
    """Without its module."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _dtype(name: object) -> Blank:
    if not isinstance(name, Blank) and not _DTYPE.fullmatch(str(name)):
        raise ValueError(localized(f"`{name}` is no dtype that verify knows", f"`{name}` 不是 verify 支持的数据类型"))
    return name if isinstance(name, Blank) else Blank(str(name))


def _tensor(shape: Any = None, dtype: object = None, *more: object) -> Blank:
    if more or not isinstance(shape, list) or shape[32:] or not all(type(size) is int and size >= 0 for size in shape):
        raise ValueError(
            localized(
                'a tensor needs a list of sizes and a dtype, as in `Tensor([0, 4],"float32")`',
                '张量需要形状列表和数据类型，例如 `Tensor([0, 4],"float32")`',
            )
        )
    return Blank(_dtype(dtype).dtype, tuple(shape))


_MAKERS: dict[str, Callable[..., object]] = {
    **{"Tensor": _tensor, "Size": list, "Dtype": _dtype, "VarType": _dtype, "slice": slice, "complex": complex},
    **dict.fromkeys(("float", "float32", "float64"), float),
    **dict.fromkeys(("int32", "int64"), int),
}
