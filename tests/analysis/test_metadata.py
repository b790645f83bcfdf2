import datetime
import itertools
import random

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.project import load_project


@pytest.fixture
def analyse(tmp_path):
    return lambda text, name="rfc.md": Analysis(Source(tmp_path / name, text), load_project(start=tmp_path), DiskTree())


def lines(form, rows):
    return "".join(form.format(*row) + "\n" for row in rows)


def horizontal(rows):
    labels, values = ("|".join(side) for side in zip(*rows, strict=True))
    return f"|{labels}|\n{'|-' * len(rows)}|\n|{values}|\n"


TITLE = "Cheaper widgets"
UNDERLINED = f"{TITLE}\n===============\n\n"
LAYOUTS = {
    "front-matter.md": lambda rows: f"---\ntitle: {TITLE}\n{lines('{}: {!r}', rows)}---\n",
    "table.md": lambda rows: f"# {TITLE}\n\n| | |\n|-|-|\n{lines('| **{}** | {} |', rows)}",
    "table-first.md": lambda rows: f"| | |\n|-|-|\n{lines('| {} | {} |', rows)}\n# {TITLE}\n",
    "wide-table.md": lambda rows: f"# {TITLE}\n\n{horizontal(rows)}",
    "bullets.md": lambda rows: f"# {TITLE}\n\n{lines('- {}: {}', rows)}",
    "bold.md": lambda rows: f"<!-- a note -->\n# {TITLE}\n\n{lines('**{}:** {}  ', rows)}",
    "quote.md": lambda rows: f"# {TITLE}\n\n{lines('> **{}**：{}', rows)}",
    "header.md": lambda rows: f"Title: {TITLE}\n{lines('{}: {}', rows)}",
    "header.rst": lambda rows: f"Title: {TITLE}\n{lines('{}: {}', rows)}",
    "fields.rst": lambda rows: f".. _label:\n\n===============\n{UNDERLINED}{lines(':{}: {}', rows)}",
    "inset.rst": lambda rows: f"{'#' * 20}\n  {TITLE}\n{'#' * 20}\n\n{lines(':{}: {}', rows)}",
    "subtitle.rst": lambda rows: f"{UNDERLINED}A plan\n~~~~~~\n\n{lines(':{}: {}', rows)}",
    "spaced.md": lambda rows: f"# {TITLE}\n\n![badge](a.svg)\n\n" + lines("**{}**: {}\n", rows),
    "below-a-lead.md": lambda rows: f"# {TITLE}\n\nWidgets cost too much.\n\n{lines('- {}: {}', rows)}",
    "in-a-section.md": lambda rows: f"# {TITLE}\n\n## Metadata\n\n{lines('- {}: {}', rows)}",
    "bullets.rst": lambda rows: UNDERLINED + lines("* {}: {}", rows),
}
LABELS = [
    ("Number", "Author", "Created", "Status", "Superseded-By"),
    ("RFC", "Author(s)", "Start Date", "state", "Replaced by"),
    ("编号", "提交作者", "提交时间", "状态", "被取代"),
]
DATES = ["2024-01-22", "22-Jan-2024", "January 22, 2024"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_facts_however_it_is_saved(analyse, name):
    for (labels, date), windows in itertools.product(zip(LABELS, DATES, strict=True), (False, True)):
        values = ("7", "Ann Lee <ann@example.org>, Bo Chen (@bo) and Cy Diaz (Acme, Inc.)", date, "Final", "RFC 12")
        section = "Summary\n-------" if name.endswith(".rst") else "## Summary"
        text = LAYOUTS[name](list(zip(labels, values, strict=True))) + f"\n{section}\n\nStatus: prose.\n"
        analysis = analyse("\ufeff" + text.replace("\n", "\r\n") if windows else text, name)
        expected = (TITLE, None, "7", ("Ann Lee", "Bo Chen (bo)", "Cy Diaz"), datetime.date(2024, 1, 22), "Final")
        assert analysis.facts._replace(title_block=None) == (*expected, ("12",), ())
        assert analysis.genre == "rfc"


SIGNATURES = {
    "Ann Lee <ann at example.org>": "Ann Lee",
    "Bo Chen <bo@example.org>": "Bo Chen",
    "cy(C)": "cy(C)",
    "张三（@zs）": "张三（zs）",
    "Di Fox (di at example dot org)": "Di Fox",
    "Ed (Ted) Wu (Acme)": "Ed Wu",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_authors_are_read_however_they_sign_and_whatever_stands_between_them(analyse, name):
    rng = random.Random(name)
    for label, between in zip(
        ("Co-Authors", "Authored-by", "Written by", "作者"), (", ", " ", " and ", "、"), strict=True
    ):
        signed = rng.sample(list(SIGNATURES), 4)
        facts = analyse(LAYOUTS[name]([(label, between.join(signed)), ("Status", "Final")]), name).facts
        assert (facts.authors, facts.status) == (tuple(SIGNATURES[author] for author in signed), "Final")


def test_a_pep_header_is_valid_rest(analyse):
    assert not analyse("PEP: 1\nAuthor: Ann,\n        Bo\nStatus: Final\n\nText.\n", "a.rst").document.faults


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# T\n\n**Authors:**\n* @ann\n* @bo\n\n## Summary\n"),
        ("a.md", "## Author(s)\n\n- ann\n- bo\n\n## Abstract\n"),
        ("a.md", "---\nauthors:\n  - name: ann\n    url: x\n  - bo\n---\n"),
        ("a.md", "| 作者 | [ann](https://a.example) [bo](https://b.example) |\n|-|-|\n| 日期 | |\n"),
        ("a.md", "- Authors: [ann][a], [bo]\n\n[a]: https://a.example\n[bo]: https://b.example\n"),
        ("a.md", "| Status | Final |\n|-|-|\n| Author | ann |\n| | bo |\n"),
        ("a.md", "| 版本 | 作者 | 时间 |\n|-|-|-|\n| 1 | ann | 2023.7.31 |\n| 2 | bo | 2023.8.1 |\n"),
        ("a.md", "- Authors: ann,\nbo\n- Status: Final\n"),
        ("a.rst", "PEP: 1\nAuthor: ann <a@example.org>,\n        bo <b@example.org>\n"),
        ("a.rst", ":Author: ann\n:Contact: x\n:Author: `bo <https://b.example>`__\n"),
    ],
)
def test_lists_of_authors(analyse, name, text):
    assert analyse(text, name).facts.authors == ("ann", "bo")


@pytest.mark.parametrize(
    ("name", "text", "title", "number"),
    [
        ("0008-fast-widgets.md", "- Start Date: 2024-02-03\n\n# Summary\n\n# Motivation\n", "fast widgets", "8"),
        ("0008-x.md", "- Feature Name: `fast_widgets`\n- Start Date: 2024-02-03\n", "fast_widgets", "8"),
        ("a.rst", "NEP 19 — ``dtype``\n==================\n", "NEP 19 — dtype", "19"),
        ("a.md", "# T\n\n| Status | x |\n|-|-|\n| RFC # | [252](https://a.example/9) |\n", "T", "252"),
        ("a.rst", ":func:`~a.b`, :class:`.C` in :file:`~/.d`\n" + "=" * 44 + "\n", "b, C in ~/.d", None),
        ("a.md", "---\ntitle: Box<T> for *all*\n---\n", "Box<T> for *all*", None),
        ("gpt-2.md", "# FP16: support\n", "FP16: support", None),
        ("kep-12.md", "# T\n", "T", "12"),
        ("tfx-0012-a.md", "# T\n", "T", "12"),
        ("2024-01-02-widgets.md", "# T\n", "T", None),
        ("20240102_widgets.md", "# 标题\n\n真正的标题\n", "真正的标题", None),
        ("20240102_widgets.md", "# 一、概述\n\n短句\n", "widgets", None),
    ],
)
def test_title_and_number_where_no_row_states_them(analyse, name, text, title, number):
    facts = analyse(text, name).facts
    assert (facts.title, facts.number) == (title, number)


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\nNote: nothing here.\n\nSome prose.\n\nStatus: not metadata\n",
        "# T\n\n| Name | Meaning |\n|-|-|\n| status | A code |\n| x | A tensor |\n",
        "# T\n\n## Status\n\nOne paragraph.\n\nAnd another.\n",
        "# T\n\n## Columns\n\n| Name | Meaning |\n|-|-|\n| author | Who |\n| date | When |\n",
        "# Summary\n\nStatus: a code\n",
        "---\n[not: yaml\n---\n# T\n",
    ],
)
def test_prose_is_no_metadata(analyse, text):
    assert analyse(text).proposal.metadata.rows == ()


def test_a_project_adds_its_own_label(analyse, tmp_path):
    (tmp_path / "rfckit.toml").write_text('[profile.vocabulary]\nmetadata.status = ["Review stage"]\n')
    assert analyse("# T\n\n- Review stage: Open\n").facts.status == "Open"


def test_the_options_of_a_directive_are_no_metadata(analyse):
    text = "T\n=\n\n.. image:: a.png\n   :name: a\n\n.. csv-table::\n   :file: a.csv\n\n:Status: Draft\n"
    assert [row.label for row in analyse(text, "a.rst").proposal.metadata.rows] == ["Status"]


def test_jr_is_no_author(analyse):
    assert analyse("- Authors: Al Ng, Jr. <a@example.org>, Bo\n").facts.authors == ("Al Ng, Jr.", "Bo")


@pytest.mark.parametrize(("written", "day"), [("13/02/2024", 13), ("02/13/2024", 13), ("2.2.2024", 2), ("2/3/2024", 0)])
def test_a_date_with_the_year_last_is_read_or_reported(analyse, lint_text, written, day):
    text = f"- Status: Draft\n- Created: {written}\n"
    assert analyse(text).facts.date == (datetime.date(2024, 2, day) if day else None)
    assert [each.rule for each in lint_text(text)] == ([] if day else ["metadata-unreadable"])


@pytest.mark.parametrize(
    ("other", "name", "text", "found"),
    [
        ("gpt-2.md", "llama-2.md", "# T\n", []),
        ("2024-plan.md", "2024-review.md", "# T\n", []),
        ("1024-plan.md", "1024-review.md", "# T\n", ["1024"]),
        (
            "0001-a.md",
            "0002-b.md",
            "- Status: Draft\n- Requires: CUDA 12, Python >= 3, RFC 1, RFC-7 and 8\n",
            ["7", "8"],
        ),
    ],
)
def test_years_and_versions_are_no_rfc_numbers(lint_text, tmp_path, other, name, text, found):
    (tmp_path / other).write_text("# Other\n")
    assert [each.found for each in lint_text(text, name) if each.rule.startswith("metadata")] == found
