"""Decides what a document is for, which its syntax alone does not tell."""

import os
import re
from pathlib import Path
from typing import Literal

from rfckit.documents.model import Directive, Document, Kind
from rfckit.project import Project

# template: what RFCs are copied from; api_page: a page of the API reference; manual: other prose, such as a README.
Genre = Literal["rfc", "template", "manual", "api_page", "docstrings", "config"]
WRITTEN_IN: dict[Genre, tuple[Kind, ...]] = {
    "rfc": ("markdown",),
    "template": ("markdown",),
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
    if document.kind == "rest":
        return "api_page" if _declares_an_api(document) else "manual"
    if _is_template(document.source.path, project):
        return "template"
    return "manual" if document.source.path.stem.lower() == "readme" else "rfc"


def _declares_an_api(document: Document) -> bool:
    """Whether the page has a directive such as `py:function`, or the line that copies an example from a docstring."""
    declares = any(isinstance(block, Directive) and block.argument for block in document.blocks)
    return declares or "COPY-FROM" in document.source.text


def _is_template(path: Path, project: Project) -> bool:
    named = project.profile.vocabulary.regex(r"(?!\d{8})<genre.template>", re.IGNORECASE).fullmatch(path.stem)
    if named or path.parent.name.lower() == "templates":
        return True
    return any(not os.path.relpath(path, project.root / own).strip(".") for own in project.settings.templates)
