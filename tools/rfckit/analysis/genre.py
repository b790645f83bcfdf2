"""Decides what a document is for, which its syntax alone does not tell."""

import re
from pathlib import Path
from typing import Literal

from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.metadata.dates import parse_date
from rfckit.analysis.metadata.facts import number_in_name
from rfckit.documents.model import Directive, Document, Heading, Kind
from rfckit.documents.source import absolute_path, relative_path
from rfckit.project import Project

# template: what RFCs are copied from; api_page: a page of the API reference; manual: other prose, such as a README.
Genre = Literal["rfc", "template", "manual", "api_page", "docstrings", "config"]
WRITTEN_IN: dict[Genre, tuple[Kind, ...]] = {
    "rfc": ("markdown", "rest"),
    "template": ("markdown", "rest"),
    "manual": ("markdown", "rest"),
    "api_page": ("rest",),
    "docstrings": ("python",),
    "config": ("yaml",),
}


def genre_of(document: Document, project: Project) -> Genre:
    if document.kind == "python":
        return "docstrings"
    if document.kind == "yaml":
        return "config"
    path = document.source.path
    if document.kind == "rest" and not _is_headed_as_an_rfc(document, project):
        return "api_page" if _declares_an_api(document) else "manual"
    if _is_template(path, project):
        return "template"
    return "manual" if project.profile.vocabulary.regex("(?i)<genre.manual>").fullmatch(path.stem) else "rfc"


def _is_headed_as_an_rfc(document: Document, project: Project) -> bool:
    """Most reST is a manual, so an RFC must show what it is: by its metadata, its file name or a `Proposal` heading."""
    vocabulary, path = project.profile.vocabulary, document.source.path
    fields = {row.field for row in read_metadata(document, vocabulary).rows}
    if fields & {"status", "number", "api"} or fields >= {"author", "date"}:
        return True
    headings = (block.inline.text.text for block in document.blocks if isinstance(block, Heading))
    proposes = any(map(vocabulary.regex("(?i)<genre.proposal>").fullmatch, headings))
    return proposes or bool(number_in_name(path) or parse_date(path.name[:10], vocabulary))


def _declares_an_api(document: Document) -> bool:
    """Whether the page has a directive such as `py:function`, or the line that copies an example from a docstring."""
    declares = any(isinstance(block, Directive) and block.argument for block in document.blocks)
    return declares or "COPY-FROM" in document.source.text


def _is_template(path: Path, project: Project) -> bool:
    named = project.profile.vocabulary.regex(r"(?!\d{8})<genre.template>", re.IGNORECASE).fullmatch(path.stem)
    if named or absolute_path(path).parent.name.lower() == "templates":
        return True
    return any(not relative_path(path, project.root / own).strip(".") for own in project.settings.templates)
