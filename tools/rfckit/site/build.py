"""One run of Sphinx, for `rfckit html`."""

import contextlib
import hashlib
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from warnings import catch_warnings

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from rfckit.cache import cache_dir
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.project import Project, load_project
from rfckit.saved.writing import write_atomically
from rfckit.settings import find_settings_file
from rfckit.site.output import check_output
from rfckit.site.state import records_of


class BuildRequest(NamedTuple):
    source: Path
    output: Path
    project: Project
    sphinx_conf: Path | None = None
    doctest_reports: tuple[Path, ...] = ()
    bench_reports: tuple[Path, ...] = ()

    def inputs(self) -> list[Path]:
        """The files and folders that `--serve` watches. Hidden ones beside a conf.py, such as .venv, are left out."""
        manual = self.sphinx_conf.parent.glob("[!.]*") if self.sphinx_conf else ()
        named = (self.source, self.project.settings_file, *manual, *self.doctest_reports, *self.bench_reports)
        return [path for path in named if path and path.exists()]


class Built(NamedTuple):
    rfcs: int
    warnings: list[str]
    complete: bool  # False if an RFC could not be read


def project_for(source: Path, config: Path | None) -> Project:
    """The project to build with. A settings file inside `source` may be a stranger's, so it needs `--config`."""
    found, inside = None if config else find_settings_file(Path.cwd()), Path(os.path.realpath(source))
    if found is None or not found.is_relative_to(inside):
        return load_project(config)
    name = display_path(found)
    print(f"rfckit: {name} is inside SOURCE, so it is not obeyed; if it is yours, add --config {name}", file=sys.stderr)
    above = load_project(start=inside.parent)
    return above if above.settings_file else replace(above, root=Path.cwd())


def build_site(request: BuildRequest) -> Built:
    if not request.source.is_dir():
        raise RfckitError(f"{display_path(request.source)}: {'not a' if request.source.exists() else 'no such'} folder")
    if request.sphinx_conf and not (request.sphinx_conf.name == "conf.py" and request.sphinx_conf.is_file()):
        raise RfckitError(f"{display_path(request.sphinx_conf)}: not a Sphinx conf.py")
    check_output(request.source, request.output)
    with _workshop(request) as workshop:
        try:
            built = _run_sphinx(request, workshop)
        except SphinxError as error:
            cause = getattr(error, "orig_exc", None) or error.__cause__
            if isinstance(cause, RfckitError | OSError):
                raise cause from None
            raise RfckitError(f"Sphinx cannot build the site: {error}") from None
        if built.warnings and request.sphinx_conf:
            shutil.rmtree(workshop)  # Sphinx would not repeat the manual's warnings on a rebuild
    return built


def _run_sphinx(request: BuildRequest, workshop: Path) -> Built:
    """Builds once. Without a conf.py, Sphinx gets an empty source folder, so it reads nothing among the RFCs."""
    home = request.sphinx_conf.absolute().parent if request.sphinx_conf else workshop / "empty"
    home.mkdir(exist_ok=True)
    overrides: dict[str, object] = {
        "rfckit_source": str(request.source.absolute()),
        "rfckit_settings": request.project,
        "rfckit_doctest_reports": [str(file.absolute()) for file in request.doctest_reports],
        "rfckit_bench_reports": [str(file.absolute()) for file in request.bench_reports],
        "show_warning_types": bool(request.sphinx_conf),
    }
    if not request.sphinx_conf:
        overrides["extensions"] = ["rfckit.site"]
    log, confdir = io.StringIO(), home if request.sphinx_conf else None
    # What Sphinx has deprecated is a matter for the authors of its extensions, and not for our users.
    with patch_docutils(home), docutils_namespace(), catch_warnings(action="ignore", category=DeprecationWarning):
        app = Sphinx(home, confdir, request.output, workshop / "doctrees", "html", overrides, status=None, warning=log)
        if "rfckit.site" not in app.extensions:
            raise RfckitError(f'{display_path(home / "conf.py")}: its `extensions` must include "rfckit.site"')
        app.build()
    lines = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).splitlines()
    warnings = [re.sub(r"^(WARNING|ERROR): ", lambda level: level[0].lower(), line) for line in lines if line.strip()]
    return Built(len(records_of(app.env)), warnings, app.statuscode == 0)


@contextlib.contextmanager
def _workshop(request: BuildRequest) -> Iterator[Path]:
    """The folder for Sphinx's pickles. It is in the user's cache, where no pull request can plant one."""
    places = [
        os.path.realpath(path) for path in (request.source, request.output, request.sphinx_conf or request.source)
    ]
    kept = cache_dir().absolute() / "sites" / hashlib.sha256(ascii(places).encode()).hexdigest()[:16]
    with contextlib.suppress(OSError):
        _sweep(kept.parent)
        kept.mkdir(parents=True, exist_ok=True)
        request.output.mkdir(parents=True, exist_ok=True)
        write_atomically(kept / "output", os.fsencode(os.path.realpath(request.output)))
    if os.access(kept, os.W_OK):
        yield kept
    else:
        print(f"rfckit: cannot write in {cache_dir()}, so every page is built; set RFCKIT_CACHE_DIR", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)


def _sweep(workshops: Path) -> None:
    """Removes the cached files of every site whose output folder has been deleted."""
    for note in workshops.glob("*/output"):
        if not Path(os.fsdecode(note.read_bytes())).is_dir():
            shutil.rmtree(note.parent, ignore_errors=True)
