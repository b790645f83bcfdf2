"""What search looks through: the plain text of every page, in one compressed file that the browser scans.

An index of words would be smaller, but Chinese has no words to index, and names are sought by any beginning. Scanning
the text is exact, and needs no dictionary.
"""

import gzip
from collections.abc import Collection
from pathlib import Path

import msgspec

from rfckit.dependencies import digest

TEXTS = "_search/pages.bin"  # not `.gz`, which some servers unpack on the way


class Searchable(msgspec.Struct, frozen=True, omit_defaults=True):
    url: str  # from the site's root
    title: str
    byline: str  # shown under the title
    text: str
    names: tuple[str, ...] = ()  # what the page is about, the main one first: the APIs that it proposes, or a rule
    parameters: tuple[str, ...] = ()  # those that it proposes
    path: str = ""  # of an RFC, from the folder
    number: str = ""


def note_page(kept: Path, name: str, page: Searchable) -> None:
    """Saves a page's text in the folder `kept`, since a later build may not write that page again."""
    kept.mkdir(parents=True, exist_ok=True)
    _file(kept, name).write_bytes(msgspec.json.encode(page))


def write_texts(kept: Path, output: Path, names: Collection[str]) -> None:
    files = [file for name in sorted(names) if (file := _file(kept, name)).is_file()]
    for gone in set(kept.glob("*")) - set(files):
        gone.unlink()
    (output / TEXTS).parent.mkdir(exist_ok=True)
    (output / TEXTS).write_bytes(gzip.compress(b"[%b]" % b",".join(file.read_bytes() for file in files), 4, mtime=0))


def _file(kept: Path, name: str) -> Path:
    return kept / digest(name.encode())
