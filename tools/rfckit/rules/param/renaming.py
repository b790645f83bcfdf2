"""The edits that rename a parameter everywhere that the RFC means it, and never inside a quotation."""

from collections.abc import Iterator
from functools import lru_cache

from rfckit.analysis.model import Term
from rfckit.analysis.rfc.uses import read_bodies
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix
from rfckit.rules.param.verdicts import declarations
from rfckit.rules.registry import Context


@lru_cache(maxsize=64)  # each finding about the name carries the same fix
def rename(context: Context, old: str, new: str, *, safe: bool = False) -> Fix:
    return Fix(tuple(Edit(span, new) for span in sorted(set(_spans(context, old)))), safe)


def _spans(context: Context, name: str) -> Iterator[Span]:
    proposal = context.proposal
    yield from (word.span for each in declarations(proposal) for word in each.names if word.text == name)
    yield from (term.name.span for term in proposal.terms if term.name.text == name and _means_parameter(term))
    for call in proposal.calls:
        if call.api in proposal.names:
            yield from (keyword.span for keyword in call.keywords if keyword.text == name)
    for body in read_bodies(context.document, [each for each in proposal.signatures if name in each.param_names]):
        yield from (variable.span for variable in body.variables if variable.text == name)


def _means_parameter(term: Term) -> bool:
    """Not an attribute, nor an acronym such as the one in "LU 分解"."""
    is_acronym = term.style == "plain" and len(term.name.text) > 1 and term.name.text.isupper()
    return term.style != "code" and not is_acronym
