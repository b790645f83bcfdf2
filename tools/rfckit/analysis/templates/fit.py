"""Decides which template, if any, a document follows, and where that template's sections stand in it."""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import msgspec

from rfckit.analysis.model import Proposal
from rfckit.analysis.templates.own import own_templates
from rfckit.documents.model import Document, Heading, Paragraph
from rfckit.documents.source import Span
from rfckit.documents.tree import Tree
from rfckit.profiles.templates import Part, Template, TemplateSet, heading_key
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.project import Project

_TITLE_LINE = r"^(?:#+|\*\*|<numbering.numeral>+、)[^\n。]{2,40}$"
_ENOUGH = 0.6  # of the template's main sections


class SectionTitle(msgspec.Struct, frozen=True):
    """A heading, or a line that was meant as one."""

    key: str
    span: Span
    block: int  # its index
    level: int | None  # None for a mere line


class TemplateFit(NamedTuple):
    """A template, and where its sections stand in a document."""

    kit: TemplateSet  # where the template comes from
    template: Template
    is_own: bool  # the project's, not a packaged one
    found: dict[str, list[SectionTitle]]  # for each of its parts
    holds: bool = False  # the document has enough of the sections to be asked for the rest, not only for the table

    def parts(self) -> Iterator[tuple[str, Part]]:
        return ((key, self.kit.parts[key]) for key in self.template.parts)

    def main_parts(self) -> list[str]:
        return [key for key, part in self.parts() if not part.parent and not part.optional]

    def is_verbatim(self, key: str) -> bool:
        return bool(self.found[key]) and self.found[key][0].key in self.kit.parts[key].spellings


def fit_template(document: Document, proposal: Proposal, project: Project, tree: Tree) -> TemplateFit | None:
    """The template that `document` is most like; None if it follows none."""
    metadata, packaged = proposal.metadata, project.profile.templates
    # Without the table, the first heading may be a section and not the document's title.
    title = metadata.title.span if metadata.title and metadata.rows else None
    titles = [each for each in _titles(document, project.profile.vocabulary) if each.span != title]
    fields = {str(row.field) for row in metadata.rows if row.field}
    fits = []
    for kit in (*own_templates(project, tree), packaged):
        found = _locate(kit, titles)
        fits += [TemplateFit(kit, template, kit is not packaged, found) for template in kit.templates.values()]
    # Rows such as Author and Date are in any proposal. Without a package, they do not point to a packaged template.
    rows = [fields if each.is_own or project.profile.package else set() for each in fits]
    followed = list(filter(None, map(_followed, fits, rows, repeat(bool(proposal.names)))))
    own = [fit for fit in followed if fit.holds and fit.is_own]
    return max(own or followed, key=lambda fit: _likeness(fit, fields), default=None)


def _followed(fit: TemplateFit, fields: set[str], names_api: bool) -> TemplateFit | None:
    main = [bool(fit.found[key]) for key in fit.main_parts()]
    rows = set(fit.template.rows)
    if len(rows & fields) >= max(len(rows) * 2 / 3, 1):
        proposes_api = "api" in rows and rows <= fields and names_api
        return fit._replace(holds=proposes_api or sum(main) >= _ENOUGH * len(main))
    # Any long design has headings on tests and schedules. Without the table, only the template's own words count.
    verbatim = sum(fit.is_verbatim(key) for key in fit.main_parts())
    return fit._replace(holds=True) if verbatim >= max(_ENOUGH * len(main), 1) else None


def _titles(document: Document, vocabulary: Vocabulary) -> Iterator[SectionTitle]:
    title_line = vocabulary.regex(_TITLE_LINE, re.MULTILINE)
    for index, block in enumerate(document.blocks):
        if isinstance(block, Heading):
            yield SectionTitle(heading_key(block.inline.text.text, vocabulary), block.span, index, block.level)
        elif isinstance(block, Paragraph):
            lines = title_line.findall(block.inline.text.text)
            yield from (SectionTitle(heading_key(line, vocabulary), block.span, index, None) for line in lines)


def _locate(kit: TemplateSet, titles: list[SectionTitle]) -> dict[str, list[SectionTitle]]:
    """The titles of each part. One in the template's own words is that part alone; a reworded one may be several."""
    known = {spelling for part in kit.parts.values() for spelling in part.spellings}
    keys = {title.key for title in titles}
    everything = "\n".join(keys)
    found: dict[str, list[SectionTitle]] = {}
    for key, part in kit.parts.items():
        matching = keys.intersection(part.spellings)
        if not matching and (words := [word for word in part.words if word in everything]):
            matching = {key for key in (keys - known if part.parent else keys) for word in words if word in key}
        found[key] = [title for title in titles if title.key in matching] if matching else []
    return found


def _likeness(fit: TemplateFit, fields: set[str]) -> float:
    """A score to rank templates by: a verbatim section counts most, and a missing one counts against it."""
    score = sum(
        1.0 if fit.is_verbatim(key) else 0.4 if fit.found[key] else 0.0 if part.optional else -0.5
        for key, part in fit.parts()
        if key not in ("glossary", "references")
    )
    return score + len(fields & set(fit.template.rows) & {"api", "task"})
