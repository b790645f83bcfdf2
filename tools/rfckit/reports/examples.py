"""The results of examples, for a terminal: each failure, the matrix of examples by devices, and the totals."""

from collections import Counter
from collections.abc import Iterator

from rfckit.examples.results import ExampleReport, Result, depends_on_device
from rfckit.findings import Language, Text
from rfckit.grouping import grouped
from rfckit.language import counted
from rfckit.reasons import Reason, because
from rfckit.reports.terminal import harmless, table_lines
from rfckit.reports.words import said, words

MAX_ROWS = 60  # past this many examples, the matrix leaves out those that fail nowhere
MAX_REASONS = 8
STATUSES = {"passed": Text("passed", "通过"), "failed": Text("FAILED", "失败"), "skipped": Text("skipped", "跳过")}
_ADVICE = Text(
    "Mend the code. Or, if the new output is right, `--update` writes it into the file.",
    "请修改代码；如果新的输出是对的，可用 `--update` 写回文件。",
)
_Row = dict[str, Result]


def reason_text(result: Result) -> Text:
    """A result that an older release saved has only its English. A pass has no reason."""
    return words(result.cause or result.reason or "")


def detail_text(result: Result) -> Text:
    """The traceback, or where the output differs."""
    paragraphs = map(words, result.notes)
    return (
        Text(*map("\n\n".join, zip(*paragraphs, strict=True))) if result.notes else Text(result.detail, result.detail)
    )


def examples_text(report: ExampleReport, language: Language = "en", *, every_row: bool = False) -> str:
    rows = report.rows()
    devices = list(dict.fromkeys([*(info.name for info in report.devices), *(name for row in rows for name in row)]))
    listed = rows if every_row or len(rows) <= MAX_ROWS else [row for row in rows if _failures(row)]
    sections = [
        *(list(_failure(group, row, language)) for row in rows for group in _failures(row)),
        [_ADVICE.in_language(language)] * any(map(_may_be_updated, report.results)),
        list(_matrix(listed, devices, len(rows) - len(listed), language)),
        [*_not_run(rows, language), *(line.in_language(language) for line in _totals(report, rows, devices))],
    ]
    return "\n\n".join("\n".join(map(harmless, section)) for section in sections if section) + "\n"


def failure_text(result: Result, language: Language = "en") -> str:
    return "\n".join(map(harmless, _failure([result], {}, language)))


def _may_be_updated(result: Result) -> bool:
    """Whether it printed something else, is not in an installed module, and was not refused by `--update`."""
    is_refused = any(note.code == "not-updated" for note in result.notes)
    return result.cause is not None and result.cause.code == "output-differs" and not result.name and not is_refused


def _failures(row: _Row) -> list[list[Result]]:
    """Devices on which an example fails in the same way are reported together."""
    failed = (result for result in row.values() if result.status == "failed")
    return list(grouped(((result.reason, result.failure_line), result) for result in failed).values())


def _failure(group: list[Result], row: _Row, language: Language) -> Iterator[str]:
    first, reason = group[0], reason_text(group[0])
    where = f"{first.path}:{first.failure_line or first.line}: {first.name}".rstrip()
    failing = ", ".join(result.device for result in group)
    passing = ", ".join(result.device for result in row.values() if result.status == "passed")
    but = Text(f" but passed on {passing}", f"，但在 {passing} 上通过") if passing else Text("", "")
    headline = Text(
        f"{where} failed on {failing}{but.en}: {reason.en}", f"{where} 在 {failing} 上失败{but.zh}：{reason.zh}"
    )
    yield headline.in_language(language)
    if detail := detail_text(first).in_language(language):
        yield from (f"    {line}".rstrip() for line in detail.split("\n"))


def _matrix(rows: list[_Row], devices: list[str], left_out: int, language: Language) -> Iterator[str]:
    table = [[Text("example", "示例").in_language(language), *devices, ""]] * bool(rows)
    for row in rows:
        first = next(iter(row.values()))
        label = f"{first.name}[{first.index}]" if first.name else f"{first.path}:{first.line}"
        statuses = [STATUSES[row[device].status].in_language(language) if device in row else "-" for device in devices]
        remark = next((reason_text(result) for result in row.values() if result.status == "skipped"), Text("", ""))
        remark = Text("differs by device", "因设备而异") if depends_on_device(row.values()) else remark
        table.append([harmless(label), *statuses, remark.in_language(language)])
    yield from table_lines(table)
    if left_out:
        yield Text(
            f"{left_out} examples that fail nowhere are not listed; --verbose lists them.",
            f"另有 {left_out} 个没有失败的示例未列出；用 --verbose 可全部列出。",
        ).in_language(language)


def _not_run(rows: list[_Row], language: Language) -> Iterator[str]:
    """Skips of one kind are counted together, with `…` for the details in which they differ."""
    skipped = (next(iter(row.values())) for row in rows if all(result.status == "skipped" for result in row.values()))
    whys = (result.cause or result.reason or "" for result in skipped)
    kinds = grouped((why if isinstance(why, str) else why.code, why) for why in whys)
    commonest = sorted(kinds.values(), key=len, reverse=True)
    counts = [f"{len(reasons)} × {said(_in_common(reasons), language)}" for reasons in commonest[:MAX_REASONS]]
    if counts := counts + ["…"] * (len(kinds) > MAX_REASONS):
        reasons_given = Text("; ".join(counts), "；".join(counts))
        yield Text(f"Not run: {reasons_given.en}", f"未运行：{reasons_given.zh}").in_language(language)


def _in_common(reasons: list[Reason | str]) -> Reason | str:
    first = reasons[0]
    if isinstance(first, str) or len(set(reasons)) == 1:
        return first
    return because(first.code, **dict.fromkeys(first.details, "…"))


def _totals(report: ExampleReport, rows: list[_Row], devices: list[str]) -> Iterator[Text]:
    infos = {info.name: info for info in report.devices if info.version or info.built_on}
    for device in devices:
        counts = Counter(result.status for result in report.results if result.device == device)
        passed, failed, skipped = counts["passed"], counts["failed"], counts["skipped"]
        name = f"{device} ({infos[device].details})" if device in infos else device
        yield Text(
            f"{name}: {passed} passed, {failed} failed, {skipped} skipped",
            f"{name}：{passed} 个通过，{failed} 个失败，{skipped} 个跳过",
        )
    examples = counted(len(rows), Text("example", "示例"))
    files = counted(len({result.path for result in report.results}), Text("file", "文件"))
    parts = [Text(f"{examples.en} in {files.en}", f"{files.zh}中共有 {examples.zh}")]
    parts = parts if rows else [Text("No examples found", "没有找到示例")]
    parts += [Text(", against the shipped API", "，针对已发布的 API 运行")] * (report.against == "shipped")
    if differing := sum(depends_on_device(row.values()) for row in rows):
        parts.append(
            Text(f"; {differing} passed on one device and failed on another", f"；{differing} 个的结果因设备而异")
        )
    yield Text(*map("".join, zip(*parts, (".", "。"), strict=True)))
