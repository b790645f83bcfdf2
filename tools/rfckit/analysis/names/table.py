"""The table of names: every statement of a parameter is collected, grouped and voted on, and what loses is reported."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial

import msgspec

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Proposal, Signature, Term, Word
from rfckit.analysis.names.api_page import PageComparison, comparisons_of, mended_lists
from rfckit.analysis.names.collect import LIGHT, WEIGHTS, Statement, form_of, of_list, of_signature, statements_of
from rfckit.analysis.names.corrections import SpellingVote
from rfckit.analysis.names.dissent import Dissent, Place, weightiest_first, without_reversals
from rfckit.analysis.names.slots import SlotVote
from rfckit.analysis.names.strays import Strays
from rfckit.analysis.quoted import Quoted
from rfckit.analysis.rfc.calls import read_bodies
from rfckit.api.catalogue import Catalogue
from rfckit.api.precedent import Precedent
from rfckit.counterparts.naming import Question, preferred_name
from rfckit.documents.source import Span
from rfckit.spelling import key_of


class NameTable(msgspec.Struct, frozen=True, eq=False, dict=True):
    """The names in one document. Each part is worked out when it is first asked for, and kept."""

    analysis: Analysis
    catalogue: Catalogue

    @property
    def _proposal(self) -> Proposal:
        return self.analysis.proposal

    @property
    def _trusts_signatures(self) -> bool:
        return self.analysis.genre in ("api_page", "docstrings")

    @cached_property
    def precedent(self) -> Precedent:
        proposed = (*self._proposal.names, *(each.api for each in self._proposal.proposes))
        return Precedent(self.catalogue, self.analysis.project.profile, proposed)

    @cached_property
    def quoted(self) -> Quoted:
        return Quoted(self.analysis, self.catalogue)

    @cached_property
    def page_comparisons(self) -> dict[Signature, PageComparison]:
        return comparisons_of(self._proposal, self.catalogue) if self.analysis.genre == "api_page" else {}

    @cached_property
    def spelling(self) -> SpellingVote:
        return SpellingVote(self.analysis, self.declared, self.precedent)

    @cached_property
    def corrections(self) -> dict[str, str]:
        """Each misspelt name that an RFC declares, with its right spelling. In other genres the signature is right."""
        return {} if self._trusts_signatures else self.spelling.corrections()

    def meant(self, name: str) -> str:
        return self.corrections.get(name, name)

    def places(self, name: str) -> list[Span]:
        """Every place where the document means the parameter `name`, which is never inside a quotation."""
        return sorted(place.span for place in self._places(name))

    def is_deliberate(self, name: str) -> bool:
        """Whether the RFC says that `name` is an alias, an old name or a mistake."""
        return any(term.is_deliberate for term in self._terms.get(name, ()))

    def is_introduced(self, name: str) -> bool:
        """Whether the RFC says that it adds a parameter `name`, or names no API and has `name` in its prose."""
        is_topic = not self._proposal.names
        return any(term.sense == "new" or (is_topic and term.style != "code") for term in self._terms.get(name, ()))

    @cached_property
    def dissent(self) -> list[Dissent]:
        """One for each fault. A wrong name is one fault, in however many statements and sentences it stands."""
        voted = [*self._misspellings(), *self._votes()]
        strays = Strays(self._proposal, self.corrections, self.precedent, self.quoted.renamed)
        unbound = [each for body in self._bodies for each in strays.in_body(*body)]
        unknown = strays.in_prose(self._terms, self.declared)
        in_code = (
            Dissent("foreign", name, self.meant(self.quoted.renamed[name]), (Place(span, "body"),))
            for name, span in self.quoted.left_in_code()
            if name not in self.declared and not self.is_deliberate(name)
        )
        merged: dict[object, Dissent] = {}
        for each in (*voted, *unbound, *unknown, *in_code):
            is_local = each.kind in ("missing", "default", "order", "stars")
            owner = each.wrong[0].api if self._trusts_signatures else ""  # a module's functions share no names
            key = (*each[:3], each.wrong[0].span) if is_local else (each.found, owner)
            if (first := merged.setdefault(key, each)) is not each:
                merged[key] = first._replace(wrong=weightiest_first(first.wrong + each.wrong))
        return [self._with_prose(dissent) for dissent in without_reversals(merged.values())]

    def _misspellings(self) -> Iterator[Dissent]:
        for name, right in (each for each in self.corrections.items() if not self.is_deliberate(each[0])):
            against = weightiest_first(self.declared.get(right, ()))
            if wrong := self._places(name):
                yield Dissent("misspelt", name, right, wrong, against)
            else:  # only the implementation has the slip, and the vote takes it for the right name
                apis = {place.api for place in self.declared[name]}
                if stated := tuple(each for each in against if each.form != "implementation" and each.api in apis):
                    yield Dissent("name", right, name, stated, weightiest_first(self.declared[name]))

    def _votes(self) -> Iterator[Dissent]:
        profile = self.analysis.project.profile
        for statements in self._statements():
            prior = partial(self._prior, statements[0].api)
            for each in SlotVote(statements, self.corrections, profile).dissent(prior) if len(statements) > 1 else ():
                is_use = each.kind in ("name", "extra") and each.wrong[0].form in ("list", "call", "sketch")
                if not (is_use and self.is_deliberate(each.found or "")):
                    yield each

    def _statements(self) -> Iterator[list[Statement]]:
        profile = self.analysis.project.profile
        yield from statements_of(self._proposal, profile)
        if self._trusts_signatures:
            for listed in (each for each in mended_lists(self._proposal, self.page_comparisons) if each.signatures):
                signature = listed.signatures[0]
                yield [of_signature(signature, "stated", profile), of_list(listed, signature.api)]

    def _prior(self, api: str, name: str) -> float:
        """What the prose and the package add to a name's weight.

        A name that related APIs replace loses to all but the implementation, or two findings would undo each other.
        """
        if self._trusts_signatures:
            return 0
        forms = (other for other in (api, *self._proposal.names[:20]) if key_of(other) == key_of(api))
        is_rejected = any(self._is_replaced(name, form) for form in forms)  # a layer follows its function
        if self.is_deliberate(name) and not any(name in signature.param_names for signature in self._proposal.proposes):
            is_rejected = True  # it is an alias
        return LIGHT * (name in self._terms) - is_rejected * WEIGHTS["implementation"] / 2

    def _is_replaced(self, name: str, api: str) -> bool:
        siblings = next((signature.param_names for signature in self._proposal.proposes if signature.api == api), [])
        return bool(preferred_name(Question(name, None, api, siblings), self.quoted.libraries, self.precedent))

    def _with_prose(self, dissent: Dissent) -> Dissent:
        """Adds the sentences and bodies that use a wrong name, unless another statement has that name rightly."""
        spans = {place.span for place in dissent.wrong}
        name = dissent.found if dissent.kind in ("name", "extra") else None
        if not name or any(place.span not in spans for place in self.declared.get(name, ())):
            return dissent
        return dissent._replace(wrong=(*dissent.wrong, *(p for p in self._places(name) if p.span not in spans)))

    def _places(self, name: str) -> tuple[Place, ...]:
        places = [place for place in self.declared.get(name, ()) if place.form != "implementation"]  # in its own file
        for term in self._terms.get(name, ()):
            is_acronym = term.style == "plain" and len(name) > 1 and name.isupper()  # as in "LU 分解"
            if term.style != "code" and term.sense in ("own", "new") and not is_acronym:
                places.append(Place(term.name.span, "prose"))
        return weightiest_first([*places, *self._uses.get(name, ())])

    @cached_property
    def _uses(self) -> dict[str, list[Place]]:
        """The places of each name as a keyword in a call of a proposed API, or as a parameter in a `def`'s body."""
        places: dict[str, list[Place]] = {}
        for call in (each for each in self._proposal.calls if each.api in self._proposal.names):
            for name, span in call.keywords:
                places.setdefault(name, []).append(Place(span, "call", call.api))
        for signature, variables, _ in self._bodies:
            for name, span in (each for each in variables if each.text in signature.param_names):
                places.setdefault(name, []).append(Place(span, "body"))
        return places

    @cached_property
    def declared(self) -> dict[str, list[Place]]:
        """The places of each name in a signature or a list."""
        places: dict[str, list[Place]] = {}
        for signature in (*self._proposal.signatures, *self._proposal.implementation):
            form = form_of(signature, self._proposal)
            for param in signature.params:
                places.setdefault(param.name, []).append(Place(param.span, form, signature.api))
        for listed in (each for each in self._proposal.parameter_lists if each.signatures):
            for name, span in (entry.name for entry in listed.entries):
                places.setdefault(name, []).append(Place(span, "list", listed.signatures[0].api))
        return places

    @cached_property
    def statement_counts(self) -> Counter[tuple[str, str]]:
        """How many signatures of each form, and how many lists, each API has."""
        counts = Counter[tuple[str, str]]((signature.form, signature.api) for signature in self._proposal.signatures)
        for listed in self._proposal.parameter_lists:
            counts.update({("list", signature.api) for signature in listed.signatures})
        return counts

    @cached_property
    def _terms(self) -> dict[str, list[Term]]:
        """The terms by name, without the names of a list's items."""
        listed = {entry.name.span for each in self._proposal.parameter_lists for entry in each.entries}
        terms: dict[str, list[Term]] = {}
        for term in self._proposal.terms:
            if term.name.span not in listed or term.sense == "alias":
                terms.setdefault(term.name.text, []).append(term)
        return terms

    @cached_property
    def _bodies(self) -> list[tuple[Signature, list[Word], set[str]]]:
        return list(read_bodies(self.analysis.document, self._proposal.signatures))
