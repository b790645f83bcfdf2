"""Measures `rfckit verify` as a whole process on the cpu, against importing Paddle.

A typical API is the median of a seeded sample of the functions of `paddle` whose first parameter is `x`. The sweep is
over four modules. Unless `--whole` is given, it runs on a seeded sample of their APIs, and its time is scaled up.
That guards against regressions. The true ratio is higher, since the sample has none of the few APIs that hang.

Example:
  python tools/benchmarks/verify.py --sample 9 --swept 20
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from _timing import Cost, median, time_command

from rfckit.api.store import packaged_export, read_export
from rfckit.project import load_project
from rfckit.verify.targets import targets_in_module
from rfckit.workers.devices import named_device
from rfckit.workers.worker import Worker

IMPORT = [sys.executable, "-c", "import paddle"]
MODULES = ("paddle", "paddle.nn.functional", "paddle.linalg", "paddle.optimizer.lr")
SLOWEST = "paddle.signal.stft"
# The target, and the limit beyond which the benchmark fails.
RATIOS = {"a typical API": (3, 3), SLOWEST: (12, 12), "the sweep": (300, 450), "the sweep from the cache": (5, 5)}
MOST_GROWTH = 2  # of the memory of rfckit's own process, which holds the report. Each job has a process of its own
VERIFY = """
import resource, sys
from rfckit.cli.main import main
status = main(["verify", *sys.argv[1:]])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status)
"""


def typical_apis(count: int) -> list[str]:
    apis = read_export(packaged_export("paddle"), "paddle").apis.values()
    plain = (api for api in apis if api.public and api.name.count(".") == 1 and not api.name.endswith("_"))
    return random.Random(0).sample(sorted(api.name for api in plain if api.param_names[:1] == ["x"]), count)


def swept_apis(folder: Path) -> list[str]:
    project = load_project(start=folder)
    with Worker(named_device("cpu", project)) as worker:
        return sorted({target.api for module in MODULES for target in targets_in_module(module, worker, project)})


def verify(modules: Iterable[str], folder: Path) -> Cost:
    """With the memory of rfckit's own process."""
    finished = time_command([sys.executable, "-c", VERIFY, *(f"--module={name}" for name in modules)], folder)
    return finished.cost._replace(megabytes=float(finished.stdout.split()[-1]))


def measure(options: argparse.Namespace, folder: Path) -> tuple[dict[str, Cost], Cost, float]:
    """The cost of each piece of work and of the import, and the sweep's memory against that for one API."""
    verify(["paddle.Tensor.abs"], folder)  # builds the index
    pairs = [(verify([api], folder), time_command(IMPORT, folder).cost) for api in typical_apis(options.sample)]
    typical, baseline = map(median, zip(*pairs, strict=True))
    slowest, apis = verify([SLOWEST], folder), swept_apis(folder)
    swept = apis if options.whole else random.Random(0).sample(apis, options.swept)
    os.environ["RFCKIT_BENCHMARK"] = "sweep"  # the cache keys on the environment, so the rows above do not serve
    first, again = (verify(MODULES if options.whole else swept, folder) for _ in range(2))
    print(f"{len(swept)} of {len(apis)} APIs: {first}; again: {again}")
    # What a run from the cache costs is paid once, however many APIs there are.
    scaled = Cost(*(once + (total - once) * len(apis) / len(swept) for total, once in zip(first, again, strict=True)))
    growth = first.megabytes / typical.megabytes
    return dict(zip(RATIOS, (typical, slowest, scaled, again), strict=True)), baseline, growth


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sample", type=int, default=15, help="how many APIs show what is typical")
    parser.add_argument("--swept", type=int, default=60, help="how many APIs stand for the sweep")
    parser.add_argument("--whole", action="store_true", help="sweep all, which takes minutes")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        os.environ["RFCKIT_CACHE_DIR"] = cache
        costs, baseline, growth = measure(parser.parse_args(), Path(folder))
    for work, (target, limit) in RATIOS.items():
        clock, cpu = costs[work].wall / baseline.wall, costs[work].cpu / baseline.cpu
        print(f"{work} / import paddle: {clock:.1f} (target {target}, limit {limit}); in CPU time {cpu:.1f}")
    print(f"memory of the sweep / that for one API: {growth:.2f} (limit {MOST_GROWTH})")
    is_slow = any(costs[work].wall / baseline.wall > limit for work, (_, limit) in RATIOS.items())
    return int(is_slow or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
