"""Operator definitions in an RFC's design: `- op : name` with its `args`, and a backward one's `forward : name(…)`."""

import re
from collections.abc import Collection, Iterator, Sequence

from rfckit.analysis.model import Signature, Word
from rfckit.analysis.rfc.passages import Passage
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code
from rfckit.patterns import lazy_pattern
from rfckit.spelling import key_of

_OPERATOR = lazy_pattern(
    r"^[ -]*+(?:op|api) *: *(\w+) *\n *(?=args *:)|^ *+forward *: *(?=(\w+))", re.MULTILINE | re.ASCII
)
_ARGS_LABEL = lazy_pattern(r"^args *: *")
_LONGEST = 2000  # characters


def read_operators(passages: Sequence[Passage], keys: Collection[str]) -> Iterator[Signature]:
    """Those that bear the name of a proposed API."""
    for block, role, quoted, _ in passages:
        if isinstance(block, Code) and not quoted and role in ("naming", "design") and "args" in block.body.text:
            yield from (each for each in _operators(block.body) if key_of(each.api) in keys)


def _operators(code: Excerpt) -> Iterator[Signature]:
    for match in _OPERATOR.finditer(code.text):
        rest = code.cut(match.end(), match.end() + _LONGEST)
        # `args : (…)` is read as `args(…)`, with every character after it left in its place.
        rest = rest._replace(text=_ARGS_LABEL.sub(lambda label: "args".rjust(len(label[0])), rest.text))
        signature = next(read_signatures(rest, typed_first=True), None)
        if signature and signature.name.text == (match[2] or "args"):
            name = Word(match[1], code.span_of(*match.span(1))) if match[1] else signature.name
            yield signature._replace(name=name, form="operator", api=name.text)
