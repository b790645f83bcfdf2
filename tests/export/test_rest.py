"""Markdown as reST."""

import random
from pathlib import Path

import cmarkgfm
from bs4 import BeautifulSoup
from docutils.core import publish_doctree

from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.export.rest import Converter


def paragraph_as_rest(markdown):
    return Converter(read_document(Source(Path("a.md"), markdown)))(markdown)


def test_a_paragraph_shows_the_same_text_in_rest_as_on_github():
    pieces = [
        "中文",
        "word",
        " ",
        "（",
        "）",
        "，",
        "(",
        ")",
        "`a_b`",
        " **粗** ",
        " *it* ",
        "x_ ",
        r"\*",
        "|",
        r"\\",
        "::",
    ]
    pieces += [" [名](https://example.org/a) ", " [file](a.py) ", "\n文", " 1. ", " .. "]
    chance = random.Random(0)
    for _ in range(150):
        markdown = "甲" + "".join(chance.choices(pieces, k=6)).replace("``", "`、`")
        tree = publish_doctree(paragraph_as_rest(markdown), settings_overrides={"halt_level": 2})
        shown = BeautifulSoup(cmarkgfm.markdown_to_html(markdown), "html.parser").get_text()
        assert "".join(tree.astext().split()) == "".join(shown.split()), markdown


def test_backticks_in_a_code_span_stay_text():
    assert publish_doctree(paragraph_as_rest("``` b`` *c* ```")).astext() == "b`` *c*"
