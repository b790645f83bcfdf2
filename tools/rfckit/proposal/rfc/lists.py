"""Parameter lists in an RFC (bullets, quotes, tables, docstrings), and the signatures that each describes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code, Heading, Paragraph, Table
from rfckit.documents.source import Source, Span
from rfckit.proposal.entries import read_entry, stated_default
from rfckit.proposal.model import Entry, ParameterList, Signature, Word
from rfckit.proposal.rfc.passages import Passage
from rfckit.spelling import closest, key_of, last_part

_ENDS_PARAMS = re.compile(
    r"[\s*]*(?:返回|输出参数|输出[:：]|Returns?\b|Outputs?[:：]|Raises\b|Examples?\b|属性|方法[:：])"
)
_ANNOUNCES = re.compile(r"参数|其中|\b(?:Args|Arguments|Parameters)\b", re.IGNORECASE)
_HEADS_A_LIST = re.compile(r"(?:参数.{0,6}|Args|Arguments|Parameters)[*:： ]*$")
_NAME_COLUMN = re.compile(r"参数|名称|param|arg|name", re.IGNORECASE)
_DEFAULT_COLUMN = re.compile(r"默认|default", re.IGNORECASE)
_ARGS_SECTION = re.compile(r"^[ \t]*+(?:Args|Arguments|Parameters|参数)[:：] *\n(?=((?:.*\n){1,200}))", re.MULTILINE)
_RESULTS = frozenset(
    {"out", "output", "outputs", "result", "return", "returns", "tensor", "note", "args", "parameters"}
)
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class _Draft(NamedTuple):
    entries: list[Entry]
    introduction: str  # the text just before it
    depth: int = 0
    docstring_of: Literal["function", "class"] | None = None


def read_parameter_lists(
    source: Source, passages: Sequence[Passage], signatures: Sequence[Signature]
) -> Iterator[ParameterList]:
    described = [each for each in signatures if each.form in ("stated", "definition")]
    starts = [each.span.start for each in described]
    run: Sequence[Signature] = []
    taken = 0
    for draft in _drafts([each for each in passages if not each.quoted and each.role not in ("status", "tests")]):
        span = Span(draft.entries[0].name.span.start, draft.entries[-1].description.span.end)
        if any(span.holds(each.span.end - 1) for each in described[max(bisect_left(starts, span.start) - 1, 0) :][:1]):
            continue  # the lines of a signature
        upto = bisect_left(starts, span.start)
        fresh, taken = described[taken:upto], upto
        run = fresh or run
        owners = _owners(
            draft, run, described[upto : upto + 4], adjacent=bool(fresh) and span.start - fresh[-1].span.end < 300
        )
        if owners:
            known = {name for owner in owners for name in owner.param_names}
            entries = tuple(
                each for each in draft.entries if each.name.text in known or each.name.text.lower() not in _RESULTS
            )
            around = source[Span(span.start, min([span.end + 200, *starts[upto : upto + 1]]))].partition("\n#")[0]
            if entries:
                yield ParameterList(entries, span, owners, frozenset(_IDENTIFIER.findall(around)))


def _owners(
    draft: _Draft, before: Sequence[Signature], after: Sequence[Signature], adjacent: bool
) -> tuple[Signature, ...]:
    """The signatures just before the list, the closest match first; failing those, the one after it."""
    names = [entry.name.text for entry in draft.entries]

    def shared(signature: Signature) -> int:
        params = set(signature.param_names)
        return sum(name in params or closest(name, signature.param_names[:50]) is not None for name in names)

    introduced = set(_IDENTIFIER.findall(draft.introduction))
    if draft.docstring_of:  # a function's docstring comes after its `def`, a class's before its `__init__`
        owner = before[-1:] if draft.docstring_of == "function" else after[:1]
        return tuple(each for each in owner if each.form == "definition" and 2 * shared(each) >= len(names))
    before = [each for each in before if each.form == "stated"] or before
    named = [each for each in before if last_part(each.api) in introduced and len(draft.introduction) < 60]
    for candidates in (named or before[-12:], after[:1]):
        ranked = sorted(reversed(candidates), key=lambda each: (-shared(each), len(each.params)))
        if ranked and 2 * shared(ranked[0]) >= len(names) and (shared(ranked[0]) > 1 or adjacent):
            return tuple(each for each in ranked if shared(each) or key_of(each.api) == key_of(ranked[0].api))
    # Nothing in common, but it is announced as the parameters of the signature above, and is as long.
    if adjacent and _HEADS_A_LIST.search(draft.introduction[-20:]) and len(names) == len(before[-1].params):
        return (before[-1],)
    return ()


def _drafts(passages: Sequence[Passage]) -> list[_Draft]:
    drafts: list[_Draft] = []
    current: _Draft | None = None
    introduction, in_results = "", False
    for block, role, _ in passages:
        if isinstance(block, Paragraph):
            for depth, item in _items(block):
                if current and depth > current.depth:
                    continue  # the values that a parameter takes
                if _ENDS_PARAMS.match(item.text):
                    current, in_results = None, True
                elif not in_results and (entries := _entries(item, listed=block.opens_item or block.quoted)):
                    if current is None or depth != current.depth:
                        drafts.append(current := _Draft([], introduction, depth))
                    current.entries.extend(entries)
                elif not (current and depth == current.depth and block.list_depth and "(" not in item.text[:60]):
                    current, introduction = None, item.text
                    in_results = in_results and not (_ANNOUNCES.search(item.text[:40]) or "(" in item.text[:60])
            continue
        current, in_results = None, isinstance(block, Heading) and bool(_ENDS_PARAMS.match(block.inline.text.text))
        if isinstance(block, Heading):
            introduction = block.inline.text.text
        elif isinstance(block, Table) and role != "front":
            drafts.append(_Draft(list(_table_entries(block)), introduction))
        elif isinstance(block, Code):
            drafts += _docstring_drafts(block.body)
    return [draft for draft in drafts if draft.entries]


def _items(paragraph: Paragraph) -> list[tuple[int, Excerpt]]:
    """A list item is one item; in a quote or a plain paragraph each line may be one."""
    text = paragraph.inline.text
    if paragraph.opens_item:
        return [(2 * paragraph.list_depth, text)]
    return [(2 * paragraph.list_depth + 1 if paragraph.list_depth else 0, line) for line in text.lines()]


def _entries(item: Excerpt, listed: bool) -> list[Entry]:
    entries = read_entry(item)
    if not entries or _ANNOUNCES.fullmatch(entries[0].name.text) and not entries[0].description.text.strip(":： "):
        return []
    return entries if listed or re.match(r"[(（:：–—-]", entries[0].description.text) else []


def _table_entries(table: Table) -> Iterator[Entry]:
    header = [cell.text.text for cell in table.rows[0].cells]
    if not _NAME_COLUMN.search(header[0]) or len(header) < 2:
        return
    column = next((index for index, label in enumerate(header) if _DEFAULT_COLUMN.search(label)), None)
    for row in table.rows[1:]:
        description = row.cells[-1].text
        default = stated_default(description)
        if column is not None and re.search(
            r"[\w'\"]", (value := row.cells[column].text.stripped("`* ")).text, re.ASCII
        ):
            default = None if value.text.lower() in ("required", "n/a") else Word(value.text, value.span)
        yield from (Entry(each.name, description, default) for each in read_entry(row.cells[0].text))


def _docstring_drafts(code: Excerpt) -> Iterator[_Draft]:
    """Read line by line, since a fence is often not valid Python and its docstring cannot be lifted out."""
    for section in _ARGS_SECTION.finditer(code.text):
        lines = list(code.cut(*section.span(1)).lines())
        indent = len(lines[0].text) - len(lines[0].text.lstrip())
        entries = []
        for line in lines:
            depth = len(line.text) - len(line.text.lstrip())
            if not line.text.strip():
                continue
            if depth < indent or _ENDS_PARAMS.match(line.text) or '"""' in line.text:
                break
            entries += _entries(line.stripped(), listed=False) if depth == indent else []
        function, class_ = (code.text.rfind(keyword, 0, section.start()) for keyword in ("def ", "class "))
        yield _Draft(
            entries, "", docstring_of=None if function == class_ else "function" if function > class_ else "class"
        )
