"""Code lenses that run an example or verify an API. Listing them runs nothing."""

from typing import NamedTuple

from lsprotocol import types

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Span
from rfckit.errors import RfckitError
from rfckit.examples.collect import examples_of
from rfckit.examples.model import Example
from rfckit.examples.results import Result
from rfckit.examples.run import run_examples
from rfckit.findings import Text
from rfckit.lsp.view import View

RUN_EXAMPLE = "rfckit.runExample"


class LensResult(NamedTuple):
    summary: Text
    failures: list[tuple[int, str]]  # a line of the document, and what went wrong there


def code_lenses(view: View, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri, title = params.text_document.uri, view.say(Text("Run example", "运行示例"))

    def lens(example: Example) -> types.CodeLens:
        start = example.span.start
        command = types.Command(title, RUN_EXAMPLE, arguments=[uri, example.index, example.digest])
        return types.CodeLens(view.ranges.range_of(Span(start, start)), command)

    return [lens(example) for example in _runnable(view.context.analysis)]


def chosen_example(view: View, index: int, digest: str) -> Example:
    """The example that a lens stood above. The text may have changed since the editor drew that lens."""
    same = [example for example in _runnable(view.context.analysis) if example.digest == digest]
    same = same or [example for example in _runnable(view.context.analysis) if example.index == index]
    if not same:
        raise RfckitError(view.say(Text("that example is no longer there", "该示例已不存在")))
    return min(same, key=lambda example: abs(example.index - index))


def run_example(example: Example, analysis: Analysis) -> LensResult:
    """Runs it on the project's first device, in a process of its own. It takes seconds."""
    (result,) = run_examples([example], analysis.project, []).results
    failures = [(result.failure_line or result.line, f"{result.reason}\n{result.detail}".strip())]
    return LensResult(_summary(result), failures if result.status == "failed" else [])


def _runnable(analysis: Analysis) -> list[Example]:
    is_prose = analysis.document.kind in ("markdown", "rest")
    return [example for example in examples_of(analysis) if not example.skip] if is_prose else []


def _summary(result: Result) -> Text:
    status = {
        "passed": Text("passed", "通过"),
        "failed": Text("failed", "失败"),
        "skipped": Text("was skipped", "被跳过"),
    }
    said, reason = status[result.status], f": {result.reason}" if result.reason else ""
    return Text(
        f"The example at line {result.line} {said.en} on {result.device}{reason}",
        f"第 {result.line} 行的示例在 {result.device} 上{said.zh}{reason}",
    )
