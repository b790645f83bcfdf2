"""Finds the RFCs, among other documents, that propose an API."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.rfc.naming import file_subject
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.rules.library import Library
from rfckit.spelling import key_of, last_part


def proposers(name: str, paths: Iterable[Path], library: Library) -> Iterator[tuple[Analysis, str]]:
    """Each RFC of `paths` that proposes `name`, with the dotted name that it uses. A bare `name` may be in any module.

    A file whose name states another subject, as `…_design_for_cummax.md` does for `nanvar`, is not even opened. That
    keeps the lint of one RFC among hundreds quick.
    """
    short, key = last_part(name), key_of(name)
    for path in paths:
        subject = key_of(file_subject(path.stem))
        if (key in subject or subject in key) and (other := library.analysis(path)) and short in other.source.text:
            with contextlib.suppress(RfckitError):  # its own lint says what is wrong with it
                names = other.proposal.names if other.genre == "rfc" else ()
                yield from ((other, each) for each in names if name in (each, last_part(each)))


def project_proposers(name: str, project: Project, library: Library) -> list[tuple[Analysis, str]]:
    """As `proposers`, among the documents under the setting `paths`."""
    paths = (path for folder in project.settings.paths for path in library.prose_below(project.root / folder))
    return list(proposers(name, paths, library))
