"""Tells the findings that a change brings from those that the base has too."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.findings import Finding


class _Mark(NamedTuple):
    """What a finding is known by. Its position is no part of that."""

    file: Path  # in the base
    fault: Hashable
    line: str
    surroundings: str


# Each old finding answers for one new one. The closest likeness goes first, so that of several findings with one
# message it is the one in the new text that is left over. The last pass follows a line into another file.
_PASSES: tuple[Callable[[_Mark], Hashable], ...] = (
    lambda mark: mark,
    lambda mark: (mark.file, mark.fault, mark.line),
    lambda mark: (mark.file, mark.fault, mark.surroundings),
    lambda mark: (mark.file, mark.fault),
    lambda mark: (mark.fault, mark.line),
)


def new_findings(
    head: Sequence[Finding], base: Iterable[Finding], origins: Mapping[Path, Path], renames: Mapping[Path, Path]
) -> list[Finding]:
    """`origins` gives, for each finding's path, the file in the base; `renames` the old path of each new one."""
    new_paths = {old: new for new, old in renames.items()}

    def mark(finding: Finding) -> _Mark:
        file = origins[finding.source.path]
        return _mark(finding, file, (new_paths[file], file) if file in new_paths else ())

    new, old = {index: mark(finding) for index, finding in enumerate(head)}, [mark(finding) for finding in base]
    for key in _PASSES:
        waiting = defaultdict(list)
        for old_mark in old:
            waiting[key(old_mark)].append(old_mark)
        for index, new_mark in list(new.items()):
            if twins := waiting.get(key(new_mark)):
                twins.pop()
                del new[index]
        old = [old_mark for marks in waiting.values() for old_mark in marks]
    return [head[index] for index in new]


def _mark(finding: Finding, file: Path, paths: Sequence[Path]) -> _Mark:
    """A message may quote the file's name, so both `paths` of a renamed file are struck from it."""
    words = f"{finding.message.en}\n{finding.found}"
    for name in sorted({name for path in paths for name in (path.name, path.stem)}, key=len, reverse=True):
        words = words.replace(name, "")
    source = finding.source
    number = source.position(finding.span.start).line
    before, line, after = (
        "".join(source[source.line_span(near)].split()) if 0 < near <= len(source.line_starts) else ""
        for near in (number - 1, number, number + 1)
    )
    return _Mark(file, (finding.rule, finding.severity == "hint", words), line, f"{before}\n{after}")
