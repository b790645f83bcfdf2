"""Check RFCs, reference pages, docstrings and configs.

In a folder, Markdown, reST and YAML files are read. A Python file is read when
it is named, when an RFC names it as its reference implementation, with --module,
or when it belongs to the setting `modules`.

Example:
  rfckit lint rfcs --fix
"""

import argparse
import sys
from pathlib import Path

from rfckit.api.store import load_catalogue
from rfckit.cli.jobs import add_jobs
from rfckit.cli.paths import add_paths, documents_and_modules
from rfckit.cli.reporting import add_report_arguments, exit_status, print_report
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.linting.files import FOLDER_KINDS, Fixes, Run, lint_files
from rfckit.linting.quickly import lint_quickly
from rfckit.project import Project, load_project
from rfckit.reports.findings.report import FindingsReport
from rfckit.reports.terminal import harmless, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--module", action="append", default=[], metavar="M", help="also an installed module")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    parser.add_argument("--diff", action="store_true", help="print the fixes as a patch, and change no file")
    parser.add_argument("--unsafe-fixes", action="store_true", help="with --fix or --diff: also renames and the like")
    for flag, meaning in (("--select", "run only"), ("--ignore", "do not run")):
        parser.add_argument(
            flag, action="extend", type=_names, metavar="RULES", help=f"{meaning} these rules or families: a,b"
        )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor keep the findings of earlier runs")
    add_jobs(parser, "processes for many files")
    add_report_arguments(parser)


def run(options: argparse.Namespace) -> int:
    fixes = _fixes(options)
    project = load_project(options.config)
    if options.select is not None or options.ignore is not None:
        from rfckit.linting.selection import narrowed  # imports every rule

        project = narrowed(project, options.select, options.ignore)
    unlisted: list[str] = []
    paths = _files(options, project, unlisted)
    catalogue = load_catalogue(project)
    if fixes == "none":
        done = lint_quickly(project, catalogue, paths, jobs=options.jobs, cached=not options.no_cache)
    else:  # a fix changes what the next file may read
        from rfckit.linting.linter import Linter

        done = lint_files(Linter(project, catalogue, DiskTree()), paths, fixes, save=not options.diff)
    done.errors[:0] = unlisted
    report = FindingsReport(done.findings, done.checked, catalogue, done.errors, done.fixed)
    if options.diff:
        return _print_diff(done, exit_status(report, options, project))
    return print_report(report, options, project)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _fixes(options: argparse.Namespace) -> Fixes:
    if options.diff and options.format != "text":
        raise RfckitError(
            f"--diff prints a patch, so it cannot be combined with --format {options.format}",
            f"--diff 输出的是补丁，不能与 --format {options.format} 一起使用",
        )
    if options.fix or options.diff:
        return "all" if options.unsafe_fixes else "safe"
    if options.unsafe_fixes:
        raise RfckitError(
            "--unsafe-fixes needs --fix, to apply them, or --diff, to show them",
            "--unsafe-fixes 需要配合 --fix（应用修复）或 --diff（显示修复）",
        )
    return "none"


def _files(options: argparse.Namespace, project: Project, errors: list[str]) -> list[Path]:
    only_modules = options.module and not options.paths
    paths = [] if only_modules else documents_and_modules(options.paths, project, FOLDER_KINDS, errors)
    for module in options.module:
        from rfckit.documents.modules import module_files

        paths += module_files(module)
    return paths


def _print_diff(done: Run, status: int) -> int:
    from rfckit.linting.patch import patch_lines

    tell(*done.errors)
    for before, after in done.changes:
        for line in patch_lines(before, after):
            # A patch that goes to a file or a pipe has to be exact.
            print(harmless(line.removesuffix("\r")) if sys.stdout.isatty() else line)
    summary = Text(
        f"Checked {done.checked}, would change {len(done.changes)}. Findings left: {len(done.findings)}.",
        f"已检查 {done.checked} 个文件，将修改 {len(done.changes)} 个。剩余问题：{len(done.findings)} 个。",
    )
    print(summary.localized(), file=sys.stderr)
    return max(status, bool(done.changes))
