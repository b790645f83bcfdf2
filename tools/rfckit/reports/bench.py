"""Bench results as a table, and as the lines of JSON that Paddle's operator benchmark prints."""

import json
from collections.abc import Iterator
from typing import Literal

import msgspec

from rfckit.bench.results import REFERENCE, BenchReport, CaseResult, Measurement
from rfckit.findings import Language, Text
from rfckit.language import counted
from rfckit.reports.examples import STATUSES
from rfckit.reports.terminal import harmless, table_lines

_PADDLES_NAMES = {"torch": "pytorch"}
_COLON = Text(": ", "：")
_TIMES = {"forward": Text("forward ms", "前向 ms"), "backward": Text("+ backward ms", "+ 反向 ms")}


def render_table(case: CaseResult, path: str, language: Language = "en") -> str:
    """`path` is the RFC's, as the user should see it."""
    directions: list[Literal["forward", "backward"]] = ["forward"]
    if any(measurement.backward for measurement in case.measurements):
        directions.append("backward")
    heads = [head for direction in directions for head in (_TIMES[direction], Text("ratio", "比值"))]
    rows = [["", "", *(head.in_language(language) for head in (*heads, Text("diff", "差值"))), ""]]
    for measurement in case.measurements:
        times = [cell for direction in directions for cell in _time_cells(case, measurement, direction)]
        diff = "-" if measurement.diff is None else f"{measurement.diff:.2g}"
        framework = harmless(f"{measurement.framework} {measurement.version}")
        rows.append([measurement.implementation, framework, *times, diff, _verdict(measurement, language)])
    table = table_lines(rows, right=range(2, len(rows[0]) - 1))
    title = harmless(f"{path}:{case.line}: {_title(case, language)}")
    lines = [title, *([f"  {harmless(case.description)}"] if case.description else [])]
    return "\n".join([*lines, *(f"  {line}" for line in table), *_failures(case, language), ""])


def render_summary(report: BenchReport, language: Language = "en") -> str:
    passed, failed, skipped = report.count("passed"), report.count("failed"), report.count("skipped")
    hardware, cases = report.hardware.text, counted(len(report.cases), Text("case", "用例"))
    return Text(
        f"Ran {cases.en} on {hardware.en}.\nImplementations: {passed} passed, {failed} failed, {skipped} skipped.",
        f"已运行 {cases.zh}（{hardware.zh}）。\n实现：{passed} 个通过，{failed} 个失败，{skipped} 个跳过。",
    ).in_language(language)


def render_records(case: CaseResult) -> Iterator[str]:
    """`backward` is Paddle's too. `implementation` is ours: the reference and the shipped API share a framework."""
    for measurement in case.measurements:
        for backward, speed in ((False, measurement.forward), (True, measurement.backward)):
            if speed:
                record = {
                    "framework": _PADDLES_NAMES.get(measurement.framework, measurement.framework),
                    "version": measurement.version,
                    "name": case.name,
                    "device": measurement.place.partition(":")[0].upper(),
                    "speed": msgspec.structs.asdict(speed),
                }
                yield json.dumps(record | {"backward": backward, "implementation": measurement.implementation})
        if measurement.accuracy or measurement.status == "failed":
            verdict = {
                "name": case.name,
                "consistent": measurement.status == "passed",
                "num_outputs": measurement.accuracy.num_outputs if measurement.accuracy else 0,
                "diff": "nan" if measurement.diff is None else measurement.diff,
            }
            yield json.dumps(verdict | {"implementation": measurement.implementation})


def render_exceptions(case: CaseResult, language: Language = "en") -> Iterator[str]:
    """What the records have no field for: why an implementation failed or was skipped."""
    for measurement in case.measurements:
        if measurement.status != "passed":
            yield harmless(f"{_title(case, language)}: {_outcome(measurement, language)}")


def _time_cells(case: CaseResult, measurement: Measurement, direction: Literal["forward", "backward"]) -> list[str]:
    speed, ratio = getattr(measurement, direction), case.ratio(measurement, direction)
    return [f"{speed.total:.4f}" if speed else "-", "-" if ratio is None else f"{ratio:.2f}x"]


def _title(case: CaseResult, language: Language) -> str:
    return Text(f"{case.name} on {case.device}", f"{case.name}（设备 {case.device}）").in_language(language)


def _verdict(measurement: Measurement, language: Language) -> str:
    if measurement.status == "failed":
        return STATUSES["failed"].in_language(language)
    agrees = Text("", "") if measurement.implementation == REFERENCE else Text("agrees", "一致")
    parts = (STATUSES["skipped"] if measurement.status == "skipped" else agrees, measurement.reason_text)
    return harmless(_COLON.in_language(language).join(filter(None, (part.in_language(language) for part in parts))))


def _outcome(measurement: Measurement, language: Language) -> str:
    name, status, reason = measurement.implementation, STATUSES[measurement.status], measurement.reason_text
    return (
        Text(f"{name} {status.en.lower()}: {reason.en}", f"{name} {status.zh.lower()}：{reason.zh}")
        .in_language(language)
        .strip()
    )


def _failures(case: CaseResult, language: Language) -> Iterator[str]:
    for measurement in case.measurements:
        if measurement.status == "failed":
            first, *rest = _outcome(measurement, language).split("\n")
            yield f"  {harmless(first)}"
            yield from (f"    {harmless(line)}" for line in rest)
