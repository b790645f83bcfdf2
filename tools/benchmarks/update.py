"""Shows that `rfckit doctest --update` takes linear time: the CPU time for a stale block does not grow with the file.

Example:
  python tools/benchmarks/update.py
"""

import sys
import tempfile
from pathlib import Path

from _timing import time_command

LIMIT = 1.6  # of the time per block, at ten times the blocks
# A file's name, its style, one stale block of it, and the blocks of its small version.
FILES = [
    ("page.rst", "sphinx", "Step {0}.\n\n>>> print({0})\n-1\n\n", 150),
    ("page.md", "default", "Step {0}.\n\n```python\n>>> print({0})\n-1\n```\n\n", 30),
]


def cpu_seconds(name: str, style: str, block: str, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(f'package = ""\ndoctest.style = "{style}"\n')
        Path(folder, name).write_text("".join(map(block.format, range(count))))
        command = [sys.executable, "-m", "rfckit", "doctest", "--update", "--jobs=1", name]
        return time_command(command, folder, worst_status=0).cost.cpu


def main() -> int:
    growths = []
    for name, style, block, count in FILES:
        start, small, large = (cpu_seconds(name, style, block, 1 + more) for more in (0, count, 10 * count))
        growths.append((large - start) / (small - start) / 10)
        print(
            f"{name}, style {style}: {start:.2f} s for one stale block, {small:.2f} s for {count} more, "
            f"{large:.2f} s for {10 * count} more; time per block grows {growths[-1]:.2f} times (limit {LIMIT})"
        )
    return int(max(growths) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
