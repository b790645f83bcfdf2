"""Runs examples on both sides of a change, to tell which failures it brings and which examples no longer run."""

import contextlib
import dataclasses
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.examples.files import KINDS, examples_in_files
from rfckit.examples.judge import ExampleVerdict
from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import Runner
from rfckit.findings import Text
from rfckit.gate.checkout import Checkout, base_checkout
from rfckit.gate.excuses import fails_as_before
from rfckit.gate.held import branch_context, edits, loosened, owner_of
from rfckit.gate.installed import is_prose
from rfckit.gate.library import Library
from rfckit.gate.selection import Selection
from rfckit.gate.sides import Sides
from rfckit.gate.successors import PlacedExample, successors
from rfckit.parallel import cores
from rfckit.project import Project
from rfckit.reasons import because
from rfckit.reports.examples import reason_text
from rfckit.reports.findings.report import Notice
from rfckit.workers.devices import choose_devices
from rfckit.workers.pool import Pool

_Row = dict[str, ExampleVerdict]  # of one example, by device. Empty if it was not run


@dataclasses.dataclass
class ExampleComparison:
    sides: Sides
    checkout: Checkout
    library: Library
    devices: Sequence[str]
    jobs: int | None
    baseline: Sequence[Result] | None

    def run(self, selection: Selection) -> tuple[ExampleReport, list[Notice]]:
        """The results that the change touches, with an old failure as a skip, and a notice for each weakened check."""
        if not self.sides.change.files:
            return ExampleReport(), []
        with Pool() as self.pool:
            self.run_head()
            self.run_base()
            notices = [*self.held_to_the_base(), *self.held_to_old_helpers(), *self.lost()]
        sides = self.sides
        touched = {*map(sides.change.place, selection.touched), *selection.implementations}
        rows = (
            row for row in self.rows if any(_is_touched(sides, touched, verdict.result) for verdict in row.values())
        )
        results = tuple(verdict.result for row in rows for verdict in row.values())
        return ExampleReport(results, errors=tuple(self.errors)), notices

    def run_head(self) -> None:
        """Every example runs, since any may open any file. Only in `modules` is it known what the change reaches."""
        sides, library, project = self.sides, self.library, self.sides.running
        files = sides.followed(sides.documents(KINDS))
        examples, errors = self._collect(files, project)
        # An unchanged file that cannot be read is an old fault.
        unchanged = [file for file in files if errors and sides.change.locate(file) not in sides.change.files]
        excused = self._collect(unchanged, project)[1]
        self.errors = [error for error in errors if error not in excused]
        self.head = [PlacedExample(sides.origin(example.source.path), example) for example in examples]
        if sides.modules:
            library.check_imports(self.pool.ready(choose_devices(self.devices, project)[0]), self.checkout.project)
        places = ((sides.change.locate(example.source.path), example.line) for example in examples)
        wanted = {index: examples[index] for index, place in enumerate(places) if not library.leaves_alone(*place)}
        done = self._run(wanted, project)
        self.rows = [done.get(index, {}) for index in range(len(examples))]
        self._skipped = [self._has(row, "skipped") for row in self.rows]

    def run_base(self) -> None:
        """Run those of its examples that do not simply pass in the head, and excuse the failures that are old."""
        sides, checkout = self.sides, self.checkout
        files = sides.in_base_scope(sorted(sides.change.base_paths), KINDS)
        examples, _ = self._collect([*map(checkout.inside, files)], checkout.project)
        self.base = [PlacedExample(checkout.outside(sides.change.place(old.source.path)), old) for old in examples]
        ran = [not row or self._has(row, "passed") or self._has(row, "failed") for row in self.rows]
        self.pairs = successors(self.base, self.head, ran)
        doubtful = [
            index
            for index in range(len(examples))
            if index not in self.pairs or any(self._has(self._now(index), status) for status in ("failed", "skipped"))
        ]
        self.past = self._in_base(doubtful)
        self._lost = doubtful
        for index, before in self.past.items():
            if index in self.pairs and self.base[index].code == self.head[self.pairs[index]].code:
                row = self._now(index)
                row |= {device: self._excused(verdict, before.get(device)) for device, verdict in row.items()}

    def held_to_the_base(self) -> Iterator[Notice]:
        """Run the base's examples on the head's code with the base's settings, unless the head just did the same."""
        held = {index: example for index in range(len(self.base)) if (example := self._held(index))}
        return self._newly_failing(held, self.sides.held)

    def held_to_old_helpers(self) -> Iterator[Notice]:
        """Run the head's code with the base's version of the files in which examples may keep their expected values."""
        change = self.sides.change
        passing = {
            index: self.head[new].example
            for index, new in self.pairs.items()
            if self._has(self.rows[new], "passed") and self.base[index].code == self.head[new].code
        }
        helpers = {index: files for index, example in passing.items() if (files := self._changed_helpers(example))}
        if not helpers:
            return
        with base_checkout(self.sides, change.files.difference(*helpers.values())) as mixed:
            places = {(mixed.inside(change.place(passing[i].source.path)), passing[i].line): i for i in helpers}
            examples, _ = self._collect(sorted({file for file, _ in places}), mixed.project)
            found = {(change.place(example.source.path), example.line): example for example in examples}
            held = {index: found[place] for place, index in places.items() if place in found}
            yield from self._newly_failing(held, mixed.project)

    def _changed_helpers(self, example: Example) -> set[Path]:
        """Those that the example names and the code under test does not. Empty if it is unknown which code that is."""
        change, parts = self.sides.change, example.context.implementation.parts
        words = set(re.findall(r"[\w-]+", example.code.text)) if parts or self.sides.modules else set()
        words -= {word for part in parts for word in (*re.findall(r"[\w-]+", part.text), part.source.path.stem)}
        named = {file for file in change.modified if file.stem in words and not is_prose(file)}
        return {file for file in named - {change.place(example.source.path)} if not self.library.is_code(file)}

    def _newly_failing(self, held: dict[int, Example], project: Project) -> Iterator[Notice]:
        try:
            rows = self._run(held, project)
        except RfckitError:
            if self._in_base([*held]):
                raise
            return  # the base's devices do not work, and this may be the change that mends them
        failing = [index for index, row in rows.items() if self._has(row, "failed")]
        past = self.past | self._in_base([index for index in failing if index not in self.past])
        for index in failing:
            before = past.get(index, {})
            for device, verdict in rows[index].items():
                if verdict.result.status == "failed" and not self._is_old(verdict, before.get(device), by_output=False):
                    yield self._loosened(index, verdict.result)
                    break

    def lost(self) -> Iterator[Notice]:
        for index in self._lost:
            old, row = self.base[index], self.past.get(index, {})
            ran = [device for device, verdict in row.items() if verdict.result.status != "skipped"]
            if index not in self.pairs:
                message = Text("an example that ran in the base is gone", "基线中运行过的示例已不存在")
                place, subject = (display_path(old.file), old.example.line), self._subject(old.example)
                yield from [Notice(*place, "check-example-gone", "warning", message, old.code, subject)] * bool(ran)
            elif self._skipped[self.pairs[index]]:
                now = (verdict.result for device, verdict in self._now(index).items() if device in ran)
                yield from _skipped(
                    [result for result in now if result.status == "skipped"], self._subject(old.example)
                )

    def _held(self, index: int) -> Example | None:
        old = self.base[index].example
        if old.skip or old.kind == "implementation" or self._has(self._now(index), "failed"):
            return None
        new = self.head[self.pairs[index]].example if index in self.pairs else None
        # With the same context, the digests differ only if the example's own text does.
        same = new and new.digest == dataclasses.replace(old, context=new.context).digest
        if new and same and not self.sides.settings_decide and not self._skipped[self.pairs[index]]:
            return None
        context = branch_context(self.sides, self.checkout, old)
        return None if context is None else dataclasses.replace(old, context=context)

    def _loosened(self, index: int, failure: Result) -> Notice:
        file, old = self.base[index]
        new = self.head[self.pairs[index]] if index in self.pairs else None
        place = (display_path(new.example.source.path), new.example.line) if new else (display_path(file), old.line)
        device, reason = failure.device, reason_text(failure)
        how = Text(
            f"the base's example fails on {device}: {reason.en}", f"基线中的示例在 {device} 上运行失败：{reason.zh}"
        )
        detail = failure.detail.replace(str(self.checkout.root), str(self.checkout.original))
        return loosened(
            self.sides, place, self._subject(old), how, [edits(old.code.text, new.code if new else ""), detail]
        )

    def _subject(self, example: Example) -> str:
        """The API that it shows, if that is known."""
        implementation, module = example.context.implementation, example.context.module
        if module:
            return self.library.public_name(module, owner_of(example.source, example.line))
        return next(iter(implementation.names), "") if implementation.parts else ""

    def _excused(self, new: ExampleVerdict, old: ExampleVerdict | None) -> ExampleVerdict:
        """Wrong output may vary from run to run, as a time does. It counts only if the change could have altered it."""
        result, sides = new.result, self.sides
        is_altered = sides.change.touches(result.dependencies, sides.project.root) or sides.settings_decide
        if old and self._is_old(new, old, by_output=is_altered or result.digest != old.result.digest):
            return ExampleVerdict(result.with_status("skipped", because("example-fails-in-base", reason=result.cause)))
        return new

    def _is_old(self, new: ExampleVerdict, old: ExampleVerdict | None, *, by_output: bool) -> bool:
        is_known = self.baseline is not None or self.sides.installed.base_runs_own_code
        return bool(old and is_known and fails_as_before(new, old, self.sides.change.root, by_output=by_output))

    def _in_base(self, indexes: Sequence[int]) -> dict[int, _Row]:
        examples = {index: example for index in indexes if not (example := self.base[index].example).skip}
        if self.baseline is not None:
            return {index: self._saved.get((old.source.path.name, old.digest), {}) for index, old in examples.items()}
        with contextlib.suppress(RfckitError):  # nothing runs in a broken base, so nothing is excused
            return self._run(examples, self.checkout.project)
        return {}

    @cached_property
    def _saved(self) -> dict[tuple[str, str], _Row]:
        rows: dict[tuple[str, str], _Row] = {}
        for result in self.baseline or ():
            rows.setdefault((Path(result.path).name, result.digest), {})[result.device] = ExampleVerdict(result)
        return rows

    def _now(self, index: int) -> _Row:
        return self.rows[self.pairs[index]] if index in self.pairs else {}

    @staticmethod
    def _has(row: _Row, status: str) -> bool:
        return any(verdict.result.status == status for verdict in row.values())

    def _collect(self, paths: Sequence[Path], project: Project) -> tuple[list[Example], list[str]]:
        """What `rfckit doctest` would run. The head's worker imports its framework while the files are read."""
        if not paths:
            return [], []
        worker = self.pool.workers(choose_devices(self.devices, self.sides.running)[0], 1)[0]
        return examples_in_files(paths, project, ModuleReader(worker, project.settings.doctest.style))

    def _run(self, examples: dict[int, Example], project: Project) -> dict[int, _Row]:
        if not examples:
            return {}
        jobs = max(1, min(self.jobs or cores(), sum(not example.skip for example in examples.values())))
        runner = Runner(self.pool, choose_devices(self.devices, project), project, Options(), jobs)
        rows = zip(examples, runner.run([*examples.values()]), strict=True)
        return {index: {verdict.result.device: verdict for verdict in row} for index, row in rows}


def _skipped(results: Sequence[Result], subject: str) -> Iterator[Notice]:
    if results:
        where, reason = ", ".join(result.device for result in results), reason_text(results[0])
        message = Text(
            f"the example ran on {where} in the base, and is now skipped: {reason.en}",
            f"该示例在基线中曾在 {where} 上运行，现在被跳过：{reason.zh}",
        )
        yield Notice(results[0].path, results[0].line, "check-example-skipped", "error", message, "", subject)


def _is_touched(sides: Sides, documents: set[Path], result: Result) -> bool:
    """An example that is not in the repository is from the docstring of an API that an RFC changes."""
    place = sides.change.place(Path(result.path))
    is_ours = place in sides.change.base_paths or place in sides.change.files
    return (
        result.status == "failed"
        or place in documents
        or not is_ours
        or sides.is_in_modules(place)
        or not sides.installed.base_runs_own_code
        or sides.change.touches(result.dependencies, sides.project.root)
    )
