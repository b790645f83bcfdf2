"""Measures how the linter's time and memory grow with a document: each shape at one size, and at ten times that.

It does the same for the number of RFCs in a folder.

Example:
  python tools/benchmarks/growth.py --corpus ../shared/corpus
"""

import argparse
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from _timing import time_call

from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.findings import Finding
from rfckit.linting.files import lint_files
from rfckit.linting.linter import Linter
from rfckit.project import load_project

HEAD = "# paddle.spread\n\n| API名称 | paddle.spread |\n|-|-|\n\n## 命名与参数设计\n\n"
SIGNATURE = "`paddle.spread(x, axis=None, name=None)`\n\n"
UNIT = 1000
FOLDER = 200  # RFCs
MOST_GROWTH = 25  # linear growth is 10, quadratic 100


def params(count: int) -> list[str]:
    return [f"param_{number}_size" for number in range(count)]


SHAPES: dict[str, Callable[[int], str]] = {
    "round brackets": lambda n: HEAD + "paddle.spread(" * n + ")" * n,
    "square brackets": lambda n: HEAD + "[" * n + "a](" * n,
    "backticks": lambda n: HEAD + "a ` `` " * n,
    "table cells": lambda n: HEAD + "| 参数 " * n + "|\n" + "|-" * n + "|\n" + "| `x` " * n + "|\n",
    "table rows": lambda n: HEAD + SIGNATURE + "| 参数 | 说明 |\n|-|-|\n" + "| x | 默认值为 1 |\n" * n,
    "parameters": lambda n: (
        f"{HEAD}`paddle.spread({', '.join(params(n))})`\n\n" + "".join(f"- {p}: a\n" for p in params(n))
    ),
    "misspelt parameters": lambda n: (
        HEAD + SIGNATURE + "`paddle.spread(x, keepdmi)`\n\n- x: a\n- keepdmi: `keepdmi`\n\n" * (n // 5)
    ),
    "signatures": lambda n: HEAD + "".join(f"- `paddle.spread{number}(x, dim)`\n" for number in range(n // 2)),
    "mentions": lambda n: HEAD + SIGNATURE + "".join(f"调用 paddle.zero{number}x 和 dim，" for number in range(n // 2)),
    "definitions": lambda n: (
        HEAD + SIGNATURE + "```python\n" + "def spread(x, dim): return paddle.sum(x, foo=dim)\n" * (n // 5) + "```"
    ),
    "headings and fences": lambda n: HEAD + "## PyTorch\n\n```python\ntorch.spread(x)\n```\n\n" * (n // 2),
}


def cost(linter: Linter, text: str) -> tuple[float, int]:
    """CPU seconds, and peak bytes in a second run, since tracing slows it."""
    seconds = time_call(linter.lint, Source(Path("spread.md"), text)).cpu
    tracemalloc.start()
    linter.lint(Source(Path("spread.md"), f"\n{text}"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def folder_cost(linter: Linter, count: int) -> float:
    """CPU seconds for a folder of RFCs, each with sentences left from the one before it, in English and in Chinese."""

    def subject(number: int) -> tuple[str, str]:
        return f"Law{number:04}", f"{chr(0x3400 + number)}氏分布"

    def tests(number: int) -> str:
        return "按公式算出{1}的均值和方差。每个 Test{0} 只检查一个统计量。\n\n".format(*subject(number))

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"design_for_{subject(number)[0]}.md") for number in range(count)]
        for number, path in enumerate(paths):
            head = "# paddle.distribution.{}\n\n## 概述\n\n新增{}。\n\n## 测试\n\n".format(*subject(number))
            path.write_text(head + tests(number) + tests(max(number - 1, 0)).replace("。每", "。\n每"), "utf-8")
        findings: list[Finding] = []
        seconds = time_call(lambda: findings.extend(lint_files(linter, paths).findings)).cpu
    if (left := sum(finding.rule == "api-leftover" for finding in findings)) != 2 * (count - 1):
        sys.exit(f"{left} sentences were found in {count} RFCs")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--only", default="", help="the shapes whose name holds this")
    options = parser.parse_args()
    largest = max((options.corpus / "rfcs").rglob("*.md"), key=lambda path: path.stat().st_size).read_text("utf-8")
    shapes = {"the largest RFC": lambda n: "\n\n".join([largest] * (n // UNIT)), **SHAPES}
    project = load_project()
    linter = Linter(project, load_catalogue(project), DiskTree())
    cost(linter, HEAD + SIGNATURE)
    worst = 0.0
    for name in (name for name in shapes if options.only in name):
        small, large = cost(linter, shapes[name](UNIT)), cost(linter, shapes[name](10 * UNIT))
        growth = large[0] / small[0], large[1] / small[1]
        print(
            f"{name:22} time x{growth[0]:<5.1f} memory x{growth[1]:<5.1f} ({large[0]:.2f} s, {large[1] / 1e6:.0f} MB)"
        )
        worst = max(worst, *growth)
    if options.only in "RFCs in a folder":
        few, many = folder_cost(linter, FOLDER), folder_cost(linter, 10 * FOLDER)
        print(f"{'RFCs in a folder':22} time x{many / few:<5.1f} ({many:.2f} s for {10 * FOLDER})")
        worst = max(worst, many / few)
    print(f"worst growth for ten times the size: x{worst:.1f} (limit {MOST_GROWTH})")
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
