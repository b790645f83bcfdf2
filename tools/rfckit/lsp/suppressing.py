"""Writes the comment that silences a finding, at a place where it changes nothing else."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Code, Document, Heading, Html, Paragraph, Table
from rfckit.documents.read import read_document
from rfckit.documents.source import Edit, Span
from rfckit.rules.markup.suppressions import read_suppressions

_COMMENTS = {
    "markdown": "<!-- rfckit: {} -->",
    "rest": ".. rfckit: {}\n",
    "python": "# rfckit: {}",
    "yaml": "# rfckit: {}",
}
_MARGIN = re.compile(r"[ \t]*(?:>[ \t]*)*")
_PYTHON_DEFINITION = re.compile(r"\s*(?:def|async def|class) ")
_MOST_TRIES = 4


def suppress_here(document: Document, offset: int, rule: str, reason: str) -> Edit | None:
    """The narrowest comment that silences `rule` at `offset`, or None if there is no place for one.

    Each place is tried on a copy, since a comment may end a list, or fall inside a code span or a string.
    """
    comment = _COMMENTS[document.kind].format(f"ignore {rule}: {reason}")
    outline = _outline(document)
    for edit in islice(_places(document, offset, comment), _MOST_TRIES):
        changed = read_document(document.source.edited([edit]))
        moved = offset + len(edit.text) * (edit.span.start <= offset)
        ours = (
            each
            for each in read_suppressions(changed)
            if edit.span.start <= each.span.start < edit.span.start + len(edit.text)
        )
        if any(each.scope.holds(moved) for each in ours) and _outline(changed) == outline:
            return edit
    return None


def suppress_in_file(document: Document, rule: str, reason: str) -> Edit:
    """A comment at the top of the file, below its front matter or its `#!` line."""
    source, line = document.source, 1
    if document.front_matter:
        line = source.position(source.text.index("\n---", document.front_matter.span.end - 1) + 1).line + 1
    elif source.text.startswith("#!"):
        line = 2
    comment = _COMMENTS[document.kind].format(f"ignore-file {rule}: {reason}")
    if document.kind == "rest" or line > len(source.line_starts):  # a reST document's header fields must come first
        return _insertion(len(source.text), "\n" * (1 if source.text.endswith("\n") else 2) + comment)
    return _insertion(source.line_span(line).start, comment + "\n" * (2 if document.kind == "markdown" else 1))


def _places(document: Document, offset: int, comment: str) -> Iterator[Edit]:
    """Beside the line, in prose and YAML; then above each line, going up, that may start what holds `offset`."""
    source = document.source
    line = source.position(offset).line
    in_prose = any(isinstance(block, Paragraph) and block.span.holds(offset) for block in document.blocks)
    if document.kind == "yaml" or (document.kind == "markdown" and in_prose):
        whole = source.line_span(line)
        yield _insertion(whole.start + len(source[whole].rstrip().removesuffix("\\")), f" {comment}")
    block_starts = {source.position(block.span.start).line for block in document.blocks}
    for number in range(line, 0, -1):
        whole = source.line_span(number)
        text = source[whole]
        if (
            _PYTHON_DEFINITION.match(text) or text[:1] in "\"'r"
            if document.kind == "python"
            else number in block_starts
        ):
            margin = match[0] if (match := _MARGIN.match(text)) else ""
            yield _insertion(whole.start, f"{margin}{comment}\n")


def _insertion(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def _outline(document: Document) -> list[object]:
    """What a comment must leave as it is: the kinds and nesting of blocks, code, and a Python file's syntax tree."""
    source = document.source
    if document.kind in ("python", "yaml"):
        return [_meaning(document)]
    outline: list[object] = []
    for block in document.blocks:
        match block:
            case Paragraph():
                spans = [span.text for span in block.inline.code_spans]
                outline.append((block.list_depth, block.opens_item, block.quoted, spans))
            case Code() | Heading() | Table():
                outline.append(source[block.span])
            case _ if not isinstance(block, Html):
                outline.append(type(block))
    return outline


def _meaning(document: Document) -> object:
    source = document.source
    if document.kind == "python":
        tree = parse_python(excerpt_of(source, Span(0, len(source.text)))).tree
        return tree and ast.dump(tree)
    import yaml

    try:
        return [getattr(event, "value", None) for event in yaml.parse(source.text, yaml.SafeLoader)]
    except yaml.YAMLError:
        return None
