"""Build the site for a folder of RFCs. Nothing outside SOURCE is published, and no code of the
checkout is run unless --sphinx-conf or --config asks for it.

A second build into the same OUTPUT rewrites only what has changed.

Example:
  rfckit html rfcs _build/html --serve
"""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from rfckit.cli.jobs import add_jobs
from rfckit.documents.source import display_path
from rfckit.language import Language, Text, counted
from rfckit.parallel import cores
from rfckit.site.build import BuildRequest, build_site, project_for
from rfckit.site.serve import Watch, serve

_REPORTING = ("doctest", "bench", "verify")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="the folder of RFCs")
    parser.add_argument("output", type=Path, metavar="OUTPUT", help="the folder for the site")
    for command in _REPORTING:
        parser.add_argument(
            f"--{command}-report",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help=f"show what `rfckit {command} --save` wrote; repeatable (default: `site.{command}-reports`)",
        )
    parser.add_argument("--base", metavar="REF", help="a pull request's preview: open on what changed since REF")
    parser.add_argument("--sphinx-conf", type=Path, metavar="FILE", help="run this conf.py, and build its pages too")
    add_jobs(parser, "processes for many RFCs")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 on a warning")
    parser.add_argument("--serve", action="store_true", help="then serve the site, and build it again on each save")
    parser.add_argument("--port", type=int, default=8000, help="for --serve (default: 8000)")


def run(options: argparse.Namespace) -> int:
    reports = {command: getattr(options, f"{command}_report") for command in _REPORTING}
    project = project_for(options.source, options.config, options.sphinx_conf)
    if options.lang_flag:
        site = replace(project.settings.site, language=options.lang_flag)
        project = replace(project, settings=replace(project.settings, site=site))
    jobs = options.jobs or cores()
    request = BuildRequest(
        options.source, options.output, project, reports, options.sphinx_conf, options.base, jobs, options.config
    )
    watch = Watch(request.inputs, request.output) if options.serve else None  # before the build, to miss no save
    built = build_site(request)
    for warning in built.warnings:
        print(f"rfckit: {warning}", file=sys.stderr)
    source, output = display_path(request.source), display_path(request.output)
    documents = counted(built.rfcs, Text("document", "文档"))
    published = Text(
        f"Published {documents.en} from {source} in {output}.", f"已把 {source} 中的 {documents.zh}发布到 {output}。"
    )
    print(published.localized(), flush=True)
    if watch:
        serve(
            request.output,
            options.port,
            watch,
            partial(_rebuild, request, options.lang_flag),
            project.settings.site.language,
        )
    return 2 if not built.complete else int(options.strict and bool(built.warnings))


def _rebuild(request: BuildRequest, language: Language | None) -> str:
    """Builds in a new process, which finds the settings anew. Returns its errors if it failed, and else nothing."""
    named = [("config", request.config), ("sphinx-conf", request.sphinx_conf), ("lang", language)]
    named += [(f"{command}-report", file) for command, files in request.reports.items() for file in files]
    flags = [f"--{flag}={value}" for flag, value in (*named, ("base", request.base), ("jobs", request.jobs)) if value]
    command = [sys.executable, "-P", "-m", "rfckit", "html", *flags, "--", str(request.source), str(request.output)]
    done = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
    print(done.stderr, end="", file=sys.stderr)
    status = Text(f"exit status {done.returncode}", f"退出状态码 {done.returncode}")
    return (done.stderr or status.localized()) if done.returncode else ""
