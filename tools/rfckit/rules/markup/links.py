"""The rule on links and images that lead nowhere."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from rfckit.analysis.analysis import Analysis
from rfckit.documents.anchors import anchor_id
from rfckit.documents.links import linked_file, local_links, respelt
from rfckit.documents.model import Document, Link
from rfckit.documents.read import KINDS
from rfckit.documents.source import Span
from rfckit.findings import Fix, Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.markup.labels import undefined_labels
from rfckit.rules.markup.prose import without_code
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest

_LINES = lazy_pattern(r"L(\d{1,9})(?:C\d+)?(?:-L\d+(?:C\d+)?)?")
_MYST = lazy_pattern(r"^(?:\([\w.:-]+\)=$|(?:`{3,}|:{3,})\{[\w:-]+\})|\{(?:ref|doc|term)\}`", re.MULTILINE)
_WITH_SPACE = lazy_pattern(  # CommonMark ends an address at a space
    r"(?<!\\)\[[^\[\]]{0,200}\]\(([^\s()<\"\x00][^()<\"\x00\n]{0,200}\.(?i:png|jpe?g|gif|svg|webp|pdf|md|rst|py))\)"
)
_MOST_ANCHORS = 300  # past this many, no nearest one is looked for


@rule("error", ("markdown",), ("rfc",))
def markup_link_dead(context: Context) -> Iterator[Problem]:
    """A link or an image points to a local file, a heading or a label that is not there.

    Often the file was not committed, or the path is one on the author's machine. Links are judged as on GitHub:
    letter case counts in a path, a backslash separates no folders, a space ends the address, and a heading's anchor
    follows from its text. Web addresses are not checked.

    ~~~markdown file design.md
    ## The schedule
    ~~~

    ~~~markdown bad
    ![The schedule](images/schedule.png)

    See [the design](Design.md), [its schedule](design.md#the-shedule) and [the paper][papre].

    [paper]: https://arxiv.org/abs/1608.03983
    ~~~

    ~~~markdown good
    See [the design](design.md), [its schedule](design.md#the-schedule) and [the paper][paper].

    [paper]: https://arxiv.org/abs/1608.03983
    ~~~
    """
    for link in local_links(context.document):
        if (problem := _problem(link, context)) and not _is_left_to_sphinx(link, context):
            yield problem
    if context.document.kind == "markdown":
        yield from undefined_labels(context.document)
        yield from _paths_with_spaces(context.document)


def _paths_with_spaces(document: Document) -> Iterator[Problem]:
    for inline in (inline for inline in document.inlines if "](" in inline.text.text):
        for link in _WITH_SPACE.finditer(without_code(inline).text):
            path, span = link[1], inline.text.span_of(*link.span(1))
            if " " in path and not any(parsed.span.holds(span.start) for parsed in inline.links):
                right = path.replace(" ", "%20")
                message = Text(
                    f"`{path}` has a space, so the link is shown as text", f"`{path}` 含有空格，链接会显示为文字"
                )
                yield Problem(span, message, path, right, fix=replace_with(span, right))


def _problem(link: Link, context: Context) -> Problem | None:
    address, _, fragment = link.target.partition("#")
    path, origin = unquote(address.partition("?")[0]), context.document.source.path
    if not link.target:
        return Problem(link.span, Text("this link has no address", "链接没有地址"))
    if not path:
        return _missing_anchor(link, context.analysis, context)
    if file := linked_file(path, origin, context.tree):
        other = _page_at(file, context) if fragment and not link.image and "plain=1" not in address else None
        return _missing_anchor(link, other, context) if other else None
    kind = Text("image", "图片") if link.image else Text("file", "文件")
    meant = respelt(path, origin, context.tree)
    message = Text(f"there is no {kind.en} `{path}`", f"{kind.zh} `{path}` 不存在")
    cause = Text("on GitHub, case counts and `\\` is no separator", "GitHub 区分大小写，且不把 `\\` 当作分隔符")
    fix = _fix(link, path, meant, context, True)
    is_page = not Path(path).suffix and bool(linked_file(f"{path}.md", origin, context.tree))  # on a site, it works
    return Problem(link.span, message, path, meant, cause if meant else None, fix, doubtful=is_page)


def _page_at(path: Path, context: Context) -> Analysis | None:
    """What GitHub shows at `path`: the file or, for a folder, its README. None if that is not text."""
    page = context.others.analysis(path) or context.others.analysis(path / "README.md")
    return page if page and page.source.text else None  # the site reads a file outside its folder as empty


def _missing_anchor(link: Link, page: Analysis, context: Context) -> Problem | None:
    target = unquote(link.target)
    fragment = unquote(link.target.partition("#")[2])
    if link.target[0] not in "#?" and KINDS.get(page.source.path.suffix.lower()) != "markdown":
        lines = _LINES.fullmatch(fragment)
        if not lines or int(lines[1]) <= page.source.text.removesuffix("\n").count("\n") + 1:
            return None
        return Problem(link.span, Text(f"`{target}` is past the file's end", f"`{target}` 超出了文件末尾"), target)
    if anchor_id(fragment) in ("", "top") or anchor_id(fragment) in page.anchors:
        return None
    if f"\n({fragment})=" in f"\n{page.source.text}":
        return None  # MyST's label
    meant = closest(anchor_id(fragment), list(page.anchors)) if len(page.anchors) <= _MOST_ANCHORS else None
    message = Text(f"no heading is called `{target}`", f"没有标题对应 `{target}`")
    suggestion = meant and f"{target.partition('#')[0]}#{meant}"
    fix = _fix(link, f"#{fragment}", meant and f"#{meant}", context)
    is_id = re.search(rf"\{{ ?#{re.escape(fragment)} ?\}}", page.source.text)  # most sites know it, and GitHub does not
    return Problem(link.span, message, target, suggestion, fix=fix, doubtful=bool(is_id))


def _fix(link: Link, wrong: str, meant: str | None, context: Context, safe: bool = False) -> Fix | None:
    """None where the address is not written at the link, as with `[text][label]`."""
    source = context.document.source
    for encode in (str, quote) if meant else ():
        start = source.text.rfind(encode(wrong), *link.span)
        if start > 0 and meant and (wrong[0] == "#" or source.text[start - 1] in "(<\"' ="):
            return replace_with(Span(start, start + len(encode(wrong))), encode(meant), safe=safe)
    return None


def _is_left_to_sphinx(link: Link, context: Context) -> bool:
    """On a MyST page of a manual, an address that is no file's name may be a label or an object on any other page."""
    is_file = link.image or re.search(r"\.(?:md|rst)$|/[^#]*\.\w+$", link.target)
    return not is_file and context.once(_is_myst_page)


def _is_myst_page(context: Context) -> bool:
    """Its front matter may hold a title or a notebook's kernel, but nothing that makes it an RFC."""
    is_rfc = any(row.field not in (None, "title") for row in context.proposal.metadata.rows)
    return not is_rfc and bool(_MYST.search(context.document.source.text))
