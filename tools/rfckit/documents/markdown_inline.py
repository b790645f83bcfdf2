"""Positions for markdown-it's inline tokens, which have none of their own."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Inline, Link

_Rule = Callable[[StateInline, bool], bool]
_Match = tuple[int, int, Token | None]
_MARKUP = re.compile(r"[`\[<]")


def record_positions(parser: MarkdownIt) -> None:
    """Keep only the inline rules that rfckit reads, and have each note where it matched."""
    parser.inline.ruler.enableOnly(["text", "escape", "backticks", "link", "image", "autolink", "html_inline"])
    parser.inline.ruler2.enableOnly([])
    parser.inline.terminator_re = re.compile(r"[\\`\[\]!<]")
    parser.inline.ruler.at("backticks", _recorded(rules_inline.backtick))
    parser.inline.ruler.at("link", _recorded(rules_inline.link))
    parser.inline.ruler.at("image", _recorded(rules_inline.image))
    parser.inline.ruler.at("html_inline", _recorded(rules_inline.html_inline))


def _recorded(rule: _Rule) -> _Rule:
    def recording_rule(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        # An image's alt text is parsed as a text of its own, whose positions mean nothing here.
        if not silent and state.src is state.env["text"]:
            made = next((token for token in state.tokens[known : known + 2] if token.type != "text"), None)
            state.env["matches"].append((start, state.pos, made))
        return True

    return recording_rule


def read_inline(parser: MarkdownIt, text: Excerpt, references: object) -> Inline:
    if not _MARKUP.search(text.text):
        return Inline(text)
    matches: list[_Match] = []
    parser.inline.parse(text.text, parser, {"references": references, "text": text.text, "matches": matches}, [])
    code_spans, links, html, strays = [], [], [], []
    for start, end, token in matches:
        if token is None:
            strays.append(text.span_of(start, end))
        elif token.type == "code_inline":
            code_spans.append(text.cut(start + len(token.markup), end - len(token.markup)).stripped())
        elif token.type == "html_inline":
            html.append(text.cut(start, end))
        else:
            image = token.type == "image"
            links.append(Link(text.span_of(start, end), str(token.attrs["src" if image else "href"]), image))
    return Inline(text, tuple(code_spans), tuple(links), tuple(html), tuple(strays))
