"""Measures `rfckit verify` as a whole process: one API's matrix on the cpu, against importing Paddle.

The APIs are a seeded sample of the functions of `paddle` whose first parameter is `x`. The median is the typical one.

Example:
  python tools/benchmarks/verify.py --sample 9
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rfckit.api.store import packaged_export, read_export

TARGET = 3.0


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def sample(count: int) -> list[str]:
    apis = read_export(packaged_export("paddle"), "paddle").apis.values()
    plain = (api for api in apis if api.public and api.name.count(".") == 1 and not api.name.endswith("_"))
    return random.Random(0).sample(sorted(api.name for api in plain if api.param_names[:1] == ["x"]), count)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sample", type=int, default=15)
    verify, ratios = [str(Path(sys.executable).with_name("rfckit")), "verify", "--module"], []
    with tempfile.TemporaryDirectory() as folder:
        for api in sample(parser.parse_args().sample):
            ours, baseline = measure([*verify, api], folder), measure([sys.executable, "-c", "import paddle"], folder)
            ratios.append((ours[0] / baseline[0], ours[1] / baseline[1]))
            print(f"{api}: {ours[0]:.2f} s / {baseline[0]:.2f} s = {ratios[-1][0]:.2f}", flush=True)
    clock, cpu = (statistics.median(each) for each in zip(*ratios, strict=True))
    print(f"a typical API / import paddle: {clock:.2f} (target {TARGET}); in CPU time {cpu:.2f}")
    return int(clock > TARGET)


if __name__ == "__main__":
    sys.exit(main())
