"""Sphinx's first phase: which RFCs there are, which have changed, and what each says."""

from collections.abc import Iterable
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from rfckit.dependencies import stamps_of
from rfckit.documents.source import display_path
from rfckit.errors import error_at
from rfckit.language import Text
from rfckit.parallel import map_on_cores
from rfckit.reports.terminal import harmless
from rfckit.site.addresses import page_title
from rfckit.site.module_pages import module_pages
from rfckit.site.related import relate
from rfckit.site.state import Site

PAGES_FOR_A_PROCESS = 20
_logger = logging.getLogger("rfckit.site")


def find_rfcs(site: Site, app: Sphinx) -> None:
    documents, root = site.documents, site.folder.root
    listing = site.folder.listing(site.project, (site.output, Path(app.srcdir)))
    modules = module_pages(site.reports).values()
    if not listing.rfcs and not listing.errors and not modules:
        empty = error_at(display_path(root), Text("no RFCs in this folder", "这个文件夹中没有 RFC"))
        if not site.kept.records:  # else the last RFC has just been deleted, and its page must go
            raise empty
        listing.errors.append(str(empty))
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
        name = display_path(root)
        warning = Text(
            f"the reports hold no result for an RFC in {name}; build from the folder or with the settings that they"
            " were saved with",
            f"报告中没有 {name} 下任何 RFC 的结果；请在保存报告时的文件夹中构建，或使用当时的设置",
        )
        _report(app, [warning.localized()], [])


def outdated(site: Site, app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    def changed(docname: str, path: Path) -> bool:
        record = site.kept.records.get(docname)
        return record is None or bool(record.dependencies.changes(site.project.root, site.reader.inputs(path)))

    rfcs = {docname for docname, path in site.documents.rfcs.items() if changed(docname, path)}
    manual = [docname for docname, stamp in _manual_stamps(site).items() if site.kept.stamps.get(docname) != stamp]
    return [*rfcs, *manual, *site.documents.api_pages]  # what an implementation imports is known only by importing it


def _manual_stamps(site: Site) -> dict[str, str]:
    """The state of the files that each page of the manual is made from. Sphinx itself notices only newer files."""
    env = site.app.env
    return {
        docname: stamps_of([env.doc2path(docname), *(env.srcdir / each for each in env.dependencies.get(docname, ()))])
        for docname in env.found_docs - site.documents.blanks
    }


def read_rfcs(site: Site, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Reads the RFCs among `docnames`, on several cores if there are enough of them to repay starting a process.

    Sphinx's own parallel build needs `fork`, and starts cold again for each handful of pages.
    """
    site.kept.records = {name: record for name, record in site.kept.records.items() if name in site.documents.rfcs}
    rfcs = [docname for docname in docnames if docname in site.documents.rfcs]
    processes = min(max(app.config.rfckit_jobs, app.parallel), len(rfcs) // PAGES_FOR_A_PROCESS)
    for docname, (record, page) in zip(rfcs, map_on_cores(site.reader, rfcs, processes), strict=True):
        site.kept.records[docname], site.pages[docname] = record, page


def fill(site: Site, app: Sphinx, doctree: nodes.document) -> None:
    """An RFC's doctree gets only the title as a node, and carries the finished page as an attribute."""
    docname = app.env.docname
    if docname in site.documents.blanks:
        app.env.metadata[docname]["orphan"] = ""
    if docname not in site.documents.rfcs:
        return
    page = doctree["rfckit_page"] = site.pages.pop(docname)
    title = page_title(site.kept.records[docname].entry.title, app.config.html_theme)
    doctree += nodes.section("", nodes.title("", title), ids=["rfc"])
    anchors = {item.anchor: (None, item.anchor, item.text) for item in page.front.headings} if page else {}
    app.env.metadata[docname]["myst_slugs"] = anchors  # so the manual can link to a heading


def finish_reading(site: Site, app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The pages to write again because their neighbours changed. Warnings are repeated, so a rebuild hides none."""
    for _, record in sorted(site.kept.records.items()):
        _report(app, map(Text.localized, record.warnings), [record.error.localized()] if record.error else [])
    site.kept.stamps = _manual_stamps(site)
    before, site.kept.relations = site.kept.relations, relate(site.entries())
    return [docname for docname, related in site.kept.relations.items() if before.get(docname) != related]


def _report(app: Sphinx, warnings: Iterable[str], errors: Iterable[str]) -> None:
    for warning in warnings:
        _logger.warning("%s", harmless(warning), type="rfckit")
    for error in errors:
        _logger.error("%s", harmless(error))
        app.statuscode = 2
