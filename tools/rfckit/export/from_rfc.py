"""Reads what an RFC says of one API, in the section that has its signature.

It need not find a place for everything. What it leaves out becomes a gap: see unplaced.py.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile, zip_longest
from textwrap import dedent
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.entries import read_entry
from rfckit.analysis.model import Signature, Word
from rfckit.analysis.rfc.list_items import columns_of
from rfckit.documents.model import Block, Code, Heading, Paragraph, Table
from rfckit.documents.source import Span
from rfckit.export.goals import is_on_design, opens_with_summary, without_announcements
from rfckit.export.rest import IDEOGRAPH, Converter
from rfckit.export.statements import SENTENCE, Statements, is_filler, joined
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.spelling import last_part

_LABEL = (
    r"[-*#\s]*(?:(?P<returns><export.returns>)|(?P<shape><export.shape>)|(?P<members><export.members>))"
    r"[*\s]*(?:[:：,，][*\s]*|(?m:$))"
)
_MEMBER = re.compile(r"(?s)[-*+]\s+[`*]*(\w+)(?:\([^\n]*?\))?[`*]*\s*[:：–—-]\s*(.*)")
_ALERT = re.compile(r"^ *> *\[!\w+\][\s>]*\Z", re.MULTILINE)  # its line is in no block
_EMPTY = r"(?i)\W*<parameters.empty-cell>?\W*"
_GOALS = r"(?i)<template-sections.goals>s?\W*$"
_MASK = "\ue000"  # stands for a character of a signature or of an example, which the export has in its own form


class _Chunk(NamedTuple):
    """A block with those that belong to it, such as a list's item with all that it holds, or a whole quote."""

    first: Block
    span: Span


def stated_in_rfc(analysis: Analysis, api: str, members: Collection[str]) -> Statements:
    """`members` are the public methods and properties of a class."""
    stated, convert, vocabulary = Statements(), Converter(analysis.document), analysis.project.profile.vocabulary
    chunks, masked = _chunks(analysis.document.blocks, analysis), _masked(analysis)
    entries = _read_parameters(analysis, api, members, stated, convert)
    lists = [chunk for chunk in chunks if any(chunk.span.holds(entry.start) for entry in entries)]
    moved = {*lists, *(chunk for chunk in chunks if _MASK in masked[slice(*chunk.span)])}
    above, below = _section(chunks, api, analysis)
    own = list(_up_to_another(below, api, masked, analysis))
    prose = {
        chunk: _prose(chunk, bool(moved & {chunk, after}), entries, masked, analysis)
        for chunk, after in zip_longest(chunks, chunks[1:])
        if chunk in above or chunk in own
    }
    # Above the signature stand the reasons for its names, unless nothing after it describes the API.
    is_described = any(prose[chunk] for chunk in own[1:2] if chunk not in moved)
    label, plain, parts = "", "description", dict[str, list[str]]()
    for chunk in own if is_described else above + own:
        text, is_under_label = prose[chunk], label and _continues(chunk, parts.get(label))
        if found := vocabulary.regex(_LABEL).match(written := analysis.source[chunk.span]):
            label, text = found.lastgroup or "", written[found.end() :]
        elif is_under_label and label == "shape":  # whose items look like parameters
            text = written
        elif chunk in lists or (isinstance(chunk.first, Heading | Paragraph) and not is_under_label):
            label = "returns" if vocabulary.regex("<export.returns>").match(text) else ""
        plain = "remarks" if chunk in lists or label else plain
        if (member := _MEMBER.match(text)) and (member[1] in members or label == "members"):
            stated.members[member[1]] = convert(member[2])
        elif text.strip():
            parts.setdefault(label if label in ("returns", "shape") else plain, []).append(text)
    stated.returns, stated.shape = (convert(joined(*parts.get(name, ()))) for name in ("returns", "shape"))
    description, remarks = (convert.blocks(joined(*parts.get(name, ()))) for name in ("description", "remarks"))
    description[:1] = without_announcements(description[:1], [api], analysis)
    plain_form = api.removesuffix(analysis.project.profile.in_place_suffix or "")
    is_form = plain_form != api and plain_form in analysis.implementation.names
    all_goals = [] if is_form else convert.blocks(_goals(analysis))
    goals = list(without_announcements(all_goals, [api], analysis))
    if opens_with_summary(description, vocabulary):
        stated.description, stated.goals, stated.remarks = description, goals, remarks
    elif opens_with_summary(goals, vocabulary):
        stated.goals, stated.remarks = goals, description + remarks
    else:
        stated.remarks = goals + description + remarks
    stated.remarks = [block for block in stated.remarks if not is_on_design(block, vocabulary)]
    whole = {*above, *below, *lists, *_on_names(chunks, api, analysis)}
    texts = (masked[slice(*chunk.span)] for chunk in chunks if chunk in whole)
    section = (convert(re.sub(f"{_MASK}[{_MASK} ]*", "…", text)) for text in texts)
    stated.whole = joined(*without_announcements(all_goals, analysis.implementation.names, analysis), *section)
    return stated


def _signatures(analysis: Analysis) -> list[Signature]:
    return [signature for signature in analysis.proposal.signatures if signature.form in ("stated", "definition")]


def _exported_code(analysis: Analysis) -> list[Code]:
    """The examples and the implementation."""
    parts = [part.block.span.start for part in analysis.implementation.parts if part.block]
    return [
        block.code
        for block in analysis.code_blocks
        if block.markers or block.role in ("session", "script") or any(map(block.code.span.holds, parts))
    ]


def _masked(analysis: Analysis) -> str:
    """The RFC's text, with a mask over its signatures and the exported code."""
    text, signatures = analysis.source.text, [signature.span for signature in _signatures(analysis) if signature.api]
    for start, end in (*signatures, *(code.body.span for code in _exported_code(analysis))):
        text = text[:start] + re.sub(r"[^\s>]", _MASK, text[start:end]) + text[end:]
    return text


def _prose(chunk: _Chunk, is_beside_moved: bool, entries: Iterable[Span], masked: str, analysis: Analysis) -> str:
    """Without what is moved (signatures, parameters and examples), and without the sentence that leads to it."""
    gone = [*entries, *(code.span for code in _exported_code(analysis))]
    lines = (Span(*line.span()) for line in re.compile(r".+\n*").finditer(masked, *chunk.span))
    left = [line for line in lines if not any(line.start < end and start < line.end for start, end in gone)]
    text, shown = ("".join(source[start:end] for start, end in left) for source in (analysis.source.text, masked))
    if (isinstance(chunk.first, Code) and _MASK in shown) or (isinstance(chunk.first, Table) and len(left) <= 2):
        return ""  # a signature's block, or a table's header
    vocabulary, last = analysis.project.profile.vocabulary, "".join(SENTENCE.findall(shown)[-1:])
    leads_on = re.search(r"[:：,，][*\s]*$", last) and vocabulary.regex("<export.lead-in>").search(last)
    if re.search(rf"{_MASK}\W*$", last) or (is_beside_moved and (leads_on or is_filler(last, vocabulary))):
        text = text[: len(text) - len(last)]
    return text.rstrip()


def _continues(chunk: _Chunk, earlier: Sequence[str] | None) -> bool:
    """Whether it belongs under the last label: as its first paragraph, or as an item of a list."""
    return isinstance(chunk.first, Paragraph) and (not earlier or chunk.first.opens_item)


def _chunks(blocks: Sequence[Block], analysis: Analysis) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for block in blocks:
        if chunks and _belongs_to(chunks[-1], block, analysis):
            first, (start, end) = chunks.pop()
            chunks.append(_Chunk(first, Span(start, max(block.span.end, end))))
        else:
            alert = _ALERT.search(analysis.source.text, chunks[-1].span.end if chunks else 0, block.span.start)
            chunks.append(_Chunk(block, Span(alert.start() if alert else block.span.start, block.span.end)))
    return chunks


def _belongs_to(chunk: _Chunk, block: Block, analysis: Analysis) -> bool:
    texts = [analysis.source[span].expandtabs(4) for span in (chunk.span, block.span)]
    outer, inner = (len(text) - len(text.lstrip(" ")) for text in texts)
    is_one_quote = all(text.lstrip().startswith(">") for text in texts) and not re.search(
        r"\n\s*\n", analysis.source[Span(chunk.span.end, block.span.start)]
    )
    return block.span.start < chunk.span.end or inner > outer + 1 or is_one_quote


def _read_parameters(
    analysis: Analysis, api: str, members: Collection[str], stated: Statements, convert: Converter
) -> list[Span]:
    """Returns where each entry stands. Another API's list may explain what this one's leaves out."""
    blocks, vocabulary, taken = analysis.document.blocks, analysis.project.profile.vocabulary, []
    lists = sorted(analysis.proposal.parameter_lists, key=lambda listed: any(s.api == api for s in listed.signatures))
    for listed in lists:
        defaults = {param.name: param.default for signature in listed.signatures for param in signature.params}
        for entry in (each for each in listed.entries if each.name.text in defaults or each.name.text not in members):
            name, start, end = entry.name.text, *entry.name.span
            end = max(end, entry.description.span.end)
            index = next(index for index, block in enumerate(blocks) if block.span.end >= start)
            block, text = blocks[index], entry.description.text
            if isinstance(block, Table):
                text = _as_item(block, entry.name, defaults.get(name), vocabulary)
            elif vocabulary.regex("<export.possessive>").match(text):
                text = f"`{name}` {text}"
            text = stated.take_type(name, text, vocabulary)
            if isinstance(block, Paragraph) and block.opens_item:
                end = _chunks(blocks[index:], analysis)[0].span.end
                below = analysis.source[Span(block.span.end, end)]
                text = joined(text, dedent(below).strip("\n"))
            stated.params[name] = convert(text)
            stated.keywords |= set() if name in defaults or listed.signatures[0].api != api else {name}
            taken.append(Span(start, end))
    return taken


def _as_item(table: Table, name: Word, default: str | None, vocabulary: Vocabulary) -> str:
    """The row of `name` as a list would have it: "(type): description", and then each other cell after its header."""
    row, columns = next(row for row in table.rows if row.span.holds(name.span.start)), columns_of(table, vocabulary)
    own, is_empty = (
        next(cell.text for cell in row.cells if cell.text.span.holds(name.span.start)),
        vocabulary.regex(_EMPTY),
    )
    cells = {at: cell.text.text for at, cell in enumerate(row.cells) if cell.text != own}
    cells = {at: text for at, text in cells.items() if not is_empty.fullmatch(text) and text.strip("`") != default}
    kind, description, _ = (cells.pop(columns.get(role, -1), "") for role in ("type", "description", "required"))
    if "description" not in columns and (untold := cells.keys() - columns.values()):
        description = cells.pop(max(untold))
    colon, stop = ("：", "。") if IDEOGRAPH.search(description or str(cells)) else (": ", ". ")
    more = [f"{table.rows[0].cells[at].text.text}{colon}{text}" for at, text in cells.items()]
    text = "".join(each.rstrip("。.") + stop for each in (description, *more) if each) if more else description
    return (
        f"({kind.replace('`', '')}): {text}" if kind else f"{read_entry(own, vocabulary)[0].description.text}: {text}"
    )


def _section(chunks: Sequence[_Chunk], api: str, analysis: Analysis) -> tuple[list[_Chunk], list[_Chunk]]:
    """What stands above the signature, if that is its section's first; and the rest, from the signature on."""
    proposal, vocabulary = analysis.proposal, analysis.project.profile.vocabulary
    stated = _signatures(analysis)
    naming = [section.span for section in proposal.sections if section.role == "naming"]
    own = min(
        (signature for signature in stated if signature.api == api),
        key=lambda s: (s.form != "stated", not any(span.holds(s.span.start) for span in naming), s.span),
        default=None,
    )
    if own is None:
        return [], []
    before = [chunk for chunk in chunks if chunk.span.end <= own.span.start]
    rows = [row.row.span.start for row in proposal.metadata.rows]
    above = list(
        takewhile(lambda c: not isinstance(c.first, Heading) and not any(map(c.span.holds, rows)), before[::-1])
    )
    level = next((c.first.level for c in chunks[: len(before) + 1][::-1] if isinstance(c.first, Heading)), 1)

    def is_within(chunk: _Chunk) -> bool:
        """A heading ends the section, unless it is a label or opens a part of the section on names."""
        if not isinstance(heading := chunk.first, Heading) or chunk.span.holds(own.span.start):
            return True
        text = heading.inline.text.text
        is_part = heading.level > level and any(span.holds(heading.span.start) for span in naming)
        return is_part or bool(vocabulary.regex(_LABEL).match(text)) or is_filler(text, vocabulary)

    is_first = not any(chunk.span.holds(signature.span.start) for chunk in above for signature in stated)
    return above[::-1] if is_first else [], list(takewhile(is_within, chunks[len(before) :]))


def _on_names(chunks: Sequence[_Chunk], api: str, analysis: Analysis) -> Iterator[_Chunk]:
    """The section on names and parameters, without its title and the parts that state only other APIs."""
    sections = [section for section in analysis.proposal.sections if section.role == "naming"]
    top = min((section.heading.level for section in sections if section.heading), default=0)
    for section in sections:
        stated = {signature.api for signature in _signatures(analysis) if section.span.holds(signature.span.start)}
        if last_part(api) in map(last_part, stated) or not stated & set(analysis.implementation.names):
            inside = (chunk for chunk in chunks if section.span.holds(chunk.span.start))
            yield from (chunk for chunk in inside if not isinstance(chunk.first, Heading) or chunk.first.level > top)


def _up_to_another(chunks: Sequence[_Chunk], api: str, masked: str, analysis: Analysis) -> Iterator[_Chunk]:
    """Signatures in a row share the text after them. A function's own method is no other API."""
    profile, has_text = analysis.project.profile, False
    others = [s for s in _signatures(analysis) if s.api not in (api, f"{profile.receiver}.{last_part(api)}")]
    for chunk in chunks:
        if has_text and any(chunk.span.holds(signature.span.start) for signature in others):
            return
        is_prose = not isinstance(chunk.first, Code) and not is_filler(masked[slice(*chunk.span)], profile.vocabulary)
        has_text = has_text or is_prose
        yield chunk


def _goals(analysis: Analysis) -> str:
    """That section with its subsections, whether or not the RFC follows a template."""
    blocks, is_title = analysis.document.blocks, analysis.project.profile.vocabulary.regex(_GOALS).search
    for at, title in enumerate(blocks):
        if isinstance(title, Heading) and is_title(title.inline.text.text):
            ends = (
                n for n, each in enumerate(blocks) if n > at and isinstance(each, Heading) and each.level <= title.level
            )
            return joined(
                *(analysis.source[chunk.span] for chunk in _chunks(blocks[at + 1 : next(ends, None)], analysis))
            )
    return ""
