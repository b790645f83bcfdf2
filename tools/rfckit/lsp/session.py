"""The documents that are open in an editor, and what the linter last said of each."""

import logging
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from rfckit.analysis.implemented import rfcs_implemented_by
from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.dependencies import Dependencies, RecordingTree
from rfckit.documents.discovery import matches_any, would_find
from rfckit.documents.read import kind_of
from rfckit.documents.source import Source, absolute_path, decode_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Problem, Text
from rfckit.linting.files import linted_implementation
from rfckit.linting.linter import Linter
from rfckit.project import Project, load_project
from rfckit.rules.registry import Context, Rule, all_rules
from rfckit.settings import find_settings_file

_log = logging.getLogger(__name__)
_INDEX_SECONDS = 0.2  # enough to read an index that is cached


class IndexPending(Exception):
    """The project's index is still being built. Ask again soon."""


@dataclass
class BufferTree(DiskTree):
    """The disk, with the editor's unsaved text in place of each open file."""

    buffers: dict[Path, str] = field(default_factory=dict)

    def exists(self, path: Path) -> bool:
        return absolute_path(path) in self.buffers or super().exists(path)

    def read(self, path: Path) -> Source:
        if (text := self.buffers.get(absolute_path(path))) is None:
            return super().read(path)
        return decode_source(path, text.encode(errors="replace"))  # with the limits that a file has


@dataclass
class Checked:
    """The linter's view of one version of a document."""

    context: Context | None = None  # None if the document is not rfckit's, or cannot be read
    findings: list[Finding] = field(default_factory=list)
    failures: list[Text] = field(default_factory=list)  # why it was not checked, or not by every rule
    record: Dependencies = field(default_factory=Dependencies)  # with paths from the document's folder


class Session:
    """Each document is checked with `settings_file` or, without one, with the settings nearest to it."""

    def __init__(self, settings_file: Path | None = None) -> None:
        self._settings_file = settings_file
        self.tree = BufferTree()
        self.folders: list[Path] = []  # of the editor's workspace: the roots of projects that have no settings
        self._checked: dict[Path, Checked] = {}
        self._linters: dict[Path, tuple[Linter, Dependencies]] = {}  # by settings file, or else by root
        self._indexer = ThreadPoolExecutor()
        self.indexing: dict[Path, tuple[Project, Future[Catalogue]]] = {}  # by the same

    def edit(self, path: Path, text: str | None) -> set[Path]:
        """Take the new text of `path`, or None if it was closed. Returns the open documents to check again."""
        if text is None:
            self.tree.buffers.pop(path, None)
        else:
            self.tree.buffers[path] = text
        readers = {
            other for other, seen in self._checked.items() if path in map(absolute_path, seen.record.read(other.parent))
        }
        return self._forget({path, *readers})

    def changed_on_disk(self) -> set[Path]:
        """The open documents to check again, because settings or files that they depend on have changed."""
        return self._forget({path for path, seen in self._checked.items() if seen.record.changes(path.parent)})

    def checked(self, path: Path) -> Checked:
        """Raises only `IndexPending`: whatever goes wrong is among the result's `failures`."""
        if path in self._checked:
            return self._checked[path]
        checked, tree = Checked(), RecordingTree(self.tree, path.parent, stamps=True)
        try:
            self._check(path, tree, checked)
        except IndexPending:
            raise
        except RfckitError as error:
            checked.failures.append(error.text)
        except Exception:
            _log.exception("cannot check %s", path)
            checked.failures.append(_fault_of_ours("rfckit"))
        checked.record = tree.record()
        if path in self.tree.buffers:
            self._checked[path] = checked
        return checked

    def linter(self, path: Path, asker: RecordingTree | None = None) -> Linter:
        """That of the project which holds `path`, loaded again if its settings, index or templates have changed.

        Those files are noted in `asker`, even if one of them is broken.
        """
        file = self._settings_file or find_settings_file(path.parent)
        root = file.parent if file else next((each for each in self.folders if each in path.parents), path.parent)
        linter, record = self._linters.get(file or root, (None, Dependencies()))
        project = load_project(file, root) if linter is None or record.changes(root) else linter.project
        named = [root / name for name in (project.settings.index, *project.settings.templates) if name]
        if asker:
            asker.note(named)
        if linter is None or linter.project is not project:
            tree = RecordingTree(DiskTree(), root, stamps=True)
            tree.note([file, *named] if file else [])
            linter = Linter(project, self._catalogue(file or root, project), self.tree)
            self._linters[file or root] = linter, tree.record()
        return linter

    def rfc_implemented_by(self, path: Path, linter: Linter) -> Context | None:
        """The RFC, open or beside it or one folder up, that names `path` as its reference implementation."""
        rfcs = rfcs_implemented_by(path, linter.project, self.tree, first=self.tree.buffers)
        contexts = (Context(analysis, linter.catalogue) for analysis in rfcs)
        return next((context for context in contexts if linted_implementation(context) == path), None)

    def _catalogue(self, key: Path, project: Project) -> Catalogue:
        """Built in a thread, since that may take a minute, in which the editor must still be answered."""
        if key not in self.indexing or self.indexing[key][0].settings != project.settings:
            self.indexing[key] = project, self._indexer.submit(load_catalogue, project)
            wait([self.indexing[key][1]], _INDEX_SECONDS)
        if not self.indexing[key][1].done():
            raise IndexPending
        return self.indexing.pop(key)[1].result()

    def _forget(self, paths: set[Path]) -> set[Path]:
        self._checked = {path: seen for path, seen in self._checked.items() if path not in paths}
        return paths & self.tree.buffers.keys()

    def _check(self, path: Path, tree: RecordingTree, checked: Checked) -> None:
        tree.note(folder / name for folder in path.parents for name in ("rfckit.toml", "pyproject.toml"))
        tree.note([self._settings_file] if self._settings_file else [])
        linter = replace(self.linter(path, tree), tree=tree)
        if self._is_ours(path, linter):
            context = linter.read(self.tree.read(path))
            rules = [_guarded(rule, checked.failures) for rule in all_rules().values() if rule.reads(context.analysis)]
            context.proposal  # noqa: B018 - an unreadable document fails here once, and not in every rule
            checked.context = context
            checked.findings = linter.check(context, rules)

    def _is_ours(self, path: Path, linter: Linter) -> bool:
        """Any prose that is not excluded; YAML under the setting `paths`; Python that an RFC names."""
        root, settings = linter.project.root, linter.project.settings
        if matches_any(path, root, settings.exclude):
            return False
        if kind_of(path) == "yaml":
            return any(
                absolute_path(root / each) == path or would_find(path, absolute_path(root / each), ["yaml"])
                for each in settings.paths
            )
        return kind_of(path) != "python" or self.rfc_implemented_by(path, linter) is not None


def _guarded(rule: Rule, failures: list[Text]) -> Rule:
    """`rule`, but noting in `failures` that it raised, so that the other rules still report."""

    def check(context: Context) -> Iterator[Problem]:
        try:
            yield from rule.check(context)
        except RfckitError as error:
            failures.append(error.text)
        except Exception:
            _log.exception("the rule %s failed on %s", rule.name, context.document.source.path)
            failures.append(_fault_of_ours(rule.name))

    return rule._replace(check=check)


def _fault_of_ours(name: str) -> Text:
    return Text(
        f"`{name}` failed on this text, so findings may be missing; the server's log has the cause",
        f"`{name}` 处理本文时出错，检查结果可能不全；原因见服务器日志",
    )
