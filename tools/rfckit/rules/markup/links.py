"""The rule on links and images that lead nowhere."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from rfckit.documents.anchors import anchor_id
from rfckit.documents.model import Document, Html, Link, inlines_of
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule

_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z\d+.-]+:|//")  # one letter is a Windows drive
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(img|a)\s(?:[^<>]*?\s)?(?:src|href)\s*=\s*(\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+)", re.S | re.I
)


@rule("warning", ("markdown",))
def markup_link_dead(context: Context) -> Iterator[Problem]:
    """A link or an image points to a local file or a heading that is not there.

    Often the file was not committed, or the path is one on the author's machine. Web addresses are not checked.

    ~~~markdown bad
    ![The schedule](images/schedule.png)
    ~~~

    ~~~markdown good
    ## The schedule

    See [the schedule](#the-schedule) and [the paper](https://arxiv.org/abs/1608.03983).
    ~~~
    """
    anchors: set[str] | None = None
    for link in _local_links(context.document):
        path, _, fragment = (unquote(part) for part in link.target.partition("#"))
        target = unquote(link.target)
        if not target:
            yield Problem(link.span, Text("this link has no address", "链接没有地址"))
        elif path and not _exists(path.partition("?")[0], context):
            kind = Text("image", "图片") if link.image else Text("file", "文件")
            yield Problem(link.span, Text(f"there is no {kind.en} `{path}`", f"{kind.zh} `{path}` 不存在"), path)
        elif fragment and not path:
            from rfckit.documents.markdown_anchors import anchors_of  # few documents need it

            anchors = anchors or {"top", *anchors_of(context.document.source)}
            if anchor_id(fragment) not in anchors:
                yield Problem(link.span, Text(f"no heading is called `{target}`", f"没有标题对应 `{target}`"), target)


def _local_links(document: Document) -> Iterator[Link]:
    for block in document.blocks:
        markup = [block.body] if isinstance(block, Html) else []
        for inline in inlines_of(block):
            markup += inline.html
            yield from (link for link in inline.links if not _ELSEWHERE.match(link.target))
        for piece in markup:
            for tag in _TAG.finditer(piece.text):
                if tag[1] and not _ELSEWHERE.match(target := html.unescape(tag[2].strip("\"' "))):
                    yield Link(piece.span_of(*tag.span(2)), target, tag[1].lower() == "img")


def _exists(path: str, context: Context) -> bool:
    """A path that starts with `/` starts at the repository's root, which may be any folder above the document."""
    folder = context.document.source.path.parent
    if "\0" in path:
        return False
    if not path.startswith("/"):
        return context.tree.exists(folder / path)
    return any(context.tree.exists(above / path.lstrip("/")) for above in (folder / "_").absolute().parents[:-1])
