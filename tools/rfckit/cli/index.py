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
from rfckit.language import Text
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
        raise RfckitError("--check needs the FILE to check", "--check 需要给出要检查的 FILE")
    if options.file and not options.check:
        INDEX_FILE.check_target(options.file)
    if options.library:
        index = small_index(load_profile(options.library))
    else:
        index = installed_index(load_project(options.config).profile)
    release = f"{index.package} {index.version}"
    if options.check:
        current = read_export(options.file, index.package).public_part() == index.public_part()
        same = Text(f"{options.file} matches the installed {release}", f"{options.file} 与已安装的 {release} 一致")
        other = Text(
            f"{options.file} differs from the installed {release}", f"{options.file} 与已安装的 {release} 不一致"
        )
        print((same if current else other).localized())
        return 0 if current else 1
    if options.file is None:
        print(export_bytes(index).decode(), end="")
        return 0
    INDEX_FILE.save(export_bytes(index), options.file)
    wrote = Text(
        f"Wrote {len(index.apis)} APIs of {release} to {options.file}",
        f"已把 {release} 的 {len(index.apis)} 个 API 写入 {options.file}",
    )
    print(wrote.localized(), file=sys.stderr)
    return 0
