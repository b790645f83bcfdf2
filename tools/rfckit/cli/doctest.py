"""Run the examples in Markdown, reST and docstrings: each in a process of its own, on each device.

Example:
  rfckit doctest rfcs --device cpu --device sim
"""

import argparse
from pathlib import Path

from msgspec.structs import replace

from rfckit.cli.jobs import add_jobs
from rfckit.cli.paths import ExpandGlobs, add_paths, documents_and_modules
from rfckit.cli.reporting import add_to_job_summary
from rfckit.errors import RfckitError
from rfckit.examples.files import KINDS
from rfckit.examples.plan import Options
from rfckit.examples.results import ExampleReport
from rfckit.examples.run import run_files
from rfckit.examples.saved import REPORT, load_report, merge_reports, save_report
from rfckit.project import Project, load_project
from rfckit.reports.examples import examples_text
from rfckit.reports.findings import github, markdown
from rfckit.reports.terminal import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    add = parser.add_argument
    add("--module", action="append", default=[], metavar="M", help="an installed module, with its submodules")
    add("--device", action="append", default=[], metavar="D", help="cpu, gpu:N, xpu:N, a custom device, sim or all")
    add("--against", choices=("reference", "shipped"), help="what stands at the proposed names (default: reference)")
    add("--update", action="store_true", help="rewrite the expected output where it failed")
    add_jobs(parser)
    add("--format", choices=("text", "json", "github", "markdown"), default="text", help="(default: text)")
    add("--verbose", "-v", action="store_true", help="list every example, however many there are")
    add("--save", type=Path, metavar="FILE", help="also save the report, with plots, for the site or for --merge")
    merging = "run nothing; join saved reports into one matrix"
    add("--merge", type=Path, nargs="+", action=ExpandGlobs, metavar="REPORT", help=merging)


def run(options: argparse.Namespace) -> int:
    project = load_project(options.config)
    if options.save:
        REPORT.check_target(options.save)
    report = _merged(options, project) if options.merge else _ran(options, project)
    tell(*report.errors)
    try:
        if options.save:  # first, since a reader such as `head` may cut the printing short
            save_report(report, options.save, project.root)
    finally:
        _print(report, options)
    return 2 if report.errors else int(report.failed)


def _ran(options: argparse.Namespace, project: Project) -> ExampleReport:
    if options.update and options.module:
        raise RfckitError(
            "--update does not rewrite an installed module; give the path of its source file instead",
            "--update 不会改写已安装的模块；请改为给出其源文件的路径",
        )
    errors: list[str] = []
    only_modules = options.module and not options.paths
    paths = [] if only_modules else documents_and_modules(options.paths, project, KINDS, errors)
    how = Options(options.against or "reference", plots=options.save is not None)
    report = run_files(
        paths, project, options.device, modules=options.module, options=how, jobs=options.jobs, update=options.update
    )
    return replace(report, errors=(*errors, *report.errors))


def _merged(options: argparse.Namespace, project: Project) -> ExampleReport:
    if options.paths or options.module or options.device or options.update or options.against:
        raise RfckitError(
            "--merge runs nothing, so it takes no PATH, --module, --device, --against or --update",
            "--merge 不运行示例，因此不接受 PATH、--module、--device、--against 或 --update",
        )
    return merge_reports([load_report(file, project.root) for file in options.merge])


def _print(report: ExampleReport, options: argparse.Namespace) -> None:
    if options.format == "json":
        print(REPORT.encode(report).decode(), end="")
    elif options.format == "markdown":
        print(markdown.render_examples(report, options.lang))
    else:
        print(examples_text(report, options.lang, every_row=options.verbose), end="")
    if options.format == "github":
        print(github.render_examples(report, options.lang))
        add_to_job_summary(markdown.render_examples(report, options.lang))
