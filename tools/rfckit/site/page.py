"""From an RFC's file to its page and its entry."""

import re
from pathlib import Path
from typing import NamedTuple

from rfckit.analysis.shipping import shipping_of
from rfckit.findings import Language
from rfckit.linting.linter import Linter
from rfckit.site.entry import ProposedApi, SiteEntry
from rfckit.site.evidence.findings import Note, notes_of
from rfckit.site.evidence.reports import Reports
from rfckit.site.evidence.runs import Runs, runs_of
from rfckit.site.evidence.shipping import SideBySide, compare
from rfckit.site.front import CardRow, read_front
from rfckit.site.links import Links
from rfckit.site.markup.headings import ContentsItem, Outline
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.slots import text_of

_HAN = re.compile("[\u4e00-\u9fff]")
_PARAGRAPH = re.compile(r"<p>((?:(?!<p>).)*?)</p>", re.DOTALL)


class Page(NamedTuple):
    language: Language
    title_html: str | None
    anchor: str
    card: tuple[CardRow, ...]
    headings: tuple[ContentsItem, ...]
    body: str
    text: str  # for search
    release: str  # the package and version that it was compared with
    comparisons: tuple[SideBySide, ...]
    notes: tuple[Note, ...]
    runs: Runs
    implementation_url: str | None  # an address


def read_page(
    path: Path, docname: str, name: str, linter: Linter, links: Links, reports: Reports
) -> tuple[SiteEntry, Page]:
    """An RFC's entry and page. `name` is its path in the folder. Raises `RfckitError` if it cannot be read."""
    context = linter.read(source := linter.tree.read(path))
    proposal, guide = context.proposal, context.analysis.genre != "rfc"
    language: Language = "zh" if len(_HAN.findall(source.text)) > len(source.text) / 100 else "en"
    runs, beside = runs_of(context.analysis, reports)
    rendering = Rendering(source, links.link, links.image, beside)
    outline, slots = Outline(rendering.slots), rendering.slots
    front = read_front(context.analysis, rendering, outline)
    clean = rendering.clean(front.body)
    body = slots.filled(outline.apply(clean))
    shipping = () if guide else shipping_of(proposal, linter.catalogue)
    comparisons = tuple(compare(each, language) for each in shipping)
    notes = notes_of(linter.check(context), shipping, language)
    implementation = context.analysis.implementation.file
    entry = SiteEntry(
        docname,
        name,
        front.title,
        _summary([slots.text(paragraph) for paragraph in _PARAGRAPH.findall(clean)[:8]]),
        () if guide else front.authors,
        None if guide else front.date,
        tuple(ProposedApi(each.name, each.status) for each in comparisons),
        () if guide else tuple(dict.fromkeys(mention.name.text for mention in proposal.mentions)),
        sum(note.severity != "hint" for note in notes),
        guide,
    )
    page = Page(
        language,
        front.title_html,
        front.anchor,
        front.card,
        tuple(outline.headings),
        body,
        " ".join([slots.text(clean), *(text_of(row.value) for row in front.card)]),
        f"{linter.catalogue.index.package} {linter.catalogue.index.version}",
        comparisons,
        notes,
        runs,
        links.page_for(implementation.source.path) if implementation else None,
    )
    return entry, page


def _summary(paragraphs: list[str]) -> str:
    text = next((text for text in paragraphs if len(text) > 40), paragraphs[0] if paragraphs else "")
    return text if len(text) <= 240 else f"{text[:239]}…"
