"""Reads an RFC into its page without Sphinx's help, so that other processes can do it too."""

from dataclasses import dataclass, replace
from pathlib import Path

from rfckit.api.catalogue import Catalogue
from rfckit.dependencies import digest
from rfckit.documents.source import display_path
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


@dataclass(frozen=True, slots=True)
class PageReader:
    project: Project
    catalogue: Catalogue
    folder: Folder
    documents: Documents
    addresses: Addresses  # those of any page
    reports: dict[str, Reports]
    shared_inputs: str

    def __call__(self, docname: str) -> tuple[PageRecord, Page | None]:
        """Without a page if the RFC cannot be read."""
        path, tree = self.documents.rfcs[docname], self.folder.new_tree(self.project)
        name, reports = self.folder.name_of(path), self.reports_for(path)
        links = Links(path, tree, replace(self.addresses, here=docname), self.documents.docname_of)
        tree.files.note(reports.files(self.project.root))
        linter = Linter(self.project, self.catalogue, tree)
        try:
            context = linter.read(tree.read(path))
            entry, page = read_page(context, linter.check(context), docname, name, links, reports)
        except RfckitError as error:
            entry = SiteEntry(docname, name, path.name)
            return PageRecord(entry, tree.files.record(self.inputs(path)), {}, error=error.text), None
        return PageRecord(entry, tree.files.record(self.inputs(path)), links.attachments, tuple(links.warnings)), page

    def reports_for(self, path: Path) -> Reports:
        return self.reports.get(display_path(path), Reports([], [], []))

    def inputs(self, path: Path) -> dict[str, str]:
        """All that the page of the RFC at `path` depends on, other than files in the folder of RFCs."""
        return {"path": str(path), "site": self.shared_inputs, "reports": digest(repr(self.reports_for(path)).encode())}
