"""The report arguments and output that commands share."""

import argparse
import importlib
import os
import sys
from pathlib import Path
from typing import get_args

from rfckit.findings import Language
from rfckit.project import Project
from rfckit.reports.findings import text
from rfckit.reports.findings.report import FindingsReport, summary
from rfckit.reports.terminal import harmless, tell
from rfckit.settings.lint import FailOn

FORMATS = ("text", "json", "github", "markdown", "sarif", "rdjson")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="`github` also writes the job summary (default: text)"
    )
    parser.add_argument(
        "--fail-on",
        choices=get_args(FailOn),
        help="the least severity that gives exit status 1 (default: the setting `lint.fail-on`, else warning)",
    )


def exit_status(report: FindingsReport, options: argparse.Namespace, project: Project) -> int:
    return report.status(options.fail_on or project.settings.lint.fail_on)


def print_report(report: FindingsReport, options: argparse.Namespace, project: Project) -> int:
    """Print the report as the options ask, and return the exit status."""
    tell(*report.errors)
    if options.format == "text":
        print(text.render(report, options.lang, _wants_colour()))
        return exit_status(report, options, project)
    if rendered := _render(report, options.format, options.lang):
        print(rendered)
    print(harmless(summary(report, options.lang)), file=sys.stderr)
    if options.format == "github":
        add_to_job_summary(_render(report, "markdown", options.lang))
    return exit_status(report, options, project)


def add_to_job_summary(markdown: str) -> None:
    """Does nothing outside GitHub Actions."""
    if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(job_summary).open("a", encoding="utf-8") as file:
            print(markdown, end="\n\n", file=file)


def _render(report: FindingsReport, name: str, language: Language) -> str:
    rendered: str = importlib.import_module(f"rfckit.reports.findings.{name}").render(report, language)
    return rendered


def _wants_colour() -> bool:
    understood = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return sys.stdout.isatty() and understood and not os.environ.get("NO_COLOR")
