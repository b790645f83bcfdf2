"""Measures `rfckit lint` as a whole process, with a warm index.

One RFC is set against importing Paddle, and the whole corpus against only parsing it with markdown-it-py: once on two
cores without the cache of findings, and once unchanged from that cache. The limits guard against regressions. They are
on CPU time, which other work on the machine changes least.

Example:
  python tools/benchmarks/lint.py --corpus ../shared/corpus
"""

import argparse
import sys
from pathlib import Path

from _timing import median, time_command

RFC = "rfcs/APIs/20230925_api_design_for_CosineAnnealingWarmRestarts.md"
PARSE_ONLY = """
import pathlib, sys
from markdown_it import MarkdownIt
parser = MarkdownIt("commonmark").enable("table")
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    parser.parse(path.read_text("utf-8"))
"""
MOST_MEGABYTES = 200


def compare(label: str, ours: list[str], baseline: list[str], limit: float, options: argparse.Namespace) -> bool:
    time_command(ours, options.corpus)  # builds the index and fills the cache, if need be
    runs = [[time_command(command, options.corpus).cost for command in (ours, baseline)] for _ in range(options.repeat)]
    cost, base = map(median, zip(*runs, strict=True))
    print(
        f"{label}: CPU {cost.cpu:.3f} s / {base.cpu:.3f} s = {cost.cpu / base.cpu:.2f} (limit {limit}), "
        f"wall {cost.wall:.3f} s / {base.wall:.3f} s = {cost.wall / base.wall:.2f}, {cost.megabytes:.0f} MB"
    )
    return cost.cpu / base.cpu <= limit and cost.megabytes < MOST_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--repeat", type=int, default=7)
    options = parser.parse_args()
    if not (options.corpus / RFC).is_file():
        sys.exit(f"{options.corpus / RFC}: no such file")
    lint, python = [str(Path(sys.executable).with_name("rfckit")), "lint"], [sys.executable, "-c"]
    cold, parse = [*lint, "--no-cache", "--jobs", "2"], [*python, PARSE_ONLY, "rfcs"]
    met = [
        compare("one RFC / import paddle", [*cold, RFC], [*python, "import paddle"], 0.3, options),
        compare("all RFCs on two cores / parsing them", [*cold, "rfcs"], parse, 5.0, options),
        compare("all RFCs from the cache / parsing them", [*lint, "rfcs"], parse, 0.45, options),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
