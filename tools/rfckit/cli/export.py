"""Write what Paddle's pull requests need from an RFC.

That is a Chinese reference page for each API, the implementation with its
docstrings, a unittest file, and the lines to paste into Paddle's own files.
It runs the examples and the tests, and exits with 1 if one fails.
It prints the files that it wrote, and never writes over one.

Example:
  rfckit export rfcs/APIs/20261225_api_design_for_nanvar.md out
"""

import argparse
from pathlib import Path

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import display_path, read_source
from rfckit.documents.tree import DiskTree
from rfckit.export.plan import plan_export
from rfckit.project import load_project
from rfckit.reports.terminal import tell
from rfckit.saved.writing import create_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rfc", type=Path, metavar="RFC", help="its file")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write; it is made if need be")


def run(options: argparse.Namespace) -> int:
    analysis = Analysis(read_source(options.rfc), load_project(options.config), DiskTree())
    files, notes, failures = plan_export(analysis, options.folder)
    create_files(files)
    print(*map(display_path, files), sep="\n")
    tell(*notes, *failures)
    return 1 if failures else 0
