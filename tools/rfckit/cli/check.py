"""Gate a pull request: report only what it brings.

The documents that changed since the merge base, committed or not, are linted as they are and as
they were. So are those that depend on a file that changed. The branch's code is also held to the
base's examples and laws. State a deliberate change in a commit message or the description:

  Intended-change: paddle.halve: it now rounds toward zero

Example:
  rfckit check --base origin/main --fail-on error --doctest --verify
"""

import argparse
from pathlib import Path

from rfckit.cli.jobs import add_jobs
from rfckit.cli.paths import add_paths
from rfckit.cli.reporting import add_report_arguments, print_report
from rfckit.errors import RfckitError
from rfckit.gate.change import read_change
from rfckit.gate.description import check_description, read_description
from rfckit.gate.findings import lint_change
from rfckit.gate.intended import intended_changes, with_intent
from rfckit.gate.selection import Selection, select
from rfckit.gate.settings import rooted
from rfckit.gate.sides import Sides
from rfckit.project import Project, load_project
from rfckit.reports.findings.report import FindingsReport


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--base", metavar="REF", help="the branch that the change is to be merged into")
    parser.add_argument("--pre-commit", action="store_true", help="without --base, choose the base as a hook needs")
    parser.add_argument(
        "--description-file", type=Path, metavar="FILE", help="the description (default: the GitHub event's, if any)"
    )
    parser.add_argument("--doctest", action="store_true", help="run the examples of those documents too")
    parser.add_argument("--verify", action="store_true", help="hold the APIs that the change touches to the laws too")
    parser.add_argument("--device", action="append", default=[], metavar="D", help="as for `rfckit doctest`")
    add_jobs(parser)
    saved = "what `doctest --save` or `verify --save` wrote on the base, in place of a run there; may repeat"
    parser.add_argument("--baseline", action="append", default=[], type=Path, metavar="REPORT", help=saved)
    parser.add_argument("--no-untracked", action="store_true", help="leave out files that were never added to git")
    add_report_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if options.base is None and not options.pre_commit:
        raise RfckitError(
            "--base is required, as in `rfckit check --base origin/main`",
            "必须指定 --base，例如 `rfckit check --base origin/main`",
        )
    if (options.device or options.baseline) and not (options.doctest or options.verify):
        flag = "--device" if options.device else "--baseline"
        raise RfckitError(f"{flag} needs --doctest or --verify", f"{flag} 需要与 --doctest 或 --verify 一起使用")
    change = read_change(options.base, untracked=not options.no_untracked)
    sides = Sides(change, rooted(load_project(options.config), change), options.paths)
    description = read_description(options.description_file)
    selection = select(sides)
    report = lint_change(sides, selection.touched)
    if description:
        report = report._replace(findings=[*check_description(sides.head, change, description), *report.findings])
    if options.doctest or options.verify or any(map(sides.is_in_modules, change.files)):
        report = _with_checks_of_code(report, sides, selection, options)
    if report.remarks:
        report = report._replace(remarks=with_intent(report.remarks, intended_changes(change, description), change))
    base = sides.base.project
    return print_report(report, options, base if base.settings_file and _is_strict(base) else sides.project)


def _is_strict(project: Project) -> bool:
    """Then the change is held to it, even if it raises `lint.fail-on`."""
    return project.settings.lint.fail_on == "warning"


def _with_checks_of_code(
    report: FindingsReport, sides: Sides, selection: Selection, options: argparse.Namespace
) -> FindingsReport:
    """These need a copy of the base on the disk, and modules that a check of documents alone need not import."""
    from rfckit.gate.baseline import read_baseline
    from rfckit.gate.callers import breaking_changes
    from rfckit.gate.checkout import base_checkout
    from rfckit.gate.examples import ExampleComparison
    from rfckit.gate.laws import LawComparison
    from rfckit.gate.library import Library

    baseline, library = read_baseline(sides, options.baseline), Library(sides)
    with base_checkout(sides) as checkout:
        shared = sides, checkout, library, options.device, options.jobs
        if any(map(sides.is_in_modules, sides.change.files)):
            report = report.extended((), breaking_changes(sides, checkout, library))
        if options.doctest:
            examples, notices = ExampleComparison(*shared, baseline.examples).run(selection)
            report = report._replace(examples=examples).extended(examples.errors, notices)
        if options.verify:
            laws, notices = LawComparison(*shared, baseline.laws).run()
            report = report._replace(laws=laws).extended(laws.errors, notices)
    return report
