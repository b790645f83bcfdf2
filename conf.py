"""`make html`: the RFCs in rfcs/ and the manual in docs/, as one site."""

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
smartquotes = False  # it would make a dash of `--fix`
suppress_warnings = ["misc.highlighting_failure"]  # the rules' examples are broken on purpose


def append_rules(app: Sphinx, docname: str, source: list[str]) -> None:
    """The page of rules ends with every rule, made from its docstring."""
    if docname == "docs/rules":
        source[0] += "".join(f"\n\n{page}" for page in family_pages(level=2).values())
        for module in Path(app.srcdir, "tools", "rfckit", "rules").rglob("*.py"):
            app.env.note_dependency(module)


def setup(app: Sphinx) -> None:
    app.connect("source-read", append_rules)
