from pathlib import Path

import pytest

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import FORMAT, ApiIndex
from rfckit.documents.source import Source, Span
from rfckit.examples import results
from rfckit.findings import Finding, Text, replace_with
from rfckit.reports.findings.report import FindingsReport


@pytest.fixture(scope="session")
def finding():
    """A finding on the first `word` of `text`, whose fix writes `right`."""

    def make(
        text="# 标题\n参数 leaning 是\n", word="leaning", *, path="a.md", right="learning", message=None, **fields
    ):
        source = Source(Path(path), text)
        span = Span(start := source.text.index(word), start + len(word))
        defaults = {
            "rule": "markup-link-dead",
            "severity": "error",
            "message": Text(message, message) if message else Text("`leaning` is misspelt", "`leaning` 拼写有误"),
            "found": word,
            "suggestion": right,
            "fix": replace_with(span, right),
        }
        return Finding(source=source, span=span, **defaults | fields)

    return make


@pytest.fixture(scope="session")
def report():
    catalogue = Catalogue(ApiIndex(FORMAT, "paddle", "3.3.1", {}, {}), "packaged")
    return lambda *findings, **fields: FindingsReport(findings, 2, catalogue, **fields)


@pytest.fixture(scope="session")
def examples():
    """Two examples on two devices, with one failure whose text tries to be markup."""
    detail = "```\n::error::boom\n<b>x</b>"
    return results.ExampleReport(
        (
            results.Result("a|b.md", 3, "cpu", "passed"),
            results.Result("a|b.md", 3, "sim", "failed", "wrong <output>", failure_line=5, detail=detail),
            results.Result("a|b.md", 9, "cpu", "skipped", "a | sketch", index=1),
        )
    )


@pytest.fixture(autouse=True)
def outside_any_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
