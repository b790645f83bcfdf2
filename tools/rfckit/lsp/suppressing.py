"""Writes the comment that silences a finding, at a place where it changes nothing else."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Code, Document, Heading, Html, Paragraph, Table
from rfckit.documents.read import read_document
from rfckit.documents.source import Edit, Span
from rfckit.findings import Finding
from rfckit.linting.linter import Linter

_COMMENTS = {
    "markdown": "<!-- rfckit: {} -->",
    "rest": ".. rfckit: {}\n",
    "python": "# rfckit: {}",
    "yaml": "# rfckit: {}",
}
_MARGIN = re.compile(r"[ \t]*(?:>[ \t]*)*")
_PYTHON_DEFINITION = re.compile(r"\s*(?:def|async def|class) ")
_ENDS_FRONT_MATTER = re.compile(r"^ *(?:---|\.\.\.)", re.MULTILINE)
_MOST_TRIES = 3


def suppress_here(finding: Finding, findings: Sequence[Finding], reason: str, linter: Linter) -> Edit | None:
    """The narrowest comment that silences `finding`, one of a document's `findings`; None if there is no place for one.

    Each place is tried on a copy, since a comment may end a list, fall inside a string, or change how a line is read.
    """
    document, before = read_document(finding.source), Counter(each.rule for each in findings)
    comment = _COMMENTS[document.kind].format(f"ignore {finding.rule}: {reason}")
    outline = _outline(document)
    for edit in islice(_places(document, finding.span.start, comment), _MOST_TRIES):
        changed = linter.read(document.source.edited([edit]))
        if _outline(changed.document) != outline:
            continue
        try:
            after = Counter(each.rule for each in linter.check(changed))
        except Exception:  # a rule fails on this text, which the document's diagnostics already say
            return None
        if set(before - after) == {finding.rule} and not after - before:
            return edit
    return None


def suppress_in_file(document: Document, rule: str, reason: str) -> Edit:
    """A comment at the top of the file, below its front matter or its `#!` line."""
    source, line = document.source, 1
    if document.front_matter:
        closing = _ENDS_FRONT_MATTER.search(source.text, max(document.front_matter.span.end, 3))
        line = source.position(closing.start() if closing else len(source.text)).line + 1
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
    # Not above an item, where a comment would cut its list in two.
    blocks = (block for block in document.blocks if not (isinstance(block, Paragraph) and block.opens_item))
    block_starts = {source.position(block.span.start).line for block in blocks}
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
