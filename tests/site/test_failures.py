"""The verify matrix, and the shipped APIs that fail their RFCs."""

import datetime
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from rfckit.analysis.analysis import Analysis
from rfckit.cli.main import main
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.examples import saved as saved_examples
from rfckit.examples.collect import examples_of
from rfckit.examples.results import DeviceInfo, ExampleReport, Result
from rfckit.project import load_project
from rfckit.reasons import because
from rfckit.verify.pairings import Comparison, Pairing, Param
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.saved import load_report, save_report
from rfckit.verify.targets import targets_of

RFC = """# paddle.sgn design

| API name | paddle.sgn |
|-|-|
| Reference | impl.py |

## Naming and parameters

The API is `paddle.sgn(x, name=None)`.

```python
>>> paddle.sgn(x)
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

    def saved(against, version=catalogue.index.version, law="gradient", reason="expected 1, got 2"):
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
            cell(law, "failed", "gave <i>nan</i>", SCRIPT, other_faults=(LawFault("also this", "assert 0\n"),)),
            cell("device", "skipped", "one device"),
        )
        devices = (DeviceInfo("cpu", "paddle", version, "3.11", "Linux"),)
        save_report(VerifyReport(cells, devices, against, 7, datetime.date(2026, 1, 2)), Path("laws.json"), tmp_path)
        failed = Result("rfcs/rfc.md", example.line, "cpu", "failed", reason, digest=example.digest)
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
    expect(page.locator("tbody a")).to_have_text(["paddle.sgn: Gradients", "The example at line 11"])
    page.set_viewport_size({"width": 320, "height": 900})
    expect(page.locator("tbody td").nth(2)).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Gradients").click()
    expect(page.locator(":target")).to_contain_text("gave <i>nan</i>")
    expect(page.locator(":target pre")).to_have_text([SCRIPT, "assert 0\n"])
    expect(page.locator(".rfc-matrix td .rfc-badge")).to_have_text(["passed", "failed", "skipped"])
    expect(page.locator(".rfc-verdicts")).to_contain_text("fails its RFC")
    expect(page.locator(".rfc-tally").last).to_have_text("1 failed 1 passed 1 skipped shipped API, cpu")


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


def test_the_matrix_can_be_read_in_chinese_and_a_reproducer_copied_whole(save, publish, visit, tmp_path):
    save("reference")
    saved = load_report(Path("laws.json"), tmp_path)
    script, why = "".join(f"line_{number} = '{'w' * 150}'\n" for number in range(60)), because("only-remarks")
    static, failed, skipped = (replace(cell, why=cell.reason and why) for cell in saved.results)
    failed = replace(failed, law="crash", reproducer=script, other_faults=())
    static = replace(static, discarded=2, remarks=(LawFault("in English", None, why),))
    pairing = Pairing("torch.sgn", "namesake", (Param("x"),), (Param("input"), Param("out", "None")), {"x": "input"})
    skipped = replace(skipped, law="counterpart", comparison=Comparison(pairing))
    cells = [replace(cell, device=name) for cell in (static, failed, skipped) for name in ("cpu", "sim", "gpu")]
    save_report(replace(saved, results=tuple(cells)), Path("laws.json"), tmp_path)
    site = publish({"rfckit.toml": 'language = "zh"', "rfcs/other.md": "[a](gone.md)"}, "--verify-report", "laws.json")
    page = visit(
        site, "rfc.html", viewport={"width": 375, "height": 700}, permissions=["clipboard-read", "clipboard-write"]
    )
    expect(page.locator(".rfc-verdict")).to_have_text("有未通过的检查")
    expect(page.locator(".rfc-tally .rfc-badge")).to_have_text(["1 失败", "1 通过", "1 跳过"])
    expect(page.locator(".rfc-matrix [data-status=skipped]")).to_have_count(1)
    expect(page.locator(".rfc-matrix tbody th small")).to_have_text([re.compile("[一-龥]")] * 3)
    expect(page.locator(".rfc-fault").first).to_contain_text("失败 法则“崩溃”")
    expect(page.locator(".rfc-counterpart td code")).to_have_text(["x", "input", "out=None"])
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    code = page.locator(".rfc-fault pre").first
    assert code.evaluate("pre => [pre.scrollHeight - pre.clientHeight, pre.scrollWidth - pre.clientWidth]") == [0, 0]
    page.get_by_role("button", name="复制").first.click()
    expect(page.get_by_role("button", name="已复制")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == script
    for part in (site.page().select_one(".rfc-matrix"), site.page("_rules/markup-link-dead").main):
        for quoted in part.select("pre, code, thead"):
            quoted.extract()
        assert re.findall("[A-Za-z]+ [a-z]{2,}", part.text) == []


def test_the_law_shipped_counts_in_a_run_against_the_reference(save, publish):
    site = publish({}, *save("reference", law="shipped"))
    [failure] = site.entries()["rfc.md"]["shipped_failures"]
    assert (failure["api"], failure["law"]) == ("paddle.sgn", "shipped")
    assert "gave <i>nan</i>" in site.page().find(id=failure["anchor"]).text


def test_an_example_that_is_wrong_by_itself_does_not_count_against_the_release(publish, tmp_path, monkeypatch):
    sessions = [
        "tiny.wave(1)\n2",  # the only one that the release fails
        "1 + 1\n3",
        "tiny.wave(y)",
        "tiny.wvae(tiny.wave(1))",
        "tiny.wave(1) + tiny.ripple(1)",
        "tiny.wave(1)  # doctest: +NO_SUCH_FLAG",
    ]
    examples = "".join(f"```python\n>>> import tiny\n>>> {each}\n```\n\n" for each in sessions)
    head = "# Waves\n\n| API name | tiny.wave, tiny.ripple, tiny.swell |\n|-|-|\n\n"
    package = "__all__ = ['wave', 'swell']\ndef wave(x): return x\ndef swell(x): ..."
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    publish({"rfckit.toml": 'package = "tiny"', "tiny/__init__.py": package, "rfcs/rfc.md": head + examples})
    assert main(["doctest", "rfcs", "--jobs", "1", "--save", "doctest.json"]) == 1
    site = publish({}, "--doctest-report", "doctest.json")
    assert "5 failed" in site.page().select_one(".rfc-tally").text
    assert [each["line"] for each in site.entries()["rfc.md"]["shipped_failures"]] == [6]
    assert [row.a.text for row in site.page("by-api").select("tr[data-fails]")] == ["tiny.wave"]
