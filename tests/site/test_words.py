"""Every word of a document is on its page, in its place. The judge is what cmark-gfm or docutils renders."""

import itertools
import random
import re
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
judge = runpy.run_path(str(HERE.parents[1] / "tools/benchmarks/_site_words.py"))["judge"]

# Each `@` becomes a word that stands nowhere else. Heads have `%`, for a word that may move to the title or the card.
MARKDOWN_HEADS = [
    "# %\n",
    "# %\n\n| Author | % |\n|-|-|\n| Created | 2024-01-22 |\n| % | % | \n",
    "# %\n\n| Author | Status | % |\n|-|-|-|\n| % | % | % |\n",
    "- Feature Name: %\n- Start Date: 2024-01-22\n- %: %\n%\n",
    "---\ntitle: '`%`'\nauthor: %\nstatus: %\n---\n",
    "# %\n\n**Author:** %\n\n**%:** %\n",
    "# %\n\nAuthor: %\nStatus: %\nThe % goes on, as prose does.\n",
    "# TODO %\n",
    "# %\n\n- Author: %\n- Status: %[^a]\n\n[^a]: %\n",
    "",
]
MARKDOWN_OPENINGS = [
    "# Summary\n\nThis adds a @: a @ that tries @, and replaces the\ntwo older @ of @.\n",
    "Note: the @ is @, and the @ is not.\nIt is @ too.\n",
    "This @ proposes two things:\n\n- @\n- @\n",
    "背景：@的@很慢，所以需要换成另一种更快的做法。\n",
    "The @ is long.\n\n## @\n\n| Status | @ |\n|-|-|\n| Date | @ |\n",
]
MARKDOWN_BLOCKS = [
    "## @\n\n@ *@* `@` [@](https://example.org) ~~@~~\n",
    "- [x] @\n  1. @\n\n> [!NOTE]\n> @\n",
    "```python\n@ = 1\n```\n",
    "| @ | @ |\n|-|-|\n| @ | $@$ |\n",
    "<details><summary>@</summary>\n\n<font color=red>@</font>\n\n</details>\n",
    "A <template> @ and a <select> @ <b>@</b>\n",
    "<svg><text>@</text></svg> <math><mi>@</mi></math>\n",
    '<video src="https://example.org/a.mp4" />\n\n@\n',
]
REST_HEADS = [
    "% `a <%>`\n=======================\n",
    ".. _label:\n\n############\n %\n############\n\n:Author: %\n:Status: %\n",
    "PEP: 1\nTitle: %\nAuthor: %,\n        %\nPost-History:\nStatus: %\n",
    "%\n==========\n\n:Author: %\n:Abstract: %\n\n   % %\n\n   - %\n:Status: %\n",
    "%\n==========\n\n* Author: %\n* Status: %\n",
    "%\n==========\n\nAuthor: %\nStatus: %\nThe % goes on, as prose does.\n",
]
REST_OPENINGS = [
    "Abstract\n--------\n\nThe present :pep:`@ <427>` has served,\nand this @ must reach the page.\n",
    "Initially :pep:`484` was @, and the\n@ was @.\n",
    "This @ proposes two things:\n\n* @\n* @\n",
    "Note: the @ is @, and the @ is not.\nIt is @ too.\n",
]
REST_BLOCKS = [
    "@\n----------\n\n@ *@* ``@`` `@ <https://example.org>`__\n",
    ".. note:: @\n\n   @\n\n.. topic:: @\n\n   @\n",
    "@::\n\n   @\n\n@\n   @\n\n| @\n| @\n",
    "=====  =====\n@ @ @ @\n=====  =====\n",  # its text crosses the border of a column
    ".. list-table:: @\n\n   * - @\n     - @\n",
    "See |long|.\n\n.. |long| replace:: *@*" + " word" * 110 + " @\n",
]


def generated(rng, head, opening, blocks):
    numbers = itertools.count()
    text = "\n".join([head, opening, *rng.sample(blocks, 4)]).lstrip("\n")
    return re.sub("[@%]", lambda mark: f"{'body' if mark[0] == '@' else 'head'}{next(numbers):02}x", text)


def documents():
    rng, found = random.Random(27), {}
    for suffix, heads, openings, blocks in (
        ("md", MARKDOWN_HEADS, MARKDOWN_OPENINGS, MARKDOWN_BLOCKS),
        ("rst", REST_HEADS, REST_OPENINGS, REST_BLOCKS),
    ):
        for head, opening in itertools.product(heads, openings):
            found[f"g{len(found)}.{suffix}"] = generated(rng, head, opening, blocks)
    return found | {file.name: file.read_text("utf-8") for file in (HERE / "reported").iterdir()}


DOCUMENTS = documents()


@pytest.fixture(scope="module")
def site(publish_once):
    files = {f"rfcs/{name}": text for name, text in DOCUMENTS.items()}
    files["rfcs/unshown.md"] = (
        '# A\n\n<video src="gone.mp4"></video>\n\n![a](a.tiff) <canvas></canvas> `T` of a<T>\n\n[^n]: b'
    )
    files["rfcs/unclosed.md"] = '# A\n\n<p title="open>One</p>\n\nTwo\n\n<div>Three <!-- open\n\nFour\n'
    files |= {"rfcs/media/demo.mp4": b"\0film", "rfcs/a.tiff": b"\0", "rfckit.toml": 'package = ""'}
    return publish_once(files, "--jobs", "1")


def test_no_word_that_the_standard_renderer_shows_is_lost_or_moved(site):
    pages = {name: (site.folder / name).with_suffix(".html").read_text("utf-8") for name in DOCUMENTS}
    found = {name: judge(DOCUMENTS[name], Path(name).suffix, page) for name, page in pages.items()}
    assert {name: (lost, moved) for name, (_, lost, moved) in found.items() if lost or moved} == {}


def test_every_word_of_the_body_stays_in_the_body_in_its_order(site):
    shown = {name: re.findall(r"body\d\dx", site.prose(Path(name).stem).text) for name in DOCUMENTS}
    assert [name for name, text in DOCUMENTS.items() if shown[name] != re.findall(r"body\d\dx", text)] == []


def test_the_judge_notices_a_lost_and_a_moved_paragraph():
    kept = "word " * 30
    page = f'<header class="rfc-head">Moved</header><article>{kept}</article>'
    assert judge(f"{kept}\n\nMoved\n\nLost\n", ".md", page) == (32, ["Lost"], ["Moved"])


def test_the_reported_headers_are_read(site):
    read = {name: [site.entries()[name][key] for key in ("authors", "date", "stated_status")] for name in DOCUMENTS}
    assert read["0005-tuner.md"] == [["Ann Lee", "Bo Chen"], "2021-05-28", None]
    assert read["0019-inset.rst"] == [["Ann Lee", "Bo Chen"], "2022-09-12", "Withdrawn"]
    assert read["pep-9001.rst"] == [["Ann Lee"], "2024-10-09", "Draft"]
    labels = [label.text for label in site.page("pep-9001").select(".rfc-card dl:first-child dt")]
    assert labels == ["PEP", "Author", "Status", "Created"]


def test_a_film_plays_and_what_cannot_be_shown_gives_a_warning(site):
    assert [video["src"] for video in site.prose("video").select("video[controls]")] == ["_files/media/demo.mp4"] * 2
    assert (site.folder / "_files/media/demo.mp4").read_bytes() == b"\0film"
    warned = "".join(line for line in site.errors.splitlines() if "unshown.md" in line)
    assert [name in warned for name in ("gone.mp4", "a.tiff", "<canvas>", "[^n]")] == [True] * 4
    assert "T of a<T>" in site.prose("unshown").text
    assert re.findall("[A-Z][a-z]+", site.prose("unclosed").text) == ["One", "Two", "Three", "Four"]
    assert "is not valid reST" in site.errors
