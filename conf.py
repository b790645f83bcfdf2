"""`make html`: the RFCs in rfcs/ and the manual in docs/, as one site."""

from pathlib import Path

from sphinx.application import Sphinx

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


def list_rules(app: Sphinx, docname: str, source: list[str]) -> None:
    """The page on rules ends with a table that links to the page of each."""
    if docname == "docs/rules":
        rows = (
            f'| <a href="../_rules/{rule.name}.html">{rule.name}</a> | {rule.severity} | {rule.summary} |'
            for rule in all_rules().values()
        )
        source[0] += "\n".join(["\n\n## All rules\n", "| Rule | Severity | Reports that |", "|---|---|---|", *rows, ""])
        for module in Path(app.srcdir, "tools", "rfckit", "rules").rglob("*.py"):
            app.env.note_dependency(module)


def setup(app: Sphinx) -> None:
    app.connect("source-read", list_rules)
