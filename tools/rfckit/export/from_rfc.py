"""Reads all that an RFC says of one API, in the section that has its signature."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Signature
from rfckit.documents.model import Block, Heading, Paragraph, Table
from rfckit.documents.source import Span
from rfckit.export.rest import Converter
from rfckit.export.statements import Statements, joined
from rfckit.spelling import key_of

_LABEL = (
    r"[-*#\s]*(?:(?P<returns><export.returns>)|(?P<shape><export.shape>)|(?P<members><export.members>)"
    r"|(?P<none><export.examples>|.{0,12}(?:<parameters.heading>|<parameters.where>)[^。.\n]{0,4}?"
    r"(?=[*\s]*[:：,，]?[*\s]*$)))[*\s]*(?:[:：,，][*\s]*|$)"
)
_MEMBER = re.compile(r"(?s)[-*+]\s+[`*]*(\w+)(?:\([^\n]*?\))?[`*]*\s*[:：–—-]\s*(.*)")
_SENTENCE = re.compile(r".+?(?:。|\.(?=\s)|\Z)\s*", re.DOTALL)
_LONGEST_LEAD_IN = 20  # characters beside a signature, such as "The API is"


class _Chunk(NamedTuple):
    """A block with the more indented ones after it, such as a list's item with all that it holds."""

    first: Block
    span: Span


def stated_in_rfc(analysis: Analysis, api: str, members: Collection[str]) -> Statements:
    """`members` are the public methods and properties of a class."""
    stated, convert = Statements(), Converter(analysis.document)
    chunks = _chunks(analysis.document.blocks, analysis)
    taken = _read_parameters(analysis, api, members, stated, convert)
    label, parts = "", dict[str, list[str]]()
    for chunk in _own_chunks(chunks, api, analysis):
        text, labelled = analysis.source[chunk.span], analysis.project.profile.vocabulary.regex(_LABEL).match
        if found := labelled(text):
            label, text = found.lastgroup or "", text[found.end() :]
        elif label != "shape" and any(chunk.span.holds(entry.start) for entry in taken):
            label, text = "", _without(taken, chunk, analysis)
            text = "" if labelled(text) else text
        elif isinstance(chunk.first, Heading | Paragraph) and not (label and _continues(chunk, parts.get(label))):
            label = "returns" if analysis.project.profile.vocabulary.regex("<export.returns>").match(text) else ""
        if (member := _MEMBER.match(text)) and (member[1] in members or label == "members"):
            stated.members[member[1]] = convert(member[2])
        elif text.strip():
            parts.setdefault(label if label in ("returns", "shape") else "", []).append(text)
    stated.returns, stated.shape = (convert(joined(*parts.get(name, ()))) for name in ("returns", "shape"))
    stated.description = convert.blocks(joined(*parts.get("", ())))
    stated.goals = _goals(analysis, convert)
    return stated


def _without(entries: Sequence[Span], chunk: _Chunk, analysis: Analysis) -> str:
    """The lines that belong to no parameter, such as a note or a table's row for the result."""
    lines = re.compile(r".+\n*").finditer(analysis.source.text, *chunk.span)
    left = [line[0] for line in lines if not any(line.start() < end and start < line.end() for start, end in entries)]
    return "" if isinstance(chunk.first, Table) and len(left) <= 2 else "".join(left).rstrip()


def _continues(chunk: _Chunk, earlier: Sequence[str] | None) -> bool:
    """Whether it belongs under the last label: as its first paragraph, or as an item of a list."""
    return isinstance(chunk.first, Paragraph) and (
        not earlier or chunk.first.opens_item or chunk.first.inline.text.text.startswith("$$")
    )


def _chunks(blocks: Sequence[Block], analysis: Analysis) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for block in blocks:
        last = chunks[-1] if chunks else None
        if last and (block.span.start < last.span.end or _margin(block, analysis) > _margin(last.first, analysis) + 1):
            chunks[-1] = _Chunk(last.first, Span(last.span.start, max(block.span.end, last.span.end)))
        else:
            chunks.append(_Chunk(block, block.span))
    return chunks


def _margin(block: Block, analysis: Analysis) -> int:
    text = analysis.source[block.span].expandtabs(4)
    return len(text) - len(text.lstrip(" "))


def _read_parameters(
    analysis: Analysis, api: str, members: Collection[str], stated: Statements, convert: Converter
) -> list[Span]:
    """Returns where each entry stands. Another API's list may explain what this one's leaves out."""
    blocks, taken = analysis.document.blocks, []
    lists = sorted(analysis.proposal.parameter_lists, key=lambda listed: any(s.api == api for s in listed.signatures))
    for listed in lists:
        known = {name for signature in listed.signatures for name in signature.param_names}
        for entry in (entry for entry in listed.entries if entry.name.text in known or entry.name.text not in members):
            name, start, end = entry.name.text, *entry.name.span
            end = max(end, entry.description.span.end)
            index = next(index for index, block in enumerate(blocks) if block.span.end >= start)
            text = stated.take_type(name, entry.description.text, analysis.project.profile.vocabulary)
            if isinstance(block := blocks[index], Paragraph) and block.opens_item:
                end = _chunks(blocks[index:], analysis)[0].span.end
                below = analysis.source[Span(block.span.end, end)]
                text = joined(text, dedent(below).strip("\n"))
            elif isinstance(block, Table):  # every cell that says more than the name
                row = next(row for row in block.rows if row.span.holds(start))
                others = (cell.text for cell in row.cells[:-1] if not cell.text.span.holds(start))
                text += "".join(f" ({cell.text})" for cell in others if cell.text)
            stated.params[name] = convert(text)
            stated.keywords |= set() if name in known or listed.signatures[0].api != api else {name}
            taken.append(Span(start, end))
    return taken


def _own_chunks(chunks: Sequence[_Chunk], api: str, analysis: Analysis) -> Iterator[_Chunk]:
    """Up to the next API's signature or the next heading, without code that runs or that defines it.

    What stands above a section's first signature is that API's too.
    """
    proposal, vocabulary = analysis.proposal, analysis.project.profile.vocabulary
    stated = [signature for signature in proposal.signatures if signature.form in ("stated", "definition")]
    own = min((s for s in stated if s.api == api), key=lambda s: (s.form != "stated", s.span), default=None)
    code = [
        block.code.span.start for block in analysis.code_blocks if block.markers or block.role in ("session", "script")
    ]
    heading = next((c.first for c in chunks[::-1] if own and isinstance(c.first, Heading) and c.span < own.span), None)
    has_text = False
    if own and heading and heading.level > 1 and not any(heading.span < s.span < own.span for s in stated):
        above = [chunk for chunk in chunks if heading.span < chunk.span and chunk.span.end <= own.span.start]
        if above and re.fullmatch(rf"(?s).{{,{_LONGEST_LEAD_IN}}}[^。.\s]\s*", analysis.source[above[-1].span]):
            above.pop()
        yield from (chunk for chunk in above if not any(map(chunk.span.holds, code)))
    for chunk in (chunk for chunk in chunks if own and chunk.span.end > own.span.start):
        inside, text = [s for s in stated if chunk.span.holds(s.span.start)], analysis.source[chunk.span]
        is_section = isinstance(chunk.first, Heading) and own not in inside and not vocabulary.regex(_LABEL).match(text)
        if is_section and not _is_subsection(chunk.first, heading, analysis):
            return
        if has_text and any(_opens_another(signature, api, analysis) for signature in inside):
            return
        beside = len(text) - sum(signature.span.end - signature.span.start for signature in inside)
        after = text[max((s.span.end for s in inside), default=chunk.span.end) - chunk.span.start :].rstrip()
        goes_on = re.search(r"\w\w", after) and not after.endswith((":", "："))
        is_prose = isinstance(chunk.first, Paragraph) and (goes_on or beside > _LONGEST_LEAD_IN + 2 * len(inside))
        if is_prose if inside else not any(map(chunk.span.holds, code)):
            has_text = True
            yield chunk


def _is_subsection(block: Block, above: Heading | None, analysis: Analysis) -> bool:
    role = next((section.role for section in analysis.proposal.sections if section.heading is block), None)
    return role == "naming" and isinstance(block, Heading) and bool(above and block.level > above.level)


def _opens_another(signature: Signature, api: str, analysis: Analysis) -> bool:
    """A function's own method is no other API."""
    is_method = signature.api.startswith(f"{analysis.project.profile.receiver}.") and key_of(signature.api) == key_of(
        api
    )
    return signature.api != api and not is_method


def _goals(analysis: Analysis, convert: Converter) -> list[str]:
    """That section, without the sentences that announce the API."""
    titles = analysis.template.found.get("goals") if analysis.template else None
    following = analysis.document.blocks[titles[0].block + 1 :] if titles else ()
    chunks = _chunks(list(takewhile(lambda block: not isinstance(block, Heading), following)), analysis)
    announces = analysis.project.profile.vocabulary.regex("<export.proposes>").search
    sentences = (_SENTENCE.findall(analysis.source[chunk.span]) for chunk in chunks)
    return convert.blocks(joined(*("".join(s for s in chunk if not announces(s)).strip() for chunk in sentences)))
