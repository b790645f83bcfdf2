"""Renders GitHub's Markdown, which has no directive, role or substitution, so an RFC can ask nothing of Sphinx."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from rfckit.documents.dialect import github_parser
from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.site.markup.code import render_aside, render_code
from rfckit.site.markup.formulas import render_formula
from rfckit.site.markup.raw_html import RawHtml, is_playable
from rfckit.site.markup.sanitise import Resolver, make_sanitiser
from rfckit.site.markup.slots import Slots, line_comment

MAX_OPEN_TAGS = 2000
_LEAVES = ("inline", "fence", "code_block", "html_block", "math_block", "front_matter")
_TAG_START = re.compile(r"<(/?)([a-z][^\s/<>]*)")
_EMOJI = re.compile(r"(?<![A-Za-z0-9]):[a-z0-9_+-]+:(?![A-Za-z0-9])")
_SELF_ENDING = frozenset({"br", "hr", "img", "source", "input", "wbr", "p", "li", "dt", "dd", "tr", "td", "th"})


class Rendering:
    """One document's tokens, and the means to turn any run of them into sanitised HTML with slots."""

    def __init__(self, source: Source, links: Resolver, beside: Mapping[int, str]) -> None:
        """`beside` holds trusted HTML to put under the code block that starts on each line."""
        self.slots, self.links = Slots(), links
        self.sanitise = make_sanitiser(links)
        raw_html = RawHtml(source, self.slots, links)
        self._environment: dict[str, Any] = {"slots": self.slots, "beside": beside, "raw_html": raw_html}
        self.tokens = _parser().parse(source.text, self._environment)
        _check_depth(source, self.tokens)
        for label, place in self._environment.get("footnotes", {}).get("refs", {}).items():
            if place < 0:
                links.warn(
                    Text(
                        f"the footnote `[^{label[1:]}]` is not shown, since nothing refers to it",
                        f"脚注 `[^{label[1:]}]` 没有被引用，因此未显示",
                    )
                )

    def clean(self, tokens: Sequence[Token]) -> str:
        return self.sanitise(_parser().renderer.render(tokens, _parser().options, self._environment))

    def inline(self, text: str) -> str:
        """A line of Markdown as sanitised HTML. It may use the document's link definitions."""
        known = {name: value for name, value in self._environment.items() if name != "footnotes"}
        return self.sanitise(_parser().renderInline(text, known))

    def located(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """`tokens`, with a slot for a line comment at the start of each run of text and each block of code or HTML."""
        for token in tokens:
            if token.map and token.type in _LEAVES:
                slot = Token("slot", "", 0, content=self.slots.hold(line_comment(token.map[0] + 1)))
                yield from (
                    [token.copy(children=[slot, *(token.children or ())])] if token.type == "inline" else [slot, token]
                )
            else:
                yield token


def render_alone(markdown: str) -> str:
    """The HTML of text that is no RFC, such as a plug-in's docstring. It is sanitised all the same."""
    rendering = Rendering(Source(Path(), markdown), Resolver(), {})
    return rendering.slots.filled(rendering.clean(rendering.tokens))


def _check_depth(source: Source, tokens: Sequence[Token]) -> None:
    """Refuses a document with too many open HTML tags, since the sanitiser's time grows with their square."""
    open_tags, depth = Counter[str](), 0
    for token in (each for block in tokens for each in block.children or [block] if each.type.startswith("html_")):
        for slash, name in _TAG_START.findall(token.content.lower()):
            step = 0 if name in _SELF_ENDING else -min(open_tags[name], 1) if slash else 1
            open_tags[name] += step
            if (depth := depth + step) > MAX_OPEN_TAGS:
                raise RfckitError(
                    f"{display_path(source.path)}: more than the limit of {MAX_OPEN_TAGS} HTML tags are open",
                    f"{display_path(source.path)}: 未闭合的 HTML 标签超过了 {MAX_OPEN_TAGS} 个的上限",
                )


class _Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        token = tokens[idx]
        language, *more = token.info.lower().split() or [""]
        # MyST writes a directive as a fence, with its title on the first line.
        info = token.info.strip() if more or language.startswith("{") else ""
        aside = _hold(env, render_aside(info), f" {info} ") if info else ""
        if language == "math":
            return aside + self.math_block(tokens, idx, options, env)
        evidence = env["beside"].get(token.map[0] + 1, "") if token.map else ""
        return aside + _hold(env, render_code(token.content, language) + evidence, f" {token.content} ")

    code_block = fence

    def slot(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        return tokens[idx].content

    def html_block(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        raw_html: RawHtml = env["raw_html"]
        return raw_html.shown(tokens[idx])

    html_inline = html_block

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """As on GitHub, a film may be written as a picture."""
        address = str(tokens[idx].attrs["src"])
        if is_playable(address):
            return f"{env['raw_html'].player(address)} {escapeHtml(tokens[idx].content)}"
        return super().image(tokens, idx, options, env)

    def front_matter(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        return _hold(env, render_code(tokens[idx].content, "yaml"), f" {tokens[idx].content} ")

    def math_block(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        return _hold(env, render_formula(tokens[idx].content, display=True), " ")

    def math(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        token = tokens[idx]
        return _hold(env, render_formula(token.content, display=token.info == "display"), f"${token.content}$")

    def text(self, tokens: Sequence[Token], idx: int, options: object, env: Any) -> str:
        """An emoji goes in a slot, since a heading's anchor is made from its `:name:`."""

        def shown(name: re.Match[str]) -> str:
            from emoji import emojize  # loads a large table, which few documents need

            emoji = emojize(name[0], language="alias")
            return name[0] if emoji == name[0] else _hold(env, emoji, name[0])

        return _EMOJI.sub(shown, escapeHtml(tokens[idx].content))

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Opens an item. A task's checkbox goes in a slot, since the sanitiser drops every `<input>`."""
        opening, meta = self.renderToken(tokens, idx, options, env), tokens[idx].meta
        if "checked" not in meta:
            return opening
        return opening + _hold(env, f'<input type="checkbox" disabled{" checked" if meta["checked"] else ""}> ', "")


def _hold(environment: Mapping[str, Any], markup: str, text: str) -> str:
    slots: Slots = environment["slots"]
    return slots.hold(markup, text)


@cache
def _parser() -> MarkdownIt:
    return github_parser(_Renderer)
