"""The examples of an installed module, for `--module`."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfckit.documents.source import Source, read_source
from rfckit.errors import RfckitError
from rfckit.examples.docstrings import DocstringSession, example_at_line, sessions_of
from rfckit.examples.model import Example, ExampleContext
from rfckit.examples.pages import on_one_page
from rfckit.examples.plan import job_function
from rfckit.examples.remote.protocol import Docstring, Docstrings, Raised
from rfckit.reasons import because
from rfckit.reports.words import words
from rfckit.settings.doctest import Style
from rfckit.workers.model import Job, Limits, Outcome
from rfckit.workers.worker import Worker

_GATHER_LIMITS = Limits(seconds=300, memory_mib=16384, output_kib=65536)


class _File(NamedTuple):
    source: Source
    unindented: str  # without indentation, which Python strips from a docstring since 3.13

    def line_of(self, docstring: str, row: int, session: str) -> int | None:
        """The file's line at which `session` begins. That is row `row` of the docstring."""
        if (at := self.unindented.find(_unindented(docstring))) >= 0:
            return self.unindented.count("\n", 0, at) + 1 + row
        if (at := self.unindented.find(_unindented(session))) >= 0:
            return self.unindented.count("\n", 0, at) + 1
        return None

    def nearest_line(self, session: str) -> int | None:
        """Locates a session that has escapes, by the first of its rows that occurs exactly once in the file."""
        for row, text in enumerate(_unindented(session).split("\n")):
            if text and self.unindented.count(f"\n{text}\n") == 1:
                return max(1, self.unindented.count("\n", 0, self.unindented.index(f"\n{text}\n")) + 2 - row)
        return None


class ModuleReader:
    def __init__(self, worker: Worker, style: Style) -> None:
        self._worker, self._style = worker, style
        self._files: dict[Path, _File] = {}
        self._seen: set[tuple[Path, int, str]] = set()  # one function is often exported by several modules

    def examples(self, module: str) -> list[Example]:
        """The examples of `module` and its submodules, except those that an earlier call returned."""
        return self._examples(module, self._gather(module))

    def examples_of_all(self, modules: Sequence[str], errors: list[str]) -> list[Example]:
        """A module that cannot be imported goes to `errors`. The worker preloads its job in the meantime."""
        outcomes, examples = [self._gather(module) for module in modules], []
        self._worker.expect(job_function(self._style))
        for module, outcome in zip(modules, outcomes, strict=True):
            try:
                examples += self._examples(module, outcome)
            except RfckitError as error:
                errors.append(str(error))
        return examples

    def _gather(self, module: str) -> Outcome:
        return self._worker.run(Job("rfckit.examples.remote.docstrings:gather", module, _GATHER_LIMITS))

    def _examples(self, module: str, outcome: Outcome) -> list[Example]:
        if outcome.ending:
            cause = words(outcome.ending.details.get("exception", outcome.ending))
            raise RfckitError(f"{module}: cannot import it: {cause.en}", f"{module}: 无法导入：{cause.zh}")
        docstrings = msgspec.convert(outcome.values[0], Docstrings)
        folders = [Path(folder) for folder in docstrings.folders]
        pages = (on_one_page(list(self._in_docstring(found, folders)), self._style) for found in docstrings.found)
        examples = [example for page in pages for example in page]
        return examples + [_import_failure(name, error) for name, error in docstrings.unimportable.items()]

    def examples_of_api(self, name: str) -> list[Example]:
        """All examples of one function or class, even if an earlier call returned them. Empty if it does not exist."""
        self._worker.greeting()  # an absent device is still an error
        try:
            return ModuleReader(self._worker, self._style).examples(name)
        except RfckitError:
            return []

    def _in_docstring(self, found: Docstring, folders: list[Path]) -> Iterator[Example]:
        context = ExampleContext(module=found.module)
        for index, session in enumerate(sessions_of(found.text, self._style)):
            source, line = self._locate(found, session.row, session.text, folders)
            if (key := (source.path, line, session.text)) not in self._seen:
                self._seen.add(key)
                yield replace(example_at_line(source, session, line), index=index, name=found.name, context=context)

    def _locate(self, found: Docstring, row: int, session: str, folders: list[Path]) -> tuple[Source, int]:
        own = self._read(Path(found.file)) if found.file else None
        if own and (line := own.line_of(found.text, row, session)):
            return own.source, line
        # A compiled function's docstring is attached from elsewhere: Paddle's from a file at the top of the package.
        for other in (self._read(path) for folder in folders for path in sorted(folder.glob("*docs*.py"))):
            if line := other.line_of(found.text, row, session):
                return other.source, line
        if own and (line := own.nearest_line(session)):
            return own.source, line
        return Source(Path(found.name), ""), row + 1

    def _read(self, path: Path) -> _File:
        if path not in self._files:
            source = Source(path, "")
            with contextlib.suppress(RfckitError):  # the example still runs, under its object's name
                source = read_source(path)
            self._files[path] = _File(source, _unindented(source.text))
        return self._files[path]


def _import_failure(module: str, error: Raised) -> Example:
    """A placeholder for a submodule that cannot be imported. It is skipped if a package is missing, else it fails."""
    example = example_at_line(Source(Path(module), ""), DocstringSession(0, "", 0, None), 1)
    reason = because("module-not-loaded", cause=error.summary.partition("\n")[0])
    is_own = (error.missing_module or "").partition(".")[0] == module.partition(".")[0]
    if error.type in ("ImportError", "ModuleNotFoundError") and not is_own:
        return replace(example, name=module, skip=reason)
    return replace(example, name=module, problem=reason)


def _unindented(text: str) -> str:
    return "\n".join(row.strip() for row in text.split("\n"))
