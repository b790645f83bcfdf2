"""From an RFC's file to its page and its entry."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rfckit.analysis.model import Proposal
from rfckit.analysis.shipping import shipping_of
from rfckit.findings import Finding, Language
from rfckit.rules.registry import Context
from rfckit.site.entry import SiteEntry, Standing
from rfckit.site.evidence.failures import failed_examples, failed_laws
from rfckit.site.evidence.findings import Note, notes_of
from rfckit.site.evidence.laws import Matrix, law_totals, matrices_of
from rfckit.site.evidence.marks import MAX_MARKED, with_marks
from rfckit.site.evidence.reports import Release, Reports
from rfckit.site.evidence.runs import Runs, example_results, runs_of
from rfckit.site.evidence.shipping import SideBySide, compare
from rfckit.site.evidence.tally import WORST_FIRST, Tally
from rfckit.site.front import Front, read_front
from rfckit.site.links import Links
from rfckit.site.markup.slots import line_comment

_HAN = re.compile("[\u4e00-\u9fff]")
_SEAM = "<!--part-->"


class Marked(NamedTuple):
    """The parts of a page in which findings are marked, as HTML."""

    title: str
    card: list[str]  # the values
    body: str
    limit: int = MAX_MARKED  # later findings are only listed


class Page(NamedTuple):
    language: Language
    front: Front
    parameters: tuple[str, ...]  # those that it proposes
    release: Release  # what it was compared with
    comparisons: tuple[SideBySide, ...]
    notes: tuple[Note, ...]
    runs: Runs
    matrices: list[Matrix]
    implementation_url: str | None
    marked: Marked

    @property
    def law_totals(self) -> dict[str, Tally]:
        return law_totals(self.matrices)

    @property
    def verdict(self) -> str:
        """The worst of all that was checked."""
        tallies = (*self.runs.examples.values(), *self.law_totals.values())
        statuses = {status for tally in tallies for status in tally.counts} | set(self.runs.cases)
        statuses |= {"failed" for note in self.notes if note.severity == "error"}
        return next((status for status in WORST_FIRST[:-1] if status in statuses), "not run")


def read_page(
    context: Context, findings: Sequence[Finding], docname: str, name: str, links: Links, reports: Reports
) -> tuple[SiteEntry, Page]:
    """An RFC's entry and page. `name` is its path in the folder. Raises `RfckitError` if it cannot be read."""
    source, catalogue = context.analysis.source, context.catalogue
    proposal, guide = context.proposal, context.analysis.genre != "rfc"
    language: Language = "zh" if len(_HAN.findall(source.text)) > len(source.text) / 100 else "en"
    speech = "zh" if context.project.settings.site.language == "zh" else language  # that of the findings
    shipping = () if guide else shipping_of(context.analysis, catalogue)
    comparisons = tuple(compare(each, speech) for each in shipping)
    notes = notes_of(findings, shipping, speech)
    release = Release(catalogue.index.package, catalogue.index.version)
    examples = example_results(context.analysis, reports, any(each.status != "proposed" for each in shipping))
    runs, beside = runs_of(context.analysis, reports, examples)
    matrices = matrices_of(context.analysis, reports.verifies)
    failures = (*failed_laws(matrices, shipping, release), *failed_examples(examples, shipping, release))
    facts, front = context.analysis.facts, read_front(context.analysis, links, beside, located=bool(notes))
    implementation = context.analysis.implementation.file
    entry = SiteEntry(
        docname,
        name,
        facts.title,
        front.summary,
        () if guide else facts.authors,
        None if guide else facts.date,
        tuple(each.api for each in comparisons),
        () if guide else tuple(dict.fromkeys(mention.name.text for mention in proposal.mentions)),
        sum(note.severity != "hint" for note in notes),
        guide,
        tuple(sorted({note.rule for note in notes})),
        tuple(dict.fromkeys(failures)),
        Standing() if guide else Standing(facts.number, facts.status, facts.supersedes, facts.superseded_by),
    )
    page = Page(
        language,
        front,
        () if guide else _parameters(proposal),
        release,
        comparisons,
        notes,
        runs,
        matrices,
        links.page_for(implementation.source.path) if implementation else None,
        _marked(front, notes),
    )
    return entry, page


def _parameters(proposal: Proposal) -> tuple[str, ...]:
    stated = (name for signature in proposal.proposes for name in signature.param_names)
    return tuple(sorted({*stated, *proposal.method_params}))


def _marked(front: Front, notes: Sequence[Note]) -> Marked:
    parts = [line_comment(1) + front.title, *(line_comment(row.line) + row.value for row in front.card), front.body]
    title, *card, body = with_marks(_SEAM.join(parts), notes).split(_SEAM)
    return Marked(title, card, body)
