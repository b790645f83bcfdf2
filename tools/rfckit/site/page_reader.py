"""Reads an RFC into its page without Sphinx's help, so that other processes can do it too."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from rfckit.api.catalogue import Catalogue
from rfckit.errors import RfckitError
from rfckit.linting.linter import Linter
from rfckit.project import Project
from rfckit.site.addresses import Addresses
from rfckit.site.documents import Documents
from rfckit.site.entry import PageRecord, SiteEntry
from rfckit.site.evidence.reports import Reports
from rfckit.site.folder import Folder
from rfckit.site.links import Links
from rfckit.site.page import Page, read_page

ReadRfc = tuple[PageRecord, Page | None]  # without a page if the RFC cannot be read


class PageOrder(NamedTuple):
    docname: str
    reports: Reports
    inputs: dict[str, str]  # what the page depends on, other than files in the folder


@dataclass(frozen=True, slots=True)
class PageReader:
    project: Project
    catalogue: Catalogue
    folder: Folder
    documents: Documents
    addresses: Addresses  # those of any page

    def __call__(self, order: PageOrder) -> ReadRfc:
        docname, reports, inputs = order
        path = self.documents.rfcs[docname]
        name, tree = self.folder.name_of(path), self.folder.new_tree(self.project)
        links = Links(path, tree, replace(self.addresses, here=docname), self.documents.docname_of)
        tree.files.note(reports.files(self.project.root))
        linter = Linter(self.project, self.catalogue, tree)
        try:
            entry, page = read_page(path, docname, name, linter, links, reports)
        except RfckitError as error:
            return PageRecord(
                SiteEntry(docname, name, path.name), tree.files.record(inputs), {}, error=str(error)
            ), None
        return PageRecord(entry, tree.files.record(inputs), links.attachments, tuple(links.warnings)), page
