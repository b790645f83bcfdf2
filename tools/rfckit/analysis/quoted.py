"""What an RFC quotes of PyTorch, NumPy and SciPy, and their names for its parameters."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Signature, Word, is_within
from rfckit.analysis.rfc.naming import in_package
from rfckit.analysis.rfc.passages import may_be_python, texts_of
from rfckit.analysis.signatures import read_signatures
from rfckit.api.catalogue import Catalogue
from rfckit.counterparts.libraries import LIBRARIES, full_name
from rfckit.documents.model import Code

if TYPE_CHECKING:
    from rfckit.counterparts.finding import Counterpart

_MOST_APIS = 20  # that are looked up for one RFC


class Quoted(Struct, frozen=True, eq=False, dict=True):
    """An index is loaded only for a library that the RFC cites or surveys."""

    analysis: Analysis
    catalogue: Catalogue

    @cached_property
    def libraries(self) -> list[str]:
        """No library is foreign to a document that proposes none of our APIs."""
        proposal, profile = self.analysis.proposal, self.analysis.project.profile
        if not any(in_package(name, profile) for name in proposal.names):
            return []
        cited = {(full_name(mention.name.text) or "").partition(".")[0] for mention in proposal.mentions}
        quoted = " ".join(self.analysis.source[span] for span in proposal.quotations).lower()
        return [name for name in LIBRARIES if name != profile.package and (name in cited or name in quoted)]

    @cached_property
    def signatures(self) -> list[Signature]:
        """Each `library.name(parameters)` outside a session, with its full name as `api`. It may be a call."""
        blocks = self.analysis.document.blocks if self.libraries else ()
        outside = (block for block in blocks if not (isinstance(block, Code) and ">>>" in block.body.text))
        texts = (text for block in outside for text in texts_of(block))
        found = (signature for text in texts for signature in read_signatures(text, self._is_foreign))
        return [signature._replace(api=full_name(signature.name.text) or "") for signature in found]

    def _is_foreign(self, written: str) -> bool:
        return (full_name(written) or "").partition(".")[0] in self.libraries

    @cached_property
    def counterparts(self) -> "dict[Signature, list[Counterpart]]":
        """For each proposed API, its best counterpart in each of the libraries."""
        if not self.libraries:
            return {}
        from rfckit.analysis.prior_art import counterparts_of

        proposal, profile = self.analysis.proposal, self.analysis.project.profile
        found = {}
        for signature in proposal.proposes[:_MOST_APIS]:
            best: dict[str, Counterpart] = {}
            for candidate in counterparts_of(signature.api, self.catalogue, profile, proposal, self.libraries):
                best.setdefault(candidate.library, candidate)
            found[signature] = list(best.values())
        return found

    @cached_property
    def renamed(self) -> dict[str, str]:
        """Our name for each parameter that a counterpart calls otherwise, in its index or as the RFC quotes it."""
        if not self.libraries:
            return {}
        from rfckit.counterparts.conventions import aligned, guide
        from rfckit.counterparts.pairing import pair_parameters

        proposal, profile = self.analysis.proposal, self.analysis.project.profile
        # Without a counterpart, the one signature that the RFC quotes is the one that it follows.
        quoted = {
            signature.api: signature.params for signature in self.signatures if proposal.quotes(signature.span.start)
        }
        renamed: dict[str, str] = {}
        for ours, counterparts in self.counterparts.items():
            sides = [
                aligned(ours.api, ours.params, found.api, form, profile)
                for found in counterparts
                for form in (*found.api.forms[:1], *found.api.documented[:1])
            ]
            for both in sides or [(ours.params, form) for form in quoted.values() if len(quoted) == 1]:
                names = pair_parameters(*both, {}, guide(profile), profile.unpaired).names
                renamed = {theirs: name for name, theirs in names.items() if "self" not in (name, theirs)} | renamed
        declared = {name for signature in proposal.proposes for name in signature.param_names}
        return {theirs: ours for theirs, ours in renamed.items() if theirs not in declared}

    def left_in_code(self) -> Iterator[Word]:
        """The names in `renamed` that the design's Python indexes or passes on, and that none of its code binds."""
        proposal = self.analysis.proposal
        design = [section.span for section in proposal.sections if section.role in ("naming", "design")]
        bodies = [
            block.code.body
            for block in (self.analysis.code_blocks if self.renamed else ())
            if may_be_python(block.code) and not proposal.quotes(block.code.span.start)
            if is_within(design, block.code.span.start)
        ]
        for name in sorted(self.renamed.keys() - proposal.variables):
            binding = rf"\b(?:def|lambda|for|as|import) .*\b{name}\b|^[\w\s,]*\b{name} ?[,:]"
            if not any(re.search(binding, body.text, re.MULTILINE) for body in bodies):
                use = rf"#.*|(?<![\w.])({name})(?=\[|\.shape\b)|(?<=\w\()({name})(?=[,)])"
                uses = ((body, match) for body in bodies for match in re.finditer(use, body.text) if match.lastindex)
                spans = (body.span_of(*match.span()) for body, match in uses)
                yield from (Word(name, span) for span in spans if not is_within(proposal.asides, span.start))
