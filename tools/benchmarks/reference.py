"""Times `rfckit lint` on reference pages beside doc8 alone, and the reST, YAML and docstring readers as inputs grow.

Example:
  python tools/benchmarks/reference.py --corpus CORPUS
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from _timing import time_call, time_command

from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.project import load_project

DOC8_LIMIT = 0.85  # these guard against regressions
GROWTH = 4
GROWTH_LIMIT = 2  # time per line, at GROWTH times the size; quadratic growth gives GROWTH
SMALL = 2_000  # lines; GROWTH times this is ten times the longest real page

_DECLARED = ".. py:function:: paddle.abs(x)\n\n参数\n::::\n\n"
_OPTIMIZER = "hyper_parameters:\n  optimizer:\n    class: sgd\n"
# From a number of lines to a file of that name.
_INPUTS: dict[str, Callable[[int], str]] = {
    "sections.rst": lambda size: "".join(f"T{n}\n======\n\nText.\n\n" for n in range(size // 5)),
    "parameters.rst": lambda size: _DECLARED + "".join(f"- **p{n}** (int) - 参数。\n" for n in range(size)),
    "backticks.rst": lambda size: "`a` ``b`` *c* (((d\n\n" * (size // 2),  # closed: a page of faults is refused at once
    "cells.rst": lambda size: "=== ===\n" + "a   b\n" * size + "=== ===\n",
    "keys.yaml": lambda size: _OPTIMIZER + "".join(f"    k{n}: [1e-3]\n" for n in range(size)),
    "docstrings.py": lambda size: 'def f(x):\n    """A.\n\n    Args:\n        y: B.\n    """\n' * (size // 6),
}


def _timed(*command: str) -> tuple[float, float]:
    """CPU and wall seconds, away from any project's settings."""
    with tempfile.TemporaryDirectory() as folder:
        cost, stdout, stderr = time_command([sys.executable, "-m", *command], folder)
    if not stdout:
        sys.exit(f"{command[0]} failed: {stderr}")
    return cost.cpu, cost.wall


def _beside_doc8(pages: Path) -> bool:
    doc8_cpu, doc8_wall = _timed("doc8", str(pages))
    cpu, wall = _timed("rfckit", "lint", "--no-cache", "--jobs", "1", str(pages))  # doc8 uses one core too
    print(f"doc8 alone   {doc8_cpu:6.2f} s CPU {doc8_wall:6.2f} s wall")
    print(f"rfckit lint  {cpu:6.2f} s CPU {wall:6.2f} s wall")
    print(f"ratio        {cpu / doc8_cpu:6.2f}       {wall / doc8_wall:6.2f}        limit: {DOC8_LIMIT}")
    return cpu / doc8_cpu <= DOC8_LIMIT


def _growth(linter: Linter) -> bool:
    def seconds(name: str, text: str) -> float:
        return time_call(linter.lint, Source(Path(name), text)).cpu

    print(f"\ntime per line at {GROWTH * SMALL} lines, beside that at {SMALL}; limit: {GROWTH_LIMIT}")
    ratios = []
    for name, make in _INPUTS.items():
        small, large = (min(seconds(name, make(size)) for _ in range(3)) for size in (SMALL, GROWTH * SMALL))
        ratios.append(large / small / GROWTH)
        print(f"{name:16} {small:5.2f} s {large:5.2f} s  ratio {ratios[-1]:.2f}")
    return max(ratios) <= GROWTH_LIMIT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, metavar="FOLDER", help="holds the folder reference/")
    pages = (parser.parse_args().corpus / "reference").resolve()
    project = load_project()
    linter = Linter(project, load_catalogue(project), DiskTree())  # builds the index, if need be, before any timing
    return 0 if all([_beside_doc8(pages), _growth(linter)]) else 1


if __name__ == "__main__":
    sys.exit(main())
