"""Runs examples on both sides of a change, to tell which failures it brings and which examples no longer run."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.documents.read import kind_of
from rfckit.documents.source import display_path
from rfckit.examples.files import KINDS, examples_in_files
from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import Runner
from rfckit.findings import Text
from rfckit.gate.checkout import base_checkout, without_places
from rfckit.gate.findings import new_errors
from rfckit.gate.selection import Selection
from rfckit.gate.sides import Sides
from rfckit.gate.successors import PlacedExample, successors
from rfckit.parallel import cores
from rfckit.project import Project
from rfckit.reports.findings.report import Notice
from rfckit.workers.devices import choose_devices
from rfckit.workers.pool import Pool

_Verdicts = dict[str, ExampleVerdict]  # of one example, by device


class _Predecessor(NamedTuple):
    placed: PlacedExample
    verdicts: _Verdicts  # in the base
    successor: int | None  # its index among the head's examples


def run_change(sides: Sides, selection: Selection, devices: Sequence[str]) -> tuple[ExampleReport, list[Notice]]:
    """The results that the change touches, with an old failure as a skip, and a notice for each lost example."""
    with Pool() as pool:
        examples, errors = _collect(pool, _with_examples(selection.candidates), sides.project, devices)
        rows = _run(pool, examples, sides.project, devices)
    head = [PlacedExample(sides.origin(each.source.path), each) for each in examples]
    past = _run_base(sides, selection, head, rows, devices)
    notices = [notice for old in past for notice in _lost(old, None if old.successor is None else rows[old.successor])]
    for placed, verdicts, index in past:
        if index is not None and placed.code == head[index].code:
            rows[index] = {device: _excused(sides, each, verdicts.get(device)) for device, each in rows[index].items()}
    touched = {*map(sides.change.place, selection.touched), *selection.implementations}
    shown = (
        verdict.result
        for row in rows
        if any(_is_touched(sides, touched, each.result) for each in row.values())
        for verdict in row.values()
    )
    return ExampleReport(tuple(shown), errors=tuple(new_errors(sides, errors, errors))), notices


def _run_base(
    sides: Sides, selection: Selection, head: Sequence[PlacedExample], rows: Sequence[_Verdicts], devices: Sequence[str]
) -> list[_Predecessor]:
    """Run, with the base's settings, those of its examples that do not simply pass in the head."""
    documents = _with_examples(sides.base_documents(selection.candidates))
    if not documents:
        return []
    with base_checkout(sides) as checkout, Pool() as pool:
        examples, _ = _collect(pool, [*map(checkout.inside, documents)], checkout.project, devices)
        base = [PlacedExample(checkout.outside(sides.change.place(each.source.path)), each) for each in examples]
        ran = [any(each.result.status != "skipped" for each in row.values()) for row in rows]
        pairs = successors(base, head, ran)
        doubtful = [
            index
            for index, example in enumerate(examples)
            if not example.skip
            and (index not in pairs or any(each.result.status != "passed" for each in rows[pairs[index]].values()))
        ]
        results = _run(pool, [examples[index] for index in doubtful], checkout.project, devices)
        return [_Predecessor(base[index], row, pairs.get(index)) for index, row in zip(doubtful, results, strict=True)]
    return []


def _collect(
    pool: Pool, paths: Sequence[Path], project: Project, devices: Sequence[str]
) -> tuple[list[Example], list[str]]:
    """What `rfckit doctest` would run. The worker imports its framework while the files are read."""
    if not paths:
        return [], []
    worker = pool.workers(choose_devices(devices, project)[0], 1)[0]
    return examples_in_files(paths, project, ModuleReader(worker, project.settings.doctest.style))


def _run(pool: Pool, examples: Sequence[Example], project: Project, devices: Sequence[str]) -> list[_Verdicts]:
    jobs = max(1, min(cores(), sum(not example.skip for example in examples)))
    verdicts = Runner(pool, choose_devices(devices, project), project, Options(), jobs).run(examples)
    return [{verdict.result.device: verdict for verdict in row} for row in verdicts]


def _excused(sides: Sides, new: ExampleVerdict, old: ExampleVerdict | None) -> ExampleVerdict:
    """`new`, or a skip if each of its statements that fails does so in the base too."""
    result, root = new.result, sides.project.root
    if old is None or {result.status, old.result.status} != {"failed"}:
        return new
    if sides.installed.may_be_in(result.dependencies):
        return new
    # Wrong output may vary from run to run, as a time does. It counts only if the change could have altered it.
    by_output = result.digest != old.result.digest or sides.change.touches(result.dependencies, root)
    faults, old_faults = (set(_faults(each, sides.change.root, by_output=by_output)) for each in (new, old))
    if not faults <= old_faults:
        return new
    return ExampleVerdict(replace(result, status="skipped", reason=f"fails in the base too: {result.reason}"))


def _faults(verdict: ExampleVerdict, root: Path, *, by_output: bool) -> Iterator[Hashable]:
    """One for each wrong output, and one for what stopped the example, without the exception's message."""
    result, mismatches = verdict
    for each in mismatches:
        yield each.step.line - result.line, by_output and without_places(each.got, root)
    if not mismatches:
        yield result.failure_line and result.failure_line - result.line, (result.reason or "").split(":")[0]
    elif (ending := result.detail.rpartition("\n\n")[2]).startswith("Then: "):
        yield ending.split(":")[1]


def _lost(old: _Predecessor, row: _Verdicts | None) -> Iterator[Notice]:
    ran = [device for device, verdict in old.verdicts.items() if verdict.result.status != "skipped"]
    now = [row[device].result for device in ran if row and device in row]
    if row is None and ran:
        message = Text("an example that ran in the base is gone", "基线中运行过的示例已不存在")
        path, line = display_path(old.placed.file), old.placed.example.line
        yield Notice(path, line, "check-example-gone", "warning", message, old.placed.code)
    elif skipped := [result for result in now if result.status == "skipped"]:
        where, reason = ", ".join(result.device for result in skipped), skipped[0].reason
        message = Text(
            f"the example ran on {where} in the base, and is now skipped: {reason}",
            f"该示例在基线中曾在 {where} 上运行，现在被跳过：{reason}",
        )
        yield Notice(skipped[0].path, skipped[0].line, "check-example-skipped", "error", message)


def _is_touched(sides: Sides, documents: set[Path], result: Result) -> bool:
    """An example that is not in the repository is from the docstring of an API that an RFC changes."""
    place = sides.change.place(Path(result.path))
    is_ours = place in sides.change.base_paths or place in sides.change.files
    return (
        result.status == "failed"
        or place in documents
        or not is_ours
        or sides.installed.is_copied
        or sides.change.touches(result.dependencies, sides.project.root)
    )


def _with_examples(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if kind_of(path) in KINDS]
