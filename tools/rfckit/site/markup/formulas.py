"""TeX to MathML, which browsers set without a script or a font of ours."""

import html
import re
from functools import cache

import nh3
from math_core import LatexError, LatexToMathML

MAX_LENGTH = 10_000
_MARKDOWN_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_WRITTEN_FOR_MARKDOWN = re.compile(r"(?<!\\)\\\\[{}]|\\\\\\\\")
# `\_` is a subscript before a brace, a command or a lone character, and an underscore in `learning\_rate`.
_STRAY_ESCAPE = re.compile(r"(?<!\\)\\([*\[\]]|_(?=[{\\])|(?<![a-zA-Z]{2}\\)_(?=\w\b))")
_RESTATEMENTS = (
    (r"\\tag\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\[mh]box(?![a-zA-Z])", r"\\text"),
    (r"\\(begin|end)\s*\{(?:split|eqnarray\*?|flalign\*?)\}", r"\\\1{aligned}"),
    (r"\\begin\s*\{align(?:ed)?at\*?\}\s*\{\d+\}", r"\\begin{aligned}"),
    (r"\\end\s*\{align(?:ed)?at\*?\}", r"\\end{aligned}"),
    (r"\\(?:cr|newline)(?![a-zA-Z])|\\\\\[[\d.-]+[a-z]{2}\]", r"\\\\"),
    (r"\\mathbbm(?![a-zA-Z])", r"\\mathbb"),
    (r"\\mathop\s*\{(\\(?:max|min|sup|inf|lim))\}", r"\1"),
    (r"\\label\s*\{[^{}]*\}|\\(?:nonumber|notag|[Ll]arge|small|normalsize)(?![a-zA-Z])", " "),
)
_NEEDLESS_WRAPPER = re.compile(r"\\(?:begin|end)\s*\{(?:equation\*?|displaymath)\}")  # MathJax numbers none on GitHub
_MATH_IN_TEXT = re.compile(r"\\text\{([^${}]*)\$([^$]+)\$")
_ELEMENTS = (
    "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose merror "
    "msub msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd"
)
_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant stretchy symmetric largeop movablelimits form lspace rspace "
    "minsize maxsize accent accentunder linethickness width height depth voffset columnspan notation style"
)
_STYLES = "color text-align justify-items padding-left padding-right border-top border-left border-right border-bottom"


def render_formula(tex: str, *, display: bool) -> str:
    """MathML or, for a formula that cannot be set, its source."""
    for spelling in _spellings(tex.strip()) if len(tex) <= MAX_LENGTH else ():
        try:
            mathml = _cleaner().clean(_converter().convert_with_local_state(spelling, displaystyle=display))
        except LatexError:
            continue
        mathml = mathml.replace("<math", f'<math alttext="{html.escape(tex.strip())}"', 1)
        return f'<span class="{"rfc-formula" if display else "rfc-inline-formula"}">{mathml}</span>'
    return f'<code class="rfc-tex" title="TeX">{html.escape(tex.strip())}</code>'


def _spellings(tex: str) -> list[str]:
    """The readings of a formula to try, in order. GitHub undoes Markdown's escapes, and some authors count on that."""
    mended = _STRAY_ESCAPE.sub(r"\1", tex)
    unescaped = _MARKDOWN_ESCAPE.sub(r"\1", tex)
    spellings = [unescaped, mended] if _WRITTEN_FOR_MARKDOWN.search(tex) else [mended, unescaped]
    return [_within_reach(spelling) for spelling in spellings]


def _within_reach(tex: str) -> str:
    """The formula with what MathJax takes and math-core does not put in other words."""
    for pattern, replacement in _RESTATEMENTS:
        tex = re.sub(pattern, replacement, tex)
    while (split := _MATH_IN_TEXT.sub(r"\\text{\1}{\2}\\text{", tex)) != tex:
        tex = split
    tex = _NEEDLESS_WRAPPER.sub("", tex).strip().removesuffix("\\\\")
    outside = _outside_environments(tex)
    if "&" in outside or "\\\\" in outside:  # rows with no environment around them, whose breaks would be dropped
        environment = "aligned" if "&" in outside else "gathered"
        return rf"\begin{{{environment}}}{tex}\end{{{environment}}}"
    return tex


def _outside_environments(tex: str) -> str:
    r"""The `&` and `\\` of a formula that lie in no environment and in no braces."""
    depth, found = 0, []
    for token in re.findall(r"\\(?:begin|end)(?![a-z])|\\.|[{}&]", tex, re.DOTALL):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        found += [token] if depth == 0 and token in ("&", "\\\\") else []
    return "".join(found)


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=set(_ELEMENTS.split()),
        attributes={"*": set(_ATTRIBUTES.split())},
        filter_style_properties=set(_STYLES.split()),
    )
