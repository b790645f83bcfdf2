"""Finds what look like parameter lists in an RFC: bullets, quotes, tables, headings and docstrings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import msgspec

from rfckit.analysis.entries import read_entry, stated_default
from rfckit.analysis.model import Entry, Word
from rfckit.analysis.rfc.passages import Passage
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Code, Heading, Paragraph, Table
from rfckit.documents.source import Source
from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary

_ENDS_PARAMS = r"[\s*]*+<parameters.results>"
_ANNOUNCES = r"(?i)<parameters.heading>|<parameters.where>"
_VALUE = lazy_pattern(r"(?!required|n/a)[-+.]?[\w'\"]", re.ASCII | re.IGNORECASE)
_NAME = re.compile(r"[`*]*[a-z_][a-z\d_]*[`*]*")
_NUMPYDOC_ITEM = re.compile(r"[\w*`, ]+ : ", re.ASCII)
_ARGS_HEADER = "<parameters.heading>[:：]"
_COLUMNS = {
    "name": r"^\W*<parameters.name-column>\W*$",
    "default": "<parameters.default-column>",
    "type": "<parameters.type-column>",
    "required": "<parameters.required-column>",
    "description": "<parameters.description-column>",
    "framework": "<parameters.framework-column>",
}


class Draft(msgspec.Struct, frozen=True):
    entries: list[Entry]
    introduction: str  # the text just before it
    depth: int = 0
    docstring_of: str = ""  # the `def` or `class` that it stands in, as "def spread"


def find_lists(source: Source, passages: Sequence[Passage], vocabulary: Vocabulary) -> list[Draft]:
    finder = _Finder(vocabulary)
    for block, role, quoted, _ in passages:
        if quoted or role in ("status", "tests"):
            finder.interrupt()
        elif isinstance(block, Paragraph):
            finder.read_paragraph(block, excerpt_of(source, block.span))
        elif isinstance(block, Heading):
            finder.interrupt()
            finder.introduction = block.inline.text.text
            finder.in_results = bool(vocabulary.regex(_ENDS_PARAMS).match(finder.introduction))
        elif isinstance(block, Table):
            finder.interrupt(Draft(list(_table_entries(block, vocabulary)), finder.introduction))
        elif isinstance(block, Code):
            finder.interrupt(*_docstring_lists(block.body, vocabulary))
    drafts = (draft for draft in (*finder.drafts, *_heading_lists(passages, vocabulary)) if draft.entries)
    return sorted(drafts, key=lambda draft: draft.entries[0].name.span)


def _heading_lists(passages: Sequence[Passage], vocabulary: Vocabulary) -> Iterator[Draft]:
    """Runs of three or more headings of one level, each a name in lower case. A run of methods shares no names."""
    headings = (each.block for each in passages if isinstance(each.block, Heading) and not each.quoted)
    for (_, is_name), run in groupby(headings, lambda each: (each.level, bool(_NAME.fullmatch(each.inline.text.text)))):
        entries = [entry for each in run for entry in read_entry(each.inline.text, vocabulary)] if is_name else []
        if len(entries) > 2:
            yield Draft(entries, "")


class _Finder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.drafts: list[Draft] = []
        self.current: Draft | None = None
        self.introduction = ""
        self.in_results = False  # after "返回" or "Returns", where items look just like parameters

    def interrupt(self, *whole_lists: Draft) -> None:
        self.drafts += whole_lists
        self.current, self.in_results = None, False

    def read_paragraph(self, paragraph: Paragraph, written: Excerpt) -> None:
        """A list item is one item; in a quote or a plain paragraph each line may be one."""
        text, depth = paragraph.inline.text, 2 * paragraph.list_depth
        if paragraph.opens_item:
            self._read_item(text, depth, paragraph)
        elif written.text.startswith(":param ") and not text.text.startswith(":"):  # reST sets a field's name apart
            self._read_item(written, depth, paragraph)
        elif depth or not (self.current and written.text.startswith("   ")):  # or it describes the term above it
            is_numpydoc = _NUMPYDOC_ITEM.match(text.text)  # its other lines are the descriptions
            for line in (each for each in text.lines() if not is_numpydoc or _NUMPYDOC_ITEM.match(each.text)):
                self._read_item(line, depth + bool(depth), paragraph)

    def _read_item(self, item: Excerpt, depth: int, paragraph: Paragraph) -> None:
        if self.current and depth > self.current.depth:
            return  # the values that a parameter takes
        has_signature = "(" in item.text[:60]
        is_within_list = self.current and depth == self.current.depth and paragraph.list_depth
        listed = paragraph.opens_item or paragraph.quoted
        if self.vocabulary.regex(_ENDS_PARAMS).match(item.text):
            self.current, self.in_results = None, True
        elif not self.in_results and (entries := _entries(item, self.vocabulary, listed)):
            if self.current is None or depth != self.current.depth:
                self.current = Draft([], self.introduction, depth)
                self.drafts.append(self.current)
            self.current.entries.extend(entries)
        elif has_signature or not is_within_list:
            self.current, self.introduction = None, item.text
            if has_signature or self.vocabulary.regex(_ANNOUNCES).search(item.text[:40]):
                self.in_results = False


def _entries(item: Excerpt, vocabulary: Vocabulary, listed: bool) -> list[Entry]:
    """Outside a list, a name that starts a sentence is no entry unless a colon, a dash or a bracket follows it."""
    entries = read_entry(item, vocabulary)
    name, description = (entries[0].name.text, entries[0].description.text) if entries else ("", "")
    is_label = vocabulary.regex(_ANNOUNCES).fullmatch(name) and not description.strip(":： ")
    return entries if not is_label and (listed or description.startswith(tuple("(（:：–—-"))) else []


def columns_of(table: Table, vocabulary: Vocabulary) -> dict[str, int]:
    """Which column of a table of parameters holds what, as far as the headers tell."""
    columns: dict[str, int] = {}
    for index, cell in enumerate(table.rows[0].cells):
        for role, words in _COLUMNS.items():
            if role not in columns and vocabulary.regex(words, re.IGNORECASE).search(cell.text.text):
                columns[role] = index
                break
    return columns


def _table_entries(table: Table, vocabulary: Vocabulary) -> Iterator[Entry]:
    header, rows, columns = table.rows[0].cells, table.rows[1:], columns_of(table, vocabulary)
    untold = [index for index in range(len(header)) if index not in columns.values()]
    # The names are in the first column that holds a different one in each row, unless its header says otherwise.
    places = [*([columns["name"]] if "name" in columns else []), *(index for index in untold if index < 3)]
    listed = ([read_entry(row.cells[index].text, vocabulary) for row in rows] for index in places)
    names = next((each for each in listed if 2 * len({e[0].name.text for e in each if e}) > len(rows)), None)
    is_mapping = "framework" in columns and columns.keys().isdisjoint(["name", "type", "default"])
    if len(header) < 2 or names is None or is_mapping or "API" in header[0].text.text:
        return
    for row, entries in zip(rows, names, strict=True):
        description = row.cells[columns.get("description", -1)].text
        value = row.cells[columns["default"]].text.stripped("`* ") if "default" in columns else None
        in_column = Word(value.text, value.span) if value and _VALUE.match(value.text) else None
        default = in_column or stated_default(description, vocabulary)
        types = row.cells[columns["type"]].text.text if "type" in columns else ""
        yield from (Entry(entry.name, description, default, types) for entry in entries)


def _docstring_lists(code: Excerpt, vocabulary: Vocabulary) -> list[Draft]:
    """Read line by line, since a fence is often not valid Python and its docstring cannot be lifted out."""
    drafts: list[Draft] = []
    owner, is_open, indent = "", False, None
    for line in code.lines() if vocabulary.regex(_ARGS_HEADER).search(code.text) else ():
        text = line.text.strip()
        depth = len(line.text) - len(line.text.lstrip())
        if header := re.match(r"(?:def|class) [\w.]+", text):
            owner, is_open = header[0], False
        elif vocabulary.regex(_ARGS_HEADER).fullmatch(text):
            drafts.append(Draft([], "", docstring_of=owner))
            is_open, indent = True, None
        elif is_open and text:
            indent = depth if indent is None else indent
            is_open = depth >= indent and not vocabulary.regex(_ENDS_PARAMS).match(text) and '"""' not in text
            if is_open and depth == indent:
                drafts[-1].entries.extend(_entries(line.stripped(), vocabulary, listed=False))
    return drafts
