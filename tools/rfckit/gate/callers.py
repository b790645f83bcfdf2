"""Finds the changes to a package's public signatures that break its callers. Nothing is imported."""

from rfckit.api.public import PublicApi, Surface, read_surface
from rfckit.documents.discovery import matches_any
from rfckit.documents.source import display_path
from rfckit.findings import Text
from rfckit.gate.checkout import Checkout
from rfckit.gate.library import Library
from rfckit.gate.sides import Sides
from rfckit.reports.findings.report import Notice
from rfckit.rules.existing.breaking import what_breaks
from rfckit.signatures.diff import diff
from rfckit.signatures.printing import printed
from rfckit.spelling import module_of

_GONE = Text("it is gone", "该 API 已被删除")


def breaking_changes(sides: Sides, checkout: Checkout, library: Library) -> list[Notice]:
    """One notice for each API that breaks, under its shortest name."""
    project, notices = sides.base.project, dict[tuple[str, bool], Notice]()
    for module, new in library.surfaces.items():
        old = read_surface(module, checkout.project.root)
        for name in sorted(old.apis, key=lambda name: (name.count("."), name)):
            before, after = old.apis[name], new.apis.get(name)
            if how := _how_it_breaks(before, after) if after else _is_gone(name, old, new) and _GONE:
                file = checkout.outside(before.file)
                if sides.is_asked_for(file) and not matches_any(file, project.root, project.settings.exclude):
                    place = after or before._replace(file=file)
                    notices.setdefault((before.definition, not after), _notice(name, how, place, before, after))
    return list(notices.values())


def _is_gone(name: str, old: Surface, new: Surface) -> bool:
    """The methods of a class that is gone are not reported too."""
    owner = module_of(name)
    may_exist = not new.others.isdisjoint([name, f"{owner}.*"])
    return not may_exist and (owner not in old.apis or owner in new.apis)


def _how_it_breaks(before: PublicApi, after: PublicApi) -> Text | None:
    if before.params is None or after.params is None or before.params == after.params:
        return None
    changes = diff(before.params, after.params)
    renamed = (change for change in changes if change.new and change.parameter.name in after.decorator_words)
    aliases = {change.parameter.name: change.new.name for change in renamed if change.new}
    parts = [what_breaks(change) for change in diff(before.params, after.params, aliases=aliases) if change.breaks]
    return Text(". ".join(part.en for part in parts), "。".join(part.zh for part in parts)) if parts else None


def _notice(name: str, how: Text, place: PublicApi, before: PublicApi, after: PublicApi | None) -> Notice:
    message = Text(f"this breaks callers of `{name}`: {how.en}", f"此改动会破坏 `{name}` 的现有调用：{how.zh}")
    lines = [f"{sign} {name}({printed(api.params or ())})" for sign, api in (("-", before), ("+", after)) if api]
    return Notice(
        display_path(place.file), place.line, "check-breaks-callers", "error", message, "\n".join(lines), name
    )
