"""Other projects' RFCs: their metadata on the card, in the indexes and in the JSON, and pages of reST."""

import pytest
from playwright.sync_api import expect

FILES = {
    "secret.txt": "the-private-words",
    "rfcs/a.md": """---
rfc: 7
title: Front matter
author: Ann Lee (@ann), Bo Chen
status: Final
created: 2024-01-02
discussions-to: https://a.example/t/__x__
---

## Abstract

Text.
""",
    "rfcs/0008-bullets.md": """# Bullets

- Start Date: 2024-02-03
- Status: draft
- Author: Ann Lee
- Issue: [here][ann]
- Replaces: 7

## Summary

Text.

[ann]: https://a.example/ann
""",
    "rfcs/nep-0010.rst": """=====================
NEP 10 — Fields
=====================

:Author: C. Wu <cy@a.example>
:Status: Draft
:Created: 2024-03-04
:Superseded-By: 99
:Resolution: `the vote <https://a.example/vote>`_

Abstract
--------

See `the other <a.md>`_, :nosuch:`readable` and ``code``.

.. include:: ../secret.txt

.. raw:: html

   <script>alert(1)</script>
""",
}


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once(FILES)


def card(page):
    return {label.text: label.find_next("dd").text.strip() for label in page.select(".rfc-card dt")}


def test_the_json_has_what_each_rfc_states(site):
    fields = ("title", "number", "authors", "date", "stated_status", "supersedes", "superseded_by")
    assert {path: [entry[name] for name in fields] for path, entry in site.entries().items()} == {
        "a.md": ["Front matter", "7", ["Ann Lee (ann)", "Bo Chen"], "2024-01-02", "Final", [], ["8"]],
        "0008-bullets.md": ["Bullets", "8", ["Ann Lee"], "2024-02-03", "draft", ["7"], []],
        "nep-0010.rst": ["NEP 10 — Fields", "10", ["C. Wu"], "2024-03-04", "Draft", [], ["99"]],
    }


@pytest.mark.parametrize(
    ("name", "label", "value", "link"),
    [
        ("a", "author", "Ann Lee (@ann), Bo Chen", "https://a.example/t/__x"),
        ("0008-bullets", "Start Date", "2024-02-03", "https://a.example/ann"),
        ("nep-0010", "Author", "C. Wu <cy@a.example>", "https://a.example/vote"),
    ],
)
def test_the_metadata_moves_to_the_card(site, name, label, value, link):
    page = site.page(name)
    assert card(page)[label] == value
    assert page.select(f'.rfc-card a[href^="{link}"]')
    assert card(page)["Stated status"].lower() in ("final", "draft")
    assert page.article.text.strip().startswith(("Abstract#", "Summary#"))


def test_the_options_of_rest_markup_are_no_rows_of_the_card(publish):
    markup = (
        ".. role:: py(code)\n   :language: python\n\n.. |badge| image:: https://a.org/b.svg\n   :target: https://a.org"
    )
    page = publish({"rfcs/rfc.rst": f"Title\n=====\n\n:Author: Ann\n\n{markup}\n\n:Status: Draft\n"}).page()
    assert [label.text for label in page.select(".rfc-card dl:first-child dt")] == ["Author", "Status"]


def test_a_long_finding_is_marked_up_to_the_end_of_a_word(publish):
    page = publish(
        {"rfcs/rfc.rst": f"Title\n=====\n\n{'lengthy ' * 20}end.\n", "doc8.ini": "[doc8]\nmax-line-length=79"}
    ).prose()
    assert page.mark.text.split() == ["lengthy"] * 13


def test_rest_is_published_under_the_same_guards(site):
    prose = site.prose("nep-0010")
    assert (site.status, prose.find("a", string="the other")["href"]) == (0, "a.html")
    assert "readable" in prose.text
    assert (prose.script, site.files_with("the-private-words")) == (None, [])


def test_the_index_sorts_and_filters_by_what_is_stated(site, visit):
    page = visit(site, "index.html?sort=number")
    numbers = page.locator("td[data-column=number]:visible")
    expect(numbers).to_have_text(["7", "8", "10"])
    page.get_by_label("Stated status").select_option("Draft")
    page.reload()
    expect(numbers).to_have_text(["8", "10"])
    page.get_by_role("link", name="Bullets").click()
    page.locator(".rfc-verdicts").get_by_role("link", name="7").click()
    expect(page.locator(".rfc-verdicts")).to_contain_text("Superseded by8")
