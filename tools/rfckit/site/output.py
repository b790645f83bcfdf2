"""The folder that the site is written to."""

import contextlib
import json
import os
from collections.abc import Collection
from pathlib import Path

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.saved.writing import write_atomically

_MANIFEST = ".rfckit-site.json"


def check_output(source: Path, output: Path) -> None:
    """Refuse a folder where writing the site could overwrite the sources."""
    name, inner, outer = display_path(output), Path(os.path.realpath(source)), Path(os.path.realpath(output))
    if output.exists() and not output.is_dir():
        raise RfckitError(f"{name}: is a file, and the site needs a folder")
    if inner.is_relative_to(outer):
        raise RfckitError(f"{name}: holds the RFCs, so the site could overwrite them; choose another folder")
    foreign = outer.is_relative_to(inner) and outer.is_dir() and not (outer / _MANIFEST).is_file()
    if foreign and any(entry.name != ".doctrees" for entry in outer.iterdir()):
        raise RfckitError(f"{name}: holds some of the sources, which the site could overwrite; choose a new folder")


def claim_output(output: Path) -> None:
    """Marks the folder as a site before anything is written, so that an interrupted build can be run again."""
    if not (output / _MANIFEST).exists():
        keep_only(output, ())


def keep_only(output: Path, files: Collection[str]) -> None:
    """Remove what an earlier build published and this one does not, such as a withdrawn RFC, and nothing else."""
    manifest, real = output / _MANIFEST, Path(os.path.realpath(output))
    for name in _listed(manifest) - set(files):
        if Path(os.path.realpath(output / name)).is_relative_to(real) and (output / name).is_file():
            (output / name).unlink()
    write_atomically(manifest, json.dumps({"format": 1, "files": sorted(files)}).encode())


def _listed(manifest: Path) -> set[str]:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return set(map(str, json.loads(manifest.read_bytes())["files"]))
    return set()
