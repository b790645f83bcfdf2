"""Reads the cases of an RFC. Nothing here runs its code."""

import ast
import hashlib
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rfckit.analysis.metadata import read_metadata, reference_path
from rfckit.bench.declaration import BenchBlock, Contender, Workload, parse_declaration
from rfckit.bench.results import REFERENCE
from rfckit.documents.model import Code, Document
from rfckit.documents.source import Span, display_path
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.examples.markers import marked_blocks
from rfckit.workers.remote.frameworks import FRAMEWORKS

SHIPPED = "shipped"


@dataclass(frozen=True, slots=True)
class Case:
    document: Document
    span: Span  # of the block that declares it
    workload: Workload
    implementations: dict[str, Contender]  # the reference first
    digest: str  # of all that decides its result: workload, calls and the reference implementation's source

    @property
    def name(self) -> str:
        return self.workload.name

    @property
    def line(self) -> int:
        return self.document.source.position(self.span.start).line


def read_cases(document: Document, tree: Tree) -> list[Case]:
    """Raises `RfckitError` if a declaration is wrong."""
    marked = list(marked_blocks(document))
    blocks = [block for block, markers in marked if "bench" in markers]
    reference = [block.body.text for block, markers in marked if "reference" in markers]
    reference += _reference_sources(document, tree) if blocks else []
    cases: dict[str, Case] = {}
    for block in blocks:
        try:
            declaration = parse_declaration(_read_toml(block, document))
            implementations = _implementations(declaration)
        except ValueError as error:
            raise case_error(document, block.span, str(error)) from None
        for workload in declaration.cases:
            if workload.name in cases:
                raise case_error(document, block.span, f"two cases are named `{workload.name}`")
            digest = hashlib.sha256(msgspec.json.encode([workload, implementations, reference])).hexdigest()[:16]
            cases[workload.name] = Case(document, block.span, workload, implementations, digest)
    return list(cases.values())


def _read_toml(block: Code, document: Document) -> dict[str, object]:
    # Blank lines in front make the parser count lines as the RFC does.
    padding = "\n" * (document.source.position(block.body.offset(0)).line - 1)
    try:
        return tomllib.loads(padding + block.body.text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from None


def _implementations(declaration: BenchBlock) -> dict[str, Contender]:
    if REFERENCE not in declaration.implementations:
        raise ValueError(f"`implementations` needs one named `{REFERENCE}`, which the others are compared with")
    found = {}
    for name in sorted(declaration.implementations, key=lambda name: name != REFERENCE):
        written = declaration.implementations[name]
        found[name] = Contender(written) if isinstance(written, str) else written
        _check(name, found[name])
    return found


def _check(name: str, implementation: Contender) -> None:
    framework, known = implementation.framework, ["numpy" if each == "python" else each for each in FRAMEWORKS]
    if (framework or name) not in known and (framework or name not in (REFERENCE, SHIPPED)):
        raise ValueError(f"implementation `{name}` needs a `framework`, one of {', '.join(known)}")
    try:
        ast.parse(implementation.setup, "setup")
        statements = ast.parse(implementation.call, "call").body
    except SyntaxError as error:
        raise ValueError(f"implementation `{name}` is not valid Python: {error}") from None
    if not statements or not isinstance(statements[-1], ast.Expr):
        raise ValueError(f"the call of implementation `{name}` must end with an expression, which is its output")


def _reference_sources(document: Document, tree: Tree) -> list[str]:
    """The reference implementation, and the modules beside it that it imports, directly or not."""
    first = reference_path(document, read_metadata(document))
    sources: dict[Path, str] = {}
    waiting = [first] if first else []
    while waiting:
        if (path := waiting.pop()) not in sources and tree.exists(path):
            sources[path] = tree.read(path).text
            waiting += [path.parent / f"{name}.py" for name in _imported_names(sources[path])]
    return list(sources.values())


def _imported_names(code: str) -> Iterator[str]:
    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, RecursionError):
        return  # running it will say what is wrong
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def case_error(document: Document, span: Span, message: str) -> RfckitError:
    source = document.source
    return RfckitError(f"{display_path(source.path)}:{source.position(span.start).line}: bench cases: {message}")
