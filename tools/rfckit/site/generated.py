"""The pages that stand for no document: indexes, search, rules and linked text files."""

import html
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from sphinx.application import Sphinx

from rfckit.analysis.shipping import Status
from rfckit.documents.source import read_source
from rfckit.linting.manual import rule_page
from rfckit.rules.registry import all_rules
from rfckit.site.addresses import page_title, rule_page_name
from rfckit.site.authors import usual_names
from rfckit.site.entry import FAILS, NOT_COMPARED
from rfckit.site.indexes import FAILURES, INDEXES
from rfckit.site.links import attachment_name
from rfckit.site.markup.code import highlighted
from rfckit.site.markup.render import render_alone
from rfckit.site.markup.slots import text_of
from rfckit.site.module_pages import bug_reports, module_pages
from rfckit.site.search import TEXTS
from rfckit.site.state import Site
from rfckit.site.templating import render

Generated = tuple[str, dict[str, Any], str]  # a page's name, its context and the theme's template


def generated_pages(site: Site, app: Sphinx) -> Iterator[Generated]:
    yield from _index_pages(site)
    yield from _rule_pages(site)
    for name, module in module_pages(site.reports).items():
        reports = site.reports[module].verifies
        bugs = [bug_reports(report, site.settings.language) for report in reports]
        yield generated_page(site, name, module, "module.html", reports=reports, bugs=bugs)
    yield generated_page(site, "search", site.say("Search"), "search.html", texts=TEXTS)
    for name in (name for name, is_text in site.attachments().items() if is_text):
        file, title = site.folder.root / name, page_title(name, app.config.html_theme)
        lines = highlighted(read_source(file).text, file.suffix[1:].lower()).removesuffix("\n").split("\n")
        yield generated_page(site, attachment_name(name, True), title, "file.html", lines=lines)


def generated_page(site: Site, name: str, title: str, template: str, **values: object) -> Generated:
    """The page `name`, whose body is `template`. That also gets `title`, and `to` for addresses."""
    body = render(template, site.settings.language, title=title, to=site.addresses(name), **values)
    return name, {"title": html.escape(title), "body": body, "rfckit_language": site.settings.language}, "page.html"


def _index_pages(site: Site) -> Iterator[Generated]:
    entries = site.entries()
    names = {site.index if name == "by-date" else name: index for name, index in INDEXES.items()}
    if not site.project.profile.package:
        del names["by-api"]
    failing = [entry for entry in entries if entry.failures]
    statuses = sorted(Counter(entry.label for entry in entries if entry.label).items())
    facts = {
        "count": sum(not entry.guide for entry in entries),
        "guides": sum(entry.guide for entry in entries),
        "statuses": [*statuses, (FAILS, len(failing))] if failing else statuses,
        "labels": [*get_args(Status), NOT_COMPARED, FAILS],
        "stated": sorted({entry.stated.status.capitalize() for entry in entries if entry.stated.status}),
        "numbered": any(entry.stated.number for entry in entries),
        "people": usual_names(author for entry in entries for author in entry.authors),
        "related": site.kept.relations,
        "areas": sorted({entry.area for entry in entries}, key=str.casefold),
        "modules": module_pages(site.reports),
        "release": site.catalogue.index,
        "tabs": {name: f"By {label}" for name, (label, _) in names.items()}
        | ({FAILURES: "Failures"} if failing else {}),
    }
    for name, (label, group) in names.items():
        title = site.app.config.project if name == site.index else site.say(f"RFCs by {label}")
        to = site.addresses(name)
        links = {"urls": {entry.docname: to.page(entry.docname) for entry in entries}, "authors": to.page("by-author")}
        yield generated_page(
            site, name, title, "index.html", groups=group(entries), by_api=name == "by-api", **links, **facts
        )
    title = site.say("Shipped APIs that fail their RFCs")
    yield generated_page(site, FAILURES, title, "failures.html", failing=failing, **facts)


def _rule_pages(site: Site) -> Iterator[Generated]:
    """Those of the rules that a finding links to, or of all if conf.py says so."""
    entries = site.entries()
    for name, rule in all_rules().items():
        if (found_in := [entry for entry in entries if name in entry.rules]) or site.app.config.rfckit_all_rules:
            below_title = rule_page(rule, site.settings.language).partition("\n")[2]
            body, page = render_alone(below_title), rule_page_name(name)
            site.make_searchable(page, name, site.say("Lint rule"), text_of(body), names=[name])
            yield generated_page(site, page, name, "rule.html", body=body, found_in=found_in)
