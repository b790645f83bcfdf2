"""Judges whether every word of a document is on its page, in its place.

The words are those that cmark-gfm or docutils renders. Nothing of rfckit is used but the page that it built.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import cmarkgfm  # type: ignore[import-untyped]
import yaml
from bs4 import BeautifulSoup, Tag
from cmarkgfm.cmark import Options  # type: ignore[import-untyped]
from docutils import core, nodes
from emoji import emojize

_FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n", re.DOTALL)
_BLOCKS = ["p", "li", "td", "th", "pre", "div", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"]
# The page's own title and card take the place of the label of a title, and of the heading of a column of values.
_REPLACED = re.compile(
    r"title|标题如?|题目|功能名称|(?:任务|方案|项目)名称?|内容|描述|信息|值|value|content|description"
)
# Roles and directives that docutils alone does not know, or whose text it makes itself.
_UNRENDERED = (nodes.comment, nodes.substitution_definition, nodes.raw, nodes.generated, nodes.pending)
_NUMBERS = (nodes.footnote_reference, nodes.label)
_CAPTIONS = 100  # letters of the body that may stand above what moves to the head

Passage = list[str]  # the text of a paragraph, a cell or a block of code, cut at its markup


class Judgement(NamedTuple):
    words: int
    lost: list[str]
    moved: list[str]  # out of the body, to the head of the page


def judge(text: str, suffix: str, page: str) -> Judgement:
    soup = BeautifulSoup(page, "html.parser")
    for formula in soup.select("math"):  # its symbols are not the letters that were typed
        formula.replace_with(str(formula.get("alttext", formula.get_text())))
    for added in soup.select(".rfc-verdicts, .rfc-crumbs"):
        added.decompose()
    head, body = (_letters("".join(map(Tag.get_text, soup.select(part)))) for part in (".rfc-head", "article"))
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    passages = list(_of_rest(text) if suffix == ".rst" else _of_markdown(text))
    lost, moved, place = list[str](), list[str](), 0
    for passage in passages:
        if place < _CAPTIONS and _is_in_head(passage, head):
            continue
        if (end := _find(list(map(_letters, passage)), body, place)) is None:
            (moved if _is_in_head(passage, head) else lost).append("".join(passage))
        place = end or place
    words = sum(len(re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", " ".join(runs))) for runs in passages)
    return Judgement(words, lost, moved)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _find(runs: list[str], text: str, place: int) -> int | None:
    """Where the last of `runs` ends, if they all follow `place` in their order."""
    for run in runs:
        if (start := text.find(run, place)) < 0:
            return None
        place = start + len(run)
    return place


def _is_in_head(passage: Passage, head: str) -> bool:
    pieces = (_letters(piece) for run in passage for piece in re.split("[\n:：]", run))
    return all(piece in head or _REPLACED.fullmatch(piece) for piece in pieces)


def _of_markdown(text: str) -> Iterator[Passage]:
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        yield from ([event.value] for event in yaml.parse(front[1]) if isinstance(event, yaml.ScalarEvent))
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    soup = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(text, options), "html.parser")
    for number in soup.select(".footnote-ref, .footnote-backref"):
        number.decompose()
    block, runs = None, list[str]()
    for string in soup.strings:
        if (parent := string.find_parent(_BLOCKS)) is not block:
            yield runs
            block, runs = parent, []
        drawn = emojize(re.sub(r"^\[![A-Z]+\]", "", string), language="alias")  # GitHub draws alerts and emoji
        runs += [string] if string.find_parent("code") else re.split("[\u2600-\u27bf\U0001f000-\U0001faff]", drawn)
    yield runs


def _of_rest(text: str) -> Iterator[Passage]:
    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "syntax_highlight": "none"}
    settings |= {"doctitle_xform": False, "docinfo_xform": False}
    yield from _passages(core.publish_doctree(text, settings_overrides=settings))


def _passages(node: nodes.Node) -> Iterator[Passage]:
    if isinstance(node, (*_UNRENDERED, *_NUMBERS)) or not isinstance(node, nodes.Element):
        return
    if isinstance(node, nodes.system_message):  # it quotes the block that could not be rendered
        quoted = "".join(block.astext() for block in node.findall(nodes.literal_block))
        yield from () if quoted.lstrip().startswith("..") or node["level"] < 3 else [quoted.split("\n")]
    elif isinstance(node, nodes.TextElement):
        yield list(_runs(node))
    elif "contents" not in node["classes"]:
        for child in node.children:
            yield from _passages(child)


def _runs(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Text):
        yield node.astext()
    elif isinstance(node, nodes.problematic):  # one of Sphinx's roles: its label, or the end of the name in it
        role = re.fullmatch(r":([\w.+:-]+):`(?:~[\w.+:]*\.)?(.*?)(\s*<[^<>]*>)?`", node.astext(), re.DOTALL)
        label = re.sub(r"^(\d+)#.*", r"\1", role[2]) if role else node.astext()  # a PEP's number, less its section
        yield "" if role and role[1] == "ref" and not role[3] else label
    elif not isinstance(node, (*_UNRENDERED, *_NUMBERS, nodes.image)):
        for child in node.children:
            yield from _runs(child)
