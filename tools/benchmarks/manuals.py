"""Compare the verdicts of `style = "sphinx"` and `style = "scipy"` with those tools' own, block for block.

It runs the examples, so run it without a network. Example:
  unshare -rn python tools/benchmarks/manuals.py sphinx attrs/docs --setup "from attr import define, field"
  unshare -rn python tools/benchmarks/manuals.py scipy numpy/doc/source/user --module numpy.linalg
"""

import argparse
import contextlib
import doctest
import importlib
import io
import json
import multiprocessing
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from rfckit.examples.files import examples_in_files
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.run import Runner
from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.pool import Pool

Statuses = dict[int, str]  # by the number of the example; a block that the tool does not run has none
TARGETS = {"sphinx": 100, "scipy": 99}


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def worst(statuses: list[str]) -> str:
    return next(status for status in ("failed", "passed", "skipped") if status in [*statuses, "skipped"])


def sphinx_statuses(folder: Path, setup: str, examples: list[Example]) -> tuple[Statuses, list[str]]:
    """Also what Sphinx ran that is no example of ours. Each of its tests is matched to a block by its text."""
    from sphinx.application import Sphinx
    from sphinx.ext.doctest import SphinxDocTestRunner

    ran: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)

    def run(self: Any, test: doctest.DocTest, **arguments: Any) -> Any:
        result = doctest.DocTestRunner.run(self, test, **arguments)
        is_run = any(not each.options.get(doctest.SKIP) for each in test.examples)
        if not str(test.name).endswith(" code)"):  # set-up and clean-up are run as one, so have no verdict each
            status = "failed" if result.failed else "passed" if is_run else "skipped"
            ran[Path(test.filename or "").name, words(test.docstring or test.examples[0].source)].append(status)
        return result

    SphinxDocTestRunner.run = run  # type: ignore[assignment,method-assign]
    root = min(each.stem for each in folder.iterdir() if each.suffix in (".md", ".rst"))
    extensions = ["sphinx.ext.doctest", "sphinx.ext.autodoc", "myst_parser"]
    overrides = {"extensions": extensions, "doctest_global_setup": setup, "root_doc": root}
    overrides |= {"myst_enable_extensions": ["colon_fence", "deflist"]}
    Sphinx(folder, None, "out", "trees", "doctest", overrides, status=None, warning=io.StringIO()).build()
    statuses = {}
    for number, example in enumerate(examples):
        key = example.source.path.name, words(example.code.text)
        twins = [each for each in examples if (each.source.path.name, words(each.code.text)) == key]
        if found := ran.get(key):  # a block in several groups has a status for each
            statuses[number] = found.pop(0) if len(twins) > 1 else worst(ran.pop(key))
    pages = {each.name for each in folder.iterdir()}
    return statuses, [f"{name}: {' '.join(text)[:60]}" for (name, text), left in ran.items() if left and name in pages]


def scipy_run(text: str, setup: str) -> dict[int, str]:
    """The status of each statement in `text`, by its line."""
    from scipy_doctest import DTParser, DTRunner, util

    test = DTParser().get_doctest(text, {"__name__": "__main__"}, "text", None, 0)
    statuses = {each.lineno + 1: "skipped" for each in test.examples}
    runner = DTRunner(verbose=False)
    for report, status in (("success", "passed"), ("failure", "failed"), ("unexpected_exception", "failed")):
        setattr(runner, f"report_{report}", lambda *got, status=status: statuses.update({got[2].lineno + 1: status}))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), util.matplotlib_make_nongui():
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        exec(setup, test.globs)
        runner.run(test)
    return statuses


def scipy_statuses(modules: list[str], setup: str, examples: list[Example]) -> tuple[Statuses, list[str]]:
    """Each page and each docstring runs in a process of its own."""
    from scipy_doctest import find_doctests

    statuses, missed = {}, []

    def in_child(name: str, text: str) -> dict[int, str]:
        """A pool waits for ever on a process that has died, so the wait is limited."""
        try:
            return pool.apply_async(scipy_run, (text, setup)).get(120)
        except multiprocessing.TimeoutError:
            missed.append(f"{name}, on which scipy_doctest hung or crashed")
            return {}

    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for source in {each.source for each in examples if not each.name}:
            by_line = in_child(source.path.name, source.text)
            for number, example in ((n, each) for n, each in enumerate(examples) if each.source is source):
                lines = range(example.line, source.position(example.span.end).line + 1)
                if found := [by_line.pop(line) for line in lines if line in by_line]:
                    statuses[number] = worst(found)
            missed += [f"{source.path.name}:{line}" for line in by_line]
        tests = (test for name in modules for test in find_doctests(importlib.import_module(name), strategy="api"))
        for text, name in {test.docstring: test.name for test in tests if test.examples}.items():
            flat = " ".join(words(text))
            own = [n for n, each in enumerate(examples) if each.name and flat.endswith(" ".join(words(each.code.text)))]
            statuses |= dict.fromkeys(own[:1], worst(list(in_child(name, text).values())))
            missed += [name] * (not own)
    return statuses, missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("style", choices=TARGETS)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--module", action="append", default=[], help="with scipy, also these docstrings")
    parser.add_argument("--setup", default="")
    parser.add_argument("--package", default="numpy")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        settings = f'package = "{options.package}"\n[doctest]\nstyle = "{options.style}"\ntimeout = 120\n'
        Path("rfckit.toml").write_text(f"{settings}setup = {json.dumps(options.setup)}\n")
        project = load_project(start=Path(scratch))
        examples, errors = examples_in_files(
            sorted([*options.folder.glob("*.md"), *options.folder.glob("*.rst")]), project
        )
        with Pool() as pool:
            runner = Runner(pool, [named_device("cpu", project)], project, Options(), jobs=1)
            reader = ModuleReader(pool.ready(runner.devices[0]), options.style)
            examples += [example for module in options.module for example in reader.examples(module)]
            ours = [row[0].result for row in runner.run(examples)]
        if options.style == "sphinx":
            theirs, missed = sphinx_statuses(options.folder, options.setup, examples)
        else:
            theirs, missed = scipy_statuses(options.module, options.setup, examples)
    for number, example in enumerate(examples):  # what only we run counts against us too
        if not example.name and example.directive.name not in ("testsetup", "testcleanup"):
            theirs.setdefault(number, "skipped")
    compared = {number: status for number, status in theirs.items() if {status, ours[number].status} != {"skipped"}}
    differing = [number for number, status in compared.items() if status != ours[number].status]
    for number in differing:
        result = ours[number]
        print(
            f"{result.name or result.path}:{result.line}: {theirs[number]} there, {result.status} here: {result.reason}"
        )
    for fault in (*errors, *(f"{each}: not found here" for each in missed)):
        print(fault)
    agreed, total = len(compared) - len(differing), len(compared) + len(missed)
    failing = sum(status == "failed" for status in compared.values())
    print(f"{agreed} of {total} blocks agree (target: {TARGETS[options.style]}%); {failing} fail there")
    return int(bool(errors) or not total or 100 * agreed < TARGETS[options.style] * total)


if __name__ == "__main__":
    sys.exit(main())
