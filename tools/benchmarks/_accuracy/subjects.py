"""The corpus's RFCs whose main signature the answer keys locate, split in two parts by the API's name."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

PARTS = ("dev", "held-out")


class Param(NamedTuple):
    name: str
    default: str | None = None

    def __str__(self) -> str:
        return self.name if self.default is None else f"{self.name}={self.default}"


@dataclass(frozen=True)
class Subject:
    file_name: str
    text: str
    api: str
    params: tuple[Param, ...]
    pieces: tuple[range, ...]  # where each parameter stands in the signature, with its annotation and default
    foreign: tuple[range, ...]  # the passages on other frameworks

    @property
    def short_name(self) -> str:
        return self.api.rpartition(".")[2]

    @property
    def part(self) -> str:
        """Two RFCs for one API, or for its dense and sparse forms, fall in the same part."""
        key = self.short_name.lower().replace("_", "")
        return PARTS[hashlib.sha256(key.encode()).digest()[0] % 2]

    def places(self, name: str) -> list[range]:
        """Where the RFC's own text has the word `name`."""
        words = re.finditer(rf"(?<![\w./\\-]){re.escape(name)}(?![\w(/-])", self.text, re.ASCII)
        return [range(*word.span()) for word in words if not any(word.start() in each for each in self.foreign)]

    def item(self, name: str) -> range | None:
        """The line, shortly after the signature, that lists and describes the parameter `name`."""
        start = self.pieces[-1].stop
        pattern = rf"^[ \t]*(?:[-+*>|]|\d+\.|:param)[ \t]*(?::attr:)?[`*]*{re.escape(name)}[`*]*[ \t]*[:：(（|-].*"
        line = re.compile(pattern, re.MULTILINE).search(self.text, start, self.section.stop)
        return range(*line.span()) if line else None

    @property
    def section(self) -> range:
        """What lies between the headings around the signature."""
        unfenced = re.sub(r"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1", lambda fence: " " * len(fence[0]), self.text)
        headings = list(re.finditer(r"(?m)^#+ .*\n", unfenced))
        start = max((each.end() for each in headings if each.end() <= self.pieces[0].start), default=0)
        return range(start, min((each.start() for each in headings if each.start() > start), default=len(self.text)))


def read_subjects(corpus: Path) -> Iterator[Subject]:
    for line in (corpus / "labels" / "merged.jsonl").read_text("utf-8").splitlines():
        key = json.loads(line)
        if key["proposes"] and (subject := _subject(corpus / key["path"], key["proposes"][0], key["foreign"])):
            yield subject


def _subject(file: Path, signature: dict[str, Any], foreign: list[list[int]]) -> Subject | None:
    text, names = file.read_text("utf-8-sig"), signature["params"]
    starts = [0, 0, *(end.end() for end in re.finditer("\n", text)), len(text)]  # by line number
    for opening in list(re.compile(r"\w ?\(").finditer(text, starts[signature["line"]]))[:3]:
        pieces = [piece for piece in _pieces(text, opening.end()) if _param(text, piece).name in names]
        params = tuple(_param(text, piece) for piece in pieces)
        if len(names) > 1 and [param.name for param in params] == names:
            passages = tuple(range(starts[first], starts[last + 1]) for first, last in foreign)
            own = tuple(passage for passage in passages if pieces[0].start not in passage)
            return Subject(file.name, text, signature["name"], params, tuple(pieces), own)
    return None


def _pieces(text: str, start: int) -> Iterator[range]:
    """What stands between the commas of the bracket that opens just before `start`, without space around it."""
    depth = 0
    for mark in re.compile(r"[][(),，]").finditer(text, start):
        if depth == 0 and mark[0] in ",，)":
            piece = text[start : mark.start()]
            yield range(start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
            start = mark.end()
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth < 0:
            return


def _param(text: str, piece: range) -> Param:
    written = text[piece.start : piece.stop]
    name, default = re.split(r"\W", written, maxsplit=1)[0], written.partition("=")[2].strip()
    try:
        ast.literal_eval(default)
    except (SyntaxError, ValueError):
        return Param(name, "None" if default else None)
    return Param(name, default)
