"""The results of examples, for a terminal: each failure, the matrix of examples by devices, and the totals."""

from collections import Counter
from collections.abc import Iterator

from rfckit.examples.results import ExampleReport, Result, depends_on_device
from rfckit.reports.terminal import harmless
from rfckit.width import cells

MAX_ROWS = 60  # past this many examples, the matrix leaves out those that fail nowhere
MAX_REASONS = 8
_Row = dict[str, Result]


def examples_text(report: ExampleReport, *, every_row: bool = False) -> str:
    rows = report.rows()
    devices = list(dict.fromkeys([*(each.name for each in report.devices), *(each.device for each in report.results)]))
    listed = rows if every_row or len(rows) <= MAX_ROWS else [row for row in rows if _failures(row)]
    sections = [
        *(list(_failure(group, row)) for row in rows for group in _failures(row)),
        list(_matrix(listed, devices, len(rows) - len(listed))),
        list(_totals(report, rows, devices)),
    ]
    return "\n\n".join("\n".join(map(harmless, section)) for section in sections if section) + "\n"


def failure_text(result: Result) -> str:
    return "\n".join(map(harmless, _failure([result], {})))


def _failures(row: _Row) -> list[list[Result]]:
    """Devices on which an example fails in the same way are reported together."""
    groups: dict[tuple[str | None, int | None], list[Result]] = {}
    for result in row.values():
        if result.status == "failed":
            groups.setdefault((result.reason, result.failure_line), []).append(result)
    return list(groups.values())


def _failure(group: list[Result], row: _Row) -> Iterator[str]:
    first = group[0]
    where = f"{first.path}:{first.failure_line or first.line}"
    passes = [result.device for result in row.values() if result.status == "passed"]
    verdict = f"failed on {', '.join(result.device for result in group)}"
    verdict += f" but passed on {', '.join(passes)}" if passes else ""
    yield f"{where}: {f'{first.name} ' if first.name else ''}{verdict}: {first.reason}"
    if first.detail:
        yield from (f"    {line}".rstrip() for line in first.detail.split("\n"))


def _matrix(rows: list[_Row], devices: list[str], left_out: int) -> Iterator[str]:
    table = [["example", *devices, ""]] * bool(rows)
    for row in rows:
        first = next(iter(row.values()))
        label = f"{first.name}[{first.index}]" if first.name else f"{first.path}:{first.line}"
        statuses = [row[device].status.replace("failed", "FAILED") if device in row else "-" for device in devices]
        reason = next((result.reason for result in row.values() if result.status == "skipped"), None)
        table.append(
            [harmless(label), *statuses, "differs by device" if depends_on_device(row.values()) else reason or ""]
        )
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]
    for line in table:
        yield "  ".join(cell + " " * (width - cells(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
    if left_out:
        yield f"{left_out} examples that fail nowhere are not listed; --verbose lists them."


def _totals(report: ExampleReport, rows: list[_Row], devices: list[str]) -> Iterator[str]:
    skips = Counter(
        _kind_of_skip(next(iter(row.values())).reason or "")
        for row in rows
        if all(result.status == "skipped" for result in row.values())
    )
    if skips:
        yield (
            "Not run: "
            + "; ".join(f"{count} {reason}" for reason, count in skips.most_common(MAX_REASONS))
            + ("; and others" * (len(skips) > MAX_REASONS))
        )
    versions = {each.name: f" ({each.details})" for each in report.devices if each.version or each.built_on}
    for device in devices:
        counts = Counter(result.status for result in report.results if result.device == device)
        tally = ", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped"))
        yield f"{device}{versions.get(device, '')}: {tally}"
    differing = sum(depends_on_device(row.values()) for row in rows)
    files = len({result.path for result in report.results})
    summary = f"{_counted(len(rows), 'example')} in {_counted(files, 'file')}" if rows else "No examples found"
    summary += ", against the shipped API" * (report.against == "shipped")
    yield summary + (f"; {differing} passed on one device and failed on another." if differing else ".")


def _kind_of_skip(reason: str) -> str:
    if reason.endswith("has no implementation yet"):
        return "× no implementation yet"
    return f"× {reason.partition(': ')[0]}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
