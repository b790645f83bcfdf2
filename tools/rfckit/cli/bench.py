"""Time the implementations that RFCs declare, and compare their outputs and gradients with the reference's.

Exit status 1 means that one differs or fails. Speed never decides it.

Example:
  rfckit bench rfcs --save rfcs/bench.json
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.bench.cases import Case, find_cases
from rfckit.bench.results import BENCH_REPORT, CaseResult
from rfckit.bench.run import run_cases, trace_cases
from rfckit.bench.selection import changed_cases
from rfckit.cli.paths import add_paths, chosen_documents
from rfckit.documents.model import Kind
from rfckit.documents.read import kind_of
from rfckit.documents.source import display_path, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.gate.change import BaseTree, read_change
from rfckit.gate.renames import find_renames
from rfckit.gate.settings import rooted, settings_changed
from rfckit.project import Project, load_project
from rfckit.reports.bench import render_exceptions, render_records, render_summary, render_table
from rfckit.reports.terminal import tell
from rfckit.workers.devices import choose_devices

_KINDS: tuple[Kind, ...] = ("markdown",)
_SKIPPED = Text("an implementation was skipped, which --no-skips forbids", "有实现被跳过，而 --no-skips 不允许跳过")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--device", action="append", metavar="D", help="as for doctest; may repeat (default: cpu)")
    parser.add_argument("--case", action="append", metavar="NAME", help="run only this case; may repeat")
    parser.add_argument("--base", metavar="REF", help="run only the cases that the change since REF touches")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json prints a line per record")
    parser.add_argument("--save", type=Path, metavar="FILE", help="also write a report, which the site can show")
    parser.add_argument("--no-skips", action="store_true", help="exit with 2 if an implementation is skipped")


def run(options: argparse.Namespace) -> int:
    project = load_project(options.config)
    if options.save:
        BENCH_REPORT.check_target(options.save)
    cases, errors = _chosen_cases(options, project)
    status = 0
    if cases:
        devices = choose_devices(options.device or ["cpu"], project)
        report, run_errors = run_cases(cases, devices, project, partial(_print_case, options, project))
        errors += run_errors
        if report.cases:
            print(render_summary(report, options.lang), file=sys.stdout if options.format == "text" else sys.stderr)
        if report.cases and options.save:
            BENCH_REPORT.save(report, options.save)
        if options.no_skips and report.count("skipped"):
            errors.append(_SKIPPED.localized())
        status = int(report.count("failed") > 0)
    tell(*errors)
    return 2 if errors else status


def _chosen_cases(options: argparse.Namespace, project: Project) -> tuple[list[Case], list[str]]:
    touched = _change_filter(options.base, project) if options.base is not None else None
    declared: list[Case] = []
    chosen: list[Case] = []
    errors = []
    for path in chosen_documents(options.paths, project, _KINDS):
        try:
            cases = find_cases(Analysis(read_source(path), project, DiskTree()))
        except RfckitError as error:
            errors.append(str(error))
            continue
        declared += cases
        chosen += touched(cases, path) if touched and cases else cases
    names = dict.fromkeys(case.name for case in declared)
    if not (names or errors or touched):
        raise RfckitError(
            "no bench cases here; declare them in a `toml` block after `<!-- rfckit: bench -->`",
            "这里没有性能用例；请在 `<!-- rfckit: bench -->` 之后的 `toml` 块中声明",
        )
    if unknown := [name for name in options.case or () if name not in names and not errors]:
        known = Text(", ".join(names), "、".join(names)) if names else Text("none", "无")
        raise RfckitError(
            f"no case is named `{unknown[0]}`; there are {known.en}",
            f"没有名为 `{unknown[0]}` 的用例；现有用例：{known.zh}",
        )
    if touched:
        touches = Text(
            f"The change since {options.base} touches {len(chosen)} of {len(declared)} cases.",
            f"自 {options.base} 以来的改动涉及 {len(declared)} 个用例中的 {len(chosen)} 个。",
        )
        print(touches.in_language(options.lang), file=sys.stderr)
    return [case for case in chosen if not options.case or case.name in options.case], errors


def _change_filter(ref: str, project: Project) -> Callable[[list[Case], Path], list[Case]]:
    change = read_change(ref)
    if settings_changed(change, rooted(project, change)):
        return lambda cases, _: cases
    base = BaseTree(change)
    renames = find_renames(change, base)
    only_prose = all(kind_of(path) in _KINDS for path in change.files)

    def touched(cases: list[Case], path: Path) -> list[Case]:
        """The cases that have changed themselves, and those whose reference uses a file that has."""
        chosen = {case.name for case in changed_cases(cases, base, renames.get(change.locate(path), path))}
        others = [] if only_prose else [case for case in cases if case.name not in chosen]
        for case, record in zip(others, trace_cases(others, project), strict=True):
            if record is None or change.touches(record, project.root):
                chosen.add(case.name)
        return [case for case in cases if case.name in chosen]

    return touched


def _print_case(options: argparse.Namespace, project: Project, case: CaseResult) -> None:
    if options.format == "text":
        print(render_table(case, display_path(project.root / case.path), options.lang), flush=True)
        return
    for line in render_exceptions(case, options.lang):
        print(line, file=sys.stderr)
    for record in render_records(case):
        print(record, flush=True)
