"""Bench results as a table, and as the lines of JSON that Paddle's operator benchmark prints."""

import json
from collections.abc import Iterator
from typing import Literal

import msgspec

from rfckit.bench.results import REFERENCE, BenchReport, CaseResult, Measurement
from rfckit.reports.terminal import harmless
from rfckit.width import cells

_PADDLES_NAMES = {"torch": "pytorch"}


def render_table(case: CaseResult, path: str) -> str:
    """`path` is the RFC's, as the user should see it."""
    directions: list[Literal["forward", "backward"]] = ["forward"]
    if any(measurement.backward for measurement in case.measurements):
        directions.append("backward")
    header = ["", "", "forward ms", "ratio", *["+ backward ms", "ratio"] * (len(directions) - 1), "diff", ""]
    rows = [header]
    for one in case.measurements:
        times = [cell for direction in directions for cell in _time_cells(case, one, direction)]
        diff = f"{one.accuracy.diff:.2g}" if one.accuracy and one.accuracy.diff is not None else "-"
        rows.append([one.implementation, harmless(f"{one.framework} {one.version}"), *times, diff, _verdict(one)])
    widths = [max(map(cells, column)) for column in zip(*rows, strict=True)]
    title = harmless(f"{path}:{case.line}: {case.name} on {case.device}")
    lines = [title, *([f"  {harmless(case.description)}"] if case.description else [])]
    return "\n".join([*lines, *(_aligned(row, widths) for row in rows), *_failures(case), ""])


def render_summary(report: BenchReport) -> str:
    counts = ", ".join(f"{report.count(status)} {status}" for status in ("passed", "failed", "skipped"))
    runs = len(report.cases)
    return f"Ran {runs} case{'s' * (runs != 1)} on {report.hardware}.\nImplementations: {counts}."


def render_records(case: CaseResult) -> Iterator[str]:
    """`backward` is Paddle's too. `implementation` is ours: the reference and the shipped API share a framework."""
    for one in case.measurements:
        for backward, speed in ((False, one.forward), (True, one.backward)):
            if speed:
                record = {
                    "framework": _PADDLES_NAMES.get(one.framework, one.framework),
                    "version": one.version,
                    "name": case.name,
                    "device": one.place.partition(":")[0].upper(),
                    "speed": msgspec.structs.asdict(speed),
                }
                yield json.dumps(record | {"backward": backward, "implementation": one.implementation})
        if one.accuracy or one.status == "failed":
            verdict = {
                "name": case.name,
                "consistent": one.status == "passed",
                "num_outputs": one.accuracy.num_outputs if one.accuracy else 0,
                "diff": one.accuracy.diff if one.accuracy and one.accuracy.diff is not None else "nan",
            }
            yield json.dumps(verdict | {"implementation": one.implementation})


def render_exceptions(case: CaseResult) -> Iterator[str]:
    """What the records have no field for: why an implementation failed or was skipped."""
    for one in case.measurements:
        if one.status != "passed":
            yield harmless(f"{case.name} on {case.device}: {one.implementation} {one.status}: {one.reason}")


def _time_cells(case: CaseResult, measurement: Measurement, direction: Literal["forward", "backward"]) -> list[str]:
    speed, ratio = getattr(measurement, direction), case.ratio(measurement, direction)
    return [f"{speed.total:.4f}" if speed else "-", "-" if ratio is None else f"{ratio:.2f}x"]


def _verdict(measurement: Measurement) -> str:
    if measurement.status == "failed":
        return "FAILED"
    word = "skipped" if measurement.status == "skipped" else "" if measurement.implementation == REFERENCE else "agrees"
    return harmless(": ".join(filter(None, [word, measurement.reason])))


def _failures(case: CaseResult) -> Iterator[str]:
    for one in case.measurements:
        if one.status == "failed":
            first, *rest = one.reason.strip().split("\n")
            yield f"  {one.implementation} failed: {harmless(first)}"
            yield from (f"    {harmless(line)}" for line in rest)


def _aligned(row: list[str], widths: list[int]) -> str:
    """Names to the left, and numbers to the right."""
    padded = []
    for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
        padding = " " * (width - cells(cell))
        padded.append(padding + cell if 2 <= index < len(row) - 1 else cell + padding)
    return ("  " + "  ".join(padded)).rstrip()
