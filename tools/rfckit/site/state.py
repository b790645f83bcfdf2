"""What every stage of one build shares."""

import glob
import hashlib
from functools import cached_property
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import rfckit
from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.dependencies import RecordingTree
from rfckit.documents.source import display_path
from rfckit.documents.tree import DiskTree
from rfckit.project import Project
from rfckit.site.addresses import Addresses
from rfckit.site.documents import Documents
from rfckit.site.entry import PageRecord, SiteEntry, newest_first
from rfckit.site.evidence.reports import Reports, load_reports
from rfckit.site.folder import Folder, FolderTree, stamps_of
from rfckit.site.related import Related


def records_of(env: BuildEnvironment) -> dict[str, PageRecord]:
    """The record of each RFC, by its docname. They live in Sphinx's environment, which lasts between builds."""
    records: dict[str, PageRecord] = vars(env).setdefault("rfckit_records", {})
    return records


def relations_of(env: BuildEnvironment) -> dict[str, Related]:
    relations: dict[str, Related] = vars(env).setdefault("rfckit_relations", {})
    return relations


class Site:
    def __init__(self, app: Sphinx, project: Project) -> None:
        self.app, self.project, self.settings = app, project, project.settings.site
        self.index = "index"  # the page that lists every RFC; `by-date` if the manual has a page of this name

    @cached_property
    def folder(self) -> Folder:
        chosen = self.app.config.rfckit_source
        return Folder(Path(self.app.confdir, chosen) if chosen else self.project.root / self.project.settings.paths[0])

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.app.project, self.off_limits)

    @cached_property
    def off_limits(self) -> list[str]:
        """Patterns that keep Sphinx from reading the folder of RFCs, by either name if it is a link."""
        roots = (
            root for root in {self.folder.root, self.folder.root.resolve()} if root.is_relative_to(self.app.srcdir)
        )
        names = sorted(root.relative_to(self.app.srcdir).as_posix() for root in roots)
        return ["**" if name == "." else glob.escape(name) for name in names]

    @cached_property
    def catalogue(self) -> Catalogue:
        return load_catalogue(self.project)

    @cached_property
    def reports(self) -> dict[str, Reports]:
        def files(named: list[str], patterns: tuple[str, ...]) -> list[Path]:
            matched = (file for pattern in patterns for file in _matches(self.project.root / pattern))
            return [Path(self.app.confdir, name) for name in named] or list(dict.fromkeys(matched))

        doctests = files(self.app.config.rfckit_doctest_reports, self.settings.doctest_reports)
        benches = files(self.app.config.rfckit_bench_reports, self.settings.bench_reports)
        return load_reports(doctests, benches, self.project.root)

    def reports_for(self, path: Path) -> Reports:
        return (self.reports and self.reports.get(display_path(path))) or Reports([], [])

    def entries(self) -> list[SiteEntry]:
        return sorted((record.entry for record in records_of(self.app.env).values()), key=newest_first)

    def addresses(self, page: str) -> Addresses:
        source_url = self.settings.source_url
        return Addresses(self.app.builder, page, self.index, source_url and f"{source_url.rstrip('/')}/")

    def new_tree(self) -> FolderTree:
        """The folder as one page sees it, with nothing noted yet."""
        root = self.project.root
        templates = [root / name for name in self.project.settings.templates]
        return FolderTree(self.folder, RecordingTree(DiskTree(), root, stamps=True), templates)

    def inputs(self, path: Path) -> dict[str, str]:
        """All that the page of the RFC at `path` depends on, other than files in the folder of RFCs."""
        reports = hashlib.sha256(repr(self.reports_for(path)).encode()).hexdigest()
        return {"path": str(path), "site": self._shared_inputs, "reports": reports}

    @cached_property
    def _shared_inputs(self) -> str:
        settings, index, root = self.project.settings, self.catalogue.index, self.project.root
        named = [root / settings.index] if settings.index else []
        own = sorted(file for file in Path(rfckit.__file__).parent.rglob("*.*") if file.suffix != ".pyc")
        stamps = stamps_of([*own, *named])
        builder = (self.app.builder.name, self.app.config.html_theme)
        facts = (settings, index.version, len(index.apis), builder, self.index, self.folder.root, stamps)
        return hashlib.sha256(repr(facts).encode()).hexdigest()


def _matches(pattern: Path) -> list[Path]:
    return sorted(pattern.parent.glob(pattern.name))
