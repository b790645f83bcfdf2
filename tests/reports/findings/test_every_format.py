"""What must reach the reader whichever format was asked for."""

import importlib
import json
from pathlib import Path

import pytest

from rfckit.cli.reporting import FORMATS
from rfckit.documents.source import Source, Span
from rfckit.findings import Related, Text


def render(form, report, language="en"):
    """Without the word joiners that keep GitHub from taking `:1:` for an emoji."""
    return importlib.import_module(f"rfckit.reports.findings.{form}").render(report, language).replace("\u2060", "")


@pytest.fixture
def with_places(finding, report):
    other = Source(Path("impl.py"), "\n\ndef f(axis): ...\n")
    places = (Related(Span(2, 4), Text("the title", "标题处")), Related(Span(8, 12), Text("the code", "代码处"), other))
    return report(finding(related=places))


@pytest.mark.parametrize("form", sorted(set(FORMATS) - {"json"}))
def test_related_places_are_printed(form, with_places):
    assert all(text in render(form, with_places) for text in ("a.md:1:3: the title", "impl.py:3:7: the code"))
    assert "impl.py:3:7：代码处" in render(form, with_places, "zh")


def test_related_places_are_data_in_json_and_sarif(with_places):
    related = json.loads(render("json", with_places))["findings"][0]["related"]
    assert related[1] == {
        "path": "impl.py",
        "line": 3,
        "column": 7,
        "end_line": 3,
        "end_column": 11,
        "message": "the code",
    }
    located = json.loads(render("sarif", with_places))["runs"][0]["results"][0]["relatedLocations"]
    assert [each["physicalLocation"]["artifactLocation"]["uri"] for each in located] == ["a.md", "impl.py"]


@pytest.mark.parametrize("form", sorted(set(FORMATS) - {"text"}))
def test_a_file_that_could_not_be_read_is_named(form, report):
    assert "gbk.md:4: not UTF-8" in render(form, report(errors=["gbk.md:4: not UTF-8"]))
