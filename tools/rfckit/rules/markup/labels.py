"""Finds `[text][label]` and `[^note]` whose label is not defined, which Markdown shows as they are written."""

import re
from collections.abc import Iterator

from markdown_it.common.utils import normalizeReference

from rfckit.documents.model import Document
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.markup.prose import without_code
from rfckit.spelling import closest

# Not after a name or a bracket, as an index is: `x[i][j]`.
_USE = lazy_pattern(
    r"(?<![A-Za-z\d_\])\\\x00])(?P<image>!?)\[(?!\^)(?P<text>[^\[\]]{1,200})\]"
    r"\[(?!\^)(?P<label>[^\[\]\x00]{0,100})\](?![\[(])"
    r"|(?<!\\)\[(?P<note>\^[\w-]{1,40})\]"
)
_MOST_LABELS = 300  # past this many, no nearest one is looked for


def undefined_labels(document: Document) -> Iterator[Problem]:
    defined = set(document.labels)
    for inline in document.inlines:
        if "][" not in inline.text.text and "[^" not in inline.text.text:
            continue
        prose = without_code(inline)
        for use in _USE.finditer(prose.text):
            group = "note" if use["note"] else "label" if use["label"] else "text"
            label = inline.text.cut(*use.span(group))
            key = normalizeReference(label.text).lower()
            if key in defined:
                continue
            meant = closest(key, document.labels) if len(document.labels) <= _MOST_LABELS else None
            if meant or _is_meant_as_a_link(use, document):
                message = Text(f"the label `[{label.text}]` is not defined", f"标签 `[{label.text}]` 没有定义")
                fix = replace_with(label.span, meant, safe=False) if meant else None
                yield Problem(prose.span_of(*use.span()), message, label.text, meant, fix=fix)


def _is_meant_as_a_link(use: re.Match[str], document: Document) -> bool:
    """Tells a link from citations (`[1][2]`), tags (`[Fix][CUDA]`), shapes (`[N][C]`) and patterns (`[^a-z]`)."""
    if use["note"]:
        return use["note"][1:].isdigit() and any(label.startswith("^") for label in document.labels)
    if use["image"] or not use["label"]:
        return bool(use["image"] or document.labels)
    is_phrase = re.fullmatch(r"[a-z]+(?:\s[A-Za-z]+)+|.*\x00.*", use["text"], re.DOTALL)
    return bool(is_phrase and re.fullmatch(r"[\w.-]{2,}", use["label"]) and not use["label"].isdigit())
