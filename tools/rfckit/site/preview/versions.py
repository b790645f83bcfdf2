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
from rfckit.linting.linter import Linter
from rfckit.site.entry import SiteEntry
from rfckit.site.evidence.reports import Reports
from rfckit.site.links import Links
from rfckit.site.page import Page, read_page
from rfckit.site.preview.elements import Element, parse
from rfckit.site.state import Site

PAGE = "index"


class Version(NamedTuple):
    analysis: Analysis
    findings: list[Finding]
    entry: SiteEntry
    page: Page

    def content(self, address: str) -> Element:
        """The title, the table and the body. Links within the RFC lead to its own page, at `address`."""
        page = self.page
        rows = "".join(f"<tr><th>{html.escape(row.label)}</th><td>{row.value}</td></tr>" for row in page.card)
        title = f"<h2>{page.title_html}</h2>" if page.title_html else ""
        markup = title + (rows and f"<table><tbody>{rows}</tbody></table>") + page.body
        return parse(markup, lambda href: html.escape(address) + href if href.startswith("#") else href)


def read_version(site: Site, side: Linter, path: Path) -> Version | None:
    """None if that side has no such file, or cannot read it. As for any page, nothing outside the folder is read."""
    files = RecordingTree(side.tree, site.project.root, stamps=True)
    tree = dataclasses.replace(site.folder.new_tree(site.project), files=files)
    linter, name = replace(side, tree=tree), site.folder.name_of(path)
    links = Links(path, tree, site.addresses(PAGE), site.documents.docname_of)
    try:
        context = linter.read(tree.read(path))
        entry, page = read_page(path, site.documents.docname_of(path) or "", name, linter, links, Reports([], []))
        return Version(context.analysis, linter.check(context), entry, page)
    except RfckitError:
        return None
