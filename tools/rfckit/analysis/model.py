"""What a document claims. Rules compare claims with each other and with the index."""

import datetime
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import msgspec

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Heading, Row, Table
from rfckit.documents.source import Span
from rfckit.signatures.parameter import NOWHERE, Parameter

Field = Literal[
    "api", "task", "author", "date", "version", "base", "filename", "reference",
    "title", "feature", "number", "status", "updated", "superseded_by", "supersedes", "requires",
]  # fmt: skip
# `naming` is the part of the design that presents the API.
Role = Literal["front", "overview", "status", "survey", "naming", "design", "tests", "other"]
# What a sentence says of a name in it: nothing special; that it is an alias, a deliberate mistake, another design's, or
# a parameter that the RFC adds.
Sense = Literal["own", "alias", "mistake", "contrasted", "new"]
# How a word is set. marked: as a code span; expression: it starts one; called: as "the parameter"; code: in a block.
Style = Literal["plain", "marked", "expression", "called", "code"]


class Word(NamedTuple):
    """A name or a value, as it is written at `span`."""

    text: str
    span: Span


class Signature(NamedTuple):
    """One statement of an API's parameters, without `self`."""

    name: Word  # as written, so dotted or bare
    params: tuple[Parameter, ...]
    span: Span
    # stated: written to present the API; sketch: named in passing, perhaps with only its main parameters;
    # definition: a Python `def` or `class`; operator: an entry in an operator YAML file.
    form: Literal["stated", "sketch", "definition", "operator"] = "stated"
    api: str = ""  # the full dotted name that it stands for, where that is known
    partial: bool = False  # `...` stands for some of its parameters

    @property
    def param_names(self) -> list[str]:
        return [param.name for param in self.params]

    @property
    def is_open(self) -> bool:
        """Whether it may take keywords that it does not name."""
        return self.partial or any(param.stars == "**" for param in self.params)

    @property
    def shows_defaults(self) -> bool:
        return any(param.default for param in self.params)


class Entry(NamedTuple):
    """One item of a parameter list."""

    name: Word
    description: Excerpt
    default: Word | None = None  # only where the description states one literal value
    types: str = ""  # where a table has a column for them

    @property
    def parameter(self) -> Parameter:
        default, span = self.default or (None, NOWHERE)
        return Parameter(self.name.text, default, span=self.name.span, default_span=span)


class ParameterList(NamedTuple):
    entries: tuple[Entry, ...]
    span: Span
    signatures: tuple[Signature, ...] = ()  # what it describes, the closest first: one list may serve several
    mentioned: frozenset[str] = frozenset()  # names that are explained in or beside it without an entry of their own
    call_inputs: frozenset[str] = frozenset()  # what an instance of the class that it describes is called with


class MetadataRow(msgspec.Struct, frozen=True):
    field: Field | None  # None for a label that we do not know
    label: str
    value: Excerpt  # without backticks, `<br>` or checkboxes around it
    row: Row


class Metadata(msgspec.Struct, frozen=True):
    title: Heading | None = None
    table: Table | None = None
    rows: tuple[MetadataRow, ...] = ()
    date: datetime.date | None = None  # from the date row

    def value(self, field: Field) -> Excerpt | None:
        return next((row.value for row in self.rows if row.field == field), None)


class Section(msgspec.Struct, frozen=True):
    """From a heading to the next heading of any level."""

    span: Span
    heading: Heading | None
    role: Role


class Mention(NamedTuple):
    """A dotted name that starts with the package's name, another framework's, or something close to one."""

    name: Word
    in_code: bool  # in a code block
    role: Role


class Naming(NamedTuple):
    """A place that says which API the RFC is about."""

    name: Word
    place: Literal["title", "table", "signature"]
    dotted: str  # `name` with its package written out, or bare if it was written so
    overruled_by: str | None = None  # the name that the RFC's other statements agree on instead


class Term(msgspec.Struct, frozen=True):
    """A word of the RFC's own prose or code that may be meant as a parameter."""

    name: Word
    role: Role
    style: Style
    read_sense: Callable[[], Sense] = lambda: "own"  # put off, since it is slow and few terms are ever in doubt

    @property
    def sense(self) -> Sense:
        return self.read_sense()

    @property
    def is_deliberate(self) -> bool:
        """Whether it is set down as an alias or as a mistake. A sentence on errors has many other plain words."""
        return self.sense == "alias" or (self.sense == "mistake" and self.style != "plain")


class Call(msgspec.Struct, frozen=True):
    """A call, in Python that parses, of something in the package."""

    api: str  # dotted, with imports resolved
    span: Span
    keywords: tuple[Word, ...]
    is_sure: bool = True  # not in a sentence or a test, which may err on purpose, nor on a value of unknown type


class CopiedExample(msgspec.Struct, frozen=True):
    """An API page's `COPY-FROM: api:label` line, which stands for an example in the API's docstring."""

    api: Word
    label: Word | None


class Proposal(msgspec.Struct, frozen=True):
    metadata: Metadata = Metadata()
    sections: tuple[Section, ...] = ()
    names: tuple[str, ...] = ()  # the full dotted name of each API that it proposes, the main one first
    proposes: tuple[Signature, ...] = ()  # the best statement of each of those APIs that has a signature
    signatures: tuple[Signature, ...] = ()  # every statement of them
    overloaded: frozenset[str] = frozenset()  # the APIs whose signatures are meant to differ from each other
    parameter_lists: tuple[ParameterList, ...] = ()
    mentions: tuple[Mention, ...] = ()
    calls: tuple[Call, ...] = ()
    namings: tuple[Naming, ...] = ()
    implementation: tuple[Signature, ...] = ()  # from the reference implementation; spans point at the row naming it
    unreadable: tuple[Word, ...] = ()  # names of signatures that could not be read
    terms: tuple[Term, ...] = ()
    variables: frozenset[str] = frozenset()  # of the design's code
    method_params: frozenset[str] = frozenset()  # of the methods of a proposed class
    foreign_signatures: tuple[Signature, ...] = ()  # the other frameworks' versions of the API, as it quotes them
    quotations: tuple[Span, ...] = ()  # passages and code blocks that describe another framework
    asides: tuple[Span, ...] = ()  # text that shows names without proposing them
    copied_examples: tuple[CopiedExample, ...] = ()

    def quotes(self, offset: int) -> bool:
        return is_within(self.quotations, offset)


def is_within(spans: Sequence[Span], offset: int) -> bool:
    """`spans` are in order, and do not overlap."""
    before = bisect_right(spans, offset, key=lambda span: span.start)
    return before > 0 and spans[before - 1].holds(offset)
