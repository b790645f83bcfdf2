"""`make html`: the RFCs in rfcs/ and the manual in docs/, as one site."""

import re
from pathlib import Path

from sphinx.application import Sphinx

from rfckit.linting.manual import family_pages

project = "rfckit"
extensions = ["rfckit.site", "sphinx.ext.autodoc"]
root_doc = "docs/index"
include_patterns = ["docs/**"]
exclude_patterns = [".*", "_build", "tests", "tools"]

myst_enable_extensions = ["alert", "colon_fence", "deflist", "dollarmath", "gfm_autolink", "strikethrough", "tasklist"]
myst_heading_anchors = 4
highlight_language = "none"
suppress_warnings = ["misc.highlighting_failure"]  # the rules' examples are broken on purpose

FENCE_OR_HEADING = re.compile(r"^(~{3,}|`{3,}).*?^\1$|^#", re.MULTILINE | re.DOTALL)


def append_rules(app: Sphinx, docname: str, source: list[str]) -> None:
    """The page of rules ends with every rule, made from its docstring, with the headings one level down."""
    if docname == "docs/rules":
        pages = "\n\n".join(family_pages().values())
        source[0] += "\n\n" + FENCE_OR_HEADING.sub(lambda match: match[0] if match[1] else "##", pages)
        for module in Path(app.srcdir, "tools", "rfckit", "rules").rglob("*.py"):
            app.env.note_dependency(module)


def setup(app: Sphinx) -> None:
    app.connect("source-read", append_rules)
