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


class Job(NamedTuple):
    source: Path
    output: Path
    project: Project
    sphinx_conf: Path | None = None
    doctest_reports: tuple[Path, ...] = ()
    bench_reports: tuple[Path, ...] = ()

    def inputs(self) -> list[Path]:
        """What to watch. Hidden folders beside a conf.py, such as .venv, are many and hold no page."""
        manual = self.sphinx_conf.parent.glob("[!.]*") if self.sphinx_conf else ()
        named = (self.source, self.project.settings_file, *manual, *self.doctest_reports, *self.bench_reports)
        return [path for path in named if path and path.exists()]


class Built(NamedTuple):
    rfcs: int
    warnings: list[str]
    complete: bool  # False if an RFC could not be read


def project_for(source: Path, config: Path | None) -> Project:
    """Settings that lie among the RFCs came with them, so they count only if the user names them."""
    found, inside = None if config else find_settings_file(Path.cwd()), Path(os.path.realpath(source))
    if found is None or not found.is_relative_to(inside):
        return load_project(config)
    name = display_path(found)
    print(f"rfckit: {name} is inside SOURCE, so it is not obeyed; if it is yours, add --config {name}", file=sys.stderr)
    above = load_project(start=inside.parent)
    return above if above.settings_file else replace(above, root=Path.cwd())


def build_site(job: Job) -> Built:
    if not job.source.is_dir():
        raise RfckitError(f"{display_path(job.source)}: {'not a' if job.source.exists() else 'no such'} folder")
    if job.sphinx_conf and not (job.sphinx_conf.name == "conf.py" and job.sphinx_conf.is_file()):
        raise RfckitError(f"{display_path(job.sphinx_conf)}: not a Sphinx conf.py")
    check_output(job.source, job.output)
    with _workshop(job) as workshop:
        try:
            built = _run_sphinx(job, workshop)
        except SphinxError as error:
            cause = getattr(error, "orig_exc", None) or error.__cause__
            if isinstance(cause, RfckitError | OSError):
                raise cause from None
            raise RfckitError(f"Sphinx cannot build the site: {error}") from None
        if built.warnings and job.sphinx_conf:
            shutil.rmtree(workshop)  # Sphinx would not repeat the manual's warnings on a rebuild
    return built


def _run_sphinx(job: Job, workshop: Path) -> Built:
    """Without a conf.py, Sphinx's own source folder is empty: it must not look for settings among the RFCs."""
    home = job.sphinx_conf.absolute().parent if job.sphinx_conf else workshop / "empty"
    home.mkdir(exist_ok=True)
    overrides: dict[str, object] = {
        "rfckit_source": str(job.source.absolute()),
        "rfckit_settings": job.project,
        "rfckit_doctest_reports": [str(file.absolute()) for file in job.doctest_reports],
        "rfckit_bench_reports": [str(file.absolute()) for file in job.bench_reports],
        "show_warning_types": bool(job.sphinx_conf),
    }
    if not job.sphinx_conf:
        overrides["extensions"] = ["rfckit.site"]
    log, confdir = io.StringIO(), home if job.sphinx_conf else None
    # What Sphinx has deprecated is a matter for the authors of its extensions, and not for our users.
    with patch_docutils(home), docutils_namespace(), catch_warnings(action="ignore", category=DeprecationWarning):
        app = Sphinx(home, confdir, job.output, workshop / "doctrees", "html", overrides, status=None, warning=log)
        if "rfckit.site" not in app.extensions:
            raise RfckitError(f'{display_path(home / "conf.py")}: its `extensions` must include "rfckit.site"')
        app.build()
    lines = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).splitlines()
    warnings = [re.sub(r"^(WARNING|ERROR): ", lambda level: level[0].lower(), line) for line in lines if line.strip()]
    return Built(len(records_of(app.env)), warnings, app.statuscode == 0)


@contextlib.contextmanager
def _workshop(job: Job) -> Iterator[Path]:
    """Sphinx keeps pickles between builds, so they lie where no pull request can put one."""
    places = [os.path.realpath(path) for path in (job.source, job.output, job.sphinx_conf or job.source)]
    kept = cache_dir().absolute() / "sites" / hashlib.sha256(ascii(places).encode()).hexdigest()[:16]
    with contextlib.suppress(OSError):
        _sweep(kept.parent)
        kept.mkdir(parents=True, exist_ok=True)
        job.output.mkdir(parents=True, exist_ok=True)
        write_atomically(kept / "output", os.fsencode(os.path.realpath(job.output)))
    if os.access(kept, os.W_OK):
        yield kept
    else:
        print(f"rfckit: cannot write in {cache_dir()}, so every page is built; set RFCKIT_CACHE_DIR", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)


def _sweep(workshops: Path) -> None:
    """What was kept for a site that has been deleted is of no more use."""
    for note in workshops.glob("*/output"):
        if not Path(os.fsdecode(note.read_bytes())).is_dir():
            shutil.rmtree(note.parent, ignore_errors=True)
