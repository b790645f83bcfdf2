"""Evaluates an oracle's expression, in this process or in the interpreter that has its packages.

That interpreter runs this file as a script, so it imports nothing of rfckit.
"""

from __future__ import annotations

import ast
import importlib
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

_MODULES = {"np": "numpy", "numpy": "numpy", "scipy": "scipy", "torch": "torch", "math": "math"}


class OracleError(Exception):
    """The expression raises, or gives no array."""


@cache
def names_in(expression: str) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(ast.parse(expression.strip())) if isinstance(node, ast.Name))


def consult(request: Mapping[str, Any], arguments: dict[str, Any]) -> list[np.ndarray]:
    """The arrays that `request["oracle"]` gives for these arguments."""
    question = request["oracle"].strip(), _packed(arguments)
    if python := request.get("oracle_python"):
        try:
            process = _helper(python)
            assert process.stdin and process.stdout
            pickle.dump(question, process.stdin, 4)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError) as error:
            _helper.cache_clear()
            answer = f"{type(error).__name__}: {python} gave no answer"
    else:
        answer = _answer(*question)
    if isinstance(answer, str):
        raise OracleError(answer)
    return list(_unpacked(answer))


@cache
def _helper(python: str) -> subprocess.Popen[bytes]:
    """It ends when this process does, which closes its input."""
    return subprocess.Popen([python, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def load_packages(request: Mapping[str, Any]) -> None:
    """Import what the oracle needs, which can take longer than one check may."""
    if request.get("oracle"):
        try:
            consult(request, {})
        except OracleError:
            return


def _answer(expression: str, packed: Any) -> Any:
    """The packed results, or the error as text."""
    try:
        scope = {
            name: importlib.import_module(module) for name, module in _MODULES.items() if name in names_in(expression)
        }
        convert = scope["torch"].tensor if "torch" in scope else np.array
        result = eval(expression, scope | _unpacked(packed, convert))
        parts = [np.asarray(each) for each in (result if isinstance(result, tuple | list) else [result])]
    except Exception as error:
        return f"{type(error).__name__}: {str(error).partition(os.linesep)[0]}"
    return _packed(parts) if all(each.dtype.kind in "biufc" for each in parts) else "TypeError: it gives no numbers"


def _packed(value: Any) -> Any:
    """With arrays as plain data, since one version of NumPy cannot read another's pickles."""
    if isinstance(value, np.ndarray):
        return {"": (value.tobytes(), value.dtype.name, value.shape)}
    if isinstance(value, dict):
        return {key: _packed(each) for key, each in value.items()}
    return type(value)(map(_packed, value)) if isinstance(value, list | tuple) else value


def _unpacked(value: Any, convert: Any = np.array) -> Any:
    if isinstance(value, dict) and "" in value:
        content, dtype, shape = value[""]
        return convert(np.frombuffer(content, dtype).reshape(shape).copy())
    if isinstance(value, dict):
        return {key: _unpacked(each, convert) for key, each in value.items()}
    return type(value)(_unpacked(each, convert) for each in value) if isinstance(value, list | tuple) else value


def _serve() -> None:
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), replies, 4)
        replies.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
