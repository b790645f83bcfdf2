"""Turns an exception into plain data for the parent process, without rfckit's own frames."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Sequence
from pathlib import Path

from rfckit.examples.remote.protocol import Raised
from rfckit.workers.remote.mount import missing_parts

_OUR_CODE = tuple(str(Path(__file__).parents[2] / package / "remote") for package in ("examples", "workers"))
# The parts of Python through which our code parses, imports and awaits an example.
_RUNS_EXAMPLES = (
    "<frozen importlib",
    *(str(Path(ast.__file__).with_name(name)) for name in ("ast.py", "asyncio", "importlib")),
)


def describe(error: BaseException, files: dict[str, str], proposed: Sequence[str] = ()) -> Raised:
    """`files` gives the name to show for each file, the example's first."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_OUR_CODE)]
    while report.stack and report.stack[0].filename.startswith(_RUNS_EXAMPLES):
        del report.stack[0]
    text, summary = "".join(report.format()), list(report.format_exception_only())
    for file, shown_as in files.items():
        text = text.replace(file, shown_as)
    example = next(iter(files), None)
    lines = [frame.lineno for frame in report.stack if frame.filename == example]
    if isinstance(error, SyntaxError):
        summary = [line for line in summary if not line.startswith(" ")]
        lines += [error.lineno] if error.filename == example else []
    return Raised(
        type(error).__name__,
        "".join(summary).strip(),
        text.strip(),
        lines[-1] if lines else None,
        error.name if isinstance(error, ImportError) else None,
        _unimplemented(error, proposed),
    )


def _unimplemented(error: BaseException, proposed: Sequence[str]) -> str | None:
    """The proposed API whose absence caused `error`."""
    if not isinstance(error, (AttributeError, ImportError, NameError)):
        return None
    message = str(error)
    for name, part in missing_parts(proposed):
        if any(f"{lead}{word}'" in message for lead in "'." for word in (part, name.rpartition(".")[2])):
            return name
    return None
