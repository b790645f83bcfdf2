"""Switches each clause of the linter off in turn, and lists those that change the findings of fewer than two RFCs.

A clause is an operand of `and` or `or`, a whole condition that has neither, or a `yield`. One that serves a single RFC
may be a rule for that file. Drafts of one RFC count as one. A clause is needed if lint fails or hangs without it.

Example:
  python tools/benchmarks/clauses.py --since 27be38b path/to/corpus/rfcs path/to/corpus/drafts
"""

import argparse
import ast
import builtins
import gc
import importlib.machinery
import multiprocessing
import re
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

PACKAGE = Path(__file__).resolve().parents[1] / "rfckit"
FOLDERS = ("analysis", "rules", "counterparts")
ENOUGH = 2  # RFCs
PATIENCE = 10  # seconds for one document


class Clause(NamedTuple):
    file: Path
    line: int
    text: str
    when_off: bool  # the value that takes it out of its condition

    def __str__(self) -> str:
        return f"{self.file.relative_to(PACKAGE)}:{self.line}: {self.text}"


class Switchboard:
    """The instrumented code calls it with the value of each clause."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.off: int | None = None
        self.decisive: set[int] = set()  # the clauses whose value has differed from `when_off`

    def __call__(self, number: int, value: object) -> object:
        when_off = self.clauses[number].when_off
        if bool(value) != when_off:
            self.decisive.add(number)
            if number == self.off:
                return when_off
        return value


BOARD = Switchboard()


def clauses_in(node: ast.AST, function: str = "") -> Iterator[tuple[ast.expr | ast.Expr, str, bool]]:
    """Each with its text, which starts with its function's name, and its value when it is off."""
    found: list[tuple[ast.expr | ast.Expr, bool]] = []
    if isinstance(node, ast.FunctionDef):
        function = node.name
    elif isinstance(node, ast.BoolOp):
        found = [(operand, isinstance(node.op, ast.And)) for operand in node.values]
    elif isinstance(node, ast.If | ast.IfExp):
        found = [(node.test, False)]
    elif isinstance(node, ast.comprehension):
        found = [(condition, True) for condition in node.ifs]
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield | ast.YieldFrom):
        found = [(node, False)]
    for clause, when_off in found:
        if not isinstance(clause, ast.BoolOp | ast.Constant):
            yield clause, f"{function}: {ast.unparse(clause)}", when_off
    for child in ast.iter_child_nodes(node):
        yield from clauses_in(child, function)


def clauses_at(commit: str) -> set[str]:
    """By their text, so that a clause which has only moved is not new."""
    git = partial(subprocess.check_output, cwd=PACKAGE, encoding="utf-8")
    names = git(["git", "ls-tree", "-r", "--name-only", commit, "."]).splitlines()
    sources = (git(["git", "show", f"{commit}:./{name}"]) for name in names if name.endswith(".py"))
    return {text for source in sources for _, text, _ in clauses_in(ast.parse(source))}


def instrumented(file: Path, old: set[str]) -> CodeType:
    tree = ast.parse(file.read_bytes())
    numbers: dict[ast.AST, int] = {}
    for node, text, when_off in clauses_in(tree):
        if text not in old:
            numbers[node] = len(BOARD.clauses)
            BOARD.clauses.append(Clause(file, node.lineno, text, when_off))

    class Wrapper(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            self.generic_visit(node)
            if node not in numbers:
                return node
            value = node if isinstance(node, ast.expr) else ast.Constant(True)
            call = ast.Call(ast.Name("__switchboard__", ast.Load()), [ast.Constant(numbers[node]), value], [])
            return ast.If(call, [node], []) if isinstance(node, ast.Expr) else call

    Wrapper().visit(tree)
    return compile(ast.fix_missing_locations(tree), file, "exec")


def instrument_imports(old: set[str]) -> None:
    files = (file for folder in FOLDERS for file in sorted((PACKAGE / folder).rglob("*.py")))
    codes = {file: instrumented(file, old) for file in files}
    loader: Any = importlib.machinery.SourceFileLoader
    usual = loader.get_code
    loader.get_code = lambda self, name: codes.get(Path(self.path).resolve()) or usual(self, name)
    vars(builtins)["__switchboard__"] = BOARD


def forget_results(folders: tuple[str, ...] = FOLDERS) -> None:
    """A cached result would hide the clauses that made it. What takes no argument or a library's name only loads."""
    for name, module in list(sys.modules.items()):
        if name.startswith(tuple(f"rfckit.{folder}" for folder in folders)):
            for function in vars(module).values():
                if hasattr(function, "cache_clear") and function.cache_parameters()["maxsize"] is not None:
                    function.cache_clear()


class Document(NamedTuple):
    path: Path
    lint: Callable[[], object]

    @property
    def rfc(self) -> str:
        return re.sub(r"^\d{8}", "", self.path.stem).lower()


def documents_in(folder: Path) -> Iterator[Document]:
    from rfckit.api.store import load_catalogue
    from rfckit.documents.source import read_source
    from rfckit.documents.tree import DiskTree
    from rfckit.linting.linter import Linter
    from rfckit.project import load_project

    project = load_project(start=folder)
    linter = Linter(project, load_catalogue(project), DiskTree())

    def lint(path: Path) -> object:
        findings = linter.lint(read_source(path))
        return [(one.rule, one.severity, one.span, one.message, one.suggestion, one.fix) for one in findings]

    paths = (path for path in sorted(folder.absolute().rglob("*")) if path.suffix in (".md", ".rst", ".py"))
    return (Document(path, partial(lint, path)) for path in paths)


DOCUMENTS: dict[Document, object] = {}  # with their findings
DECIDED: dict[int, list[Document]] = defaultdict(list)  # by clause


def changed_without(number: int) -> list[Path] | None:
    """Up to `ENOUGH` RFCs whose findings need the clause, or None if lint cannot run without it."""
    BOARD.off = number
    # Counterparts are slow to learn, and use no clause of the other folders.
    forget_results(FOLDERS if "counterparts" in BOARD.clauses[number].file.parts else ("analysis", "rules"))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    changed: dict[str, Path] = {}
    for document in DECIDED[number]:
        signal.alarm(PATIENCE)
        try:
            if len(changed) < ENOUGH and document.rfc not in changed and document.lint() != DOCUMENTS[document]:
                changed[document.rfc] = document.path
        except (Exception, KeyboardInterrupt):  # the alarm raises the latter
            return None
    return list(changed.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="of documents, each linted with its own settings")
    parser.add_argument("--since", metavar="COMMIT", help="leave out the clauses that this commit has")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the clauses whose place or text matches")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    instrument_imports(clauses_at(options.since) if options.since else set())
    for document in (document for folder in options.folders for document in documents_in(folder)):
        forget_results()
        BOARD.decisive.clear()
        DOCUMENTS[document] = document.lint()
        for number in BOARD.decisive:
            DECIDED[number].append(document)
    for document in DOCUMENTS:  # fills the caches that each child process starts with
        document.lint()
    gc.freeze()
    chosen = [number for number, clause in enumerate(BOARD.clauses) if re.search(options.only, str(clause))]
    tally: Counter[str] = Counter()
    with multiprocessing.get_context("fork").Pool(options.jobs, maxtasksperchild=1) as pool:
        for number, changed in zip(chosen, pool.imap(changed_without, chosen), strict=True):
            verdict = "needed" if changed is None else ("no RFC", "one RFC", "several RFCs")[len(changed)]
            tally[verdict] += 1
            if changed is not None and len(changed) < ENOUGH:
                print(verdict, BOARD.clauses[number], len(DECIDED[number]), *changed, sep="\t", flush=True)
    print(f"Of {len(chosen)} clauses:", ", ".join(f"{verdict} {count}" for verdict, count in tally.most_common()))


if __name__ == "__main__":
    main()
