"""Sphinx's first phase: which RFCs there are, which have changed, and what each says."""

from collections.abc import Collection
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.parallel import map_on_cores
from rfckit.reports.terminal import harmless
from rfckit.site.addresses import page_title
from rfckit.site.folder import stamps_of
from rfckit.site.module_pages import module_pages
from rfckit.site.page_reader import PageOrder, PageReader
from rfckit.site.related import relate
from rfckit.site.state import Site, records_of, relations_of, stamps_in

PAGES_FOR_A_PROCESS = 20
_logger = logging.getLogger("rfckit.site")


def find_rfcs(site: Site, app: Sphinx) -> None:
    documents, root = site.documents, site.folder.root
    listing = site.folder.listing(site.project, (site.output, Path(app.srcdir)))
    modules = module_pages(site.reports).values()
    if not listing.rfcs and not listing.errors and not modules:
        listing.errors.append(f"{display_path(root)}: no RFCs in this folder")
        if not records_of(app.env):  # else the last RFC has just been deleted, and its page must go
            raise RfckitError(listing.errors[0])
    app.project = app.env.project = documents
    app.env.find_files(app.config, app.builder)  # the manual, whose pages keep their names
    is_free = "index" not in documents.docnames
    site.index = "index" if is_free and not app.config.rfckit_base else "by-date"  # a preview opens on the changes
    documents.add_rfcs(listing.rfcs, Path(app.srcdir) if root.is_relative_to(app.srcdir) else root)
    if is_free and app.config.root_doc == "index":
        documents.blanks.add("index")  # Sphinx needs a root, and the index is written over it
    _report(app, listing.doubts, listing.errors)
    named = any(site.named_reports.values())
    if named and not modules and site.reports.keys().isdisjoint(map(display_path, listing.rfcs)):
        cause = f"the reports hold no result for an RFC in {display_path(root)}"
        _report(app, [f"{cause}; build from the folder or with the settings that they were saved with"], [])


def outdated(site: Site, app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    def changed(docname: str, path: Path) -> bool:
        record = records_of(env).get(docname)
        return record is None or bool(record.dependencies.changes(site.project.root, site.inputs(path)))

    rfcs = {docname for docname, path in site.documents.rfcs.items() if changed(docname, path)}
    manual = [docname for docname, stamp in _manual_stamps(site).items() if stamps_in(env).get(docname) != stamp]
    return [*rfcs, *manual, *site.documents.api_pages]  # what an implementation imports is known only by importing it


def _manual_stamps(site: Site) -> dict[str, str]:
    """The state of the files that each page of the manual is made from. Sphinx itself notices only newer files."""
    env = site.app.env
    return {
        docname: stamps_of([env.doc2path(docname), *(env.srcdir / each for each in env.dependencies.get(docname, ()))])
        for docname in env.found_docs - site.documents.blanks
    }


def fill(site: Site, app: Sphinx, doctree: nodes.document) -> None:
    """Reads an RFC. Its doctree gets only the title as a node, and carries the finished page as an attribute."""
    docname = app.env.docname
    if docname in site.documents.blanks:
        app.env.metadata[docname]["orphan"] = ""
    if docname not in site.documents.rfcs:
        return
    ready = site.read_ahead.pop(docname, None)
    record, page = ready or _reader(site)(_order(site, docname))
    records_of(app.env)[docname] = record
    doctree["rfckit_page"] = page
    doctree += nodes.section("", nodes.title("", page_title(record.entry.title, app.config.html_theme)), ids=["rfc"])
    anchors = {heading.anchor: (None, heading.anchor, heading.text) for heading in page.headings} if page else {}
    app.env.metadata[docname]["myst_slugs"] = anchors  # so the manual can link to a heading


def read_ahead(site: Site, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Reads the RFCs among `docnames` on several cores, if there are enough of them to repay starting a process.

    Sphinx's own parallel build needs `fork`, and starts cold again for each handful of pages.
    """
    rfcs = [docname for docname in docnames if docname in site.documents.rfcs]
    if (processes := min(app.config.rfckit_jobs, len(rfcs) // PAGES_FOR_A_PROCESS)) > 1:
        pages = map_on_cores(_reader(site), [_order(site, docname) for docname in rfcs], processes)
        site.read_ahead.update(zip(rfcs, pages, strict=True))


def _reader(site: Site) -> PageReader:
    return PageReader(site.project, site.catalogue, site.folder, site.documents, site.addresses(site.index))


def _order(site: Site, docname: str) -> PageOrder:
    path = site.documents.rfcs[docname]
    return PageOrder(docname, site.reports_for(path), site.inputs(path))


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    records_of(env).pop(docname, None)


def merge(app: Sphinx, env: BuildEnvironment, docnames: Collection[str], other: BuildEnvironment) -> None:
    records_of(env).update({name: record for name, record in records_of(other).items() if name in docnames})


def finish_reading(site: Site, app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The pages to write again because their neighbours changed. Warnings are repeated, so a rebuild hides none."""
    for _, record in sorted(records_of(env).items()):
        _report(app, record.warnings, [record.error] if record.error else [])
    stamps_in(env).update(_manual_stamps(site))
    before, now = relations_of(env), relate(site.entries())
    changed = [docname for docname, related in now.items() if before.get(docname) != related]
    before.clear()
    before.update(now)
    return changed


def _report(app: Sphinx, warnings: Collection[str], errors: Collection[str]) -> None:
    for warning in warnings:
        _logger.warning("%s", harmless(warning), type="rfckit")
    for error in errors:
        _logger.error("%s", harmless(error))
        app.statuscode = 2
