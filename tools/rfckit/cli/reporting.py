"""The report arguments and output that `lint` and `check` share."""

import argparse
import importlib
import os
import sys

from rfckit.reports.findings import text
from rfckit.reports.findings.report import Report, summary
from rfckit.reports.terminal import harmless

FORMATS = ("text", "json")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="of the report (default: text)")
    parser.add_argument("--lang", choices=("en", "zh"), default="en", help="of the findings (default: en)")


def print_report(report: Report, options: argparse.Namespace) -> int:
    """Print the report as the options ask, and return the exit status."""
    for error in report.errors:
        print(f"rfckit: {harmless(error)}", file=sys.stderr)
    if options.format == "text":
        print(text.render(report, options.lang, _wants_colour()))
    else:
        print(importlib.import_module(f"rfckit.reports.findings.{options.format}").render(report, options.lang))
        print(harmless(summary(report, options.lang)), file=sys.stderr)
    return report.status


def _wants_colour() -> bool:
    understood = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return sys.stdout.isatty() and understood and not os.environ.get("NO_COLOR")
