"""The `--jobs` argument of the commands that use workers."""

import argparse


def add_jobs(parser: argparse.ArgumentParser, meaning: str = "workers for each device") -> None:
    parser.add_argument("--jobs", "-j", type=_positive, metavar="N", help=f"{meaning} (default: the cores)")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
