"""Show who uses a parameter name, and what related APIs use instead.

These are the counts that the `param-` rules go by.

Example:
  rfckit names lr --near paddle.optimizer.lr.MyDecay
"""

import argparse

from rfckit.api.precedent import Precedent
from rfckit.api.store import load_catalogue
from rfckit.counterparts.advice import advise
from rfckit.errors import RfckitError
from rfckit.project import load_project
from rfckit.reports import advice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="a parameter name")
    parser.add_argument("--near", metavar="API", help="a module, or the dotted name of an API, which need not exist")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="of the output (default: text)")


def run(options: argparse.Namespace) -> int:
    project = load_project(options.config)
    package = project.profile.package
    if not package:
        raise RfckitError(
            "the setting `package` is empty, so there are no names to look up", "设置 `package` 为空，没有可查的名字"
        )
    if options.near and options.near.partition(".")[0] != package:
        raise RfckitError(
            f"--near takes a dotted name in `{package}`, such as `{package}.{options.near}`",
            f"--near 需要 `{package}` 中的完整名字，例如 `{package}.{options.near}`",
        )
    precedent = Precedent(load_catalogue(project), project.profile, [options.near] if options.near else [])
    found = advise(options.word, options.near, precedent)
    print(advice.as_json(found) if options.format == "json" else advice.as_text(found, options.lang))
    return 0
