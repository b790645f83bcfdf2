"""Time `rfckit doctest` with `share-process` and one worker on NumPy's docstrings, against scipy_doctest.

Both are whole processes. Example:
  unshare -rn python tools/benchmarks/numpy_docstrings.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODULES = ["numpy.linalg", "numpy.ma", "numpy.fft", "numpy.polynomial", "numpy.strings"]
SETTINGS = 'package = "numpy"\n[doctest]\nstyle = "scipy"\nshare-process = true\nsetup = "import numpy as np"\n'
THEIRS = f"""
import importlib, numpy, scipy_doctest
config = scipy_doctest.DTConfig(default_namespace={{"np": numpy}})
runs = [scipy_doctest.testmod(importlib.import_module(name), verbose=False, config=config)[1] for name in {MODULES}]
print(sum(bool(each.attempted) for run in runs for each in run.values()), "docstrings")
"""
TARGET, REPEAT = 1.5, 3


def timed(command: list[str], folder: str) -> tuple[float, str]:
    """The seconds, and the last lines of the output."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True)
    if done.returncode > 1 or not done.stdout:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done.stdout.splitlines()[-1]


def main() -> int:
    ours = ["-m", "rfckit", "doctest", "--jobs=1", *(f"--module={name}" for name in MODULES)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(SETTINGS)
        runs = [(timed(ours, folder), timed(["-c", THEIRS], folder)) for _ in range(REPEAT)]
    seconds, baseline = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    print(f"rfckit: {runs[0][0][1]} scipy_doctest: {runs[0][1][1]}.")
    print(f"against scipy_doctest: {seconds:.2f} s / {baseline:.2f} s = {seconds / baseline:.2f} (target {TARGET})")
    return int(seconds / baseline > TARGET)


if __name__ == "__main__":
    sys.exit(main())
