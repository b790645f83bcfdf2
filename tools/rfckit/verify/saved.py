"""A report as a file. Its paths start at the project's root, so that it holds in any checkout."""

import os
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.source import display_path, relative_path
from rfckit.verify.results import VERIFY_REPORT, LawResult, VerifyReport


def save_report(report: VerifyReport, file: Path, root: Path) -> None:
    """A saved reproducer finds the reference implementation from `root`, so it is to be run there."""
    portable = report.with_paths(lambda path: relative_path(Path(path), root))
    VERIFY_REPORT.save(replace(portable, results=tuple(_from_root(cell, root) for cell in portable.results)), file)


def load_report(file: Path, root: Path) -> VerifyReport:
    """With paths from the working directory, as a run gives them."""
    return VERIFY_REPORT.load(file).with_paths(lambda path: display_path(root / path))


def _from_root(result: LawResult, root: Path) -> LawResult:
    inside, itself = repr(f"{root}{os.sep}")[1:-1], repr(str(root))

    def portable(script: str | None) -> str | None:
        return script and script.replace(itself, "'.'").replace(inside, "")

    others, remarks = (
        tuple(replace(fault, reproducer=portable(fault.reproducer)) for fault in faults)
        for faults in (result.other_faults, result.remarks)
    )
    return replace(result, reproducer=portable(result.reproducer), other_faults=others, remarks=remarks)
