"""The job that runs several examples' jobs in one process, for the setting `share-process`."""

from __future__ import annotations

import ast
import builtins
import contextlib
import contextvars
import gc
import linecache
import os
import shutil
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rfckit.examples.remote import execute
from rfckit.examples.remote.imported import ImportedModules
from rfckit.examples.remote.lasting import has_lasting_effect
from rfckit.examples.remote.protocol import Request, SharedRun
from rfckit.examples.remote.watching import stop_watching
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.job import EVENTS, OUTPUT, SCRATCH, STDOUT

_SPAWN_EVENTS = (
    "subprocess.Popen",
    "os.fork",
    "os.system",
    "os.spawn",
    "os.posix_spawn",
    "_winapi.CreateProcess",
    "_thread.",
)
_LEAF_NODES = (ast.Constant, ast.expr_context, ast.operator, ast.unaryop)  # most nodes, and they change nothing


class _Code(NamedTuple):
    text: str
    nodes: list[ast.AST]
    module: str  # that holds it, if it is in a docstring


def run(jobs: list[tuple[Request, float]], framework: Framework) -> Iterator[SharedRun]:
    """Each job is a request with its time limit.

    If a job starts a thread or a child process, takes too long or prints too much, this returns without a result
    for it. The job then runs again alone.
    """
    events: set[str] = set()
    sys.addaudithook(lambda event, _: events.add(event))
    scratch, environment = Path.cwd().resolve(), dict(os.environ)
    imported, codes = ImportedModules(scratch.parent), (_read(request) for request, _ in jobs)
    code, style = next(codes), _plot_style()
    for request, time_limit in jobs:
        clock = time.perf_counter()
        gc.freeze()  # so that the collection after the example looks only at what it has made
        with framework.anew():
            with _python_restored(scratch):
                # NumPy's print options and the precision of decimals live in the context.
                values, namespaces = contextvars.copy_context().run(_run_one, request, framework)
                imported.note(code.nodes, code.module)
            lasts = has_lasting_effect(code.nodes, namespaces, framework) or _plot_style() != style
        started = any(event.startswith(_SPAWN_EVENTS) for event in events) or "multiprocessing" in code.text
        seconds = time.perf_counter() - clock  # rfckit looks at the clock only now and then
        if started or seconds > time_limit or os.fstat(2).st_size > request["output_kib"] * 1024:
            return
        has_set_variable = not events.isdisjoint(("os.putenv", "os.unsetenv"))  # NumPy's import sets and unsets one
        is_last = lasts or request is jobs[-1][0] or (has_set_variable and dict(os.environ) != environment)
        is_last |= scratch.resolve() != scratch  # it is now a link, whose target must not be cleared
        if not is_last:
            code = next(codes)
            is_last = imported.could_affect(code.nodes, code.module)
        yield SharedRun(values, seconds, is_last)
        if is_last:
            return
        _clear(scratch)


def _read(request: Request) -> _Code:
    statements = [request["setup"], *(step["code"] for block in request["blocks"] for step in block["steps"])]
    nodes: list[ast.AST] = []
    for statement in statements:
        with contextlib.suppress(SyntaxError, ValueError):  # then it does not run either
            nodes += ast.parse(statement).body
    for node in nodes:  # which grows as it is walked
        nodes += (child for child in ast.iter_child_nodes(node) if not isinstance(child, _LEAF_NODES))
    return _Code("\n".join(statements), nodes, request["module"])


def _run_one(request: Request, framework: Framework) -> tuple[list[Any], list[dict[str, Any]]]:
    """What the job yields, and its namespaces: a page has one for each group."""
    values, mains, ours = [], set(), sys.modules["__main__"]
    for value in execute.run(request, framework):
        values.append(value)
        mains.add(sys.modules["__main__"])
    sys.modules["__main__"] = ours
    return values, [vars(main) for main in mains - {ours}]


def _plot_style() -> dict[str, object]:
    """The settings of matplotlib that have changed since its import. Many of its functions change one."""
    matplotlib = sys.modules.get("matplotlib")
    now, first = (dict(dict.items(getattr(matplotlib, name, {}))) for name in ("rcParams", "rcParamsOrig"))
    return {key: value for key, value in now.items() if not key.startswith("backend") and value != first.get(key)}


@contextlib.contextmanager
def _python_restored(scratch: Path) -> Iterator[None]:
    path, streams = sys.path[:], (sys.stdin, sys.stderr)
    with warnings.catch_warnings():
        yield
    stop_watching()
    if pyplot := sys.modules.get("matplotlib.pyplot"):  # an example that stops early leaves its figures open
        pyplot.close("all")
    os.chdir(scratch)
    sys.path[:], (sys.stdin, sys.stderr) = path, streams
    vars(builtins).pop("_", None)


def _clear(scratch: Path) -> None:
    """Remove what an example has left in its scratch folder, in the temporary one above it, and in the job's files."""
    temporary = [path for path in scratch.parent.iterdir() if path.name not in (EVENTS, OUTPUT, SCRATCH, STDOUT)]
    for entry in (*scratch.iterdir(), *temporary):
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    for name in (OUTPUT, STDOUT):
        os.truncate(scratch.parent / name, 0)
    linecache.clearcache()  # the next example's file has the same name
