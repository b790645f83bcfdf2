"""Where derived files are kept: never beside the files being checked."""

import contextlib
import os
import zlib
from pathlib import Path

# The limits of a folder of entries. Past either, those that were used longest ago are deleted.
MOST_ENTRIES = 64
MOST_BYTES = 64 * 2**20
_SUFFIX = ".rfckit"  # nothing else is ever deleted, whichever folder the user has chosen


def cache_dir() -> Path:
    """The user's cache folder, or `RFCKIT_CACHE_DIR`. It may be missing or read-only."""
    if chosen := os.environ.get("RFCKIT_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("rfckit", appauthor=False)


def read_entry(name: str) -> bytes:
    """What `write_entry` kept as `folder/name`. Empty if it is missing or damaged, which zlib's checksum shows."""
    file = cache_dir() / f"{name}{_SUFFIX}"
    try:
        content = zlib.decompress(file.read_bytes())
    except (OSError, zlib.error):
        return b""
    with contextlib.suppress(OSError):
        os.utime(file)  # marks it as used
    return content


def write_entry(name: str, content: bytes, *, trims: bool = True) -> None:
    """Does nothing if the cache cannot be written. Of two runs at once, each writes a whole file, and either wins."""
    file = cache_dir() / f"{name}{_SUFFIX}"
    draft = file.with_name(f"draft-{os.urandom(8).hex()}{_SUFFIX}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)  # entries quote the user's documents
        try:
            draft.write_bytes(zlib.compress(content, 1))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    if trims:
        trim(name.rpartition("/")[0], MOST_ENTRIES)


def trim(folder: str, most_entries: int) -> None:
    with contextlib.suppress(OSError):
        files, total = [(file.stat(), file) for file in (cache_dir() / folder).glob(f"*{_SUFFIX}")], 0
        for count, (status, file) in enumerate(sorted(files, key=lambda pair: -pair[0].st_mtime_ns), 1):
            total += status.st_size
            if count > most_entries or total > MOST_BYTES:
                file.unlink(missing_ok=True)
