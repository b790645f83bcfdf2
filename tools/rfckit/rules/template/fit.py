"""Decides which template, if any, a document follows, and where that template's sections stand in it."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from rfckit.documents.model import Document, Heading, Paragraph
from rfckit.documents.source import Span
from rfckit.findings import Text
from rfckit.profiles.templates import Part, Template, Templates, heading_key, packaged_templates
from rfckit.rules.registry import Context
from rfckit.rules.template.own import own_templates

_TEMPLATE_NAME = re.compile(r"(?!\d{8})(?:.*[\W_])?template(?:[_.-](?:en|zh|cn))?|.*模[板版]", re.IGNORECASE)
_TITLE_LINE = re.compile(r"^(?:#+|\*\*|[一二三四五六七八九十]+、)[^\n。]{2,40}$", re.MULTILINE)
_ENOUGH = 0.6  # of the template's main sections


class Title(NamedTuple):
    """A heading, or a line that was meant as one."""

    key: str
    span: Span
    block: int  # its index
    level: int | None  # None for a mere line


class Fit(NamedTuple):
    kit: Templates  # where the template comes from
    template: Template
    found: dict[str, list[Title]]  # for each of its parts
    holds: bool  # enough of the sections are there to ask for the others; if not, only the table is the template's

    @property
    def name(self) -> Text:
        return Text(f"the {self.template.name.en} template", f"{self.template.name.zh}模板")

    def parts(self) -> Iterator[tuple[str, Part]]:
        return ((key, self.kit.parts[key]) for key in self.template.parts)

    def main_parts(self) -> list[str]:
        return [key for key, part in self.parts() if not part.parent and not part.optional]

    def is_verbatim(self, key: str) -> bool:
        return bool(self.found[key]) and self.found[key][0].key in _spellings(self.kit.parts[key])


@lru_cache(maxsize=1)  # every template rule asks, for one document after another
def template_fit(context: Context) -> Fit | None:
    if is_template(context):
        return None
    metadata = context.proposal.metadata
    # Without the table, the first heading may be a section and not the document's title.
    title = metadata.title.span if metadata.title and metadata.table else None
    titles = [each for each in _titles(context.document) if each.span != title]
    fields = {str(row.field) for row in metadata.rows if row.field}
    fits = []
    for kit in (*own_templates(context.project, context.tree), packaged_templates()):
        found = _locate(kit, titles)
        fits += [Fit(kit, template, found, False) for template in kit.templates.values()]
    followed = [fit for each in fits if (fit := _followed(each, fields, context))]
    own = [fit for fit in followed if fit.holds and fit.kit is not packaged_templates()]
    return max(own or followed, key=lambda fit: _likeness(fit, fields), default=None)


def _followed(fit: Fit, fields: set[str], context: Context) -> Fit | None:
    main = [bool(fit.found[key]) for key in fit.main_parts()]
    rows = set(fit.template.rows)
    if len(rows & fields) >= max(len(rows) * 2 / 3, 1):
        proposes_api = "api" in rows and rows <= fields and bool(context.proposal.names)
        return fit._replace(holds=proposes_api or sum(main) >= _ENOUGH * len(main))
    # Any long design has headings on tests and schedules. Without the table, only the template's own words count.
    verbatim = sum(fit.is_verbatim(key) for key in fit.main_parts())
    return fit._replace(holds=True) if verbatim >= max(_ENOUGH * len(main), 1) else None


def is_template(context: Context) -> bool:
    path, project = context.document.source.path, context.project
    if _TEMPLATE_NAME.fullmatch(path.stem) or path.parent.name.lower() == "templates":
        return True
    return any(not os.path.relpath(path, project.root / own).strip(".") for own in project.settings.templates)


def _titles(document: Document) -> Iterator[Title]:
    for index, block in enumerate(document.blocks):
        if isinstance(block, Heading):
            yield Title(heading_key(block.inline.text.text), block.span, index, block.level)
        elif isinstance(block, Paragraph):
            lines = _TITLE_LINE.findall(block.inline.text.text)
            yield from (Title(heading_key(line), block.span, index, None) for line in lines)


def _locate(kit: Templates, titles: list[Title]) -> dict[str, list[Title]]:
    """A heading in the template's own words is that section and no other. Any other may be several, reworded."""
    known = {spelling for part in kit.parts.values() for spelling in _spellings(part)}
    keys = {title.key for title in titles}
    everything = "\n".join(keys)
    found: dict[str, list[Title]] = {}
    for key, part in kit.parts.items():
        matching = keys.intersection(_spellings(part))
        if not matching and _any_of(part.words).search(everything):
            matching = set(filter(_any_of(part.words).search, keys - known if part.parent else keys))
        found[key] = [title for title in titles if title.key in matching] if matching else []
    return found


@cache
def _spellings(part: Part) -> tuple[str, ...]:
    return heading_key(part.en), heading_key(part.zh)


@cache
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, words)))


def _likeness(fit: Fit, fields: set[str]) -> float:
    """A section in the template's own words counts most; one that is missing counts against it."""
    score = sum(
        1.0 if fit.is_verbatim(key) else 0.4 if fit.found[key] else 0.0 if part.optional else -0.5
        for key, part in fit.parts()
        if key not in ("glossary", "references")
    )
    return score + len(fields & set(fit.template.rows) & {"api", "task"})
