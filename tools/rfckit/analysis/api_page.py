"""Gathers an API page's claims: what it declares, the parameters that it lists and the examples that it copies."""

import re
from collections.abc import Iterator

import msgspec

from rfckit.analysis.entries import read_entry, stated_default
from rfckit.analysis.model import CopiedExample, Entry, ParameterList, Proposal, Signature, Word
from rfckit.analysis.signatures import read_signatures, unclosed_signatures
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Directive, Document, Heading, Paragraph
from rfckit.documents.source import Span
from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.spelling import last_part

_DOTTED = lazy_pattern(r"[A-Za-z_][\w.]*+", re.ASCII)
_METHOD_PREFIX = lazy_pattern(r"(?:\**(?:static|classmethod)\** +)?")
_PARAMETERS = r"(?i)\**<parameters.heading>[*:： ]*"
_OTHER_LABEL = r"\*\*[^*\x00-\x7f][^*]{0,12}\*\*[:：]?|<parameters.page-label>.*"
_BOLD_NAME = lazy_pattern(r"[-*] +\*\*(\w+)\*\*", re.ASCII)
_FIELD = lazy_pattern(r"\s*:param +(?:[^:]* )?[\\*]*(\w+):\s*", re.ASCII)
_COPY_FROM = lazy_pattern(r"^[ \t]*COPY-FROM[ \t]*[:：][ \t]*([\w.]+)(?:[ \t]*[:：][ \t]*(\S+))?", re.MULTILINE | re.I)


class _Described(msgspec.Struct):
    """What a stretch of the page describes."""

    start: int
    signatures: list[Signature]
    entries: list[Entry] = msgspec.field(default_factory=list)


def read_api_page(document: Document, vocabulary: Vocabulary) -> Proposal:
    reader = _PageReader(document, vocabulary)
    for block in document.blocks:
        if isinstance(block, Directive):
            reader.directive(block)
        elif isinstance(block, Heading):
            reader.heading(block)
        elif isinstance(block, Paragraph):
            reader.paragraph(block)
    return Proposal(
        signatures=tuple(signature for subject in reader.subjects for signature in subject.signatures),
        parameter_lists=tuple(_list_of(subject, document) for subject in reader.subjects if subject.entries),
        unreadable=tuple(reader.unreadable),
        copied_examples=tuple(_copied_examples(document)),
    )


class _PageReader:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.source, self.vocabulary = document.source, vocabulary
        self.subjects: list[_Described] = []
        self.unreadable: list[Word] = []
        self.subject: _Described | None = None
        self.module = self.owner = ""  # what a bare name belongs to
        self.owner_end = 0  # of the class's directive, which may hold its methods
        self.listing = False  # below a label that announces parameters
        self.depth: int | None = None  # of the items that are parameters; deeper ones describe them
        self.aside_end = 0  # of a note or a figure

    def directive(self, block: Directive) -> None:
        if block.argument is None:
            self.aside_end = max(self.aside_end, block.span.end)
        elif block.name.endswith("module"):
            self.module = block.argument.text.strip()
        else:
            member = block.name.endswith("method") or block.span.start < self.owner_end
            signatures = self._declared(block.argument, self.owner if member else self.module)
            self._begin(block, signatures)
            if block.name.endswith(("class", "exception")) and signatures:
                self.owner, self.owner_end = signatures[0].api, block.span.end

    def heading(self, block: Heading) -> None:
        """Paddle's pages give a method as a heading, `step(epoch=None)`, below its class."""
        text = block.inline.text
        if self.vocabulary.regex(_PARAMETERS).fullmatch(text.text):
            self.listing, self.depth = True, None
            return
        self._end_list()
        prefix = _METHOD_PREFIX.match(text.text)
        text = text.cut(prefix.end() if prefix else 0)
        name = _DOTTED.match(text.text)
        if name and self.owner and block.level > 1 and text.text[name.end() :].startswith(("(", "（")):
            self._begin(block, self._declared(text, self.owner))
        elif self.vocabulary.regex("<parameters.members>").match(text.text) or (name and block.level > 2):
            self.subject = None

    def paragraph(self, block: Paragraph) -> None:
        text = block.inline.text
        first_line = text.text.partition("\n")[0].strip()
        if block.span.start < self.aside_end or self.subject is None:
            return
        if field_name := _FIELD.fullmatch(self.source.text, block.span.start, text.span.start):
            self.subject.entries.append(
                Entry(Word(field_name[1], Span(*field_name.span(1))), text, stated_default(text, self.vocabulary))
            )
        elif not block.list_depth and self.vocabulary.regex(_PARAMETERS).fullmatch(first_line):
            self.listing, self.depth = True, None
        elif not block.list_depth and self.vocabulary.regex(_OTHER_LABEL).fullmatch(first_line):
            self._end_list()
        elif self.listing:
            self._item(block, self.subject)

    def _item(self, block: Paragraph, subject: _Described) -> None:
        if block.list_depth and not block.opens_item:
            return
        entries = read_entry(block.inline.text, self.vocabulary)
        # Without a bullet, only a name with its type is surely a parameter.
        if not block.list_depth:
            subject.entries += [entry for entry in entries if entry.description.text.startswith(("(", "（"))]
        elif entries and (self.depth is None or block.list_depth <= self.depth):
            self.depth = block.list_depth
            subject.entries += entries

    def _begin(self, block: Directive | Heading, signatures: list[Signature]) -> None:
        self.subject, self.listing = _Described(block.span.start, signatures), False
        self.subjects.append(self.subject)

    def _end_list(self) -> None:
        self.listing = False
        if self.subject and self.subject.entries:
            self.subject = None

    def _declared(self, text: Excerpt, parent: str) -> list[Signature]:
        """The signatures that start a line of `text`. A name without brackets says nothing of its parameters."""
        starts = {line.stripped().offset(0) for line in text.lines()}
        signatures = [each for each in read_signatures(text) if each.span.start in starts]
        if not signatures and (name := _DOTTED.match(text.text)):
            word = Word(name[0], text.span_of(*name.span()))
            self.unreadable += unclosed_signatures(text, word.text.__eq__)
            signatures = [Signature(word, (), word.span, partial=True)]
        return [each._replace(api=_qualified(each.name.text, parent, self.module)) for each in signatures]


def _qualified(name: str, parent: str, module: str) -> str:
    """`step` and `Adam.step` may both stand for `paddle.optimizer.Adam.step`."""
    first = name.partition(".")[0]
    if "." in name and first == last_part(parent) != parent.partition(".")[0]:
        return parent + name.removeprefix(first)
    prefix = module if "." in name else parent
    return f"{prefix}.{name}" if prefix and not ("." in name and first == prefix.partition(".")[0]) else name


def _list_of(subject: _Described, document: Document) -> ParameterList:
    entries = tuple(entry for entry in subject.entries if entry.name.text not in ("self", "cls"))
    span = Span(subject.entries[0].name.span.start, subject.entries[-1].description.span.end)
    # Broken markup may swallow an item. doc8 reports that, and the parameter is not also called undocumented.
    mentioned = frozenset(_BOLD_NAME.findall(document.source.text, subject.start, span.end))
    return ParameterList(entries, span, tuple(subject.signatures), mentioned)


def _copied_examples(document: Document) -> Iterator[CopiedExample]:
    for block in document.blocks:
        if isinstance(block, Paragraph):
            text = excerpt_of(document.source, block.span)
            for match in _COPY_FROM.finditer(text.text):
                label = Word(match[2], text.span_of(*match.span(2))) if match[2] else None
                yield CopiedExample(Word(match[1], text.span_of(*match.span(1))), label)
