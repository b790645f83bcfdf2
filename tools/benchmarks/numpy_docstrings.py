"""Time `rfckit doctest` with `share-process` and one worker on NumPy's docstrings, against scipy_doctest.

Both are whole processes, and scipy_doctest is given the objects whose docstrings rfckit ran,
but for properties, which it cannot take. Example:
  unshare -rn python tools/benchmarks/numpy_docstrings.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODULES = ["numpy.linalg", "numpy.ma", "numpy.fft", "numpy.polynomial", "numpy.strings"]
SETTINGS = 'package = "numpy"\n[doctest]\nstyle = "scipy"\nshare-process = true\nsetup = "import numpy as np"\n'
THEIRS = """
import pkgutil, sys, numpy, scipy_doctest
config = scipy_doctest.DTConfig(default_namespace={"np": numpy})
objects = [each for each in map(pkgutil.resolve_name, sys.argv[1:]) if hasattr(each, "__name__")]
tests = scipy_doctest.find_doctests(numpy, strategy=objects, config=config)
runner, tests = scipy_doctest.DTRunner(verbose=False, config=config), {test.docstring: test for test in tests}
with scipy_doctest.util.matplotlib_make_nongui():
    print(sum(bool(runner.run(test).attempted) for test in tests.values()), file=sys.stderr)
"""
TARGET, REPEAT = 1.5, 3


def timed(folder: str, *arguments: str) -> tuple[float, "subprocess.CompletedProcess[str]"]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    return time.perf_counter() - started, done


def main() -> int:
    ours = ["-m", "rfckit", "doctest", "--jobs=1", "--format=json", *(f"--module={name}" for name in MODULES)]
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(SETTINGS)
        for _ in range(REPEAT):
            seconds, done = timed(folder, *ours)
            names = {each["name"] for each in json.loads(done.stdout or sys.exit(done.stderr))["results"]}
            baseline, done = timed(folder, "-c", THEIRS, *sorted(names))
            if done.returncode:
                sys.exit(done.stderr)
            runs.append((seconds, baseline))
    seconds, baseline = map(statistics.median, zip(*runs, strict=True))
    print(f"rfckit ran {len(names)} docstrings, and scipy_doctest {done.stderr.splitlines()[-1]}")
    print(f"against scipy_doctest: {seconds:.2f} s / {baseline:.2f} s = {seconds / baseline:.2f} (target {TARGET})")
    return int(seconds / baseline > TARGET)


if __name__ == "__main__":
    sys.exit(main())
