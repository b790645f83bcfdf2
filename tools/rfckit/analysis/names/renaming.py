"""The places where an RFC means a parameter, which are never inside a quotation."""

from collections.abc import Iterator

from rfckit.analysis.model import Proposal, Term
from rfckit.analysis.names.corrections import declarations
from rfckit.analysis.rfc.uses import read_bodies
from rfckit.documents.model import Document
from rfckit.documents.source import Span


def places_of(name: str, document: Document, proposal: Proposal) -> Iterator[Span]:
    yield from (word.span for each in declarations(proposal) for word in each.names if word.text == name)
    yield from (term.name.span for term in proposal.terms if term.name.text == name and _means_parameter(term))
    for call in proposal.calls:
        if call.api in proposal.names:
            yield from (keyword.span for keyword in call.keywords if keyword.text == name)
    for body in read_bodies(document, [each for each in proposal.signatures if name in each.param_names]):
        yield from (variable.span for variable in body.variables if variable.text == name)


def _means_parameter(term: Term) -> bool:
    """Not an attribute, nor an acronym such as the one in "LU 分解"."""
    is_acronym = term.style == "plain" and len(term.name.text) > 1 and term.name.text.isupper()
    return term.style != "code" and not is_acronym
