"""Runs doc8's checks on a page that is already parsed, so that doc8 itself opens no file."""

import configparser
import contextlib
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from doc8 import checks, main

from rfckit.documents.model import Directive, Document, Paragraph
from rfckit.documents.source import display_path
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError

_CHINESE = re.compile("[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]")


class Complaint(NamedTuple):
    line: int
    code: str
    message: str


def _settings(root: Path, tree: Tree) -> dict[str, Any]:
    """doc8's own settings, from the first of its usual files that has any.

    doc8 opens them itself. They are read through `tree` too, so that a result is known to depend on them.
    """
    texts = dict.fromkeys(filter(tree.exists, (root / name for name in main.CONFIG_FILENAMES)), "")
    for file in texts:
        with contextlib.suppress(RfckitError):
            texts[file] = tree.read(file).saved
    return _read_settings(tuple(texts.items()))


@lru_cache(maxsize=8)  # by content, so that the files are parsed once for all pages
def _read_settings(files: tuple[tuple[Path, str], ...]) -> dict[str, Any]:
    for file, _ in files:
        try:
            if file.is_file() and (found := main.extract_config({"config": [str(file)]})):
                length = int(found.get("max_line_length", main.MAX_LINE_LENGTH))
                return {
                    **main.get_defaults(),
                    **found,
                    "max_line_length": length,
                    "ignore": set(found.get("ignore", ())),
                }
        except (OSError, ValueError, TypeError, configparser.Error, tomllib.TOMLDecodeError) as error:
            raise RfckitError(
                f"{display_path(file)}: doc8 cannot read its settings: {error}",
                f"{display_path(file)}: doc8 无法读取它的设置：{error}",
            ) from None
    return {**main.get_defaults(), "unconfigured": True}


def run_doc8(document: Document, root: Path, tree: Tree) -> list[Complaint]:
    """What doc8 would report on the page, apart from line ends. Lines are measured only if doc8 has settings."""
    settings, text = _settings(root, tree), document.source.text
    lines = text.split("\n")
    wrappable = set() if "unconfigured" in settings else _wrappable_lines(document, lines)
    page = SimpleNamespace(
        errors=document.faults,
        extension=".txt",  # doc8's own search for prose takes quadratic time, so it is shown only the prose
        lines_iter=lambda: (line if number in wrappable else "" for number, line in enumerate(lines, 1)),
    )
    whole = (checks.CheckValidity, checks.CheckMaxLineLength)
    complaints = [Complaint(*report) for check in whole for report in check(settings).report_iter(page)]
    for check in (checks.CheckTrailingWhitespace(settings), checks.CheckIndentationNoTab(settings)):
        complaints += (
            Complaint(number, *report) for number, line in enumerate(lines, 1) for report in check.report_iter(line)
        )
    return [complaint for complaint in dict.fromkeys(complaints) if complaint.code not in settings["ignore"]]


def _wrappable_lines(document: Document, lines: list[str]) -> set[int]:
    """Lines of prose that could be broken at a space. A break in Chinese would show as a space on the page."""
    prose = list(_prose(document))
    if 2 * sum(bool(_CHINESE.search(paragraph.inline.text.text)) for paragraph in prose) > len(prose):
        return set()  # a Chinese page is not wrapped, not even its formulas and citations
    numbers = (number for paragraph in prose for number in document.source.lines_of(paragraph.span))
    return {
        number
        for number in numbers
        if " " in (line := lines[number - 1].strip()) and not _CHINESE.search(line) and not line.startswith("COPY-FROM")
    }


def _prose(document: Document) -> Iterator[Paragraph]:
    """As for doc8, a directive's content is exempt."""
    directive_end = 0
    for block in document.blocks:
        if isinstance(block, Directive):
            directive_end = max(directive_end, block.span.end)
        elif isinstance(block, Paragraph) and block.span.start >= directive_end:
            yield block
