"""Time `rfckit doctest` with `share-process` and one worker on NumPy's docstrings, against scipy_doctest.

Both are whole processes, and scipy_doctest is given the objects whose docstrings rfckit ran,
but for properties, which it cannot take. Example:
  unshare -rn python tools/benchmarks/numpy_docstrings.py
"""

import json
import sys
import tempfile
from pathlib import Path

from _timing import median, time_command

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
LIMIT, REPEAT = 3.0, 3  # of the ratio of CPU times. It guards against regressions: scipy_doctest is faster


def main() -> int:
    ours = ["-m", "rfckit", "doctest", "--jobs=1", "--format=json", *(f"--module={name}" for name in MODULES)]
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(SETTINGS)
        for _ in range(REPEAT):
            done = time_command([sys.executable, *ours], folder)
            names = {result["name"] for result in json.loads(done.stdout)["results"]}
            theirs = time_command([sys.executable, "-c", THEIRS, *sorted(names)], folder, worst_status=0)
            runs.append((done.cost, theirs.cost))
    cost, base = map(median, zip(*runs, strict=True))
    print(f"rfckit ran {len(names)} docstrings, and scipy_doctest {theirs.stderr.splitlines()[-1]}")
    print(
        f"against scipy_doctest: CPU {cost.cpu:.2f} s / {base.cpu:.2f} s = {cost.cpu / base.cpu:.2f} (limit {LIMIT}), "
        f"wall {cost.wall:.2f} s / {base.wall:.2f} s = {cost.wall / base.wall:.2f}"
    )
    return int(cost.cpu / base.cpu > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
