"""Plug-ins are installed by pip into a new environment, which sees rfckit and its dependencies but no other plug-in."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import rfckit

MANUAL = (Path(__file__).parents[2] / "docs/plugins.md").read_text("utf-8")
RULE, _, FRAMEWORK = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
ENTRY_POINTS = """
[rfckit.rules]
acme = acme_rfcs
broken = acme_broken
clashing = acme_clashing
crashing = acme_crashing:crashing_rule

[rfckit.profiles]
acme = acme_rfcs:PROFILE
json = acme_rfcs:BAD_PROFILE

[rfckit.frameworks]
acme = acme_framework:Acme
"""
IMPORT = "from rfckit.rules.registry import rule\n"
MODULES = {
    "acme.py": "SEEDS = []\nmanual_seed = SEEDS.append\n\ndef total(x, axis=None): ...\n",
    "acme_rfcs.py": f"{RULE}\nPROFILE = {{'import-names': ['ac']}}\nBAD_PROFILE = {{'no-such-key': 1}}\n",
    "acme_framework.py": FRAMEWORK,
    "acme_broken.py": "import no_such_module\n",
    "acme_clashing.py": f"{IMPORT}@rule('hint')\ndef markup_link_dead(context):\n    return []\n",
    "acme_crashing.py": f"{IMPORT}@rule('hint')\ndef crashing_rule(context):\n    return 1 / 0\n",
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    info = {
        "METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": ENTRY_POINTS,
        "RECORD": "",
    }
    with zipfile.ZipFile(wheel := folder / "acme-1-py3-none-any.whl", "w") as archive:
        for name, text in (MODULES | {f"acme-1.dist-info/{name}": text for name, text in info.items()}).items():
            archive.writestr(name, text)
    install = ["install", "-q", "--no-index", "--no-deps", "--no-compile", "--target", paths["purelib"], wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    shared = [str(Path(rfckit.__file__).parents[1]), *(entry for entry in sys.path if entry.endswith("site-packages"))]
    Path(paths["purelib"], "shared.pth").write_text("\n".join(shared))
    return Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")


@pytest.fixture
def run(python, tmp_path):
    def run(package, text, *arguments):
        (tmp_path / "rfckit.toml").write_text(f'package = "{package}"\nlint.ignore = ["broken-rule"]\n')
        (tmp_path / "rfc.md").write_text(text)
        done = subprocess.run(
            [python, "-m", "rfckit", *arguments, "--format", "json"], cwd=tmp_path, capture_output=True
        )
        return done.returncode, json.loads(done.stdout), done.stderr.decode()

    return run


def test_its_rule_fires_and_those_that_fail_are_named(run):
    status, report, errors = run("json", "# For ACME\n\n[a](gone.md)\n", "lint")
    found = {finding["rule"]: finding["message"] for finding in report["findings"]}
    assert found.keys() == {"acme-spelling", "crashing-rule", "markup-link-dead"}
    assert found["crashing-rule"] == "the plug-in `crashing` failed: ZeroDivisionError: division by zero"
    assert "`broken` failed to load: ModuleNotFoundError" in errors
    assert "`clashing` failed to load: ValueError: there is already a rule `markup-link-dead`" in errors
    assert re.search("`json` failed to load: .*no-such-key", errors)
    assert "Traceback" not in errors
    assert status == 2


def test_its_profile_is_used(run):
    _, shown, _ = run("acme", "# ac.spread\n\n## Proposed API\n\n`ac.spread(x, axis=None)`\n", "show")
    assert shown["documents"][0]["names"] == ["acme.spread"]


def test_its_framework_runs_examples(run):
    status, report, _ = run("acme", "```pycon\n>>> import acme\n>>> bool(acme.SEEDS)\nTrue\n\n```\n", "doctest")
    assert (status, [result["status"] for result in report["results"]]) == (0, ["passed"])


def test_nothing_is_cached_beside_rules_that_may_read_anything(run, tmp_path, monkeypatch):
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    assert run("", "# For ACME\n", "lint")[1]["checked"] == 1
    assert not (tmp_path / "cache").exists()
