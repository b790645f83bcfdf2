"""Sphinx's second phase: each document's page, the files that the pages show, and the files for programs."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from rfckit.documents.source import display_path
from rfckit.saved.writing import write_atomically
from rfckit.site.feeds import atom_feed, rfcs_json
from rfckit.site.links import attachment_name
from rfckit.site.markup.slots import text_of
from rfckit.site.output import keep_only
from rfckit.site.page import Page
from rfckit.site.search import write_texts
from rfckit.site.state import Site
from rfckit.site.templating import render


def write_page(
    site: Site, app: Sphinx, name: str, _template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    documents = site.documents
    context.update(rfckit_index=site.index, rfckit_speech=site.settings.language, rfckit_say=site.say)
    context["rfckit_has_apis"] = bool(site.project.profile.package)
    context["rfckit_manual"] = app.config.root_doc if app.config.root_doc not in documents.blanks else None
    if name in documents.blanks:
        context["sourcename"] = ""
    if doctree is None:
        site.generated.add(name)
    elif name in documents.rfcs:
        _write_rfc(site, name, doctree["rfckit_page"], context)
    elif name not in documents.blanks or name in documents.api_pages:
        context["rfckit_in_manual"] = name not in documents.api_pages
        byline = site.say("Manual" if context["rfckit_in_manual"] else "Reference implementation")
        text = text_of(context["body"].partition("</h1>")[2]).replace("¶", "")
        site.make_searchable(name, app.env.titles[name].astext(), byline, text)


def _write_rfc(site: Site, name: str, page: Page | None, context: dict[str, Any]) -> None:
    """Puts an RFC's body in `context`, and its text in the search. `page` is None if it could not be read."""
    record, language = site.kept.records[name], site.settings.language
    entry = record.entry
    if page is None:
        error = record.error.in_language(language) if record.error else ""
        cause = error.removeprefix(display_path(site.documents.rfcs[name]))
        context.update(body=render("unreadable.html", language, entry=entry, cause=cause), rfckit_language=language)
        site.make_searchable(name, entry.title, entry.area, "", path=entry.path)
        return
    api_page = next((page for page, rfc in site.documents.api_pages.items() if rfc == name), None)
    related, to = site.kept.relations[name], site.addresses(name)
    body = render("rfc.html", language, entry=entry, page=page, related=related, to=to, api_page=api_page)
    context.update(body=body, rfckit_language=page.language, rfckit_summary=entry.summary)
    status = entry.label and site.say(entry.label)
    facts = (entry.area, ", ".join(entry.authors), str(entry.date or ""), entry.stated.status, status)
    names = [api.name for api in entry.apis] + [api.shipped_as for api in entry.apis if api.shipped_as]
    about = {"names": names, "parameters": page.parameters, "path": entry.path, "number": entry.stated.number or ""}
    site.make_searchable(name, entry.title, " · ".join(filter(None, facts)), page.front.text, **about)


def finish_writing(site: Site, app: Sphinx, error: Exception | None) -> None:
    builder, output = app.builder, Path(app.outdir)
    if error or not isinstance(builder, StandaloneHTMLBuilder):
        return
    attachments, entries = site.attachments(), site.entries()
    pages = [*app.env.found_docs, *site.generated]
    copies = {attachment_name(name, False): name for name, is_text in attachments.items() if not is_text}
    for published, name in copies.items():
        _copy(site.folder.root / name, output / published)
    base = site.settings.url or app.config.html_baseurl

    def url_of(page: str) -> str:
        return (f"{base.rstrip('/')}/" if base else "") + builder.get_target_uri(page)

    (output / "api").mkdir(exist_ok=True)
    write_atomically(output / "api" / "rfcs.json", rfcs_json(entries, site.kept.relations, url_of))
    write_atomically(output / "feed.xml", atom_feed(entries, url_of, app.config.project, site.index, site.feed_scope))
    (output / ".nojekyll").touch()  # or GitHub Pages hides `_static`
    keep_only(output, [*copies, *(builder.get_output_path(page).relative_to(output).as_posix() for page in pages)])
    write_texts(site.kept_texts, output, pages)


def _copy(file: Path, copy: Path) -> None:
    """Copies a file that has changed. Its permissions are not copied, so that the copy can always be replaced."""
    if not copy.is_file() or copy.read_bytes() != file.read_bytes():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
