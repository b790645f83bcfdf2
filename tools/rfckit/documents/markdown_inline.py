"""Positions for markdown-it's inline markup, whose tokens have none of their own."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from rfckit.documents.dialect import inline_math
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Inline, Link

_Rule = Callable[[StateInline, bool], bool]
_Match = tuple[_Rule, int, int, str]  # the rule, where it began and ended, and the target if it is a link

# The rules that rfckit reads or that hide markup from those, by the character that they start with.
_RULES: dict[str, tuple[_Rule, ...]] = {
    "\\": (rules_inline.escape,),
    "`": (rules_inline.backtick,),
    "$": (inline_math,),
    "[": (rules_inline.link,),
    "!": (rules_inline.image,),
    "<": (rules_inline.autolink, rules_inline.html_inline),
}
_LINKS = (rules_inline.link, rules_inline.image)
_NOTABLE = re.compile(r"[\\`$\[\]!<]")
_MARKUP = re.compile(r"[`$]|\]\(|<[A-Za-z/!?]")
_CODE_SPAN = re.compile(r"`[^`]++`")
_ONLY_CODE_SPANS = re.compile(r"(?:[^\\`$\[<]++|`[^`]++`(?!`))*+")


def record_positions(parser: MarkdownIt) -> None:
    parser.inline.ruler.push("recorded", _recorded)
    parser.inline.ruler.enableOnly(["recorded"])
    parser.inline.ruler2.enableOnly([])


def _recorded(state: StateInline, silent: bool) -> bool:
    """Only links are asked for a token, which holds their target. For the rest, where they end is enough."""
    start, known = state.pos, len(state.tokens)
    for rule in _RULES.get(state.src[start], ()):
        if rule(state, silent or rule not in _LINKS):
            # An image's alt text is parsed as a text of its own, whose positions mean nothing here.
            if not silent and state.src is state.env["text"]:
                attributes = state.tokens[known].attrs if rule in _LINKS else {}
                target = str(attributes.get("href", attributes.get("src", "")))
                state.env["matches"].append((rule, start, state.pos, target))
            return True
    # Plain text. A lone bracket is passed by itself, since markdown-it counts those to find the end of a link's text.
    if state.src[start] in "[]":
        state.pos += 1
    else:
        notable = _NOTABLE.search(state.src, start + 1, state.posMax)
        state.pos = notable.start() if notable else state.posMax
    return True


def read_inline(parser: MarkdownIt, references: object, text: Excerpt) -> Inline:
    if not _MARKUP.search(text.text) and not (references and "[" in text.text):
        return Inline(text)
    if _ONLY_CODE_SPANS.fullmatch(text.text):  # the usual markup, which needs no parser
        return Inline(text, tuple([_code_in(text, *span.span()) for span in _CODE_SPAN.finditer(text.text)]))
    matches: list[_Match] = []
    parser.inline.parse(text.text, parser, {"references": references, "text": text.text, "matches": matches}, [])
    code_spans, links, html, strays, formulas = [], [], [], [], []
    for rule, start, end, target in matches:
        if rule is rules_inline.backtick:
            if text.text[start:end].strip("`"):
                code_spans.append(_code_in(text, start, end))
            else:
                strays.append(text.span_of(start, end))
        elif rule is rules_inline.html_inline:
            html.append(text.cut(start, end))
        elif rule is inline_math:
            formulas.append(text.cut(start, end))
        elif rule in _LINKS:
            links.append(Link(text.span_of(start, end), target, rule is rules_inline.image))
    return Inline(text, tuple(code_spans), tuple(links), tuple(html), tuple(strays), tuple(formulas))


def _code_in(text: Excerpt, start: int, end: int) -> Excerpt:
    """What the code span from `start` to `end` holds, without the spaces around it."""
    rest = text.text[start:end].lstrip("`").lstrip()
    first = end - len(rest)
    return text.cut(first, first + len(rest.rstrip("`").rstrip()))
