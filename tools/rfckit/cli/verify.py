"""Hold the APIs that RFCs propose, or those of a module, to the laws: the acceptance matrix of API, law and device.

Exit status 1 means that a law fails. 2 means that a document, a module or a device could not be used, that a law had an
error of its own, or that no law judged anything.

Example:
  rfckit verify rfcs --device cpu --device sim
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.cli.jobs import add_jobs
from rfckit.cli.paths import add_paths, documents_and_modules
from rfckit.cli.reporting import add_to_job_summary
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.project import Project, load_project
from rfckit.reports.findings import github, markdown
from rfckit.reports.terminal import tell
from rfckit.reports.verify import matrix_markdown, matrix_text, notices, summary
from rfckit.verify.baseline import held_to_baseline
from rfckit.verify.batches import Batches
from rfckit.verify.lines import read_lines
from rfckit.verify.model import REPLAY
from rfckit.verify.registry import law_names
from rfckit.verify.results import VERIFY_REPORT, VerifyReport
from rfckit.verify.row import VerifyOptions
from rfckit.verify.run import verify_targets
from rfckit.verify.saved import load_report, save_report
from rfckit.verify.targets import KINDS, Target, targets_in_files

_IN_BASELINE = Text("it is in the baseline", "基线报告中已有")
_NOTHING_JUDGED = Text("no law judged anything, so this run is no pass", "没有任何法则作出判定，因此本次运行不算通过")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    add, laws = parser.add_argument, law_names()
    add("--module", action="append", default=[], metavar="M", help="an installed module, or one function or class")
    add("--cases", type=Path, metavar="FILE", help="replay these calls, which have the form of PaddleAPITest")
    add("--against", choices=("reference", "shipped"), default="reference", help="what to test (default: reference)")
    add("--device", action="append", default=[], metavar="D", help="as for doctest; may repeat")
    add("--law", action="append", choices=laws, metavar="L", help=f"only this law; may repeat: {', '.join(laws)}")
    add("--seed", type=_seed, default=0, metavar="N", help="of the generated inputs (default: 0)")
    add_jobs(parser)
    add("--format", choices=("text", "json", "github", "markdown"), default="text", help="(default: text)")
    add("--verbose", "-v", action="store_true", help="print every reproducer, and the reason for each skip")
    add("--save", type=Path, metavar="FILE", help="also save the report, which the site can show")
    add("--baseline", action="append", default=[], type=Path, metavar="REPORT", help="excuse this report's faults")
    add("--no-cache", action="store_true", help="neither read nor keep the results of earlier runs")


def run(options: argparse.Namespace) -> int:
    project = load_project(options.config)
    if options.save:
        VERIFY_REPORT.check_target(options.save)
    baseline = [cell for file in options.baseline for cell in load_report(file, project.root).results]
    report = _replay(options, project) if options.cases else _verify(options, project)
    tell(*report.errors)
    try:
        if options.save:  # first, since a reader such as `head` may cut the printing short
            save_report(report, options.save, project.root)
    finally:
        report = held_to_baseline(report, baseline, _IN_BASELINE.in_language(options.lang))
        _print(report, options)
    if not report.errors and not any(cell.has_judged for cell in report.results):
        tell(_NOTHING_JUDGED)
        return 2
    return 2 if report.errors else int(report.failed)


def _verify(options: argparse.Namespace, project: Project) -> VerifyReport:
    modules = options.module or ([] if options.paths else project.settings.modules)
    paths = [] if options.module and not options.paths else documents_and_modules(options.paths, project, KINDS)
    targets, errors = targets_in_files([path for path in paths if path.suffix != ".py"], project)
    return _filled(options, project, targets, modules, errors)


def _replay(options: argparse.Namespace, project: Project) -> VerifyReport:
    if options.paths or options.module:
        raise RfckitError("--cases takes neither a path nor --module", "--cases 不能与路径或 --module 一起使用")
    lines, errors = read_lines(options.cases, project)
    batches = Batches(lines, display_path(options.cases), project)
    return batches.folded(_filled(options, project, batches.targets, [], errors))


def _filled(
    options: argparse.Namespace, project: Project, targets: list[Target], modules: Sequence[str], errors: list[str]
) -> VerifyReport:
    laws = [law for law in law_names() if law in (options.law or law_names())] + [REPLAY] * bool(options.cases)
    finds_all = bool(options.save or options.baseline or options.cases)
    how = VerifyOptions(
        options.against, tuple(laws), options.seed, finds_all=finds_all, uses_cache=not options.no_cache
    )
    report = verify_targets(
        targets, project, options.device, how, modules=modules, with_submodules=not options.module, jobs=options.jobs
    )
    return replace(report, errors=(*errors, *report.errors))


def _print(report: VerifyReport, options: argparse.Namespace) -> None:
    page = markdown.page(
        summary(report, options.lang), report.errors, matrix_markdown(report, options.lang), options.lang
    )
    if options.format == "json":
        print(VERIFY_REPORT.encode(report).decode(), end="")
    elif options.format == "markdown":
        print(page)
    else:
        print(matrix_text(report, options.lang, verbose=options.verbose), end="")
    if options.format == "github":
        print(github.commands(report.errors, (), notices(report), options.lang))
        add_to_job_summary(page)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError("must be a whole number from 0 to 4294967295")
    return int(text)
