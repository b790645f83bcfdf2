"""API pages for reference implementations. Autodoc imports them, so this is loaded only where the settings say so."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.ext.autodoc.mock import mock  # type: ignore[attr-defined]  # public, but not in an `__all__`
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source, display_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.reports.terminal import harmless
from rfckit.site.state import Site
from rfckit.spelling import last_part, module_of

_MODULE = "reference"
_ROW_WITH_PYTHON = re.compile(r"\|.*\.py", re.IGNORECASE)  # spares most RFCs a parse on every rebuild
_PROSE_BEFORE_COLON = re.compile(r"[^:]*(?:[\w.] \w|[\u4e00-\u9fff])[^:]*:")
_logger = logging.getLogger("rfckit.site")


class ApiPage(NamedTuple):
    rfc: str  # a docname
    source: Source
    names: tuple[str, ...]


def add_api_pages(site: Site, app: Sphinx) -> None:
    for extension in ("sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_autodoc_typehints"):
        app.setup_extension(extension)
    pages: dict[str, ApiPage] = {}

    def find(app: Sphinx) -> None:
        for found in filter(None, map(partial(_api_page_of, site), site.documents.rfcs)):
            page = site.documents.add_blank(f"{found.rfc}-reference")
            pages[page], site.documents.api_pages[page] = found, found.rfc

    def supply(app: Sphinx, docname: str, content: list[str]) -> None:
        if docname in pages:
            name = pages[docname].source.path.name
            content[0] = f"# The API of `{name}`\n\n```{{eval-rst}}\n.. rfckit-reference::\n```\n"

    class Directive(SphinxDirective):
        def run(self) -> list[nodes.Node]:
            return _document(self, pages[self.env.docname], site.project.profile.package)

    app.add_directive("rfckit-reference", Directive)
    app.connect("builder-inited", find, priority=600)
    app.connect("source-read", supply)
    app.connect("autodoc-process-docstring", _keep_returns_whole, priority=400)  # before napoleon


def _keep_returns_whole(app: Sphinx, kind: str, name: str, value: object, options: object, lines: list[str]) -> None:
    """Napoleon takes all before a colon under `Returns:` for a type. Where that is prose, it is given an empty type."""
    for number, (heading, line) in enumerate(pairwise(lines), 1):
        if re.fullmatch(r"\s*(?:Return|Yield)s?:", heading) and _PROSE_BEFORE_COLON.match(
            re.sub(r" o[rf] ", "|", line)
        ):
            lines[number] = line.replace(line.strip(), f": {line.strip()}")


def _api_page_of(site: Site, docname: str) -> ApiPage | None:
    """The page for an RFC's implementation. None unless both lie under the settings file that turned autodoc on."""
    tree, trusted = site.folder.new_tree(site.project), os.path.realpath(site.project.root)
    if not Path(os.path.realpath(site.documents.rfcs[docname])).is_relative_to(trusted):
        return None
    try:
        analysis = Analysis(tree.read(site.documents.rfcs[docname]), site.project, tree)
        file = analysis.implementation.file if _ROW_WITH_PYTHON.search(analysis.source.text[:5000]) else None
    except RfckitError:
        return None  # the RFC's own page reports it
    if file is None or file.problem or not tree.finds(path := file.source.path):
        return None
    return ApiPage(docname, file.source, analysis.proposal.names) if path.resolve().is_relative_to(trusted) else None


def _document(directive: SphinxDirective, page: ApiPage, package: str) -> list[nodes.Node]:
    introduction = f"The reference implementation for :doc:`/{page.rfc}`.\n\n"
    module = ModuleType(_MODULE)
    module.__file__ = str(page.source.path)
    with mock([package]), _standing_as(module, [_MODULE]), _importing_from(page.source.path.parent):
        try:
            exec(compile(page.source.text, module.__file__, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            cause = Text(f"autodoc cannot import it: {error!r}", f"autodoc 无法导入它：{error!r}")
            _logger.warning("%s", harmless(f"{display_path(page.source.path)}: {cause.localized()}"), type="rfckit")
            return directive.parse_text_to_nodes(f"{introduction}It could not be imported.")
        names = _documented_names(module, page.names)
        # Each object is shown at the path that the RFC proposes.
        with _standing_as(module, {module_of(name) for name in names}):
            return directive.parse_text_to_nodes(introduction + "".join(_autodoc(name, module) for name in names))


def _documented_names(module: ModuleType, proposed: tuple[str, ...]) -> list[str]:
    own = [name for name, value in vars(module).items() if getattr(value, "__module__", None) == _MODULE]
    paths = {last_part(name): name for name in reversed(proposed)}
    public = [name for name in own if not name.startswith("_") and callable(getattr(module, name))]
    return [paths[name] for name in public if name in paths] or [f"{_MODULE}.{name}" for name in public]


def _autodoc(dotted: str, module: ModuleType) -> str:
    parent, _, name = dotted.rpartition(".")
    if isinstance(getattr(module, name), type):
        return f".. autoclass:: {parent}::{name}\n   :no-index:\n   :members:\n   :member-order: bysource\n\n"
    return f".. autofunction:: {parent}::{name}\n   :no-index:\n\n"


@contextmanager
def _standing_as(module: ModuleType, names: Collection[str]) -> Iterator[None]:
    displaced = {name: sys.modules[name] for name in names if name in sys.modules}
    sys.modules.update(dict.fromkeys(names, module))
    try:
        yield
    finally:
        for name in names:
            del sys.modules[name]
        sys.modules.update(displaced)


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Lets an implementation import the modules in `folder`, then forgets them: the next RFC has its own."""
    known, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            file, top = Path(str(getattr(sys.modules[name], "__file__", ""))), folder / name.partition(".")[0]
            if file.is_relative_to(top) or file == top.with_suffix(".py"):
                del sys.modules[name]
