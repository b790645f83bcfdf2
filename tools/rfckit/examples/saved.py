"""Reports as files: saved on one machine, merged and published on another."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.source import display_path, relative_path
from rfckit.errors import RfckitError
from rfckit.examples.results import STATUS_RANK, ExampleReport, Result
from rfckit.language import Text
from rfckit.saved.formats import SavedFormat

REPORT = SavedFormat(ExampleReport, "rfckit-doctest", Text("a report of examples", "示例报告"), "rfckit doctest --save")


def save_report(report: ExampleReport, file: Path, root: Path) -> None:
    """Paths are saved from the project's `root`, so that the file holds wherever the project is checked out."""
    REPORT.save(_with_paths(report, lambda path: relative_path(Path(path), root)), file)


def load_report(file: Path, root: Path) -> ExampleReport:
    return _with_paths(REPORT.load(file), lambda path: display_path(root / path))


def merge_reports(reports: Sequence[ExampleReport]) -> ExampleReport:
    """One matrix. Where two reports ran an example on the same device, a failure is never hidden by a pass."""
    if len({report.against for report in reports}) > 1:
        raise RfckitError(
            "cannot merge reports of `--against reference` with reports of `--against shipped`",
            "`--against reference` 的报告不能与 `--against shipped` 的报告合并",
        )
    results: dict[tuple[tuple[str, int], str], Result] = {}
    digests: dict[tuple[str, int], str] = {}
    for result in (result for report in reports for result in report.results):
        if digests.setdefault(result.key, result.digest) != result.digest:
            raise RfckitError(
                f"cannot merge: the reports ran different versions of {result.path}:{result.line}",
                f"无法合并：各报告运行的是 {result.path}:{result.line} 的不同版本",
            )
        other = results.setdefault((result.key, result.device), result)
        results[result.key, result.device] = max(other, result, key=lambda candidate: STATUS_RANK[candidate.status])
    devices = {device.name: device for report in reports for device in report.devices}
    errors = dict.fromkeys(error for report in reports for error in report.errors)
    against = reports[0].against if reports else "reference"
    return ExampleReport(tuple(results.values()), tuple(devices.values()), against, tuple(errors))


def _with_paths(report: ExampleReport, convert: Callable[[str], str]) -> ExampleReport:
    return replace(report, results=tuple(replace(result, path=convert(result.path)) for result in report.results))
