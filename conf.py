"""`make html`: the RFCs in rfcs/ and the manual in docs/, as one site."""

from pathlib import Path

from sphinx.application import Sphinx

from rfckit.reports.laws import law_pages
from rfckit.rules.registry import all_rules

project = "rfckit"
extensions = ["rfckit.site", "sphinx.ext.autodoc"]
root_doc = "docs/index"
include_patterns = ["docs/**"]
exclude_patterns = [".*", "_build", "tests", "tools"]

myst_enable_extensions = ["alert", "colon_fence", "deflist", "dollarmath", "gfm_autolink", "strikethrough", "tasklist"]
myst_heading_anchors = 4
highlight_language = "none"
rfckit_all_rules = True


def append_generated(app: Sphinx, docname: str, source: list[str]) -> None:
    """The page on rules ends with a link to each, and that on `verify` with the laws' docstrings."""
    if docname == "docs/verify":
        source[0] += "\n" + law_pages()
    if docname == "docs/rules":
        rows = (
            f'| <a href="../_rules/{rule.name}.html">{rule.name}</a> | {rule.severity} | {rule.summary} |'
            for rule in all_rules().values()
        )
        source[0] += "\n".join(["\n\n## All rules\n", "| Rule | Severity | Reports that |", "|---|---|---|", *rows, ""])
    if docname in ("docs/rules", "docs/verify"):
        for module in Path(app.srcdir, "tools", "rfckit", docname.removeprefix("docs/")).rglob("*.py"):
            app.env.note_dependency(module)


def setup(app: Sphinx) -> None:
    app.connect("source-read", append_generated)
