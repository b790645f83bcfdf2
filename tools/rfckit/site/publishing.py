"""Copies a finished site into the user's folder, replacing only what rfckit wrote there."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

from rfckit.dependencies import digest
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.site.output import (
    MANIFEST,
    Manifest,
    files_below,
    holds_a_site,
    plain_files,
    read_manifest,
    remove_files,
    write_manifest,
)

# What every site has besides its pages. A manifest without digests does not list these.
_FIXTURES = re.compile(
    r"(?:_static|_search|_files|_images|_sources|_downloads)/.*"
    r"|api/rfcs\.json|feed\.xml|objects\.inv|\.nojekyll|\.buildinfo"
)
_IN_EVERY_PAGE = b"_static/rfckit.css"


def publish(built: Path, output: Path, spare_manifest: Path) -> list[Text]:
    """Makes `output` hold the site in `built`, beside any files of the user's. Returns notices for the user.

    If a file that we did not write is in the way, it raises `RfckitError` and changes nothing. `spare_manifest` keeps
    a copy of the manifest, for the day that the one in `output` is lost.
    """
    wanted = {name: _digest(built / name) for name in files_below(built) if name not in (MANIFEST, ".buildinfo.bak")}
    written = _written_earlier(output, wanted, spare_manifest)
    present = {name: _digest(output / name) for name in plain_files(output, {*wanted, *written})}
    if _was_emptied(written, present):
        written = {name: written[name] for name in written if name.startswith(".")}
    ours = {name for name in present if name in written or present[name] == wanted.get(name)}
    outdated = {name for name in ours if present[name] != wanted.get(name)}
    missing = {name for name in wanted if present.get(name) != wanted[name]}
    if obstacles := sorted(set(_obstacles(output, missing, outdated))):
        first = _first_of(output, obstacles)
        raise RfckitError(
            f"{first.en}: is in the way of the site, and rfckit did not write it, so nothing was changed;"
            " move it, or choose another folder",
            f"{first.zh}: 占用了站点需要的位置，且不是 rfckit 写的，因此未作任何改动；请移走它，或换一个文件夹",
        )
    edited = (name for name in sorted(outdated) if written[name] != present[name])
    notices = _rescue(output, [name for name in edited if written[name] or not _looks_like_ours(output, name)])
    # Until every file is whole, the manifest claims the old and the new, so an interrupted build can be run again.
    write_manifest(output / MANIFEST, {*wanted, *ours}, {name: present[name] for name in ours - outdated})
    remove_files(output, outdated)
    # Where names ignore case, removing `A.png` also removes the `a.png` that has replaced it.
    for name in missing | {name for name in wanted if outdated and not (output / name).exists()}:
        shutil.rmtree(output / name, ignore_errors=True)  # it can only be empty folders
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, output / name)
    write_manifest(output / MANIFEST, wanted, wanted)
    with contextlib.suppress(OSError):
        shutil.copyfile(output / MANIFEST, spare_manifest)
    return notices


def _written_earlier(output: Path, wanted: Collection[str], spare_manifest: Path) -> dict[str, str]:
    """The files that earlier builds wrote, each with its digest, or with "" where that is not known."""
    if not holds_a_site(output):
        return {}
    manifest = read_manifest(output / MANIFEST) or read_manifest(spare_manifest) or Manifest(1, [])
    written = {name: (manifest.digests or {}).get(name, "") for name in manifest.files}
    if manifest.digests is None:
        written |= {name: "" for name in plain_files(output, wanted) if _looks_like_ours(output, name)}
    return written


def _was_emptied(written: Mapping[str, str], present: Mapping[str, str]) -> bool:
    """Whether only the site's hidden files are left, as after `rm -r out/*`. What else stands there came later."""
    visible = {name: written[name] for name in written if not name.startswith(".")}
    left = [name for name in visible if name in present]
    return 2 * len(left) < len(visible) and all(visible[name] not in ("", present[name]) for name in left)


def _looks_like_ours(output: Path, name: str) -> bool:
    is_page = name.endswith(".html") and os.access(output / name, os.R_OK)
    return bool(_FIXTURES.fullmatch(name)) or (is_page and _IN_EVERY_PAGE in (output / name).read_bytes())


def _obstacles(output: Path, names: Collection[str], removable: Collection[str]) -> Iterator[str]:
    """What stands where one of `names` or its folders must go, and is not `removable`."""
    for name in {*names, *(str(folder) for each in names for folder in PurePosixPath(each).parents[:-1])}:
        path = output / name
        if path.is_dir() and not path.is_symlink():
            inside = (f"{name}/{each}" for each in files_below(path)) if name in names else ()
            yield from (each for each in inside if each not in removable)
        elif os.path.lexists(path) and name not in removable:
            yield name


def _rescue(output: Path, edited: Collection[str]) -> list[Text]:
    """Keeps a copy of each of our files that someone has since written in, and returns a notice of where."""
    names = [name for name in edited if (output / name).stat().st_size and os.access(output / name, os.R_OK)]
    if not names:
        return []
    refuge = Path(tempfile.mkdtemp(prefix="rfckit-replaced-"))
    for name in names:
        (refuge / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(output / name, refuge / name)
    first = _first_of(output, names)
    return [
        Text(
            f"{first.en}: had changed since it was built; a copy is kept in {refuge}",
            f"{first.zh}: 构建之后被改动过；副本保存在 {refuge}",
        )
    ]


def _first_of(output: Path, names: list[str]) -> Text:
    first, more = display_path(output / names[0]), len(names) - 1
    return Text(f"{first} (and {more} more)", f"{first}（另有 {more} 个）") if more else Text(first, first)


def _digest(file: Path) -> str:
    try:
        return digest(file.read_bytes())
    except PermissionError:
        return "unreadable"
