"""The job that runs an example. It reports what each statement did, and judges nothing."""

from __future__ import annotations

import ast
import importlib
import io
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from rfckit.examples.remote.plots import Plots
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.job import fail
from rfckit.workers.remote.mount import NothingToMount, missing_parts, mount

_OUR_CODE = tuple(str(Path(__file__).parents[2] / package / "remote") for package in ("examples", "workers"))


class _Capture(io.BytesIO):
    """Standard output, as Python writes it."""

    def __init__(self, limit_kib: int) -> None:
        super().__init__()
        self.limit_kib = limit_kib
        self.kept = bytearray()
        self.taken = 0

    def write(self, data: Any) -> int:
        self.kept += data
        self.check(len(self.kept))
        return len(data)

    def check(self, size: int) -> None:
        if size > self.limit_kib * 1024:
            fail(f"printed more than {self.limit_kib} KiB")

    def fileno(self) -> int:
        return 1

    def take(self) -> str:
        new, self.taken = self.kept[self.taken :], len(self.kept)
        return new.decode(errors="backslashreplace")


def run(payload: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields once when it is ready or cannot be, once for each statement, and once with the plots."""
    sys.dont_write_bytecode = True  # nothing is written beside a user's files
    # A module under test comes before an installed copy of it; an RFC's neighbours hide nothing.
    at = 0 if payload["module"] else len(sys.path)
    sys.path[at:at] = payload["import_from"]
    capture, plots = _Capture(payload["output_kib"]), Plots(wanted=payload["plots"])
    sys.stdout = io.TextIOWrapper(capture, "utf-8", "backslashreplace", "\n", write_through=True)
    # As files, the code has true line numbers in a traceback, and a source for `inspect` and `multiprocessing`.
    file = _write("example", [(step["line"], step["code"]) for step in payload["steps"]])
    files = {file: payload["path"]}
    try:
        namespace = _prepare(payload, framework, file, files)
        if any("matplotlib" in step["code"] for step in payload["steps"]):
            plots.take_over_show()
    except BaseException as error:
        yield {"error": _describe(error, files, ())}
        return
    yield {}
    for step in payload["steps"]:
        capture.take()
        event: dict[str, Any] = {}
        try:
            event["value"] = _execute(step, file, namespace)
            capture.check(len(event["value"] or ""))
        except BaseException as error:
            event["error"] = _describe(error, files, payload["proposed"])
            capture.check(len(event["error"]["summary"]))
        yield event | {"printed": capture.take()}
        if "error" in event and not step["may_raise"]:
            return
        if step["earlier"]:
            plots.shown.clear()
    plots.show()
    yield {"plots": plots.shown}


def _write(name: str, pieces: list[tuple[int, str]]) -> str:
    lines: list[str] = []
    for line, code in pieces:
        lines += [""] * (line - 1 - len(lines)) + code.split("\n")
    path = Path.cwd().with_name(f"{name}.py")
    path.write_bytes("\n".join([*lines, ""]).encode(errors="backslashreplace"))
    return str(path)


def _prepare(payload: dict[str, Any], framework: Framework, file: str, files: dict[str, str]) -> dict[str, Any]:
    for number, implementation in enumerate(payload["implementations"]):
        if implementation["block"]:
            implementation["path"] = _write(f"reference_{number}", [(1, implementation["text"])])
        files[implementation["path"]] = implementation["shown_as"]
    mount(payload["implementations"], payload["proposed"])
    main = sys.modules["__main__"] = ModuleType("__main__")
    if framework.module:
        vars(main).update(framework.usual_names(), **dict.fromkeys(payload["import_names"], framework.module))
    if payload["module"]:
        module = importlib.import_module(payload["module"])
        vars(main).update({key: value for key, value in vars(module).items() if not key.startswith("__")})
    main.__file__, sys.argv = file, [file]
    framework.seed(payload["seed"])
    return vars(main)


def _execute(step: dict[str, Any], file: str, namespace: dict[str, Any]) -> str | None:
    """The `repr` of the statement's value, if it is an expression and output is expected of it."""
    code = "\n" * (step["line"] - 1) + step["code"]
    if not step["shows_value"]:
        exec(compile(code, file, "exec", dont_inherit=True), namespace)
        return None
    tree = ast.parse(code, file)
    last = tree.body[-1]
    if not isinstance(last, ast.Expr):  # as at a prompt, where `for x in xs: x` shows each value
        exec(compile(ast.Interactive(tree.body), file, "single", dont_inherit=True), namespace)
        return None
    exec(compile(ast.Module(tree.body[:-1], []), file, "exec", dont_inherit=True), namespace)
    value = eval(compile(ast.Expression(last.value), file, "eval", dont_inherit=True), namespace)
    if value is not None:
        sys.modules["builtins"]._ = value  # type: ignore[attr-defined]
    return repr(value)


def _describe(error: BaseException, files: dict[str, str], proposed: Sequence[str]) -> dict[str, Any]:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_OUR_CODE)]
    text, summary = "".join(report.format()), list(report.format_exception_only())
    for file, shown_as in files.items():
        text = text.replace(file, shown_as)
    example = next(iter(files))
    lines = [frame.lineno for frame in report.stack if frame.filename == example]
    if isinstance(error, SyntaxError):
        summary = [line for line in summary if not line.startswith(" ")]
        lines += [error.lineno] if error.filename == example else []
    return {
        "summary": str(error) if isinstance(error, NothingToMount) else "".join(summary).strip(),
        "traceback": "" if isinstance(error, NothingToMount) else text.strip(),
        "line": lines[-1] if lines else None,
        "exit": isinstance(error, SystemExit),
        "unimplemented": _unimplemented(error, proposed),
    }


def _unimplemented(error: BaseException, proposed: Sequence[str]) -> str | None:
    """The proposed API whose absence caused `error`."""
    if not isinstance(error, (AttributeError, ImportError, NameError)):
        return None
    message = str(error)
    for name, part in missing_parts(proposed):
        if any(f"{lead}{each}'" in message for lead in "'." for each in (part, name.rpartition(".")[2])):
            return name
    return None
