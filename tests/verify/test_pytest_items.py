import json
import subprocess
import sys

EXAMPLE = "```python\n>>> numpy.twice(numpy.array([1.0, 2.0]))\n```"


def test_rows_are_items_that_xdist_spreads_and_reports_on(write_rfc, tmp_path):
    code = "def twice(x):\n    return x + abs(x)\n"
    write_rfc("numpy.twice", EXAMPLE, code, 'oracle = "x + abs(x)"', "right.md")
    write_rfc("numpy.twice", EXAMPLE, code, 'oracle = "2 * x"', "wrong.md")
    write_rfc("numpy.twice", EXAMPLE, code, 'oracle = "2 * x"\nknown-failures.oracle = "the sign"', "known.md")
    write_rfc("numpy.unwritten", name="idea.md")
    arguments = ["--rfckit-verify", "--rfckit-verify-save", "report.json", "-n", "2", "-rA", "-p", "no:cacheprovider"]
    done = subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=tmp_path, capture_output=True, text=True)
    for line in ("PASSED right.md::verify-numpy.twice[cpu]", "FAILED wrong.md::", "XFAIL known.md::", "import runpy"):
        assert line in done.stdout
    assert "numpy.unwritten has no implementation yet" in done.stdout
    results = json.loads((tmp_path / "report.json").read_text())["results"]
    statuses = {each["path"]: each["status"] for each in results if each["law"] == "oracle"}
    assert statuses == {"idea.md": "skipped", "known.md": "skipped", "right.md": "passed", "wrong.md": "failed"}
