"""What the rules on names share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import ParameterList, Signature
from rfckit.analysis.names.api_page import PageComparison, as_parameter, comparisons_of, mended_lists
from rfckit.analysis.names.corrections import corrections_of
from rfckit.analysis.names.pairs import SignaturePair, pairs_of
from rfckit.analysis.names.renaming import places_of
from rfckit.api.catalogue import Catalogue
from rfckit.api.precedent import Precedent
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix
from rfckit.signatures.diff import ParameterChange, diff
from rfckit.signatures.parameter import Parameter


class ListComparison(NamedTuple):
    listed: ParameterList
    signature: Signature  # the closest of those that it describes
    changes: list[ParameterChange]  # from the list to the signature


@dataclass(frozen=True, eq=False)
class NameTable:
    """The names in one document. Each part is worked out when it is first asked for, and kept."""

    analysis: Analysis
    catalogue: Catalogue

    @cached_property
    def precedent(self) -> Precedent:
        proposal = self.analysis.proposal
        proposed = (*proposal.names, *(each.api for each in proposal.proposes))
        return Precedent(self.catalogue, self.analysis.project.profile, proposed)

    @cached_property
    def corrections(self) -> dict[str, str]:
        """Each misspelt parameter with its right spelling. Empty where code or the installed API is the truth."""
        if self.analysis.genre in ("api_page", "docstrings"):
            return {}
        return corrections_of(self.analysis.source, self.analysis.proposal, self.precedent)

    def meant(self, name: str) -> str:
        return self.corrections.get(name, name)

    def corrected(self, params: Sequence[Parameter]) -> list[Parameter]:
        return [replace(each, name=self.meant(each.name)) for each in params]

    def places(self, name: str) -> list[Span]:
        """Every place where the document means the parameter `name`."""
        return sorted(set(places_of(name, self.analysis.document, self.analysis.proposal)))

    def rename(self, old: str, new: str, *, safe: bool = False) -> Fix:
        return Fix(tuple(Edit(span, new) for span in self.places(old)), safe)

    @cached_property
    def pairs(self) -> list[SignaturePair]:
        return pairs_of(self.analysis.proposal, self.analysis.project.profile)

    @cached_property
    def page_comparisons(self) -> dict[Signature, PageComparison]:
        return comparisons_of(self.analysis.proposal, self.catalogue) if self.analysis.genre == "api_page" else {}

    @cached_property
    def list_comparisons(self) -> list[ListComparison]:
        compared = []
        for listed in (each for each in mended_lists(self.analysis.proposal, self.page_comparisons) if each.signatures):
            signature, *others = listed.signatures
            params = self.corrected(signature.params)
            elsewhere = {self.meant(name) for other in others for name in other.param_names} - {p.name for p in params}
            items = [
                each for each in self.corrected([*map(as_parameter, listed.entries)]) if each.name not in elsewhere
            ]
            compared.append(ListComparison(listed, signature, diff(items, params, by_place=True)))
        return compared
