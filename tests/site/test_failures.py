"""The verify matrix, and the shipped APIs that fail their RFCs."""

import datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.examples import saved as saved_examples
from rfckit.examples.collect import examples_of
from rfckit.examples.results import DeviceInfo, ExampleReport, Result
from rfckit.project import load_project
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.saved import save_report
from rfckit.verify.targets import targets_of

RFC = """# paddle.sgn design

| API name | paddle.sgn |
|-|-|
| Reference | impl.py |

## Naming and parameters

The API is `paddle.sgn(x, name=None)`.

```python
>>> 1
1
```
"""
FILES = {"rfcs/rfc.md": RFC, "rfcs/impl.py": "def sgn(x, name=None): ...", "rfcs/other.md": "# Other"}
SCRIPT = "assert 1 < 0, '<b>wrong</b>'\n"


@pytest.fixture
def save(tmp_path, monkeypatch, catalogue):
    """Saves a verify report and a doctest report in which one law and the example fail, and returns their flags."""
    (tmp_path / "rfcs").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    analysis = Analysis(read_source(Path("rfcs/rfc.md")), load_project(), DiskTree())
    [target], [example] = targets_of(analysis), examples_of(analysis)

    def saved(against, version=catalogue.index.version):
        def cell(law, status, reason=None, script=None, **more):
            return LawResult(
                "rfcs/rfc.md",
                "paddle.sgn",
                law,
                "cpu",
                status,
                4,
                reason,
                script,
                against,
                1,
                digest=target.digest,
                **more,
            )

        cells = (
            cell("static", "passed"),
            cell("gradient", "failed", "gave <i>nan</i>", SCRIPT, other_faults=(LawFault("also this", "assert 0\n"),)),
            cell("device", "skipped", "one device"),
        )
        devices = (DeviceInfo("cpu", "paddle", version, "3.11", "Linux"),)
        save_report(VerifyReport(cells, devices, against, 7, datetime.date(2026, 1, 2)), Path("laws.json"), tmp_path)
        failed = Result("rfcs/rfc.md", example.line, "cpu", "failed", "wrong output", digest=example.digest)
        saved_examples.save_report(ExampleReport((failed,), devices, against), Path("doctest.json"), tmp_path)
        return "--verify-report", "laws.json", "--doctest-report", "doctest.json"

    return saved


def test_a_shipped_api_that_fails_shows_on_its_card_and_in_the_indexes(save, publish, visit):
    site = publish({}, *save("shipped"), "--strict")
    failures = site.entries()["rfc.md"]["shipped_failures"]
    assert [(each["law"], each["line"]) for each in failures] == [("gradient", None), (None, 11)]
    page = visit(site, "index.html")
    page.get_by_role("link", name="1 fails its RFC").click()
    expect(page.locator("tr[data-area]:visible .rfc-badge")).to_have_text(["shipped", "fails its RFC"])
    page.get_by_role("link", name="Failures").click()
    expect(page.locator("tbody a")).to_have_text(["paddle.sgn: gradient", "The example at line 11"])
    page.get_by_role("link", name="gradient").click()
    expect(page.locator(":target")).to_contain_text("gave <i>nan</i>")
    expect(page.locator(":target pre")).to_have_text([SCRIPT, "assert 0\n"])
    expect(page.locator(".rfc-matrix td .rfc-badge")).to_have_text(["passed", "failed", "skipped"])
    expect(page.locator(".rfc-verdicts")).to_contain_text("fails its RFC")
    expect(page.locator(".rfc-tally").last).to_have_text("shipped API, cpu 1 passed 1 failed 1 skipped")


@pytest.mark.parametrize(
    ("run", "edits", "shown"),
    [
        (["reference"], {}, "reference implementation"),
        (["shipped", "0.1"], {}, "paddle 0.1"),
        (["shipped"], {"rfcs/impl.py": "def sgn(x): ..."}, "stale"),
    ],
)
def test_only_a_current_failure_of_this_release_counts_against_it(save, publish, run, edits, shown):
    site = publish(edits, *save(*run))
    assert shown in site.page().select_one(".rfc-matrix").text
    assert site.entries()["rfc.md"]["shipped_failures"] == []
    assert "fails its RFC" not in site.page().text
    assert "No saved report shows" in site.page("shipped-failures").text
