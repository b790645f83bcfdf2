"""Finds the RFCs, among other documents, that propose an API."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.rfc.naming import file_subject
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.rules.library import Library
from rfckit.spelling import key_of, last_part

_TOP = 1500  # characters


def proposers_beside(name: str, path: Path, library: Library) -> Iterator[tuple[Analysis, str]]:
    """Each other RFC in the folder of `path` that proposes `name`, with that name.

    A file whose name states another subject, as `…_design_for_cummax.md` does for `nanvar`, is not even opened, and
    one that lacks the name at its top is not parsed. That keeps the lint of one RFC among hundreds quick.
    """
    key = key_of(name)
    subjects = zip(paths := library.prose_in(path.parent), map(_subject_key, paths), strict=True)
    near = (each for each, subject in subjects if (key in subject or subject in key) and each.name != path.name)
    return _proposers(name, (each for each in near if _has_at_top(last_part(name), each, library)), library)


@lru_cache(maxsize=4096)  # each RFC asks it of every file in its folder
def _subject_key(path: Path) -> str:
    return key_of(file_subject(path.stem))


def _has_at_top(word: str, path: Path, library: Library) -> bool:
    """Whether `word` is in the file's name, or where its title and its table stand."""
    other = library.analysis(path)
    return other is not None and (key_of(word) in key_of(path.stem) or word in other.source.text[:_TOP])


def project_proposers(name: str, project: Project, library: Library) -> list[tuple[Analysis, str]]:
    """Each RFC under the setting `paths` that proposes `name`, with its dotted name. A bare one is in any module."""
    paths = (path for folder in project.settings.paths for path in library.prose_below(project.root / folder))
    return list(_proposers(name, paths, library))


def _proposers(name: str, paths: Iterable[Path], library: Library) -> Iterator[tuple[Analysis, str]]:
    short = last_part(name)
    for path in paths:
        if (other := library.analysis(path)) and short in other.source.text:
            with contextlib.suppress(RfckitError):  # its own lint says what is wrong with it
                names = other.proposal.names if other.genre == "rfc" else ()
                yield from ((other, each) for each in names if name in (each, last_part(each)))
