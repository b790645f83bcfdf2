"""The cells of a notebook that is written in MyST or reST. They run in order, and share their state."""

import re

from rfckit.analysis.code.directives import CodeDirective
from rfckit.analysis.code.traits import STRING_OR_COMMENT
from rfckit.examples.model import Example
from rfckit.reasons import Reason, because

# IPython's commands that only time, show or install something. The rest of a `%time` line is Python.
_HARMLESS_MAGIC = re.compile(
    r"^(?:%time +|[%!](?:%time(?:it)?|timeit|matplotlib|config|xmode|load_ext|autoreload|pip|conda)\b.*|\??[\w.]+\?+$)",
    re.MULTILINE,
)
_MAGIC = re.compile(r"^[ \t]*(?:\w+ *= *)?(%{1,2}[a-z]\w*|![a-z]\w*)", re.MULTILINE)
_NOT_EXECUTED = re.compile(r"""execution_mode: *["']?off\b""")
_OTHER_KERNEL = re.compile(r"^ +language: *(?![\s\"']*[Pp]ython)(\S+)", re.MULTILINE)


def is_cell(directive: CodeDirective) -> bool:
    return directive.name in ("code-cell", "jupyter-execute")


def without_magics(code: str) -> str:
    """Removes the harmless IPython commands, and keeps the line numbers."""
    return _HARMLESS_MAGIC.sub("", code)


def may_raise(cell: Example) -> bool:
    return "raises-exception" in _head(cell) or "raises" in cell.directive.options


def why_cell_is_skipped(cell: Example, earlier: Example | None) -> Reason | None:
    """`earlier` is the cell above it. If that cannot run, this one would lack its state."""
    text = cell.source.text
    front_matter = text[: text.find("\n---", 3) + 1] if text.startswith("---") else ""
    if "skip-execution" in _head(cell) or _NOT_EXECUTED.search(front_matter):
        return because("cell-not-executed")
    if kernel := _OTHER_KERNEL.search(front_matter):
        return because("labelled-otherwise", language=kernel[1])
    if earlier and earlier.skip and earlier.skip.code in ("cell-needs-ipython", "continues-skipped"):
        return because("continues-skipped")
    magic = _MAGIC.search(STRING_OR_COMMENT.sub("", without_magics(cell.code.text)))
    return because("cell-needs-ipython", command=magic[1]) if magic else None


def _head(cell: Example) -> str:
    """The lines above its code, which hold its tags."""
    return cell.source.text[cell.span.start : cell.code.offset(0)]
