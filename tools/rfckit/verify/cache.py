"""Keeps each row of the matrix as soon as it is known, for as long as all that could change it is unchanged."""

import contextlib
import os
import platform
import re
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from rfckit.cache import read_entry, trim, write_entry
from rfckit.counterparts.libraries import LIBRARIES
from rfckit.dependencies import Dependencies, digest, stamped
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.verify.conventions import load_conventions
from rfckit.verify.libraries import Libraries
from rfckit.verify.registry import plug_in_modules
from rfckit.verify.remote.stamps import stamp
from rfckit.verify.results import LawResult
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.targets import Target
from rfckit.workers.devices import interpreter_path
from rfckit.workers.model import Device, Job, Limits, Unavailable
from rfckit.workers.worker import Worker

_FOLDER, _MOST_ROWS = "rows", 10_000
# Any other variable may be one that a framework or a library reads.
_OF_THE_SHELL = re.compile(
    r"_|(OLD)?PWD|SHLVL|LINES|COLUMNS|STY|WINDOWID|PYTEST_CURRENT_TEST|(I?TERM|TMUX|SSH|XDG_SESSION|WT_|VSCODE).*"
)


class RowCache:
    """`modules` has the dotted names of what is verified. No worker may have started before the time `since`."""

    def __init__(self, project: Project, devices: Sequence[Device], modules: Iterable[str], since: int) -> None:
        self._root, self._since, settings = project.root, since, project.settings
        self._holding: list[Dependencies] = []  # the last record that was seen to hold; a library's rows share one
        names = ("rfckit", *LIBRARIES, project.profile.package, project.profile.framework, *plug_in_modules())
        packages = sorted(filter(str.isidentifier, {name.partition(".")[0] for name in (*names, *modules)}))
        others = [
            self._stamp(Device(name, "cpu", name, self._root, python=interpreter_path(python, self._root)), [name])
            for name, python in sorted(settings.bench.interpreters.items())
        ]
        environment = sorted(item for item in os.environ.items() if not _OF_THE_SHELL.fullmatch(item[0]))
        index = stamped([str(self._root / settings.index)] if settings.index else [])
        shared = (project, load_conventions(project), plug_in_modules(), index, others, environment)
        self._keys = {
            device: digest(ascii((platform.node(), shared, device, self._stamp(device, packages))).encode())
            for device in devices
        }
        trim(_FOLDER, _MOST_ROWS)

    def verify_api(
        self, target: Target, worker: Worker, options: VerifyOptions, libraries: Libraries
    ) -> list[LawResult]:
        """A row is not kept if it has an error of ours, or if a busy machine may have changed it."""
        name, upsets = self._name(target, worker, options), worker.upsets + libraries.upsets
        if row := self._find(name):
            return row
        row = verify_api(target, worker, options, libraries)
        if worker.upsets + libraries.upsets == upsets and not any(cell.error for cell in row):
            self._keep(name, row)
        return row

    def _name(self, target: Target, worker: Worker, options: VerifyOptions) -> str:
        files = [part.source.path.absolute() for part in target.parts]
        beside = stamp([file.parent for file in files], files, self._since)  # which a reference may import
        text = target.analysis and target.analysis.source.text  # its prose may name the counterpart
        said = (target.api, target.path, target.line, target.digest, target.docstring, target.lines, text, beside)
        key = ascii((self._keys[worker.device], worker.greeting(), options, said))
        return f"{_FOLDER}/{digest(key.encode())}"

    def _find(self, name: str) -> list[LawResult] | None:
        with contextlib.suppress(msgspec.DecodeError):
            record, row = msgspec.msgpack.decode(read_entry(name), type=tuple[Dependencies, list[LawResult]])
            if record in self._holding or not record.changes(self._root):
                self._holding = [record]
                return [replace(cell, dependencies=record) for cell in row]
        return None

    def _keep(self, name: str, row: Sequence[LawResult]) -> None:
        """Unless one of the files that it used has changed during the run."""
        with contextlib.suppress(OSError, UnicodeEncodeError):
            record = row[0].dependencies
            if all(file.stat().st_ctime_ns < self._since for file in record.read(self._root)):
                cells = [replace(cell, dependencies=Dependencies()) for cell in row]
                write_entry(name, msgspec.msgpack.encode((record, cells)), trims=False)

    def _stamp(self, device: Device, names: Sequence[str]) -> object:
        """From a worker that imports no framework. An interpreter that is there and fails gets a new one each time."""
        bare = device._replace(place="cpu", framework="python", package="", ahead=False)
        job = Job("rfckit.verify.remote.stamps:stamp_interpreter", {"names": names, "since": self._since}, Limits(300))
        try:
            with Worker(bare) as worker:
                return worker.run(job).values or self._since
        except RfckitError as error:
            return None if isinstance(error, Unavailable) else self._since
