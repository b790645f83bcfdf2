"""Reads the cases of an RFC. Nothing here runs its code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rfckit import dependencies
from rfckit.analysis.analysis import Analysis
from rfckit.bench.results import REFERENCE, CaseResult
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.workers.blocks import read_block
from rfckit.workers.remote.frameworks import FRAMEWORKS
from rfckit.workers.workloads import BenchBlock, Contender, Workload

SHIPPED = "shipped"


@dataclass(frozen=True, slots=True)
class Case:
    analysis: Analysis  # of its RFC
    span: Span  # of the block that declares it
    workload: Workload
    implementations: dict[str, Contender]  # the reference first
    digest: str  # of all that decides its result: workload, calls and the reference implementation's source

    @property
    def name(self) -> str:
        return self.workload.name

    @property
    def line(self) -> int:
        return self.analysis.source.position(self.span.start).line

    def outdates(self, result: CaseResult) -> bool:
        """Whether `result` is stale: the case, or a file that it used, has changed since it ran."""
        return result.digest != self.digest or bool(result.dependencies.changes(self.analysis.project.root))


def find_cases(analysis: Analysis) -> list[Case]:
    """Raises `RfckitError` if a declaration is wrong."""
    blocks = [block.code for block in analysis.code_blocks if "bench" in block.markers]
    sources = _implementation_sources(analysis) if blocks else []
    cases: dict[str, Case] = {}
    for block in blocks:
        try:
            declaration = read_block(block, analysis.source, BenchBlock)
            implementations = _implementations(declaration)
        except (ValueError, RfckitError) as error:
            raise case_error(analysis.source, block.span, Text(str(error), str(error))) from None
        for workload in declaration.cases:
            if workload.name in cases:
                raise case_error(
                    analysis.source,
                    block.span,
                    Text(f"two cases are named `{workload.name}`", f"有两个用例都叫 `{workload.name}`"),
                )
            digest = dependencies.digest(msgspec.json.encode([workload, implementations, sources]))
            cases[workload.name] = Case(analysis, block.span, workload, implementations, digest)
    return list(cases.values())


def _implementations(declaration: BenchBlock) -> dict[str, Contender]:
    if REFERENCE not in declaration.implementations:
        raise RfckitError(
            f"`implementations` needs one named `{REFERENCE}`, which the others are compared with",
            f"`implementations` 中必须有一个名为 `{REFERENCE}` 的实现，其他实现都与它比较",
        )
    found = {}
    for name in sorted(declaration.implementations, key=lambda name: name != REFERENCE):
        written = declaration.implementations[name]
        found[name] = Contender(written) if isinstance(written, str) else written
        _check(name, found[name])
    return found


def _check(name: str, implementation: Contender) -> None:
    framework, known = implementation.framework, ["numpy" if key == "python" else key for key in FRAMEWORKS]
    if (framework or name) not in known and (framework or name not in (REFERENCE, SHIPPED)):
        raise RfckitError(
            f"implementation `{name}` needs a `framework`, one of {', '.join(known)}",
            f"实现 `{name}` 需要指定 `framework`，可选 {'、'.join(known)}",
        )
    try:
        ast.parse(implementation.setup, "setup")
        statements = ast.parse(implementation.call, "call").body
    except SyntaxError as error:
        raise RfckitError(
            f"implementation `{name}` is not valid Python: {error}", f"实现 `{name}` 不是有效的 Python：{error}"
        ) from None
    if not statements or not isinstance(statements[-1], ast.Expr):
        raise RfckitError(
            f"the call of implementation `{name}` must end with an expression, which is its output",
            f"实现 `{name}` 的调用必须以表达式结尾，该表达式就是它的输出",
        )


def _implementation_sources(analysis: Analysis) -> list[str]:
    """The reference implementation's blocks and file, and the modules beside it that it imports, directly or not.

    Saved reports hold a digest of this list, so it must stay as it is. What else a case imports is in its record.
    """
    blocks = [block.code.body.text for block in analysis.code_blocks if "reference" in block.markers]
    file, tree = analysis.implementation.file, analysis.tree
    sources: dict[Path, str] = {}
    waiting = [file.source.path] if file else []
    while waiting:
        if (path := waiting.pop()) not in sources and tree.exists(path):
            sources[path] = tree.read(path).text
            waiting += [path.parent / f"{name}.py" for name in _imported_names(sources[path])]
    return [*blocks, *sources.values()]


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


def case_error(source: Source, span: Span, message: Text) -> RfckitError:
    place = f"{display_path(source.path)}:{source.position(span.start).line}"
    return RfckitError(f"{place}: bench cases: {message.en}", f"{place}: 性能用例：{message.zh}")
