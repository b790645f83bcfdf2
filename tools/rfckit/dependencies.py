"""The one record of what a result depended on, and the trees that make it.

A result is current while its record holds. The gate, the site, bench and lint's cache all ask this, and none guesses.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from rfckit.documents.source import Source, relative_path
from rfckit.documents.tree import DiskTree, Tree
from rfckit.errors import RfckitError

_ABSENT, _PRESENT = "absent", "present"
_DIGEST, _STAMP = "sha256:", "stat:"

Question = tuple[str, str]  # a path, and the method of `Tree` that was called on it


class Dependencies(msgspec.Struct, frozen=True, omit_defaults=True):
    """It is saved in reports, so its fields never change. An empty record, as older reports have, always holds."""

    # By path from the project's root, with `/`. What was read, imported or listed has a digest or a stamp, and what
    # was only looked for has "present" or "absent".
    files: dict[str, str] = {}
    settings: dict[str, str] = {}  # as JSON, by name
    versions: dict[str, str] = {}  # by package

    def changes(
        self, root: Path, settings: Mapping[str, object] | None = None, versions: Mapping[str, str] | None = None
    ) -> list[str]:
        """The names of the files, settings and versions that differ now: none if the result is current.

        Only the settings and versions that both sides know are compared.
        """
        changed = [name for name, state in self.files.items() if _state_like(state, root / name) != state]
        for then, now in ((self.settings, _as_json(settings or {})), (self.versions, versions or {})):
            changed += [name for name, value in then.items() if now.get(name, value) != value]
        return changed

    def read(self, root: Path) -> list[Path]:
        """The files whose content mattered, and the folders that were listed."""
        return [root / name for name, state in self.files.items() if state not in (_ABSENT, _PRESENT)]

    def probed(self, root: Path) -> list[Path]:
        """The paths of which it only mattered whether they exist."""
        return [root / name for name, state in self.files.items() if state in (_ABSENT, _PRESENT)]


class RecordingTree:
    """Answers as `tree` does, and notes each path that it is asked about.

    Digests hold in any checkout. With `stamps`, it notes times and sizes, which are quicker and hold on one machine.
    """

    def __init__(self, tree: Tree, root: Path, *, stamps: bool = False) -> None:
        self._tree, self._root, self._mode = tree, root, _STAMP if stamps else _DIGEST
        self._states: dict[Path, str] = {}

    def exists(self, path: Path) -> bool:
        self._states.setdefault(path, _state_like(_PRESENT, path))
        return self._tree.exists(path)

    def read(self, path: Path) -> Source:
        self.note([path])
        return self._tree.read(path)

    def names_in(self, folder: Path) -> list[str]:
        self.note([folder])
        return self._tree.names_in(folder)

    def note(self, paths: Iterable[Path]) -> None:
        """Record files that were read by other means: an image, or the modules that a worker imported."""
        for path in paths:
            if self._states.get(path, _PRESENT) == _PRESENT:
                self._states[path] = _state_like(self._mode, path)

    def record(
        self, settings: Mapping[str, object] | None = None, versions: Mapping[str, str] | None = None
    ) -> Dependencies:
        """All that was noted so far, with the `settings` and `versions` that decide the result."""
        # Of two spellings of one path, that which was read must win over that which was looked for.
        states = sorted(self._states.items(), key=lambda item: item[1] not in (_ABSENT, _PRESENT))
        files = {relative_path(path, self._root): state for path, state in states}
        return Dependencies(dict(sorted(files.items())), _as_json(settings or {}), dict(versions or {}))


class Snapshot:
    """Asks `tree` each question once, and gives the same answer from then on.

    Its records hold those very answers, byte for byte and under the paths as they were spelt. So they are exact even if
    a file changes during the run, but only a snapshot in the same working directory can tell whether one still holds.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._answers: dict[Question, Any] = {}
        self._states: dict[Question, str] = {}

    def answer(self, method: str, path: Path) -> Any:
        """What that method of the tree returns or raises."""
        if (question := (str(path), method)) not in self._answers:
            try:
                self._answers[question] = getattr(self._tree, method)(path)
            except RfckitError as error:
                self._answers[question] = error.with_traceback(None)
        if isinstance(answer := self._answers[question], RfckitError):
            raise RfckitError(*answer.args)
        return answer

    def record(self, questions: Iterable[Question]) -> Dependencies:
        files: dict[str, str] = {}
        for name, method in sorted(questions):
            files[name] = f"{files.get(name, '')} {self._state(name, method)}".lstrip()
        return Dependencies(files)

    def holds(self, record: Dependencies) -> bool:
        states = ((name, state) for name, several in record.files.items() for state in several.split())
        return all(self._state(name, state.partition(":")[0]) == state for name, state in states)

    def _state(self, name: str, method: str) -> str:
        if (name, method) not in self._states:
            try:
                answer = self.answer(method, Path(name))
            except RfckitError as error:
                answer = (error.text.en, _state_like(_STAMP, name))  # a library may still have read it, in its own way
            # Where a link leads matters too: rules ask whether two paths are one file.
            text = f"{os.path.realpath(name)}\0{answer.saved}" if isinstance(answer, Source) else ascii(answer)
            self._states[name, method] = f"{method}:{digest(text.encode(errors='surrogatepass'))}"
        return self._states[name, method]


class AskedTree:
    """Answers from `snapshot`, and keeps the `questions` that it was asked."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.questions: set[Question] = set()

    def exists(self, path: Path) -> bool:
        return bool(self._ask("exists", path))

    def read(self, path: Path) -> Source:
        source: Source = self._ask("read", path)
        return source

    def names_in(self, folder: Path) -> list[str]:
        return list(self._ask("names_in", folder))

    def _ask(self, method: str, path: Path) -> Any:
        self.questions.add((str(path), method))
        return self._snapshot.answer(method, path)


def stamped(files: Iterable[str]) -> Dependencies:
    """The record of `files` by their times and sizes, under their names as given. It is quick for hundreds."""
    return Dependencies({name: _state_like(_STAMP, name) for name in files})


def stamps_of(files: Iterable[Path | str]) -> str:
    """A digest that changes when any of `files` does, even to an older one."""
    return digest(ascii(stamped(sorted(map(str, files)))).encode())


def rfckit_files() -> Iterator[str]:
    """rfckit's code and data, imported or not."""
    for folder, folders, files in os.walk(Path(__file__).parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        yield from (f"{folder}{os.sep}{name}" for name in sorted(files))


def digest(content: bytes) -> str:
    import hashlib  # slow to import, and a run that keeps no record needs none

    return hashlib.sha256(content).hexdigest()[:16]


def _state_like(like: str, path: Path | str) -> str:
    """The state of `path` on the disk, in the form that `like` has."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a `Path` takes longer to make than this call
        if like.startswith(_STAMP):
            return f"{_STAMP}{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"
        if like.startswith(_DIGEST):
            path = Path(path)
            content = path.read_bytes() if path.is_file() else os.fsencode("\0".join(DiskTree().names_in(path)))
            content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")  # as git may check it out
            return _DIGEST + digest(content)
    except (OSError, ValueError):
        return _ABSENT
    return _PRESENT


def _as_json(settings: Mapping[str, object]) -> dict[str, str]:
    return {name: msgspec.json.encode(value, order="deterministic").decode() for name, value in settings.items()}
