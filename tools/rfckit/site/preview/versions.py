"""One RFC as it stands on one side of a change."""

import dataclasses
import html
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.analysis.analysis import Analysis
from rfckit.dependencies import RecordingTree
from rfckit.errors import RfckitError
from rfckit.findings import Finding
from rfckit.gate.sides import Sides
from rfckit.site.entry import SiteEntry
from rfckit.site.evidence.reports import Reports
from rfckit.site.folder import FolderTree
from rfckit.site.links import REMOTE, Links
from rfckit.site.markup.slots import LINE
from rfckit.site.page import Page, read_page
from rfckit.site.preview.elements import Element, parse
from rfckit.site.preview.files import PAGE, old_picture
from rfckit.site.state import Site


class Version(NamedTuple):
    analysis: Analysis
    findings: list[Finding]
    entry: SiteEntry
    page: Page

    def content(self, address: str) -> Element:
        """The title, the table and the body. Links within the RFC lead to its own page, at `address`."""
        front = self.page.front
        rows = "".join(f"<tr><th>{html.escape(row.label)}</th><td>{row.value}</td></tr>" for row in front.card)
        markup = (
            f"<h2>{front.title}</h2>" + (rows and f"<table><tbody>{rows}</tbody></table>") + LINE.sub("", front.body)
        )
        return parse(markup, lambda href: html.escape(address) + href if href.startswith("#") else href)


class _BaseLinks(Links):
    """Gives the base's version of each picture that has changed, or that the site no longer publishes."""

    def __init__(self, path: Path, tree: FolderTree, site: Site, sides: Sides) -> None:
        super().__init__(path, tree, site.addresses(PAGE), site.documents.docname_of)
        self._site, self._sides = site, sides

    def image(self, written: str) -> str | None:
        site, file = self._site, self.target(written.strip().partition("#")[0])
        if REMOTE.match(written.strip()) or not site.folder.holds(file):
            return super().image(written)
        is_published = file.suffix.lower() == ".svg" or site.folder.name_of(file) in site.attachments()
        if is_published and self._sides.change.locate(file) not in self._sides.change.files:
            return super().image(written)
        return old_picture(site, self._sides, file)


def read_version(site: Site, sides: Sides, path: Path, *, old: bool = False) -> Version | None:
    """None if that side has no such file, or cannot read it. As for any page, nothing outside the folder is read."""
    side = sides.base if old else sides.head
    files = RecordingTree(side.tree, site.project.root, stamps=True)
    tree = dataclasses.replace(site.folder.new_tree(site.project), files=files)
    linter, name = replace(side, tree=tree), site.folder.name_of(path)
    to = site.addresses(PAGE)
    links = _BaseLinks(path, tree, site, sides) if old else Links(path, tree, to, site.documents.docname_of)
    try:
        context = linter.read(tree.read(path))
        findings, docname = linter.check(context), site.documents.docname_of(path) or ""
        return Version(
            context.analysis, findings, *read_page(context, findings, docname, name, links, Reports([], [], []))
        )
    except RfckitError:
        return None
