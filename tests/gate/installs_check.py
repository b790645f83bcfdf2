"""rfckit as its users get it: a wheel, a git URL, a pre-commit hook and an Action.

Each builds an environment from the network, so this is for .ci/run; its name keeps it out of `make test`.
The git URL and the hooks take what is committed.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parents[2]
PRE_COMMIT = CHECKOUT / ".venv-ci/bin/pre-commit"
PYTHON = os.path.realpath(sys.executable)  # outside our own environment
DEAD = "[Dead](lost.md)\n"


def run(*command, cwd, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    environment |= {name: str(value) for name, value in variables.items()}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(autouse=True)
def scratch_caches(tmp_path, monkeypatch):
    """pytest keeps its folders, and an environment with Paddle takes a gigabyte."""
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    yield
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", CHECKOUT, cwd=tmp_path)
        url = next(tmp_path.glob("rfckit-*.whl")).as_uri()
    else:
        url = CHECKOUT.as_uri().replace("file://", "git+file://localhost")  # after `name @`, pip 23 wants a host
    shutil.copytree(CHECKOUT / "rfcs", tmp_path / "rfcs", ignore=shutil.ignore_patterns("__pycache__"))
    rfc = next(tmp_path.glob("rfcs/APIs/*_nanvar*.md"))
    run(PYTHON, "-m", "venv", "env", cwd=tmp_path)
    pip, rfckit = tmp_path / "env/bin/pip", tmp_path / "env/bin/rfckit"

    run(pip, "install", url, cwd=tmp_path)
    assert "(packaged with rfckit)" in run(rfckit, "lint", "rfcs", cwd=tmp_path)
    run(rfckit, "html", "rfcs", "site", "--strict", cwd=tmp_path)
    assert "CosineAnnealingWarmRestarts" in (tmp_path / "site/index.html").read_text("utf-8")
    assert "pip install" in run(rfckit, "doctest", rfc, cwd=tmp_path, status=2)

    run(pip, "install", f"rfckit[paddle] @ {url}", cwd=tmp_path)
    assert "(installed)" in run(rfckit, "lint", "rfcs", cwd=tmp_path)
    run(rfckit, "doctest", rfc, "--device", "cpu", "--device", "sim", "--save", "report.json", cwd=tmp_path)
    results = json.loads((tmp_path / "report.json").read_bytes())["results"]
    assert {result["device"] for result in results if result["status"] == "passed"} == {"cpu", "sim"}
    run(rfckit, "verify", rfc, "--law", "gradient", "--save", "laws.json", cwd=tmp_path)
    laws = json.loads((tmp_path / "laws.json").read_bytes())["results"]
    assert ("paddle.nanvar", "passed") in {(law["api"], law["status"]) for law in laws}


def test_the_pre_commit_hooks(repo):
    repo.start({"old.md": DEAD, "设计 & 说明.md": DEAD, "plot.md": "![](plot.png)\n", "plot.png": "x"})
    repo.write({"设计 & 说明.md": DEAD + "\n[New](new.md)\n", "plot.png": None})
    repo.git("add", "--all")
    repo.write({"untracked.md": DEAD})
    output = run(PRE_COMMIT, "try-repo", CHECKOUT, "--ref", "HEAD", cwd=repo.root, status=1)
    check, lint = output.split("- hook id: rfckit-check")[1].split("- hook id: rfckit-lint")
    assert "This change brings 2 errors. Left out 1 older finding." in check
    assert "Checked 1 file " in lint
    assert "Found 2 errors." in lint


def test_the_action(repo, tmp_path):
    """Its shell steps, with the variables that a runner would give them."""
    _, install, check = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"]
    repo.start({"a.md": DEAD})
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    example = "```python\n>>> import paddle\n>>> paddle.ones([3]).ndim\n2\n```\n"
    repo.commit({"a.md": f"{DEAD}\n[New](new.md)\n\n{example}", "venv.py": "raise SystemExit(9)\n"})
    (tmp_path / "event.json").write_text('{"pull_request": {"body": null}}')
    runner = {"RUNNER_TEMP": tmp_path, "GITHUB_ACTION_PATH": CHECKOUT, "GITHUB_STEP_SUMMARY": tmp_path / "summary"}

    def step(step, status=0, **given):
        defaults = {"DOCTEST": "false", "VERIFY": "false", "LANGUAGE_OF_FINDINGS": "en"}
        variables = dict.fromkeys(step["env"], "") | defaults | runner | given
        return run("bash", "-eo", "pipefail", "-c", step["run"], cwd=repo.root, status=status, **variables)

    step(install, PYTHON=PYTHON, DOCTEST="true", PADDLE="true", INSTALL="six\n")
    run(tmp_path / "rfckit/bin/python", "-c", "import six", cwd=tmp_path)
    request = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_PATH": tmp_path / "event.json"}
    output = step(check, 1, DOCTEST="true", DEVICES="cpu sim", **request)
    assert [line.split(",")[0].split("::")[1] for line in output.splitlines() if line.startswith("::")] == [
        "warning title=rfckit pr-description-empty",
        "error file=a.md",
        "error file=a.md",
        "error file=a.md",
    ]
    assert "| Example | cpu | sim |" in (tmp_path / "summary").read_text("utf-8")
    assert "No new findings." in step(check, BEFORE=repo.git("rev-parse", "HEAD").strip())
    assert "set the input base" in step(check, 2)
