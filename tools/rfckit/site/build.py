"""One build for `rfckit html`: Sphinx makes the whole site in a workshop, and it is then published."""

import contextlib
import errno
import io
import logging
import os
import re
import shutil
import sys
import tempfile
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from warnings import catch_warnings

from msgspec.structs import replace
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from rfckit.cache import cache_dir
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError, error_at, system_message
from rfckit.language import Text
from rfckit.project import Project, load_project
from rfckit.settings import find_settings_file
from rfckit.site.output import check_folders, taking_turns
from rfckit.site.publishing import publish
from rfckit.site.state import kept_in, matching
from rfckit.site.workshop import Workshop


class BuildRequest(NamedTuple):
    source: Path
    output: Path
    project: Project
    reports: dict[str, list[Path]]  # by the command that saved them
    sphinx_conf: Path | None = None
    base: str | None = None  # a git ref, for a pull request's preview
    jobs: int = 1  # the most processes that read RFCs
    config: Path | None = None  # the settings file, if the command line names one

    def inputs(self) -> list[Path]:
        """The files and folders that `--serve` watches, whether or not they exist yet."""
        project = self.project
        with contextlib.suppress(RfckitError):  # another branch may have other settings, or none
            project = load_project(self.config)
        settings, root = project.settings, project.root
        manual = self.sphinx_conf.parent.glob("[!.]*") if self.sphinx_conf else ()  # not .venv
        reports = matching(root, chain(*settings.site.report_patterns.values()))
        named = [root / name for name in ("rfckit.toml", "pyproject.toml", settings.index, *settings.templates) if name]
        given = (self.source, self.project.settings_file, project.settings_file, *chain(*self.reports.values()))
        return [Path(os.path.realpath(path)) for path in (*given, *manual, *reports, *named) if path]


class Built(NamedTuple):
    rfcs: int
    warnings: list[str]
    complete: bool  # False if an RFC could not be read


def project_for(source: Path, config: Path | None, sphinx_conf: Path | None) -> Project:
    """The project to build with. A checkout's settings may be a stranger's, so only a flag lets them run its code."""
    project = _found_project(source, config)
    if config or sphinx_conf or not project.settings.site.autodoc:
        return project
    name = display_path(project.settings_file or project.root)
    _tell(
        f"`site.autodoc` runs code, so API pages are left out; if you trust this checkout, add --config {name}",
        f"`site.autodoc` 会运行代码，因此未生成 API 文档；如果信任这份代码，请加上 --config {name}",
    )
    return replace(project, settings=replace(project.settings, site=replace(project.settings.site, autodoc=False)))


def _found_project(source: Path, config: Path | None) -> Project:
    """A settings file inside `source` needs `--config`."""
    found, inside = None if config else find_settings_file(Path.cwd()), Path(os.path.realpath(source))
    if found is None or not found.is_relative_to(inside):
        return load_project(config)
    name = display_path(found)
    _tell(
        f"{name} is inside SOURCE, so it is not obeyed; if it is yours, add --config {name}",
        f"{name} 位于 SOURCE 之内，因此未采用；如果它是你的，请加上 --config {name}",
    )
    above = load_project(start=inside.parent)
    return above if above.settings_file else replace(above, root=Path.cwd())


def build_site(request: BuildRequest) -> Built:
    check_folders(request.source, request.output)
    if request.sphinx_conf and not (request.sphinx_conf.name == "conf.py" and request.sphinx_conf.is_file()):
        raise error_at(display_path(request.sphinx_conf), Text("not a Sphinx conf.py", "不是 Sphinx 的 conf.py"))
    with taking_turns(request.output), tempfile.TemporaryDirectory(prefix="rfckit-") as scratch:
        try:
            workshop = Workshop.cached(request.output, [request.source, request.sphinx_conf or request.source])
            built = _build_in(workshop, request)
        except OSError as error:
            built = _build_in(workshop := Workshop(Path(scratch)), request)
            cache, why = cache_dir(), system_message(error)
            _tell(
                f"cannot write in {cache} ({why.en}), so every page is built",
                f"无法写入 {cache}（{why.zh}），因此构建了全部页面",
            )
        for notice in publish(workshop.site, request.output, workshop.spare_manifest):
            _tell(*notice)
    return built


def _tell(english: str, chinese: str) -> None:
    print(f"rfckit: {Text(english, chinese).localized()}", file=sys.stderr)


def _build_in(workshop: Workshop, request: BuildRequest) -> Built:
    """Raises `OSError` if the workshop cannot hold the site."""
    with workshop.in_use([request.sphinx_conf] if request.sphinx_conf else []):
        # Sphinx removes no file that it once copied, and a change to a manual can show on every page.
        for stale in workshop.site.glob("*" if request.sphinx_conf else "_static"):
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink()
        try:
            built = _run_sphinx(request, workshop)
        except SphinxError as error:
            cause = getattr(error, "orig_exc", None) or error.__cause__
            if isinstance(cause, RfckitError | OSError):
                raise cause from None
            raise RfckitError(f"Sphinx cannot build the site: {error}", f"Sphinx 无法构建站点：{error}") from None
        if built.warnings and request.sphinx_conf:
            shutil.rmtree(workshop.doctrees)  # Sphinx would not repeat the manual's warnings on a rebuild
    return built


def _level_name(level: re.Match[str]) -> str:
    return (Text("error: ", "错误：") if level[1] == "ERROR" else Text("warning: ", "警告：")).localized()


def _run_sphinx(request: BuildRequest, workshop: Workshop) -> Built:
    """Builds once. Without a conf.py, Sphinx gets an empty source folder, so it reads nothing among the RFCs."""
    home = request.sphinx_conf.absolute().parent if request.sphinx_conf else workshop.work / "empty"
    home.mkdir(exist_ok=True)
    overrides: dict[str, object] = {
        "rfckit_source": str(request.source.absolute()),
        "rfckit_output": os.path.realpath(request.output),
        "rfckit_settings": request.project,
        "rfckit_base": request.base or "",
        "rfckit_jobs": request.jobs,
        "show_warning_types": bool(request.sphinx_conf),
    }
    for command, files in request.reports.items():
        overrides[f"rfckit_{command}_reports"] = [str(file.absolute()) for file in files]
    if not request.sphinx_conf:
        overrides["extensions"] = ["rfckit.site"]
    log, confdir, watch = io.StringIO(), home if request.sphinx_conf else None, _DiskWatch()
    # What Sphinx has deprecated is a matter for the authors of its extensions, and not for our users.
    with patch_docutils(home), docutils_namespace(), catch_warnings(action="ignore", category=DeprecationWarning):
        app = Sphinx(home, confdir, workshop.site, workshop.doctrees, "html", overrides, status=None, warning=log)
        if "rfckit.site" not in app.extensions:
            cause = Text('its `extensions` must include "rfckit.site"', '它的 `extensions` 必须包含 "rfckit.site"')
            raise error_at(display_path(home / "conf.py"), cause)
        logging.getLogger("sphinx").addHandler(watch)  # the next `Sphinx(...)` removes it
        app.build()
    if watch.failures:
        raise watch.failures[0]
    lines = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).splitlines()
    warnings = [re.sub(r"^(WARNING|ERROR): ", _level_name, line) for line in lines if line.strip()]
    return Built(len(kept_in(app.env).records), warnings, app.statuscode == 0)


class _DiskWatch(logging.Handler):
    """Collects the failures to write a file, of which Sphinx only warns. A site with pages missing is no site."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.failures: list[OSError] = []

    def emit(self, record: logging.LogRecord) -> None:
        errors = (each for each in record.args or () if isinstance(each, OSError))
        self.failures += (each for each in errors if each.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO))
