"""Sphinx's second phase: the pages, the files that they show, and what covers the whole site."""

import html
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from rfckit.documents.source import display_path, read_source
from rfckit.saved.writing import write_atomically
from rfckit.site import search
from rfckit.site.addresses import page_title
from rfckit.site.entry import Status
from rfckit.site.feeds import atom_feed, rfcs_json
from rfckit.site.indexes import INDEXES
from rfckit.site.links import attachment_name
from rfckit.site.markup.code import highlighted
from rfckit.site.markup.slots import text_of
from rfckit.site.output import keep_only
from rfckit.site.state import Site, records_of, relations_of
from rfckit.site.templating import render

Generated = tuple[str, dict[str, Any], str]


def write_page(
    site: Site, app: Sphinx, name: str, _template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    documents = site.documents
    context["rfckit_index"] = site.index
    context["rfckit_manual"] = app.config.root_doc if app.config.root_doc not in documents.blanks else None
    if name in documents.blanks:
        context["sourcename"] = ""
    if doctree is None or name == site.index:
        return
    if name in documents.rfcs:
        byline, text = _write_rfc(site, name, doctree, context)
    else:
        context["rfckit_in_manual"] = name not in documents.api_pages
        byline = "Manual" if context["rfckit_in_manual"] else "Reference implementation"
        text = text_of(context["body"].partition("</h1>")[2]).replace("¶", "")
    title, url = app.env.titles[name].astext(), app.builder.get_target_uri(name)
    search.note_page(Path(app.doctreedir, "rfckit-search"), name, url, title, byline, text)


def _write_rfc(site: Site, name: str, doctree: nodes.document, context: dict[str, Any]) -> tuple[str, str]:
    """Puts an RFC's body in `context`. Returns the line that search shows under its title, and the text to index."""
    record, page = records_of(site.app.env)[name], doctree["rfckit_page"]
    entry, addresses = record.entry, site.addresses(name)
    if page is None:
        cause = record.error.removeprefix(display_path(site.documents.rfcs[name]))
        context.update(body=render("unreadable.html", entry=entry, cause=cause), rfckit_language="en")
        return entry.area, ""
    api_page = next((page for page, rfc in site.documents.api_pages.items() if rfc == name), None)
    related = relations_of(site.app.env)[name]
    body = render("rfc.html", entry=entry, page=page, related=related, to=addresses, api_page=api_page)
    context.update(body=body, rfckit_language=page.language, rfckit_summary=entry.summary)
    byline = " · ".join(filter(None, (entry.area, ", ".join(entry.authors), str(entry.date or ""), entry.status)))
    return byline, " ".join([page.text, *(api.name for api in entry.apis)])


def generated_pages(site: Site, app: Sphinx) -> Iterator[Generated]:
    yield from _index_pages(site)
    shards = sorted({search.shard_of(name) for name in app.env.found_docs - {site.index}})
    yield _page("search", "Search", "search.html", shards=shards, to=site.addresses("search"))
    for name in (name for name, is_text in _attachments(app).items() if is_text):
        file = site.folder.root / name
        lines = highlighted(read_source(file).text, file.suffix[1:].lower()).removesuffix("\n").split("\n")
        yield _page(attachment_name(name, True), page_title(name, app.config.html_theme), "file.html", lines=lines)


def _index_pages(site: Site) -> Iterator[Generated]:
    entries = site.entries()
    names = {site.index if name == "by-date" else name: index for name, index in INDEXES.items()}
    facts = {
        "count": sum(not entry.guide for entry in entries),
        "statuses": sorted(Counter(entry.status for entry in entries if entry.status).items()),
        "all_statuses": get_args(Status),
        "areas": sorted({entry.area for entry in entries}, key=str.casefold),
        "release": site.catalogue.index,
        "indexes": {name: label for name, (label, _) in names.items()},
    }
    for name, (label, group) in names.items():
        title, to = site.app.config.project if name == site.index else f"RFCs by {label}", site.addresses(name)
        urls = {entry.docname: to.page(entry.docname) for entry in entries}
        yield _page(
            name, title, "index.html", groups=group(entries), by_api=name == "by-api", to=to, urls=urls, **facts
        )


def _page(name: str, title: str, template: str, **values: object) -> Generated:
    body = render(template, title=title, **values)
    return name, {"title": html.escape(title), "body": body, "rfckit_language": "en"}, "page.html"


def finish_writing(site: Site, app: Sphinx, error: Exception | None) -> None:
    builder, output = app.builder, Path(app.outdir)
    if error or not isinstance(builder, StandaloneHTMLBuilder):
        return
    attachments, entries = _attachments(app), site.entries()
    pages = [*app.env.found_docs, *(attachment_name(name, True) for name, is_text in attachments.items() if is_text)]
    copies = {attachment_name(name, False): name for name, is_text in attachments.items() if not is_text}
    for published, name in copies.items():
        _copy(site.folder.root / name, output / published)
    base = site.settings.url or app.config.html_baseurl

    def url_of(page: str) -> str:
        return (f"{base.rstrip('/')}/" if base else "") + builder.get_target_uri(page)

    (output / "api").mkdir(exist_ok=True)
    write_atomically(output / "api" / "rfcs.json", rfcs_json(entries, url_of))
    write_atomically(output / "feed.xml", atom_feed(entries, url_of, app.config.project, site.index))
    (output / ".nojekyll").touch()  # or GitHub Pages hides `_static`
    keep_only(output, [*copies, *(builder.get_output_path(page).relative_to(output).as_posix() for page in pages)])
    search.build_index(Path(app.doctreedir, "rfckit-search"), output / "_search", app.env.found_docs)


def _attachments(app: Sphinx) -> dict[str, bool]:
    return {name: is_text for record in records_of(app.env).values() for name, is_text in record.attachments.items()}


def _copy(file: Path, copy: Path) -> None:
    """Copies a file that has changed. Its permissions are not copied, so that the copy can always be replaced."""
    status = file.stat()
    if not copy.is_file() or (copy.stat().st_mtime_ns, copy.stat().st_size) != (status.st_mtime_ns, status.st_size):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
