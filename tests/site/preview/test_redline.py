"""The marked document is both versions at once."""

import random

import pytest
from bs4 import BeautifulSoup

from rfckit.documents.source import Source
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.sanitise import Resolver
from rfckit.site.preview.elements import parse
from rfckit.site.preview.redline import redline

WORDS = [
    "axis",
    "dim",
    "the",
    "维度",
    "输入张量",
    "，",
    "`x`",
    "**bold**",
    "[link](https://a.example)",
    "$a^2$",
    "a<b&c",
]


def rendered(text):
    rendering = Rendering(Source("a.md", text), Resolver(), {})
    return rendering.slots.filled(rendering.clean(rendering.tokens))


def compare(old, new):
    passages = redline(parse(rendered(old)), parse(rendered(new)))
    return BeautifulSoup("".join(passage.markup for passage in passages), "html.parser")


def marks(page):
    return [(mark.name, mark.get_text()) for mark in page.select("ins, del")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The mean of a tensor.", "The meaning of a tensor.", [("del", "mean"), ("ins", "meaning")]),
        ("计算输入的方差。", "计算输入的标准差。", [("del", "方"), ("ins", "标准")]),
        ("参数dim是维度", "参数axis是维度", [("del", "dim"), ("ins", "axis")]),
        ("It is very good indeed.", "It is quite bad indeed.", [("del", "very good"), ("ins", "quite bad")]),
        ("```python\nf(x, dim=0)\ng()\n```", "```python\nf(x, axis=0)\ng()\n```", [("del", "dim"), ("ins", "axis")]),
        ("```\nif a:\n    b\n```", "```\nif a:\n  b\n```", [("del", "    "), ("ins", "  ")]),
        ("```\nf(a, b)\n```", "```\nf(\n    a,\n    b,\n)\n```", [("ins", ",")]),
        ("It is 0.1 here.", "It is 0.2 here.", [("del", "0.1"), ("ins", "0.2")]),
        ("- one\n- three", "- one\n- two\n- three", [("ins", "two")]),
        ("See [it](https://a.example).", "See [it](https://b.example).", [("del", "it"), ("ins", "it")]),
        ("So $a^2$ holds.", "So $a^3$ holds.", [("del", "a2"), ("ins", "a3")]),
        ("One two\nthree.", "One\ntwo  three.", []),
        ("* a\n* b", "- a\n- b", []),
    ],
)
def test_only_what_changed_is_marked(old, new, expected):
    assert marks(compare(old, new)) == expected


def test_a_table_keeps_its_rows_and_columns():
    head = "| name | type | default |\n|---|---|---|\n"
    page = compare(head + "| x | Tensor | none |\n| dim | int | 0 |", head + "| dim | int | -1 |\n| out | bool | no |")
    assert [len(row.select("td, th")) for row in page.select("tr")] == [3] * 4
    assert [row.get("data-change") for row in page.select("tr")] == [None, "removed", None, "added"]
    assert marks(page.select("tr")[2]) == [("del", "0"), ("ins", "-1")]


def test_what_is_far_from_a_change_is_folded_but_its_heading_is_not():
    text = "# A\n\none\n\ntwo\n\n# B\n\nthree\n\nfour\n\nfive {}\n\nsix\n\nseven"
    passages = redline(*(parse(rendered(text.format(word))) for word in ("old", "new")))
    assert [passage.folded for passage in passages] == [3, 0, 2, 0, 2]


def test_a_ticked_task_is_a_change():
    page = compare("- [ ] tests", "- [x] tests")
    assert [(box.parent.name, box.has_attr("checked")) for box in page("input")] == [("del", False), ("ins", True)]


def test_a_change_is_never_hidden_in_a_closed_block():
    block = "<details><summary>More</summary>\n\nIt is {}.\n\n</details>\n\n"
    page = compare(block.format("kept") + block.format("old"), block.format("kept") + block.format("new"))
    assert [each.has_attr("open") for each in page("details")] == [False, True]


def test_text_in_an_attribute_stays_there():
    link = '<a title="a id=" href="https://a.example/ onclick=alert(1) ">{}</a> &lt;script&gt;'
    page = compare(link.format("old"), link.format("new"))
    assert {name for tag in page.find_all() for name in tag.attrs} <= {"title", "href", "rel"}
    assert "<script>" in page.get_text()


def test_deep_nesting_and_huge_passages_are_still_compared():
    assert ("ins", "new") in marks(compare(*("<div>" * 1500 + word for word in ("old", "new"))))
    long = " ".join(f"w{number % 50}" for number in range(20_000))
    assert compare(long, f"{long} more").ins


def generated(rng):
    def line():
        return " ".join(rng.choices(WORDS, k=rng.randint(1, 6)))

    def several(form):
        return "\n".join(form() for _ in range(rng.randint(1, 4)))

    return rng.choice(
        [
            line,
            lambda: f"## {line()}",
            lambda: several(lambda: f"{rng.choice(['', '  '])}- {line()}"),
            lambda: f"> {line()}",
            lambda: f"```python\n{several(line)}\n```",
            lambda: "| a | b |\n|---|---|\n" + several(lambda: f"| {line()} | {line()} |"),
        ]
    )()


@pytest.mark.parametrize("seed", range(60))
def test_without_the_insertions_it_is_the_old_text_and_without_the_deletions_the_new(seed):
    def text_of(page, without="none"):
        for mark in page.select(without):
            mark.decompose()
        return "".join(page.get_text().split())

    rng = random.Random(seed)
    old = [generated(rng) for _ in range(6)]
    new = [block.replace(*rng.sample(WORDS, 2), 1) for block in old if rng.random() < 0.85]
    new.insert(rng.randrange(len(new) + 1), generated(rng))
    old, new = "\n\n".join(old), "\n\n".join(new)
    assert text_of(compare(old, new), "ins") == text_of(BeautifulSoup(rendered(old), "html.parser"))
    assert text_of(compare(old, new), "del") == text_of(BeautifulSoup(rendered(new), "html.parser"))
