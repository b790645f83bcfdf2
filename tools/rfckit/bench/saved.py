"""A report as a file, which `rfckit bench --save` writes and the site reads."""

from pathlib import Path

import msgspec

from rfckit.bench.results import BenchReport
from rfckit.documents.source import display_path, read_source
from rfckit.errors import RfckitError
from rfckit.saved.writing import write_report

_KIND = "rfckit-bench"
_FORMAT = 1


class _Header(msgspec.Struct):
    kind: str
    format: int


def check_target(path: Path) -> None:
    """Before anything runs. `--save` takes the next word, which may have been meant as an RFC to run."""
    if path.is_dir() or (path.is_file() and path.stat().st_size and _KIND.encode() not in path.read_bytes()[:100]):
        raise RfckitError(f"{display_path(path)}: is not a bench report, so --save will not replace it")


def save_report(report: BenchReport, path: Path) -> None:
    content = msgspec.json.encode({"kind": _KIND, "format": _FORMAT, **msgspec.structs.asdict(report)})
    write_report(path, msgspec.json.format(content, indent=1) + b"\n")


def load_report(path: Path) -> BenchReport:
    text = read_source(path).text
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.kind != _KIND:
            raise RfckitError(f"{display_path(path)}: not a report from `rfckit bench --save`")
        if header.format != _FORMAT:
            raise RfckitError(
                f"{display_path(path)}: has format {header.format}, and this rfckit reads format {_FORMAT}; "
                "upgrade rfckit, or save the report again"
            )
        return msgspec.json.decode(text, type=BenchReport)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RfckitError(f"{display_path(path)}: not a report from `rfckit bench --save`: {error}") from None
