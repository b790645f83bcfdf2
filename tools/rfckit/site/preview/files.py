"""The changes as git sees them, for whatever a rendered page does not show: a comment, an address, another file."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rfckit.documents.discovery import matches_any
from rfckit.documents.source import Source
from rfckit.errors import RfckitError
from rfckit.gate.sides import Sides
from rfckit.site.links import IMAGES, MAX_INLINED, attachment_name
from rfckit.site.markup.slots import text_of
from rfckit.site.preview.redline import RedlinePart
from rfckit.site.state import Site

PAGE = "index"
_MARKED = re.compile(r"<(ins|del)>(.*?)</\1>", re.DOTALL)
_WORD = re.compile(r"[^\W_\u2e80-\U0010ffff]+|[^\W_]")  # or one Chinese character


class Hunk(NamedTuple):
    line: int  # in the new file
    removed: list[str]
    added: list[str]


class FileChange(NamedTuple):
    """A changed file in the folder that is no RFC. Its content is shown only if a page links to it."""

    path: str
    how: str
    hunks: Sequence[Hunk] = ()
    pictures: tuple[str | None, str | None] = (None, None)  # the addresses of the old and the new


def hunks_of(old: Source | None, new: Source | None) -> list[Hunk]:
    before, after = (source.text.split("\n") if source else [] for source in (old, new))
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [
        Hunk(new_start + 1, before[start:end], after[new_start:new_end])
        for step, start, end, new_start, new_end in steps
        if step != "equal"
    ]


def are_all_marked(hunks: Sequence[Hunk], passages: Sequence[RedlinePart]) -> bool:
    """Whether every hunk changes words, and the rendered text marks each of those."""
    marks = (text_of(mark[2]) for passage in passages for mark in _MARKED.finditer(passage.markup))
    unclaimed = Counter(_WORD.findall(" ".join(marks)))
    for hunk in hunks:
        removed, added = (Counter(_WORD.findall("\n".join(lines))) for lines in (hunk.removed, hunk.added))
        changed = (removed - added) + (added - removed)
        if not changed or changed - unclaimed:
            return False
        unclaimed -= changed
    return True


def old_picture(site: Site, sides: Sides, file: Path) -> str | None:
    """The base's version of a picture in the folder as a `data:` address, since the site publishes only the head's."""
    located, kind = sides.change.locate(file), file.suffix.lower()
    if not site.folder.holds(file) or kind not in (*IMAGES, ".svg") or located not in sides.change.base_paths:
        return None
    content = sides.change.base_content(located)
    if content is None or len(content) > MAX_INLINED:
        return None
    return f"data:image/{'svg+xml' if kind == '.svg' else kind[1:]};base64,{base64.b64encode(content).decode()}"


def other_files(site: Site, sides: Sides, shown: set[str]) -> Iterator[FileChange]:
    """`shown` has the paths of the RFCs whose changes the page shows already."""
    change, root, attached = sides.change, sides.change.locate(site.folder.root), site.attachments()
    for located in sorted(file for file in change.files if file.is_relative_to(root)):
        file = site.folder.root / located.relative_to(root)
        name = site.folder.name_of(file)
        is_left_out = matches_any(file, site.project.root, site.project.settings.exclude)
        if name in shown or is_left_out or not site.folder.holds(file) or located.is_relative_to(site.output):
            continue
        found = FileChange(name, "new" if located in change.added else "changed" if file.exists() else "deleted")
        if attached.get(name):
            found = found._replace(hunks=hunks_of(_old_text(sides, file), sides.head.tree.read(file)))
        elif name in attached and file.suffix.lower() in IMAGES:
            address = site.addresses(PAGE).file(attachment_name(name, False))
            found = found._replace(pictures=(old_picture(site, sides, file), address))
        yield found


def _old_text(sides: Sides, file: Path) -> Source | None:
    try:
        return sides.base.tree.read(file)
    except RfckitError:
        return None
