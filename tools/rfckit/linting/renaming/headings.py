"""Other pages' links to a heading. A fix changes one file, so it must not change such a heading."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from rfckit.documents.anchors import anchor_id
from rfckit.documents.links import linked_file
from rfckit.documents.source import Edit, absolute_path
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context

_LINK = lazy_pattern(r"""(?:\]\(<?|\]: *|href=["'])([^\s()"'#]+)#([^\s)"'>]+)""")


def link_to_heading(context: Context, edits: Sequence[Edit]) -> str | None:
    """The name of a page, beside this one or under `paths`, whose link `edits` would break.

    The title does not count, since a dead link to it still leads to the top of the page.
    """
    source, others, project = context.document.source, context.others, context.project
    headings = (section.heading.span for section in context.proposal.sections if section.heading)
    if context.document.kind != "markdown" or not any(h.holds(edit.span.start) for h in headings for edit in edits):
        return None
    own = absolute_path(source.path)
    below = (path for folder in project.settings.paths for path in others.prose_below(project.root / folder))
    linkers: dict[str, str] = {}  # by anchor
    for page in filter(None, map(others.analysis, (*others.prose_in(source.path.parent), *below))):
        is_named = source.path.name in page.source.text or quote(source.path.name) in page.source.text
        for address, fragment in _LINK.findall(page.source.text) if is_named else ():
            if linked_file(unquote(address), page.source.path, context.tree) == own:
                linkers[anchor_id(unquote(fragment))] = page.source.path.name
    if not linkers:
        return None
    from rfckit.documents.markdown_anchors import anchors_of  # few documents need it

    gone = context.analysis.anchors.keys() - anchors_of(source.edited(set(edits)))
    return next((name for anchor, name in linkers.items() if anchor in gone), None)
