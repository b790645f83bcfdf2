"""Writes files so that a reader, a crash or a full disk sees the old content or the new, never a part."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError, error_at, system_message
from rfckit.language import Text

READ_ONLY = Text("is read-only, so it was left as it is", "是只读文件，因此未作改动")


def write_atomically(path: Path, content: bytes) -> None:
    """Create or replace `path`, keeping its mode, its owner and any link to it. Raises `OSError`."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".rfckit-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_owner(target, draft)
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def replace_source(old: Source, new: Source) -> None:
    """Save `new` over the file that `old` was read from, unless that file has changed since."""
    name = display_path(old.path)
    try:
        if old.path.read_bytes() != old.saved.encode():
            raise RfckitError(
                f"{name}: changed while rfckit was reading it, so it was left as it is; run again",
                f"{name}: 在 rfckit 读取期间被修改过，因此未作改动；请重新运行",
            )
        if not os.access(old.path, os.W_OK):
            raise error_at(name, READ_ONLY)
        write_atomically(old.path, new.saved.encode())
    except OSError as error:
        cause = system_message(error)
        raise RfckitError(
            f"{name}: cannot be written, so it was left as it is: {cause.en}",
            f"{name}: 无法写入，因此未作改动：{cause.zh}",
        ) from None


def create_files(files: Mapping[Path, str]) -> None:
    """Create all of `files` with their folders, or none of them if one is there already or cannot be written."""
    created = []
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                created.append(path)
                file.write(text.encode(errors="replace"))
    except OSError as error:
        for done in created:
            done.unlink()
        name, cause = display_path(Path(error.filename or path)), system_message(error)
        raise RfckitError(f"{name}: {cause.en}; nothing was written", f"{name}: {cause.zh}；没有写入任何文件") from None


def _copy_owner(original: Path, copy: Path) -> None:
    """The group and then the user, each if we may: any member can keep the group, but only root the user."""
    status = original.stat()
    for user, group in ((-1, status.st_gid), (status.st_uid, -1)) if hasattr(os, "chown") else ():
        with contextlib.suppress(OSError):
            os.chown(copy, user, group)
