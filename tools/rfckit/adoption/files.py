"""The text of the settings and of the workflow. Names from the repository are quoted, as JSON, which both accept."""

import json
import re
from importlib.metadata import distributions

from rfckit.adoption.survey import Survey

UNKNOWN_ACTION = "OWNER/rfckit@COMMIT"
_WORKFLOW = """\
name: RFCs
on:
  pull_request:
    types: [opened, edited, reopened, synchronize]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
"""


def settings_text(found: Survey) -> str:
    lines = [f"package = {_quoted(found.package)}", f"paths = {_quoted(found.folders or ['.'])}"]
    lines += ["", "[lint]", 'fail-on = "error"']
    lines += ["", "[doctest]", f"style = {_quoted(found.style)}"] if found.style else []
    lines += ["", "[site]", 'language = "zh"'] if found.in_chinese else []
    return "\n".join([*lines, ""])


def workflow_text(found: Survey, action: str, folder: str) -> str:
    """`folder` holds the settings, from the top of the repository."""
    is_paddle = found.package == "paddle" and not found.is_own_package  # the Action brings Paddle and its index
    # Elsewhere, sessions in a proposal often show an API that does not exist yet, and would fail.
    inputs = {
        "fail-on": "error",
        "doctest": "true" if found.has_examples and (found.style or is_paddle) else "",
        "lang": "zh" if found.in_chinese else "",
        "paddle": "" if is_paddle else "false",
        "install": "" if is_paddle else "." if found.is_own_package else found.package,
        "working-directory": "" if folder == "." else folder,
    }
    lines = [f"          {name}: {_quoted(value)}" for name, value in inputs.items() if value]
    return _WORKFLOW + "\n".join([f"      - uses: {_quoted(action)}", "        with:", *lines, ""])


def own_action() -> str:
    """The repository and commit on GitHub that rfckit was installed from, as pip noted them."""
    for distribution in distributions(name="rfckit"):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        home = re.search(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
        if home and (commit := origin.get("vcs_info", {}).get("commit_id")):
            return f"{home[1]}@{commit}"
    return UNKNOWN_ACTION


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
