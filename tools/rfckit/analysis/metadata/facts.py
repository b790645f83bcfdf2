"""What an RFC states of itself, as plain values for the indexes and the rules."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.metadata.dates import parse_date
from rfckit.analysis.metadata.head import opens_a_section
from rfckit.analysis.model import Field, Metadata, MetadataRow, Word
from rfckit.documents.model import Document, Heading, Paragraph
from rfckit.documents.plain import plain_text
from rfckit.documents.source import Span
from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary

_PLACEHOLDER = "(?i)(?:<metadata.placeholder>)?"
_TITLE_LINE = r"(?i)(?:#+|(?:(?P<sample><metadata.sample-label>)|<metadata.title-label>)\s*[:：])\s*(?P<title>.{2,100})"
_BETWEEN_AUTHORS = (
    r"[(（<][^()（）<>]*[)）>]|, [JS]r\b"  # nothing in brackets separates names, nor the comma before `Jr.`
    r"|\b[A-Z]\w+ \([A-Z][a-z]+\) [A-Z]\w+\b(?! [A-Z])"  # nor a nickname, as in `Ann (Nan) Lee`
    r"|(?P<gap>[、，,;；/&\n]|\s<metadata.between-authors>\s|\s(?=@)"
    r"|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])|(?<=[)）>])\s*(?=\w)(?!<metadata.between-authors>\s))"
)
# A bullet, the gap between two links, or the gap after an address in angle brackets.
_BETWEEN_ITEMS = lazy_pattern(r"(?:^|\n)[ >]*[-*+] +|(?<=\))\s*(?=\[)|(?<=>)\n|(?:(?<=\.\w\w>)|(?<=\.\w\w\w>)) +(?=\w)")
_ADDRESS = lazy_pattern(
    r"\s*[(（<]*\s*(?<![\w.+-])[\w.+-]+@[\w.-]*[)）>]*"
    r"|\s*<[^<>]*>|\s*[(（][^()（）]*(?:\sat\s|\[at\]|://)[^()（）]*[)）]"  # written so that robots cannot read it
)
_AFFILIATION = lazy_pattern(r"(?<=[\w.]) ?\([^@()][^()]*\)")
_NUMBER = lazy_pattern(r"(?<![\d.])\d{1,6}(?![\d.]\d|\d)")
# What stands before a number: the name of a series, as `PEP` and `EIP` are and `GPT` is not, or any if a zero follows.
_SERIES = r"(?:(?i:rfc|rfd|erc|adr|spec|(?!step|deep|chip|clip)[a-z]{1,3}[ei]p)|[A-Za-z]{2,5}(?=[ #-]*0))"
_NUMBER_IN_TITLE = lazy_pattern(rf"{_SERIES}[ #-]{{0,2}}(\d{{1,5}}) *[-—–:：]")
_NUMBER_IN_NAME = lazy_pattern(rf"(?:{_SERIES}-(\d{{1,5}})|(0\d{{2,4}}|\d{{4}}(?=-)))(?![-_]\d\d[-_]\d\d)(?:[-_.]|$)")
_PRODUCT = lazy_pattern(rf"\b(?!(?:{_SERIES}s?|and|or)\b)[A-Za-z]+[ <>=+-]*$")
_REMARK = lazy_pattern(r"\s*[(（].*", re.DOTALL)


class RfcFacts(NamedTuple):
    title: str  # never empty: the file's name serves where no title is stated
    title_block: Heading | Paragraph | None  # where the title stands, if it has a block of its own
    number: str | None
    authors: tuple[str, ...]
    date: datetime.date | None
    status: str | None  # as the author states it, without a remark in brackets
    superseded_by: tuple[str, ...]  # numbers of other RFCs
    supersedes: tuple[str, ...]


def read_facts(document: Document, metadata: Metadata, vocabulary: Vocabulary) -> RfcFacts:
    def values(*fields: Field) -> list[str]:
        texts = (_value(row, document) for field in fields for row in metadata.rows if row.field == field)
        return [text for text in texts if not vocabulary.regex(_PLACEHOLDER).fullmatch(text)]

    path = document.source.path
    title, block = _written_title(document, metadata, vocabulary)
    if stated := values("title"):
        title, block = stated[0], block if title == stated[0] else None
    title = " ".join((title or next(iter(values("task", "api", "feature")), _title_in_name(path))).split())
    numbers = [word.text for word in numbers_in(metadata, "number")]
    numbers += in_title.groups() if (in_title := _NUMBER_IN_TITLE.match(title.lstrip("["))) else ()
    dates = (parse_date(text, vocabulary) for text in (*values("date", "updated"), path.name[:10]))
    statuses = (_REMARK.sub("", text).strip(" .。") for text in values("status"))
    return RfcFacts(
        title,
        block,
        numbers[0] if numbers else number_in_name(path),
        tuple(dict.fromkeys(name for text in values("author") for name in _authors(text, vocabulary))),
        next(filter(None, dates), None),
        next(filter(None, statuses), None),
        tuple(word.text for word in numbers_in(metadata, "superseded_by")),
        tuple(word.text for word in numbers_in(metadata, "supersedes")),
    )


def _value(row: MetadataRow, document: Document) -> str:
    """A row's value as plain text, with commas between its items. In front matter it is plain already."""
    written = row.row.cells[1].text.text
    if document.front_matter and document.front_matter.span.holds(row.row.span.start):
        return written.strip()
    return plain_text(_BETWEEN_ITEMS.sub(", ", written), document.kind, document.labels).lstrip(", ")


def numbers_in(metadata: Metadata, field: Field) -> Iterator[Word]:
    """The RFC numbers in the rows of `field`, as in `170, 3860`, `NEP56` or `[#9](…)`. Addresses are passed over."""
    for row in metadata.rows:
        text = re.sub(r"\]\([^()]*\)|://\S+|<[^<>]*>", lambda address: " " * len(address[0]), row.value.text)
        for match in _NUMBER.finditer(text) if row.field == field else ():
            is_version = field == "requires" and _PRODUCT.search(text, 0, match.start())  # as in `CUDA 12`
            if not is_version:
                yield Word(match[0], row.value.span_of(*match.span()))


def number_in_name(path: Path) -> str | None:
    """`pep-0012.rst` and `0012-widgets.md` give `12`. A name that starts with a date gives None."""
    match = _NUMBER_IN_NAME.match(path.name)
    return str(int(match[1] or match[2])) if match else None


def _authors(text: str, vocabulary: Vocabulary) -> Iterator[str]:
    """Each name without its e-mail address or, after a full name, its employer. A handle in brackets stays."""
    marked = vocabulary.regex(_BETWEEN_AUTHORS).sub(lambda match: "\0" if match["gap"] else match[0], text)
    for written in marked.split("\0"):
        written = re.sub(r"^\s*\w+: ", "", written)  # the employer of those who follow
        name = _ADDRESS.sub("", written).strip() or written.strip(" <>")
        if " " in re.sub(r"\([^()]*\)", "", name).strip():
            name = _AFFILIATION.sub("", name)
        name = re.sub(r"(^|[(（])\s*@", r"\1", name)
        if not vocabulary.regex(_PLACEHOLDER).fullmatch(name):
            yield " ".join(name.split())


def _written_title(
    document: Document, metadata: Metadata, vocabulary: Vocabulary
) -> tuple[str, Heading | Paragraph | None]:
    """The title's heading; else a line below a placeholder heading, or one such as `Title: …` or `#Title`."""
    heading = metadata.title
    if heading and not (opens_a_section(heading, vocabulary) and not metadata.rows):
        title = plain_text(heading.inline.text.text, document.kind, document.labels)
        if not vocabulary.regex(_PLACEHOLDER).fullmatch(title):
            return title, heading
    start = heading.span.end if heading else -1
    block = next((block for block in document.blocks if block.span.start > start), None)
    if not isinstance(block, Paragraph) or block.list_depth or block.quoted or _holds_rows(block.span, metadata):
        return "", None
    title = plain_text(block.inline.text.text, document.kind, document.labels)
    if labelled := vocabulary.regex(_TITLE_LINE).fullmatch(title):
        # The template's own sample is no title, unless the author has changed it to match the file's name.
        words = re.findall("[a-z]{3,}", labelled["title"].lower())
        is_sample = labelled["sample"] and not any(word in document.source.path.name.lower() for word in words)
        return ("", None) if is_sample else (labelled["title"], block)
    is_title = heading and len(title) <= 100 and not title.endswith(("。", ".", "：", ":"))
    return (title, block) if is_title else ("", None)


def _holds_rows(span: Span, metadata: Metadata) -> bool:
    return any(span.holds(row.row.span.start) for row in metadata.rows)


def _title_in_name(path: Path) -> str:
    words = re.sub(r"^\d{8}[_-]|\.(?:md|markdown|rst)$", "", path.name, flags=re.IGNORECASE)
    if number_in_name(path) and (rest := _NUMBER_IN_NAME.sub("", words, count=1)):
        words = rest.replace("-", " ")
    words = words.replace("_", " ").strip() or path.name
    return f"{path.parent.name} {words}" if words.lower() in ("readme", "template", "index") else words
