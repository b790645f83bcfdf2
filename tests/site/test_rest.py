from itertools import product
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from docutils.parsers.rst import directives
from docutils.parsers.rst.languages import en
from sphinx.util.docutils import SphinxDirective, docutils_namespace, register_directive

from rfckit.documents.source import Source, Span
from rfckit.site.markup.rest import RestRenderer
from rfckit.site.markup.sanitise import Resolver, make_sanitiser
from rfckit.site.markup.slots import Slots


def rendered(text, beside=None, omit=()):
    slots = Slots()
    renderer = RestRenderer(Source(Path("a.rst"), text), slots, Resolver(), beside or {}, omit)
    clean = make_sanitiser(Resolver())(renderer.body())
    return BeautifulSoup(slots.filled(clean), "html.parser")


@pytest.mark.parametrize(
    ("text", "selector", "shown"),
    [
        ("One\n===\n\nTwo\n---\n", "h2#two", "Two"),
        ("- *a* ``<b>``\n", "ul li code", "<b>"),
        ("Code::\n\n    x = 1\n", ".highlight pre", "x = 1"),
        (".. code-block:: c\n   :linenos:\n\n   int x;\n", ".highlight .kt", "int"),
        ("=  =\na  b\n=  =\n1  2\n=  =\n", "table thead th", "a"),
        (".. list-table::\n\n   * - a\n     - b\n", "table td", "a"),
        (".. note:: Mind *this*.\n", ".markdown-alert-note em", "this"),
        ("See `it`_.\n\n.. _it: https://a.example/\n", 'a[href="https://a.example/"]', "it"),
        ("See https://a.example/x?a=1&b=2.\n", 'a[href="https://a.example/x?a=1&b=2"]', "https://a.example/x?a=1&b=2"),
        ("See Two_.\n\nTwo\n===\n", 'a[href="#two"]', "Two"),
        (".. _two:\n\nSee :ref:`here <two>`.\n", 'a[href="#two"]', "here"),
        ("See :ref:`two-a`.\n\n.. _two-a:\n\nThe second\n==========\n", 'a[href="#two-a"]', "The second"),
        ("Call :func:`~a.b`, :py:class:`.C` or :file:`~/.d`.\n", "p", "Call b, C or ~/.d."),
        ("Noted [#]_.\n\n.. [#] The note.\n", "sup a", "1"),
        ("As :pep:`8` says.\n", 'a[href="https://peps.python.org/pep-0008/"]', "PEP 8"),
        (":math:`\\alpha`\n", "math mi", "α"),
        (".. math::\n   :label: one\n\n   \\beta\n", "math mi", "β"),
        ("Made by |us|.\n\n.. |us| replace:: Acme\n", "p", "Made by Acme."),
        ("Call :unheard-of:`~a.b`.\n", "code", "a.b"),
        (".. unheard-of:: argument\n\n   Its text.\n", "pre", ".. unheard-of:: argument\n\n   Its text."),
        (".. py:function:: f(x)\n\n   Does.\n", "dt code", "f(x)"),
        ("A :code:`Box<T>` or :cpp:type:`Box<T>`.\n", "p", "A Box<T> or Box<T>."),
        ("A :class:`box <a.Box>`.\n", "code", "box"),
        (".. seealso:: `It <https://a.example/>`_.\n", ".markdown-alert a", "It"),
        (".. tab:: Linux\n\n   Text.\n", "strong", "Linux"),
        ("a. One\nb. Two\n", 'ol[type="a"] li', "One"),
        ("-o FILE  Output.\n", "dt", "-o FILE"),
        ("An *unclosed `mark and missing_.\n", "p", "An *unclosed `mark and missing."),
    ],
)
def test_markup_is_shown(text, selector, shown):
    assert rendered(text).select_one(selector).get_text().strip() == shown


SPHINX = (
    "code-block doctest testcode testsetup highlight index only seealso todo versionadded deprecated tab tab-set "
    "py:function py:module currentmodule toctree unheard-of"
)
TABLES = {"list-table": "* - Wcontent", "table": "=  ========\n   a  Wcontent\n   =  ========"}
WORDY_OPTIONS = ("caption", "alt", "target", "class", "figclass", "subtitle")


@pytest.mark.parametrize("name", sorted({*en.directives, *SPHINX.split()}))
def test_no_argument_option_or_content_of_a_directive_vanishes(name):
    known = name in en.directives and directives.directive(name, en, None)[0]
    keys = [key for key in WORDY_OPTIONS if not known or key in (known.option_spec or ())]
    options = "".join(f"\n   :{key}: W{key}" for key in keys)
    for head, content in product(("Wargument", options, f"Wargument{options}"), ("", TABLES.get(name, "Wcontent"))):
        page = rendered(text := f".. {name}:: {head}\n\n   {content}\n")
        shown = " ".join([page.get_text(), *(str(tag.attrs) for tag in page.select("img, a"))]).lower()
        assert [word for word in text.split() if word.startswith("W") and word.lower() not in shown] == [], text


@pytest.mark.parametrize(
    "text",
    [
        ".. |unused| replace:: Kept\n",
        "|a|\n\n.. |a| raw:: html\n\n   Kept\n",
        "|a|\n\n.. |a| image:: a.png\n   :class: Kept\n",
    ],
)
def test_nothing_of_a_substitution_vanishes(text):
    assert "Kept" in rendered(text).get_text()


def test_directives_that_sphinx_replaces_are_shown_during_a_build():
    text = ".. note:: One.\n\n.. admonition:: Two\n\n   Three.\n\n.. figure:: a.png\n\n   Four.\n\n.. rubric:: Five\n"
    alone = rendered(text)
    with docutils_namespace():
        for name in ("note", "admonition", "figure", "rubric"):
            register_directive(name, SphinxDirective)
        assert rendered(text) == alone
    assert alone.select_one("figcaption").get_text() == "Four."


def test_no_file_is_read_and_no_html_passed_on(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("SECRET")
    page = rendered(
        f".. include:: {secret}\n\n.. literalinclude:: {secret}\n\n.. csv-table::\n   :file: {secret}\n\n"
        f".. raw:: html\n   :file: {secret}\n\n.. raw:: html\n\n   <b>bold</b>\n\n"
        ".. role:: h(raw)\n   :format: html\n\n:h:`<b>bold</b>` <b>bold</b> `x <javascript:go()>`__\n"
    )
    assert "SECRET" not in str(page)
    assert not page.select("b, a[href]")


def test_evidence_goes_under_the_block_that_starts_on_its_line():
    text = "Text.\n\n>>> 1\n1\n\nAnd::\n\n    x = 1\n\n.. code:: python\n\n    y = 1\n"
    page = rendered(text, {line: f"<mark>{line}</mark>" for line in range(20)})
    assert [mark.text for mark in page.select("mark")] == ["3", "8", "10"]


@pytest.mark.parametrize("head", ["Title\n=====\n\n:Author: Ann\n:Status:\n", "PEP: 1\nTitle: T\nPost-History:\n"])
def test_what_the_card_shows_is_left_out(head):
    assert rendered(f"{head}\nBody.\n", omit=[Span(0, len(head) - 1)]).get_text() == "Body."
