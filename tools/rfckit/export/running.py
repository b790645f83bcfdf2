"""Runs what was exported, in a scratch folder, and names what fails."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from rfckit.examples.compare import Tolerance, first_difference
from rfckit.export.examples import BLANK, DocExample, with_blanks
from rfckit.export.subjects import ExportedApi
from rfckit.export.tables import Row, Table
from rfckit.language import localized
from rfckit.profiles.templates import GAP
from rfckit.project import Project
from rfckit.workers.model import Job, Limits
from rfckit.workers.worker import Worker

_JOBS = "rfckit.export.remote.jobs"
_EXAMPLE_SECONDS = 10  # what Paddle allows an example
_TEST_SECONDS = 15  # and a test
_MOST_TESTS = 500


def write_all(files: Mapping[Path, str], folder: Path) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def run_examples(
    apis: Sequence[ExportedApi], modules: Sequence[Path], worker: Worker, project: Project
) -> Iterator[str]:
    """Gives each example its real output. One that fails gets a gap too, and is named in what is yielded."""
    settings = project.settings.doctest
    payload = {
        "modules": [{"path": str(path), "text": path.read_text("utf-8")} for path in modules],
        "names": [name for api in apis for name in (api.name, *api.aliases)],
    }
    limits = Limits(max(_EXAMPLE_SECONDS, settings.timeout), settings.memory_limit)
    for api in (part for owner in apis for part in (owner, *owner.members)):
        for number, example in enumerate((example for example in api.examples if example.session), 1):
            example.session = with_blanks(example.session)
            job = Job(f"{_JOBS}:run_example", payload | {"session": example.session}, limits)
            outcome = worker.run(job)
            again = worker.run(job) if BLANK in example.session and not outcome.fault else outcome
            tolerance = Tolerance(settings.relative_tolerance, settings.absolute_tolerance)
            errors = [value["error"] for value in outcome.values if "error" in value]
            # What differs from run to run, such as a random number, would fail Paddle's checker if it were written.
            outputs = [
                each for each in outcome.values if "got" in each and (each in again.values or BLANK not in each["want"])
            ]
            mismatches = list(_write_outputs(example, outputs, tolerance))
            if cause := " ".join((outcome.fault or next(iter(errors + mismatches), "")).split())[:300]:
                example.introduction += f"\n\n{GAP}: this example fails: ``{cause}``"
                example.introduction = example.introduction.lstrip()
                yield localized(
                    f"example {number} of `{api.name}` fails: {cause}",
                    f"`{api.name}` 的第 {number} 个示例失败：{cause}",
                )


def _write_outputs(example: DocExample, outputs: Sequence[dict[str, str]], tolerance: Tolerance) -> Iterator[str]:
    """Yields each mismatch that is more than another way to print the same."""
    done, rest, tails = "", f"{example.session}\n", [""]
    for output in (output for output in outputs if f"\n{output['want']}\n" in rest):
        want, got = output["want"], output["got"]
        before, _, rest = rest.partition(f"\n{want}\n")
        real = "".join(f"\n{line.rstrip()}" for line in got.split("\n") if line.strip())
        done += before + (f"\n{want}" if output["matches"] and "..." in want else real) + "\n"
        tails = [tail + got for tail in tails]  # an output may stand for that of the statements before it too
        is_right = BLANK in want or output["matches"]
        if not is_right and all(first_difference(want, tail, tolerance, ["ELLIPSIS"]) for tail in tails):
            yield localized(
                f"it prints {got.strip()}, but the RFC has {want}", f"它输出 {got.strip()}，而 RFC 中是 {want}"
            )
        tails = [*tails, ""] if BLANK in want else [""]
    example.session = re.sub(rf"\n{BLANK}\d+", "", done + rest).rstrip("\n")


def run_tests(path: Path, worker: Worker, project: Project) -> Iterator[str]:
    seconds = max(_TEST_SECONDS, project.settings.doctest.timeout)
    limits = Limits(
        seconds * _MOST_TESTS,
        project.settings.doctest.memory_limit,
        seconds_by_value=(seconds,) * 2 * _MOST_TESTS,
    )
    outcome = worker.run(Job(f"{_JOBS}:run_tests", str(path), limits))
    yield from (
        localized(f"{path.name}: {name} fails: {cause[:300]}", f"{path.name}: {name} 失败：{cause[:300]}")
        for name, cause in outcome.values
        if cause
    )
    if outcome.fault:
        is_late = outcome.ending and outcome.ending.code == "job-late-value"
        cause = (
            localized(f"did not end within {seconds:g} s", f"未能在 {seconds:g} 秒内结束") if is_late else outcome.fault
        )
        yield f"{path.name}: {outcome.values[-1][0] if outcome.values else 'its import'}: {cause}"


def tried_tables(tables: Sequence[Table], draft: Path, worker: Worker) -> Iterator[Table]:
    """With the rows that a plain call reproduces, the reference where it agrees, and the errors that are raised.

    A row may lack what its script has, such as a layer's weights. A counterpart may be another function altogether.
    """
    candidates = {
        table.title: [f"lambda {table.parameters(source)}: {source}" for _, source in table.candidates]
        for table in tables
    }
    job = Job(f"{_JOBS}:try_tables", {"path": str(draft), "candidates": candidates}, Limits(8 * _TEST_SECONDS))
    found: dict[tuple[str, str], dict[Any, Any]] = defaultdict(dict)
    for title, kind, key, value in worker.run(job).values if tables else ():
        found[title, kind][key] = value
    # The members of a class choose together, since two distributions may have the same variance.
    votes = Counter(
        (table.api.name, table.candidates[index][0])
        for table in tables
        for agreeing in found[table.title, "row"].values()
        for index in agreeing
    )
    for table in (table for table in tables if 0 in found[table.title, "row"]):
        rows, dtypes, errors = (found[table.title, kind] for kind in ("row", "dtype", "error"))
        fitting = [index for index, count in Counter(chain(*rows.values())).items() if 2 * count > len(rows)]
        ranks = {
            index: (origin != "oracle", -votes[table.api.name, origin])
            for index, (origin, _) in enumerate(table.candidates)
        }
        if (best := min(sorted(fitting), key=ranks.__getitem__, default=None)) is not None:
            table.reference = table.candidates[best][1]
        names, gradients = list(table.gradient_cases), found[table.title, "gradient"]
        table.rows = [
            Row(
                row.arguments,
                () if best in rows[number] else row.expected,
                [name for name in names if f"{number} {name}" in gradients],
            )
            for number, row in enumerate(table.rows)
            if number in rows
        ]
        table.gpu_dtypes = [dtype for dtype in table.dtypes if dtype not in dtypes and dtype.endswith("float16")]
        table.dtypes, table.errors = dtypes, [(table.errors[number][0], error) for number, error in errors.items()]
        yield table
