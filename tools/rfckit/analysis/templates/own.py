"""Reads a project's own template, a Markdown file, into the data that describes the packaged ones."""

import re
from functools import lru_cache
from pathlib import Path

from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.model import Metadata
from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Document, Heading, Paragraph
from rfckit.documents.source import Source, display_path, read_source
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.profiles import Profile
from rfckit.profiles.templates import Label, Leftovers, Part, Template, TemplateSet, heading_key, without_spaces
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.project import Project

_OPTIONAL = r"\s*[(\[（【]\s*<template.optional>\s*[)\]）】]"
_SHORTEST_INSTRUCTION = 16  # in bytes, so about three words in either language; an author may well repeat less


def own_templates(project: Project, tree: Tree) -> list[TemplateSet]:
    """The project's templates that `tree` has. The base of a pull request may be older than a template."""
    paths = [project.root / name for name in project.settings.templates]
    return [_own_template(path, tree.read(path).saved, project.profile) for path in paths if tree.exists(path)]


def check_own_templates(project: Project) -> None:
    """Raises an error if a template cannot be read, so that it is reported once and not for every document."""
    for name in project.settings.templates:
        try:
            _own_template(project.root / name, read_source(project.root / name).saved, project.profile)
        except RfckitError as error:
            raise RfckitError(
                f"{error.text.en} (named in the setting `templates`)", f"{error.text.zh}（由设置 `templates` 指定）"
            ) from None


@lru_cache(maxsize=32)  # by content, so that a template is parsed once for all documents
def _own_template(path: Path, saved: str, profile: Profile) -> TemplateSet:
    document = read_markdown(Source(path, saved))
    metadata = read_metadata(document, profile.vocabulary)
    parts = _parts(document, metadata, profile.vocabulary)
    if not parts:
        raise RfckitError(f"{display_path(path)}: has no section headings", f"{display_path(path)}: 没有章节标题")
    rows = {str(row.field): Label(row.label, row.label) for row in metadata.rows if row.field}
    template = Template(Label(path.name, path.name), tuple(rows), tuple(parts))
    return TemplateSet({path.name: template}, rows, parts, _leftovers(document, metadata))


def _parts(document: Document, metadata: Metadata, vocabulary: Vocabulary) -> dict[str, Part]:
    """The two outermost levels of headings. Deeper ones are advice."""
    parts: dict[str, Part] = {}
    above: list[tuple[int, str]] = []
    for heading in document.blocks:
        if not isinstance(heading, Heading) or heading is metadata.title:
            continue
        title, optional = vocabulary.regex(_OPTIONAL, re.IGNORECASE).subn("", heading.inline.text.text)
        above = [(level, key) for level, key in above if level < heading.level]
        if (key := heading_key(title, vocabulary)) and len(above) < 2:
            parent = above[0][1] if above else None
            parts.setdefault(key, Part(title, title, parent, bool(optional), (key,), (key,)))
            above.append((heading.level, key))
    return parts


def _leftovers(document: Document, metadata: Metadata) -> Leftovers:
    """A paragraph is an instruction, unless it has a link. A row that holds a version may be meant to stay."""
    paragraphs = [block.inline for block in document.blocks if isinstance(block, Paragraph)]
    lines = [line.strip() for inline in paragraphs if not inline.links for line in inline.text.text.split("\n")]
    values = [
        row.value.text
        for row in metadata.rows
        if row.field and (row.field not in ("version", "base") or not re.fullmatch(r"[!-~]*", row.value.text))
    ]
    values += [metadata.title.inline.text.text] if metadata.title else []
    return Leftovers(
        tuple(without_spaces(line) for line in lines if len(line.encode()) >= _SHORTEST_INSTRUCTION),
        tuple(map(without_spaces, filter(None, values))),
        tuple(inline.text.text for inline in paragraphs if inline.links),
    )
