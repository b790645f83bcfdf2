"""Finds all the code in a document, however its block is spelt or nested."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rfckit.analysis.code.directives import CodeDirective, split_options
from rfckit.analysis.code.fences import Spans, with_unseen_fences
from rfckit.analysis.code.languages import PYTHON_LANGUAGES, language_of
from rfckit.analysis.code.markers import markers_in
from rfckit.analysis.python import dedented
from rfckit.documents.excerpt import Excerpt, excerpt_of, joined
from rfckit.documents.model import Block, Code, Directive, Document, Html
from rfckit.documents.read import read_document
from rfckit.documents.source import Source, Span
from rfckit.errors import RfckitError
from rfckit.patterns import lazy_pattern

# block: in a code block; comment, prose: prompts that stand in none.
Placement = Literal["block", "comment", "prose"]

_MOST_NESTING = 20
_REST_OPENING = lazy_pattern(r"[^\n]*?\.\. +([\w:-]+?) *::(.*)")
_MYST_OPENING = lazy_pattern(r"\{([\w:-]+)\}(.*)")
_HOLDS_CODE = lazy_pattern(r">>>|```|~~~|::|^ {4}", re.MULTILINE)
# A prompt, also behind a bullet, a quote, a directive's name or a table's bar; or HTML that is labelled as Python.
_LOOSE_SESSION = lazy_pattern(
    r"^[ \t]*+(?:(?:\|(?:.*\|)? ++|(?:[-*+>] ++|\.\. [\w-]+:: ++)*+)(?:<pre>|<code>)*(?:>>>|&gt;&gt;&gt;) ?[^\s>]"
    r"|(?:<pre>)?<(?:pre|code) [^>\n]*\bpy(?:thon|con)\b).*(?:\n.*\S.*)*",
    re.MULTILINE,
)


class Snippet(NamedTuple):
    code: Code
    markers: dict[str, str]  # `<!-- rfckit: skip needs a GPU -->` above it gives {"skip": "needs a GPU"}
    directive: CodeDirective = CodeDirective()
    placement: Placement = "block"


def find_snippets(document: Document) -> list[Snippet]:
    """In the order of the file. Every line that starts with a prompt lies in one of them."""
    found = list(_in_blocks(document, {}, 0))
    return sorted([*found, *_loose_sessions(document, found)], key=lambda each: each.code.span)


def _in_blocks(document: Document, markers: dict[str, str], depth: int) -> Iterator[Snippet]:
    blocks = with_unseen_fences(document) if document.kind == "markdown" else document.blocks
    for index, block in enumerate(blocks):
        if isinstance(block, Html):
            markers = markers | markers_in(block, document.kind)
            continue
        is_parsed = index + 1 < len(blocks) and blocks[index + 1].span.start < block.span.end  # its content follows
        if isinstance(block, Code) or (isinstance(block, Directive) and not is_parsed):
            yield from _in_block(block, document, markers, depth)
        markers = {}


def _in_block(block: Code | Directive, document: Document, markers: dict[str, str], depth: int) -> Iterator[Snippet]:
    directive, content = _directive_of(block, document)
    code = block if isinstance(block, Code) else Code(block.span, content, "")
    if not directive.name:
        yield Snippet(replace(code, language=language_of(code.language)), markers)
    elif directive.language is not None:
        yield Snippet(replace(code, body=content, language=directive.language), markers, directive)
    elif depth < _MOST_NESTING and _HOLDS_CODE.search(content.text):
        suffix = ".rst" if document.kind == "rest" or directive.name == "eval-rst" else ".md"
        try:
            inner = read_document(Source(document.source.path.with_name(f"content{suffix}"), content.text))
        except RfckitError:
            return  # its prompts are still found, as loose sessions
        for each in _in_blocks(inner, markers, depth + 1):
            yield each._replace(code=_moved(each.code, content, document.source))


def _directive_of(block: Code | Directive, document: Document) -> tuple[CodeDirective, Excerpt]:
    """The directive that the block is, with its content. Plain code has a directive without a name."""
    source = document.source
    if isinstance(block, Code) and document.kind != "rest":
        if not block.language.startswith("{"):
            return CodeDirective(), block.body
        label = source[block.span].partition("\n")[0].partition(block.fence)[2].strip()
        opening = _MYST_OPENING.match(label)
        if opening is None or language_of(label) in PYTHON_LANGUAGES - {"doctest"}:  # `{python}`, `{ .python }`
            return CodeDirective("code", label), block.body
        options, content = split_options(block.body)
        return CodeDirective(opening[1].lower(), opening[2].strip(), options), content
    whole = excerpt_of(source, block.span)
    opening = _REST_OPENING.match(whole.text)
    if isinstance(block, Code) and (opening is None or block.body.span.start < block.span.start + opening.end()):
        return CodeDirective(), block.body
    options, content = split_options(whole.cut(min(len(whole.text.partition("\n")[0]) + 1, len(whole.text))))
    name, argument = (opening[1].lower(), opening[2].strip()) if opening else ("unknown", "")
    return CodeDirective(name, argument, options), block.body if isinstance(block, Code) else dedented(content)


def _moved(code: Code, content: Excerpt, source: Source) -> Code:
    """`code`, which was read from `content`, with the places that it has in `source`."""
    first, last = (source.position(content.offset(offset)).line for offset in code.span)
    body = joined((line.text, content.offset(line.offset(0))) for line in code.body.lines())
    return replace(code, span=Span(source.line_span(first).start, source.line_span(last).end), body=body)


def _loose_sessions(document: Document, found: list[Snippet]) -> Iterator[Snippet]:
    text = document.source.text
    if document.kind not in ("markdown", "rest") or not any(each in text for each in (">>>", "&gt;", "<pre")):
        return
    comments = Spans([block.span for block in document.blocks if _is_comment(block, document)])
    edges = [0, *(offset for each in found for offset in each.code.span), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for session in _LOOSE_SESSION.finditer(text, start, end):
            span = Span(*session.span())
            placement: Placement = "comment" if comments.overlap(span) else "prose"
            yield Snippet(Code(span, excerpt_of(document.source, span), "pycon"), {}, placement=placement)


def _is_comment(block: Block, document: Document) -> bool:
    return isinstance(block, Html) and (document.kind == "rest" or block.body.text.lstrip().startswith("<!--"))
