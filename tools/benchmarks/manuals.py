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
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rfckit.examples.files import examples_in_files
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.results import Result
from rfckit.examples.run import Runner
from rfckit.project import Project, load_project
from rfckit.workers.devices import named_device
from rfckit.workers.pool import Pool

Statuses = dict[int, str]  # by the number of the example; a block that the tool does not run has none
TARGETS = {"sphinx": 100, "scipy": 99}
SECONDS = 600  # for a page, on either side
Value = TypeVar("Value")


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def worst(statuses: list[str]) -> str:
    return next(status for status in ("failed", "passed", "skipped") if status in [*statuses, "skipped"])


def sphinx_statuses(folder: Path, setup: str, examples: list[Example]) -> tuple[Statuses, list[str]]:
    """Also what Sphinx ran that is no example of ours. Each of its tests is matched to a block by its text."""
    from sphinx.application import Sphinx
    from sphinx.ext.doctest import DocTestBuilder, SphinxDocTestRunner

    ran: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)

    def run(self: Any, test: doctest.DocTest, **arguments: Any) -> Any:
        result = doctest.DocTestRunner.run(self, test, **arguments)
        is_run = any(not each.options.get(doctest.SKIP) for each in test.examples)
        if not str(test.name).endswith(" code)"):  # set-up and clean-up are run as one, so have no verdict each
            status = "failed" if result.failed else "passed" if is_run else "skipped"
            ran[Path(test.filename or "").name, words(test.docstring or test.examples[0].source)].append(status)
        return result

    def file_of(self: Any, node: Any, page: str) -> str:
        """Sphinx itself names no file for a session in a table or a list."""
        return str(node.source or self.env.doc2path(page)).partition(":docstring of ")[0]

    SphinxDocTestRunner.run = run  # type: ignore[assignment,method-assign]
    DocTestBuilder.get_filename_for_node = file_of  # type: ignore[assignment,method-assign]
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


def scipy_run(text: str, setup: str, answer: Connection) -> None:
    """Sends the status of each statement in `text`, by its line."""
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
    answer.send(statuses)


def scipy_in_child(text: str, setup: str) -> dict[int, str]:
    """Nothing if it hangs or crashes.

    It forks from the only thread. A `multiprocessing.Pool` forks from another, and its child then waits for ever on
    the lock of a module that the main thread was importing.
    """
    reader, writer = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=scipy_run, args=(text, setup, writer))
    child.start()
    writer.close()
    try:
        return reader.recv() if reader.poll(SECONDS) else {}
    except EOFError:
        return {}
    finally:
        child.kill()
        child.join()


def scipy_page_statuses(setup: str, examples: list[Example]) -> tuple[Statuses, list[str]]:
    statuses, missed = {}, []
    for source in dict.fromkeys(each.source for each in examples):
        by_line = scipy_in_child(source.text, setup)
        if not by_line and any(each.source is source and each.kind == "session" for each in examples):
            print(f"{source.path.name}: scipy_doctest hung, crashed or found nothing", file=sys.stderr)
        for number, example in ((n, each) for n, each in enumerate(examples) if each.source is source):
            lines = range(example.line, source.position(example.span.end).line + 1)
            if found := [by_line.pop(line) for line in lines if line in by_line]:
                statuses[number] = worst(found)
        missed += [f"{source.path.name}:{line}" for line in by_line]
    return statuses, missed


def scipy_docstring_statuses(module: str, setup: str, examples: list[Example]) -> tuple[Statuses, list[str]]:
    """Those of the module's public API, which is what SciPy and NumPy test."""
    from scipy_doctest import find_doctests

    statuses, missed = {}, []
    tests = find_doctests(importlib.import_module(module), strategy="api")
    sessions = [" ".join(words(each.code.text)) for each in examples]
    for text, name in {test.docstring or "": test.name for test in tests if test.examples}.items():
        flat = " ".join(words(text))
        if own := [number for number, session in enumerate(sessions) if flat.endswith(session)]:
            statuses[max(own, key=lambda number: len(sessions[number]))] = worst(
                [*scipy_in_child(text, setup).values()]
            )
        else:
            missed.append(name)
    return statuses, missed


def their_statuses(module: str, examples: list[Example], options: argparse.Namespace) -> tuple[Statuses, list[str]]:
    if options.style == "sphinx":
        statuses, missed = sphinx_statuses(options.folder, options.setup, examples)
    else:
        for name in ("scipy_doctest", "matplotlib.pyplot"):  # once, and not in every child
            importlib.import_module(name)
        if module:
            return scipy_docstring_statuses(module, options.setup, examples)
        statuses, missed = scipy_page_statuses(options.setup, examples)
    tests = (number for number, each in enumerate(examples) if each.directive.name not in ("testsetup", "testcleanup"))
    return dict.fromkeys(tests, "skipped") | statuses, missed  # what only we run counts against us too


def our_results(examples: list[Example], project: Project) -> list[Result]:
    with Pool() as pool:
        return [
            row[0].result for row in Runner(pool, [named_device("cpu", project)], project, Options(), 1).run(examples)
        ]


def kept(path: Path, kind: type[Value], compute: Callable[[], Value]) -> Value:
    if not path.exists():
        path.write_bytes(msgspec.json.encode(compute()))
    return msgspec.json.decode(path.read_bytes(), type=kind)


def compare(module: str, project: Project, options: argparse.Namespace) -> tuple[int, int]:
    """How many blocks of the module, or else of the folder, agree, and how many there are. Prints the others."""
    errors: list[str] = []
    if module:
        with Pool() as pool:
            examples = ModuleReader(pool.ready(named_device("cpu", project)), options.style).examples(module)
    else:
        pages = sorted([*options.folder.glob("*.md"), *options.folder.glob("*.rst")])
        examples, errors = examples_in_files(pages, project)
    name, keep = module or options.folder.name, options.keep or Path()
    theirs, missed = kept(
        keep / f"{name}.theirs.json", tuple[Statuses, list[str]], lambda: their_statuses(module, examples, options)
    )
    ours = kept(keep / f"{name}.ours.json", list[Result], lambda: our_results([examples[n] for n in theirs], project))
    pairs = [pair for pair in zip(theirs.values(), ours, strict=True) if {pair[0], pair[1].status} != {"skipped"}]
    differing = [(status, result) for status, result in pairs if status != result.status]
    for status, result in differing:
        print(f"{result.name or result.path}:{result.line}: {status} there, {result.status} here: {result.reason}")
    for fault in (*errors, *(f"{each}: not found here" for each in missed)):
        print(fault)
    agreed, total = len(pairs) - len(differing), len(pairs) + len(missed) + len(errors)
    print(f"{name}: {agreed} of {total}; {sum(status == 'failed' for status, _ in pairs)} fail there", flush=True)
    return agreed, total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("style", choices=TARGETS)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--module", action="append", default=[], help="with scipy, also these docstrings")
    parser.add_argument("--setup", default="")
    parser.add_argument("--package", default="numpy")
    parser.add_argument(
        "--keep",
        type=lambda name: Path(name).absolute(),
        help="a folder for each side's verdicts on each source; those that it already holds are not run again",
    )
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        settings = f'package = "{options.package}"\n[doctest]\nstyle = "{options.style}"\ntimeout = {SECONDS}\n'
        Path("rfckit.toml").write_text(f"{settings}setup = {json.dumps(options.setup)}\n")
        project = load_project(start=Path(scratch))
        counts = [compare(module, project, options) for module in ("", *options.module)]
    agreed, total = map(sum, zip(*counts, strict=True))
    print(f"{agreed} of {total} blocks agree (target: {TARGETS[options.style]}%)")
    return int(not total or 100 * agreed < TARGETS[options.style] * total)


if __name__ == "__main__":
    sys.exit(main())
