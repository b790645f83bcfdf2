"""The folder that the site is written to, and the list in it of the files that are ours."""

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec
from filelock import FileLock

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError, error_at
from rfckit.language import Text
from rfckit.saved.writing import write_atomically

MANIFEST = ".rfckit-site.json"
_LOCK = ".rfckit-site.lock"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    files: list[str]  # from the site's root, with `/`
    digests: dict[str, str] | None = None  # None where `files` names only the documents' pages and attachments


def read_manifest(file: Path) -> Manifest | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Manifest)
    except (OSError, ValueError):
        return None


def write_manifest(file: Path, files: Collection[str], digests: dict[str, str] | None = None) -> None:
    write_atomically(file, msgspec.json.encode(Manifest(1, sorted(files), digests), order="sorted"))


def check_folders(source: Path, output: Path) -> None:
    """Refuses a source that is no folder, and a folder where the site would lie among the sources."""
    if not source.is_dir():
        cause = Text("not a folder", "不是文件夹") if source.exists() else Text("no such folder", "没有这个文件夹")
        raise error_at(display_path(source), cause)
    name, inner, outer = display_path(output), Path(os.path.realpath(source)), Path(os.path.realpath(output))
    if output.exists() and not output.is_dir():
        raise error_at(name, Text("is a file, and the site needs a folder", "这是文件，而站点需要一个文件夹"))
    if inner.is_relative_to(outer):
        raise RfckitError(
            f"{name}: holds the RFCs, so the site could overwrite them; choose another folder",
            f"{name}: 其中存放着 RFC，站点可能覆盖它们；请换一个文件夹",
        )
    foreign = outer.is_relative_to(inner) and outer.is_dir() and not holds_a_site(outer)
    if foreign and any(entry.name not in (".doctrees", _LOCK) for entry in outer.iterdir()):
        raise RfckitError(
            f"{name}: holds some of the sources, which the site could overwrite; choose a new folder",
            f"{name}: 其中存放着部分源文件，站点可能覆盖它们；请选一个新文件夹",
        )


def holds_a_site(folder: Path) -> bool:
    """Whether rfckit has built here. The manifest may be gone, since some ways of copying leave hidden files out."""
    return (folder / MANIFEST).is_file() or (folder / "_static" / "rfckit.css").is_file()


@contextlib.contextmanager
def taking_turns(output: Path) -> Iterator[None]:
    """Waits until no other build is writing to `output`, and keeps the others waiting."""
    output.mkdir(parents=True, exist_ok=True)
    with FileLock(output / _LOCK):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # on Windows, releasing the lock removes it
                (output / _LOCK).unlink()


def claim_output(output: Path) -> None:
    """Marks the folder as a site before Sphinx writes in it, so that an interrupted build can be run again."""
    if not (output / MANIFEST).exists():
        write_manifest(output / MANIFEST, ())
    if (info := output / ".buildinfo").is_file() and info.read_bytes().count(b"\n") < 4:
        info.unlink()  # Sphinx crashes on one that a full disk has cut short


def keep_only(output: Path, files: Collection[str]) -> None:
    """Removes from Sphinx's folder what an earlier build published and this one does not, such as a withdrawn RFC."""
    earlier = read_manifest(output / MANIFEST)
    remove_files(output, plain_files(output, set(earlier.files if earlier else ()) - set(files)))
    write_manifest(output / MANIFEST, files)


def plain_files(folder: Path, names: Collection[str]) -> set[str]:
    """Those of `names` that are files in `folder`, reached through no link. A manifest may have been tampered with."""
    real = os.path.realpath(folder)
    parents = {os.path.dirname(name) for name in names if "\0" not in name}  # noqa: PTH120 - quicker than a Path
    inside = {
        each for each in parents if not Path(each).anchor and os.path.realpath(folder / each) == str(Path(real, each))
    }
    paths = {name: folder / name for name in names if os.path.dirname(name) in inside}  # noqa: PTH120
    return {name for name, path in paths.items() if os.path.isfile(path) and not path.is_symlink()}  # noqa: PTH113


def remove_files(folder: Path, names: Collection[str]) -> None:
    """Removes the files, and the folders that this leaves empty."""
    for name in names:
        (folder / name).unlink()
        with contextlib.suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def files_below(folder: Path) -> list[str]:
    """Every file and link below `folder`, by its path from there, with `/`."""
    found = []
    for parent, folders, files in os.walk(folder):
        prefix = f"{Path(parent).relative_to(folder).as_posix()}/".removeprefix("./")
        found += [prefix + name for name in (*files, *(each for each in folders if Path(parent, each).is_symlink()))]
    return sorted(found)
