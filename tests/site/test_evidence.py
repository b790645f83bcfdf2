import base64
import datetime
from pathlib import Path

import pytest

from rfckit.bench.cases import find_cases
from rfckit.bench.results import BENCH_REPORT, Accuracy, BenchReport, CaseResult, Hardware, Measurement, Speed
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.examples import saved as saved_examples
from rfckit.examples.collect import examples_of
from rfckit.examples.results import DeviceInfo, ExampleReport, Result
from rfckit.linting.linter import Linter
from rfckit.project import load_project


def rfc(name, parameters, rows="", text=""):
    head = f"# {name} design\n\n| API name | {name} |\n|-|-|\n| Author | ann |\n{rows}\n"
    return f"{head}# 5. Design\n\n## Naming and parameters\n\nThe API is `{name}({parameters})`.\n\n{text}"


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once(
        {
            "rfcs/same.md": rfc("paddle.sgn", "x, name=None"),
            "rfcs/differs.md": rfc("paddle.nanmean", "x, dims=None, keepdim=True, name=None"),
            "rfcs/new.md": rfc("paddle.optimizer.lr.Sawtooth", "leaning_rate, last_epoch=-1, verbose=False"),
            "rfcs/plain.md": "# A plan\n",
        }
    )


def test_status_comes_from_the_index(site):
    assert {path: entry["status"] for path, entry in site.entries().items()} == {
        "same.md": "shipped",
        "differs.md": "shipped with differences",
        "new.md": "proposed",
        "plain.md": None,
    }
    assert site.page("differs").select_one(".rfc-verdicts .rfc-badge").text == "shipped with differences"


def test_the_signatures_stand_side_by_side_with_their_differences_marked(site):
    proposed, released = site.page("differs").select(".rfc-pair pre")
    assert proposed.text == "nanmean(\n    x,\n    dims=None,\n    keepdim=True,\n    name=None,\n)"
    assert [mark.text for mark in proposed.select("mark")] == ["dims=None", "keepdim=True"]
    assert [mark.text for mark in released.select("mark")] == ["axis=None", "keepdim=False"]


def test_lint_findings_are_on_the_page(site):
    finding = next(each for each in site.page("new").select(".rfc-finding") if "param-" in each.text)
    assert finding.mark.text == "leaning_rate"
    assert "learning_rate" in finding.text
    assert "line 11" in finding.text


IMPLEMENTATION = '''
import paddle
from helper import FACTOR

def twice(x: paddle.Tensor, name: str | None = None) -> paddle.Tensor:
    """Doubles.

    Args:
        x: What to double.

    Returns:
        A tensor. It holds this: twice ``x``.
    """
    return FACTOR * x
'''
BLOCKS = """
```python
>>> 1 + 1
2
```

- In a list:

  ```python
  >>> 2 + 2
  4
  ```

<!-- rfckit: bench -->
```toml
[implementations]
reference = "paddle.twice(x)"
numpy = "2 * x"

[[cases]]
name = "small"
inputs.x = { shape = [4], dtype = "float32" }

[[cases]]
name = "large"
inputs.x = { shape = [400], dtype = "float32" }
```
"""
TWICE = rfc("paddle.twice", "x, name=None", "| Reference | [impl.py](impl.py) |\n", BLOCKS)
FILES = {"rfcs/rfc.md": TWICE, "rfcs/impl.py": IMPLEMENTATION, "rfcs/helper.py": "FACTOR = 2"}
REPORTS = ("--doctest-report", "doctest.json", "--bench-report", "bench.json")


@pytest.fixture
def reported(publish, tmp_path, catalogue, monkeypatch):
    """The files, built once, and then saved reports for them as they stand."""
    publish(FILES)
    monkeypatch.chdir(tmp_path)
    project = load_project()
    context = Linter(project, catalogue, DiskTree()).read(read_source(Path("rfcs/rfc.md")))
    first, second = examples_of(context.analysis)

    def result(example, device, status, **more):
        return Result("rfcs/rfc.md", example.line, device, status, index=example.index, digest=example.digest, **more)

    results = (
        result(first, "cpu", "passed", plots=(b"a plot",), output="<b>printed</b>"),
        result(first, "sim", "failed", reason="wrong <i>output</i>", detail="<script>3</script>"),
        result(second, "cpu", "passed"),
    )
    devices = (DeviceInfo("cpu", "paddle", "3.3.1", "3.11", "Linux"),)
    saved_examples.save_report(ExampleReport(results, devices), Path("doctest.json"), tmp_path)
    measurements = (
        Measurement("reference", "paddle", "passed", "3.3.1", forward=Speed(1, 0, 1, 2.0)),
        Measurement("numpy", "numpy", "passed", "2.4", forward=Speed(1, 0, 1, 0.5), accuracy=Accuracy(True, 1, 1e-7)),
        Measurement("torch", "torch", "skipped", reason="torch is not <b>installed</b>"),
    )
    case = find_cases(context.analysis)[0]
    measured = CaseResult("rfcs/rfc.md", case.line, case.name, case.digest, "cpu", "x: 4", measurements)
    bench = BenchReport(datetime.date(2026, 1, 2), Hardware("A processor", 2, "Linux"), (measured,))
    BENCH_REPORT.save(bench, Path("bench.json"))


def badges(element):
    return [badge.text for badge in element.select(".rfc-badge")]


def test_each_example_has_its_results_beside_it_as_text(reported, publish):
    first, second, _ = publish({}, *REPORTS).prose().select(".highlight + .rfc-result")
    assert (badges(first), badges(second)) == (
        ["reference implementation, cpu: passed", "reference implementation, sim: failed"],
        ["reference implementation, cpu: passed"],
    )
    assert second.parent.name == "li"
    assert [block.text for block in first.select("pre")] == ["<script>3</script>", "<b>printed</b>"]
    assert "wrong <i>output</i>" in first.text
    assert "paddle 3.3.1" in first.text
    assert first.img["src"] == f"data:image/png;base64,{base64.b64encode(b'a plot').decode()}"


def test_a_result_goes_stale_when_its_text_changes_and_not_when_it_moves(reported, publish):
    edited = TWICE.replace("1 + 1", "1 + 3").replace("The API is", "More.\n\nThe API is")
    first, second, bench = publish({"rfcs/rfc.md": edited}, *REPORTS).prose().select(".rfc-result")
    assert (badges(first), badges(second)) == (
        ["reference implementation, cpu: stale", "reference implementation, sim: stale"],
        ["reference implementation, cpu: passed"],
    )
    assert "stale" not in badges(bench)


def test_every_result_goes_stale_when_the_implementation_changes(reported, publish):
    publish({}, *REPORTS)
    _, second, bench = publish({"rfcs/impl.py": IMPLEMENTATION + "# new"}, *REPORTS).prose().select(".rfc-result")
    assert (badges(second), badges(bench)[0]) == (["reference implementation, cpu: stale"], "stale")


def test_a_bench_report_is_a_table_and_a_chart(reported, publish):
    bench = publish({}, *REPORTS).prose().select_one(".rfc-bench")
    assert [[" ".join(cell.text.split()) for cell in row.select("td")] for row in bench.select("tbody tr")] == [
        ["reference paddle 3.3.1", "2.00 1.00×", ""],
        ["numpy 2.4", "0.500 0.250×", "agrees within 1.0e-07"],
        ["torch", "", "skipped torch is not <b>installed</b>"],
    ]
    assert [bar["width"] for bar in bench.select("svg rect")] == ["60.0%", "15.0%"]
    assert "2026-01-02: A processor" in bench.text
    assert "large not measured" in bench.text


def test_a_report_for_other_files_is_not_ignored_in_silence(reported, publish, tmp_path):
    (tmp_path / "rfcs/rfc.md").rename(tmp_path / "rfcs/moved.md")
    assert "the reports hold no result for an RFC in rfcs" in publish({}, *REPORTS).errors


def test_the_reference_has_an_api_page_at_the_proposed_path(publish, tmp_path):
    files = FILES | {"rfckit.toml": "[site]\nautodoc = true"}
    site = publish(files, "--strict", "--config", "rfckit.toml")
    assert site.status == 0, site.errors
    assert site.page().find("a", string="API page")["href"] == "rfc-reference.html"
    api = " ".join(site.prose("rfc-reference").text.split())
    assert "paddle.twice(x, name=None)" in api
    assert "Tensor) – What to double." in api
    assert "A tensor. It holds this: twice x." in api
    assert not (tmp_path / "rfcs/__pycache__").exists()
    site = publish({"rfcs/impl.py": "raise SystemExit('broken')"}, "--strict", "--config", "rfckit.toml")
    assert site.status == 1
    assert "rfcs/impl.py: autodoc cannot import it: SystemExit('broken')" in site.errors


@pytest.mark.paddle
def test_an_edited_helper_makes_a_result_stale(publish, run_cli):
    """The helper lies in another folder, outside the RFCs, and only running the example shows that it is used."""
    finder = "import sys, pathlib\nsys.path.append(str(pathlib.Path(__file__).parents[1] / 'lib'))\n"
    text = rfc(
        "paddle.twice", "x", "| Reference | impl.py |\n", "```python\n>>> import paddle\n>>> paddle.twice(2)\n4\n```"
    )
    publish({"rfcs/rfc.md": text, "rfcs/impl.py": finder + IMPLEMENTATION, "lib/helper.py": "FACTOR = 2"})
    assert run_cli("doctest", "rfcs", "--save", "doctest.json")[0] == 0
    for files, status in (
        ({}, "passed"),
        ({"lib/helper.py": "FACTOR = 3"}, "stale"),
        ({"lib/helper.py": "FACTOR = 2"}, "passed"),
    ):
        assert badges(publish(files, *REPORTS[:2]).prose()) == [f"reference implementation, cpu: {status}"]


def test_the_accuracy_of_a_bench_case_shows_on_a_phone(reported, publish, visit):
    page = visit(publish({}, *REPORTS), "rfc.html", viewport={"width": 360, "height": 700})
    cell = page.locator(".rfc-bench td", has_text="agrees").bounding_box()
    assert cell["x"] + cell["width"] <= 360
