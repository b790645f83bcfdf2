"""Where the head of a document ends and its body starts."""

from collections.abc import Sequence

from rfckit.documents.model import Block, Directive, Document, Heading, Html, Paragraph
from rfckit.documents.plain import plain_text
from rfckit.documents.source import Span
from rfckit.profiles.vocabulary import Vocabulary

_NUMBERED = r"<numbering.numeral>+\s*[、.．]|\d{1,2}(?:\.\d+)*[、.．\s]"
_SECTION = rf"(?i)[\s*]*(?:(?:{_NUMBERED}).*|<metadata.opening-section>[\s*:：]*)"
_HEAD_SECTION = rf"(?i)[\s*]*(?:{_NUMBERED})?\s*<metadata.head-section>[\s*:：]*"


def body_start(document: Document, metadata: Sequence[Span], vocabulary: Vocabulary) -> int:
    """Where the first block stands that is neither in `metadata`, a title, nor an aside."""
    title: Heading | None = None
    passed = 0
    for block in document.blocks:
        if block.span.start < passed or lies_within(block, metadata):
            continue
        if isinstance(block, Heading) and heads_the_document(block, title, vocabulary):
            title = title or block
        elif not is_aside(block, document):
            return block.span.start
        passed = block.span.end
    return len(document.source.text)


def lies_within(block: Block, spans: Sequence[Span]) -> bool:
    """Whether `spans`, which are whole lines in their order, hold every line of `block`."""
    reached = block.span.start
    for span in spans:
        if span.start <= reached <= span.end:
            reached = span.end + 1
    return reached > block.span.end


def opens_a_section(heading: Heading, vocabulary: Vocabulary) -> bool:
    """Whether a heading reads like `Summary` or `1. Goals`, and so is no title."""
    return bool(vocabulary.regex(_SECTION).fullmatch(heading.inline.text.text))


def heads_the_document(heading: Heading, title: Heading | None, vocabulary: Vocabulary) -> bool:
    """Whether `heading` is the title, a second title of the same level, or one such as `Metadata`."""
    if vocabulary.regex(_HEAD_SECTION).fullmatch(heading.inline.text.text):
        return True
    return (title is None or heading.level <= title.level) and not opens_a_section(heading, vocabulary)


def is_aside(block: Block, document: Document) -> bool:
    """Whether `block` may stand above metadata: a comment, a notice, a row of badges or a caption."""
    if not isinstance(block, Paragraph):
        return isinstance(block, Html | Directive)
    text = plain_text(block.inline.text.text, document.kind, document.labels)
    return block.quoted or (len(text) <= 100 and not block.list_depth and not text.endswith((*".。!！?？:：",)))
