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
    lines += [f"modules = {_quoted([found.own_package])}"] if found.own_package else []
    lines += ["", "[lint]", 'fail-on = "error"']
    doctest = {"style": found.testing.style, "setup": found.testing.setup}
    if stated := [f"{key} = {_quoted(value)}" for key, value in doctest.items() if value and value != "default"]:
        lines += ["", "[doctest]", *stated]
    lines += ["", "[site]", 'language = "zh"'] if found.in_chinese else []
    return "\n".join([*lines, ""])


def workflow_text(found: Survey, action: str, folder: str) -> str:
    """`folder` holds the settings, from the top of the repository."""
    own, needed = found.own_package, {found.package, found.framework} - {found.own_package, "", "python"}
    # Elsewhere, sessions in a proposal often show an API that does not exist yet, and would fail.
    runs_examples = own or (found.has_examples and (found.testing.style or "paddle" in needed))
    extras = f"[{','.join(found.extras)}]" if found.extras else ""
    inputs = {
        "fail-on": "error",
        "doctest": "true" if runs_examples else "",
        "verify": "true" if found.has_arrays else "",
        "lang": "zh" if found.in_chinese else "",
        "paddle": "" if "paddle" in needed else "false",  # the Action brings Paddle and its index
        "install": " ".join([f".{extras}"] * bool(own) + sorted(needed - {"paddle"})),
        "working-directory": "" if folder == "." else folder,
    }
    # GitHub evaluates `${{ … }}` wherever it stands, so those characters are written as an expression that gives them.
    texts = {name: value.replace("${{", "${{ '${{' }}") for name, value in inputs.items() if value}
    lines = [f"          {name}: {_quoted(text)}" for name, text in texts.items()]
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
    """JSON leaves some control characters as they are, which TOML refuses and YAML takes for line ends."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
