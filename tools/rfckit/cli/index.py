"""Export the index of the installed package, for machines that do not have it.

Name the file in the setting `index`, and `lint`, `check` and `html` use it.

Examples:
  rfckit index api-index.json
  rfckit index numpy.json --library numpy
"""

import argparse
import sys
from pathlib import Path

from rfckit.api.model import export_bytes
from rfckit.api.store import INDEX_FILE, installed_index, read_export, small_index
from rfckit.errors import RfckitError
from rfckit.profiles import load_profile
from rfckit.project import load_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="to write (default: standard output)")
    parser.add_argument("--library", metavar="NAME", help="make the small index of a library that has counterparts")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if FILE's public API is not the installed one"
    )


def run(options: argparse.Namespace) -> int:
    if options.check and options.file is None:
        raise RfckitError("--check needs the FILE to check")
    if options.file and not options.check:
        INDEX_FILE.check_target(options.file)
    if options.library:
        index = small_index(load_profile(options.library))
    else:
        index = installed_index(load_project(options.config).profile)
    release = f"{index.package} {index.version}"
    if options.check:
        current = read_export(options.file, index.package).public_part() == index.public_part()
        print(f"{options.file} {'matches' if current else 'differs from'} the installed {release}")
        return 0 if current else 1
    if options.file is None:
        print(export_bytes(index).decode(), end="")
        return 0
    INDEX_FILE.save(export_bytes(index), options.file)
    print(f"Wrote {len(index.apis)} APIs of {release} to {options.file}", file=sys.stderr)
    return 0
