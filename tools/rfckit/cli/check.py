"""Gate a pull request: report only what it brings.

The documents that changed since the merge base, committed or not, are linted as they are and as
they were. So are those that depend on a file that changed.

Example:
  rfckit check --base origin/main --fail-on error --doctest --verify
"""

import argparse
from pathlib import Path

from rfckit.cli.paths import add_paths
from rfckit.cli.reporting import add_report_arguments, print_report
from rfckit.errors import RfckitError
from rfckit.gate.change import read_change
from rfckit.gate.description import check_description, read_description
from rfckit.gate.findings import lint_change
from rfckit.gate.selection import select
from rfckit.gate.settings import rooted
from rfckit.gate.sides import Sides
from rfckit.project import load_project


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
    parser.add_argument("--no-untracked", action="store_true", help="leave out files that were never added to git")
    add_report_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if options.base is None and not options.pre_commit:
        raise RfckitError("--base is required, as in `rfckit check --base origin/main`")
    if options.device and not (options.doctest or options.verify):
        raise RfckitError("--device needs --doctest or --verify")
    change = read_change(options.base, untracked=not options.no_untracked)
    sides = Sides(change, rooted(load_project(options.config), change), options.paths)
    description = read_description(options.description_file)
    selection = select(sides)
    report = lint_change(sides, selection.touched)
    if description:
        report = report._replace(findings=[*check_description(sides.head, change, description), *report.findings])
    if options.doctest:
        from rfckit.gate.examples import run_change

        examples, lost = run_change(sides, selection, options.device)
        report = report._replace(examples=examples).extended(examples.errors, lost)
    if options.verify:
        from rfckit.gate.laws import verify_change

        laws, lost = verify_change(sides, selection, options.device)
        report = report._replace(laws=laws).extended(laws.errors, lost)
    return print_report(report, options, sides.project)
