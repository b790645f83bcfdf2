import json
import re
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"
BLOCKS = [
    ">>> 1\n2\n>>> 2\n3\n>>> 3\n4\n>>> 4\n5\n>>> 1 / 0",
    ">>> import random; random.random()\n2.5",
    ">>> import os; os._exit(3)",
    ">>> 1  # doctest: +SKP",
    ">>> 1  # doctest: +REQUIRES(env:GPU)",
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
    "f(x)",
]


def sentences(text):
    """Two English words in a row, on a line that is no code, no traceback and no message of Python's."""
    lines = re.sub(r"(?m)^ {4}(?:>>> | |Traceback).*|(?s:```.*?```)|\w+Error.*", "", text)
    return re.findall(r"\b[A-Za-z][a-z]+ [a-z]+\b|\b(?:passed|failed|skipped|Expected|Got)\b", lines)


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_saved_report_shows_in_either_language(form, run_cli, write, configure):
    write("rfc.md", "".join(f"```python\n{block}\n```\n\n" for block in BLOCKS))
    chinese = run_cli("doctest", "rfc.md", "--lang=zh", "--save=report.json", f"--format={form}", "-j1")[1]
    assert run_cli("doctest", "--merge", "report.json", "--lang=zh", f"--format={form}")[1] == chinese
    english = run_cli("doctest", "--merge", "report.json", f"--format={form}")[1]
    assert "期望输出" in chinese
    assert sentences(chinese) == []
    assert len(sentences(english)) > 20
    assert not re.search("[\u4e00-\u9fff]", english)


def test_a_report_without_causes_keeps_its_english_and_merges_with_a_new_one(run_cli, tmp_path):
    """Commit 27be38b saved stored/report.json. Never write it again."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    old = json.loads((STORED / "report.json").read_text("utf-8"))["results"]
    status, out, _ = run_cli("doctest", "--merge", "report.json", "--lang=zh")
    assert status == 1
    assert "上失败：expected `3`, got `2`\n    >>> 1 + 1\n    Expected:" in out
    assert all(result["reason"] in out for result in old if result["reason"])
    new = json.loads(run_cli("doctest", "page.md", "--save=new.json", "--format=json", "-j1")[1])["results"]
    for field in ("digest", "reason", "detail"):
        assert [result[field] for result in new] == [result[field] for result in old]
    assert run_cli("doctest", "--merge", "report.json", "new.json")[0] == 1
