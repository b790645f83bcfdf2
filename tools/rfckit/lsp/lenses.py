"""Code lenses that run an example or verify an API. Listing them runs nothing."""

import contextlib
from collections.abc import Iterator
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
from rfckit.reports.examples import detail_text, reason_text
from rfckit.reports.verify import failure_lines
from rfckit.reports.words import words
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import targets_of

RUN_EXAMPLE, VERIFY = "rfckit.runExample", "rfckit.verify"


class LensResult(NamedTuple):
    summary: Text
    failures: list[tuple[int, Text]]  # a line of the document, and what went wrong there


def code_lenses(view: View, params: types.CodeLensParams) -> list[types.CodeLens]:
    def lens(offset: int, title: Text, command: str, *arguments: object) -> types.CodeLens:
        place = view.ranges.range_of(Span(offset, offset))
        return types.CodeLens(place, types.Command(view.say(title), command, arguments=[uri, *arguments]))

    uri, run = params.text_document.uri, Text("Run example", "运行示例")
    lenses = [lens(offset, Text(f"Verify {api}", f"验证 {api}"), VERIFY, api) for api, offset in _verifiable(view)]
    examples = _runnable(view.context.analysis)
    return lenses + [lens(each.span.start, run, RUN_EXAMPLE, each.index, each.digest) for each in examples]


def run_example(analysis: Analysis, index: int, digest: str) -> LensResult:
    """Runs the example that a lens stood above, which may have moved or changed since the editor drew that lens."""
    examples = _runnable(analysis)
    same = [each for each in examples if each.digest == digest] or [each for each in examples if each.index == index]
    if not same:
        return LensResult(Text("That example is no longer there.", "该示例已不存在。"), [])
    (result,) = run_examples([min(same, key=lambda each: abs(each.index - index))], analysis.project, []).results
    failure = Text(*("\n".join(parts).strip() for parts in zip(reason_text(result), detail_text(result), strict=True)))
    failures = [(result.failure_line or result.line, failure)]
    return LensResult(_summary(result), failures if result.status == "failed" else [])


def verify_api(analysis: Analysis, api: str) -> LensResult:
    """Holds one API to the laws. Each failure comes with its reproducer."""
    if not (targets := [each for each in targets_of(analysis) if each.api == api]):
        return LensResult(Text(f"The RFC no longer proposes {api}.", f"RFC 中已没有 {api}。"), [])
    report, line = verify_targets(targets, analysis.project), analysis.source.position(_place_of(api, analysis)).line
    marks, first = report.marks(), report.results[0]
    passed, failed, skipped = marks["passed"], marks["failed"], marks["skipped"] + marks["known"]
    reason = words(first.why or first.reason or "")
    why = Text("", "") if passed or failed else Text(f": {reason.en}", f"：{reason.zh}")
    summary = Text(
        f"{api} ({first.tested}) on {first.device}: {passed} laws passed, {failed} failed, {skipped} skipped{why.en}",
        f"{api}（{first.tested}）在 {first.device} 上：{passed} 项通过，{failed} 项失败，{skipped} 项跳过{why.zh}",
    )
    cells = (cell for cell in report.results if cell.status == "failed")
    failures = (Text("\n".join(failure_lines(cell)), "\n".join(failure_lines(cell, "zh"))) for cell in cells)
    return LensResult(summary, [(line, failure) for failure in failures])


def _verifiable(view: View) -> Iterator[tuple[str, int]]:
    """Each API that has code to verify, with its place. If the verify block is wrong, the first: a click says why."""
    analysis = view.context.analysis
    apis = list(analysis.proposal.names[:1]) if analysis.genre == "rfc" else []
    with contextlib.suppress(RfckitError):
        apis = [each.api for each in targets_of(analysis) if each.parts or view.context.catalogue.exists(each.api)]
    return ((api, _place_of(api, analysis)) for api in apis)


def _place_of(api: str, analysis: Analysis) -> int:
    """Where its signature starts, or else the document."""
    return next((each.span.start for each in analysis.proposal.proposes if each.api == api), 0)


def _runnable(analysis: Analysis) -> list[Example]:
    is_prose = analysis.document.kind in ("markdown", "rest")
    return [example for example in examples_of(analysis) if not example.skip] if is_prose else []


def _summary(result: Result) -> Text:
    status = {
        "passed": Text("passed", "通过"),
        "failed": Text("failed", "失败"),
        "skipped": Text("was skipped", "被跳过"),
    }
    said, reason = status[result.status], Text(*(f": {text}" if text else "" for text in reason_text(result)))
    return Text(
        f"The example at line {result.line} {said.en} on {result.device}{reason.en}",
        f"第 {result.line} 行的示例在 {result.device} 上{said.zh}{reason.zh}",
    )
