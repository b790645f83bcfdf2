"""GitHub's Markdown, the one dialect that the linter reads and the site renders."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML, RendererProtocol
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from rfckit.grouping import grouped
from rfckit.patterns import lazy_pattern

MAX_NESTING = 40  # a quote is one level, a list two

# A formula never crosses a backtick, so a dollar in a code span closes nothing.
_MATH = lazy_pattern(
    r"\$`(?P<quoted>[^`]+)`\$"
    r"|\$\$(?P<display>(?:[^$`\\]|\\.|\$(?!\$))++)\$\$"
    r"|\$(?P<inline>(?:[^$`\\]|\\.)++)\$(?![0-9])",
    re.DOTALL,
)
_TEX = lazy_pattern(r"[\\^_{]")
_URL_REST = lazy_pattern(r"://[\w\[][^\s<`\u2018-\u201f\u3000-\u303f\uff00-\uffef]*")
_SCHEME = lazy_pattern(r"(?<![a-z])https?$", re.IGNORECASE)


def github_parser(renderer_cls: Callable[[MarkdownIt], RendererProtocol] = RendererHTML) -> MarkdownIt:
    """A new parser: CommonMark with tables, task lists, alerts, strikethrough, footnotes, bare URLs, math and front
    matter. A renderer needs methods for the tokens `math` and `math_block`.
    """
    # Past maxNesting markdown-it drops text in silence, so it lies beyond the limit at which we refuse.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 4}, renderer_cls=renderer_cls)
    parser.use(gfm_plugin, front_matter=True)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # the site's sanitiser judges addresses
    parser.block.ruler.before("fence", "math_block", _math_block)
    parser.inline.ruler.before("escape", "math", inline_math)
    parser.inline.ruler.at("gfm_autolink_protocol", _bare_url)
    return parser


def table_rows(tokens: Sequence[Token], start: int) -> dict[int, list[Token]]:
    """The cells of the table that opens at `start`, by the number of their line."""
    onwards = (tokens[index] for index in range(start, len(tokens)))
    table = takewhile(lambda token: token.type != "table_close", onwards)
    return grouped((token.map[0] + 1, token) for token in table if token.type == "inline" and token.map)


def _math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Reads from a line that opens with `$$` to one that ends with it, though lines between may look like a list."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    if not line(first).startswith("$$") or "$$" in line(first)[2:]:
        return False
    for last in range(first + 1, end):
        if line(last).startswith(("```", "~~~", "# ", "##")) or (line(last) and state.sCount[last] < state.blkIndent):
            return False
        if "$$" in line(last):
            break
    else:
        return False
    formula, _, rest = "\n".join(map(line, range(first, last + 1)))[2:].partition("$$")
    if rest:
        return False
    token = state.push("math_block", "math", 0)
    token.content, token.map, state.line = formula, [first, last + 1], last + 1
    return True


def inline_math(state: StateInline, silent: bool) -> bool:
    match = _MATH.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "$" else None
    if match is None or match.lastgroup is None:
        return False
    formula = match[match.lastgroup]
    if match.lastgroup == "inline" and not _is_formula(formula, state.src[match.end() : match.end() + 1]):
        return False
    if not silent:
        token = state.push("math", "math", 0)
        token.content, token.info = formula, match.lastgroup
    state.pos = match.end()
    return True


def _is_formula(between: str, after: str) -> bool:
    """Tells `$x$`, `$ x $` and `$\\pi $` from prices and shell variables."""
    if between[-1].isspace() or between[-1] in "/:=":
        opens_a_word = after.isascii() and (after.isalpha() or after in ("{", "("))
        return not opens_a_word and (between[0].isspace() or bool(_TEX.search(between))) and not between.isspace()
    return True


def _bare_url(state: StateInline, silent: bool) -> bool:
    """Reads a URL from its `://` on, also straight after Chinese text, and up to Chinese punctuation."""
    if silent or state.linkLevel or not (rest := _URL_REST.match(state.src, state.pos, state.posMax)):
        return False
    if not (scheme := _SCHEME.search(state.pending[-6:])):
        return False
    url = _without_trailing_punctuation(rest[0])
    state.pending = state.pending[: -len(scheme[0])]
    state.push("link_open", "a", 1).attrs = {"href": state.md.normalizeLink(scheme[0] + url)}
    state.push("text", "", 0).content = scheme[0] + url
    state.push("link_close", "a", -1)
    state.pos += len(url)
    return True


def _without_trailing_punctuation(url: str) -> str:
    end, unopened = len(url), url.count(")") - url.count("(")
    while url[end - 1] in "?!.,:;*_~'\"]" or (url[end - 1] == ")" and unopened > 0):
        unopened -= url[end - 1] == ")"
        end -= 1
    return url[:end]
