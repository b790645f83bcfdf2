"""What every stage of one build shares."""

import glob
import inspect
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment

from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.dependencies import digest, rfckit_files, stamps_of
from rfckit.project import Project
from rfckit.rules.registry import all_rules
from rfckit.site.addresses import Addresses, HtmlUris
from rfckit.site.documents import Documents
from rfckit.site.entry import PageRecord, SiteEntry, newest_first
from rfckit.site.evidence.reports import Reports, load_reports
from rfckit.site.folder import Folder
from rfckit.site.page import Page
from rfckit.site.page_reader import PageReader
from rfckit.site.related import RelatedRfcs
from rfckit.site.search import Searchable, note_page
from rfckit.site.templating import translated


class Kept(msgspec.Struct):
    """What lasts between builds, in Sphinx's environment. Each is by docname."""

    records: dict[str, PageRecord] = {}
    relations: dict[str, RelatedRfcs] = {}
    stamps: dict[str, str] = {}  # of the files of a page of the manual, when it was last read


def kept_in(env: BuildEnvironment) -> Kept:
    kept: Kept = vars(env).setdefault("rfckit_kept", Kept())
    return kept


class Site:
    def __init__(self, app: Sphinx, project: Project) -> None:
        self.app, self.project, self.settings = app, project, project.settings.site
        self.index = "index"  # the page that lists every RFC; `by-date` if the manual has a page of this name
        self.generated: set[str] = set()  # the pages written in this build that stand for no document
        self.pages: dict[str, Page | None] = {}  # by docname, from reading until Sphinx asks for each

    @property
    def output(self) -> Path:
        """Where the site ends up."""
        return Path(self.app.config.rfckit_output or self.app.outdir)

    @cached_property
    def folder(self) -> Folder:
        chosen = self.app.config.rfckit_source
        return Folder(Path(self.app.confdir, chosen) if chosen else self.project.root / self.project.settings.paths[0])

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.app.project, self.off_limits)

    @cached_property
    def off_limits(self) -> list[str]:
        """Patterns that keep Sphinx from reading the site, or the folder of RFCs by either name if it is a link."""
        roots = (
            root
            for root in {self.folder.root, self.folder.root.resolve(), self.output}
            if root.is_relative_to(self.app.srcdir)
        )
        names = sorted(root.relative_to(self.app.srcdir).as_posix() for root in roots)
        return ["**" if name == "." else glob.escape(name) for name in names]

    @cached_property
    def catalogue(self) -> Catalogue:
        return load_catalogue(self.project)

    @cached_property
    def reports(self) -> dict[str, Reports]:
        patterns = self.settings.report_patterns
        files = {name: self.named_reports[name] or matching(self.project.root, patterns[name]) for name in patterns}
        return load_reports(files, self.project.root)

    @cached_property
    def named_reports(self) -> dict[str, list[Path]]:
        """The reports that flags or conf.py name, by the command that saved them."""
        named = {command: self.app.config[f"rfckit_{command}_reports"] for command in self.settings.report_patterns}
        return {command: [Path(self.app.confdir, name) for name in names] for command, names in named.items()}

    @property
    def kept(self) -> Kept:
        return kept_in(self.app.env)

    def entries(self) -> list[SiteEntry]:
        return sorted((record.entry for record in self.kept.records.values()), key=newest_first)

    def attachments(self) -> dict[str, bool]:
        """The files that pages show or link to, by their path in the folder: whether each is text."""
        return dict(sorted(file for record in self.kept.records.values() for file in record.attachments.items()))

    def say(self, english: str, **values: object) -> str:
        """`english` in the site's language."""
        return translated(self.settings.language, english, **values)

    @property
    def usual_title(self) -> str:
        return self.say("{package} RFCs", package=self.project.profile.package).strip()

    @property
    def feed_scope(self) -> str:
        """What sets this site's feed apart from others, and outlasts a new title: its package, or its first RFC."""
        if package := self.project.profile.package:
            return f"{package} RFCs"
        first = min(((entry.date, entry.path) for entry in self.entries() if entry.date), default=("", ""))
        return self.settings.url or self.settings.source_url or f"{first[0]} {first[1]}"

    @property
    def kept_texts(self) -> Path:
        return Path(self.app.doctreedir, "rfckit-texts")

    def make_searchable(self, page: str, title: str, byline: str, text: str, **about: Any) -> None:
        """`about` has the other fields of `Searchable`."""
        url = self.app.builder.get_target_uri(page)
        note_page(self.kept_texts, page, Searchable(url, title, byline, text, **about))

    def addresses(self, page: str) -> Addresses:
        builder, source_url = self.app.builder, self.settings.source_url
        uris = HtmlUris(builder.link_suffix) if type(builder) is StandaloneHTMLBuilder else builder
        return Addresses(uris, page, self.index, source_url and f"{source_url.rstrip('/')}/")

    @cached_property
    def reader(self) -> PageReader:
        to = self.addresses(self.index)
        return PageReader(self.project, self.catalogue, self.folder, self.documents, to, self.reports, self._inputs())

    def _inputs(self) -> str:
        """A digest of what every RFC's page depends on."""
        index = digest(msgspec.json.encode(self.catalogue.index))  # a working copy keeps its version
        plugins = (inspect.getmodule(rule.check) for rule in all_rules().values() if rule.plugin)
        stamps = stamps_of([*rfckit_files(), *(module.__file__ for module in plugins if module and module.__file__)])
        # A link to an RFC that had to give way to another file of its name changes when that file comes or goes.
        renamed = sorted(name for name, path in self.documents.rfcs.items() if not name.endswith(path.stem))
        builder = (self.app.builder.name, self.app.config.html_theme)
        facts = (self.project.settings, index, builder, self.index, self.folder.root, stamps, renamed)
        return digest(repr(facts).encode())


def matching(root: Path, patterns: Iterable[str]) -> list[Path]:
    """The files that `patterns` name from `root`. Only a file's own name may hold `*`."""
    paths = (root / pattern for pattern in patterns)
    return list(dict.fromkeys(file for path in paths for file in sorted(path.parent.glob(path.name))))
