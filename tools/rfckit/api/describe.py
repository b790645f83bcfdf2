"""What the index records of one callable."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from types import CodeType

from rfckit.api.model import Api
from rfckit.signatures.parameter import Parameter, ParameterKind

_KINDS = list(ParameterKind)  # in the order of `inspect`'s
_CODE_BLOCK = re.compile(r"\.\. +code-block:: *\w*[ \t]*(?:(?:\n\s*:[\w-]+:.*)*?\n\s*:name: *(\S+))?")
_DEPRECATION = re.compile(
    r"\A\s*(?:Warning:\s*)?([^\n]*\bis deprecated\b[^\n]*)|^ {0,4}\.\. (deprecated::.*)", re.MULTILINE
)


def describe(name: str, value: object, public: bool, owner: object = None) -> Api:
    """`owner` is the class that `value` is a method of."""
    function = getattr(value, "__func__", value)
    params = _parameters(function)
    if params and owner is not None and not isinstance(value, staticmethod) and params[0].by_position:
        params = params[1:]
    wrappers = list(_wrappers(getattr(function, "__init__", None) if inspect.isclass(function) else function))
    names = {param.name for param in _parameters(function) or ()}
    aliases = {alias: meant for wrapper in wrappers for alias, meant in _aliases(wrapper, names)}
    documentation = function.__doc__ if isinstance(function.__doc__, str) else ""
    return Api(
        name,
        "class" if inspect.isclass(value) else "function" if owner is None else "method",
        params,
        aliases={alias: meant for alias, meant in sorted(aliases.items()) if alias not in names},
        wrapped=any(map(_handles_keywords, wrappers)) or _has_attached_signature(function),
        deprecated=_deprecation(function, documentation),
        public=public,
        examples=tuple(_CODE_BLOCK.findall(documentation)),
    ).as_stored()


def _has_attached_signature(value: object) -> bool:
    """A built-in, or a `(*args, **kwargs)` that forwards to one, may take more than the signature that it was given."""
    innermost = inspect.unwrap(value) if callable(value) and not inspect.isclass(value) else value
    if inspect.isclass(innermost):
        innermost = inspect.unwrap(innermost.__init__)
    return not inspect.isfunction(innermost) or bool(innermost.__code__.co_flags & inspect.CO_VARKEYWORDS)


def _parameters(value: object) -> tuple[Parameter, ...] | None:
    try:
        signature = inspect.signature(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    return tuple(
        Parameter(name, None if param.default is param.empty else _source_of(param.default), _KINDS[param.kind])
        for name, param in signature.parameters.items()
    )


def _source_of(default: object) -> str:
    """A default as it would be written; `...` for an object whose repr differs from run to run."""
    if inspect.isclass(default) or inspect.isroutine(default):
        return str(getattr(default, "__name__", "..."))
    text = repr(default)
    return "..." if "<" in text[:1] or " at 0x" in text or len(text) > 80 or isinstance(default, set) else text


def _deprecation(value: object, documentation: str) -> str | None:
    if isinstance(declared := getattr(value, "__deprecated__", None), str):
        return declared
    match = _DEPRECATION.search(documentation)
    return (match[1] or match[2]).strip() if match else None


def _wrappers(function: object) -> Iterator[object]:
    while inspect.isfunction(function) and hasattr(function, "__wrapped__"):
        yield function
        function = function.__wrapped__


def _closure(wrapper: object) -> Iterator[object]:
    for cell in getattr(wrapper, "__closure__", None) or ():
        try:
            yield cell.cell_contents
        except ValueError:  # a variable that was never assigned
            continue


def _aliases(wrapper: object, names: set[str]) -> Iterator[tuple[str, str]]:
    """Aliases that a decorator holds as data (`["axis", "dim"]`, `{"dim": "axis"}`) or spells out in its code."""
    for held in _closure(wrapper):
        if isinstance(held, list | tuple) and len(held) > 1 and all(isinstance(item, str) for item in held):
            yield from ((alias, held[0]) for alias in held[1:] if held[0] in names)
        tables = [held] if inspect.isfunction(held) else [held, *getattr(held, "__dict__", {}).values()]
        for table in (table for table in tables if isinstance(table, dict)):
            pairs = ((key, meant) for key, meant in table.items() if isinstance(key, str) and isinstance(meant, str))
            yield from ((key, meant) for key, meant in pairs if meant in names)
    for node in ast.walk(_syntax(wrapper.__code__)):  # type: ignore[attr-defined]
        match node:
            case ast.Assign(
                targets=[ast.Subscript(slice=ast.Constant(value=str(meant)))],
                value=ast.Call(func=ast.Attribute(attr="pop"), args=[ast.Constant(value=str(alias)), *_]),
            ) if meant in names:
                yield alias, meant


def _handles_keywords(wrapper: object) -> bool:
    """Whether a wrapper may treat keywords in a way that `_aliases` cannot follow."""
    code: CodeType = wrapper.__code__  # type: ignore[attr-defined]
    if not code.co_flags & inspect.CO_VARKEYWORDS:
        return False
    keywords = code.co_varnames[code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)]
    nodes = list(ast.walk(_syntax(code)))
    uses = sum(isinstance(node, ast.Name) and node.id == keywords for node in nodes)
    passed_on = sum(isinstance(node, ast.keyword) and node.arg is None for node in nodes)
    return uses > passed_on


@cache
def _syntax(code: CodeType) -> ast.AST:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(code)))
    except (OSError, SyntaxError):
        return ast.Module([], [])
