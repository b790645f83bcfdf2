"""Where an RFC's verify and bench blocks mean one of its parameters.

TOML's parser gives no positions. So each occurrence of the name is marked in turn, and looked for in what is parsed.
"""

import ast
import contextlib
import re
import tomllib
from collections.abc import Iterator

from rfckit.documents.excerpt import Excerpt
from rfckit.linting.renaming.code import ParameterUses, Places

_MARK = "rfckit_mark"
_COMMENTED_KEY = re.compile(r"^#(?= *(?:oracle|examples|domain)\b.*=)", re.MULTILINE)
_Leaf = tuple[tuple[str, ...], object]  # the keys that lead to a value, and the value


def places_in_block(body: Excerpt, uses: ParameterUses, places: Places) -> None:
    """Adds the variables of an oracle, the keys of `domain`, and the keyword in calls of the APIs.

    A bench case's argument only happens to have the parameter's name, unless `**arguments` passes it to an API.
    """
    uncommented = _COMMENTED_KEY.sub(" ", body.text)
    text = uncommented if _leaves(uncommented) else body.text
    leaves = _leaves(text)
    for _, tree in (code := list(_code(leaves))):
        uses.callees.add(tree)
    has_argument = any(keys[:3] == ("cases", "arguments", uses.name) for keys, _ in leaves)
    calls = (node for _, tree in code for node in ast.walk(tree) if has_argument and isinstance(node, ast.Call))
    passed = {uses.follows(call) for call in calls if "**arguments" in map(ast.unparse, call.keywords)}
    if None in passed or len(passed) > 1 or (uses.name in text and not leaves):
        places.problems.append((body.span.start, uses.unfollowed()))
    has_variable = {"oracle"} | ({"implementations"} if True in passed else set())
    tables = {"domain", "differences"} | ({"arguments"} if True in passed else set())
    for keys, tree in code:
        if has_variable.intersection(keys):
            places.neighbours |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    places.neighbours |= {keys[2] for keys, _ in leaves if True in passed and keys[0] == "cases" and len(keys) > 2}
    for word in re.finditer(rf"(?:\b|(?<=\\n)){uses.name}\b", text):
        marked, span = _leaves(text[: word.start()] + _MARK + text[word.end() :]), body.span_of(*word.span())
        if any(_MARK in keys[1:] and keys[keys.index(_MARK) - 1] in tables for keys, _ in marked):
            places.spans.add(span)
        for keys, tree in _code(marked):
            if (follows := _follows(tree, uses, is_variable=bool(has_variable.intersection(keys)))) is None:
                places.problems.append((span.start, uses.unfollowed()))
            if follows is not False:
                places.spans.add(span)


def _follows(tree: ast.Module, uses: ParameterUses, *, is_variable: bool) -> bool | None:
    """Whether the marked word is renamed, as `ParameterUses.follows` has it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and any(keyword.arg == _MARK for keyword in node.keywords):
            is_dictionary = ast.unparse(node.func) == "dict"
            return None if is_dictionary else uses.follows(node)
        if isinstance(node, ast.Dict) and repr(_MARK) in (key and ast.unparse(key) for key in node.keys):
            return None
        if isinstance(node, ast.Name | ast.arg | ast.Subscript) and ast.unparse(node) in (
            _MARK,
            f"arguments['{_MARK}']",
        ):
            return is_variable
    return False


def _leaves(text: str) -> list[_Leaf]:
    """Empty for what is not TOML."""

    def below(value: object, keys: tuple[str, ...]) -> Iterator[_Leaf]:
        if isinstance(value, dict | list) and value:
            for key in value:
                yield from below(value[key], (*keys, key)) if isinstance(value, dict) else below(key, keys)
        elif keys:
            yield keys, value

    try:
        return list(below(tomllib.loads(text), ()))
    except (tomllib.TOMLDecodeError, RecursionError):
        return []


def _code(leaves: list[_Leaf]) -> Iterator[tuple[tuple[str, ...], ast.Module]]:
    for keys, value in leaves:
        is_code = keys[0] == "implementations" or ("known-failures" not in keys and {"oracle", "examples"} & {*keys})
        if is_code and isinstance(value, str):
            with contextlib.suppress(SyntaxError, ValueError):
                yield keys, ast.parse(value.strip())
