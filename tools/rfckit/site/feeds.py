"""The RFCs for programs: api/rfcs.json and an Atom feed."""

import datetime
import json
import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from rfckit.site.entry import SiteEntry
from rfckit.site.related import RelatedRfcs

JSON_FORMAT = 1
FEED_LENGTH = 50
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def rfcs_json(entries: Sequence[SiteEntry], related: Mapping[str, RelatedRfcs], url_of: Callable[[str], str]) -> bytes:
    rfcs = [
        {
            "path": entry.path,
            "url": url_of(entry.docname),
            "title": entry.title,
            "summary": entry.summary,
            "area": entry.area,
            "authors": entry.authors,
            "date": entry.date and entry.date.isoformat(),
            "status": entry.status,
            "apis": [api._asdict() for api in entry.apis],
            "findings": entry.findings,
            "guide": entry.guide,
            "number": entry.stated.number,
            "stated_status": entry.stated.status,
            "supersedes": [each.number for each in related[entry.docname].supersedes if each.number],
            "superseded_by": [each.number for each in related[entry.docname].superseded_by if each.number],
            "shipped_failures": [
                {
                    "api": each.apis[0] if each.law else None,
                    "law": each.law or None,
                    "line": each.line or None,
                    "device": each.device,
                    "reason": each.reason.en,
                    "anchor": each.anchor,
                }
                for each in entry.failures
            ],
        }
        for entry in entries
    ]
    return json.dumps({"format": JSON_FORMAT, "rfcs": rfcs}, ensure_ascii=False).encode() + b"\n"


def atom_feed(entries: Sequence[SiteEntry], url_of: Callable[[str], str], title: str, index: str, scope: str) -> bytes:
    """A feed of `entries`, which are newest first. Ids are made of `scope` and paths, so a new title keeps them."""
    dated = [(entry, entry.date) for entry in entries if entry.date][:FEED_LENGTH]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    newest = dated[0][1] if dated else datetime.date(1970, 1, 1)
    _describe(feed, f"urn:rfckit:{quote(scope)}", title, url_of(index), newest)
    _text(SubElement(feed, "author"), "name", title)
    for entry, date in dated:
        item = SubElement(feed, "entry")
        _describe(item, f"urn:rfckit:{quote(scope)}:{quote(entry.path)}", entry.title, url_of(entry.docname), date)
        _text(item, "summary", entry.summary)
        SubElement(item, "category", term=entry.area)
        for author in entry.authors:
            _text(SubElement(item, "author"), "name", author)
    content: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return content


def _describe(parent: Element, identity: str, title: str, url: str, date: datetime.date) -> None:
    _text(parent, "id", identity)
    _text(parent, "title", title)
    _text(parent, "updated", f"{date.isoformat()}T00:00:00Z")
    SubElement(parent, "link", href=url)


def _text(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _NOT_IN_XML.sub("", text)
