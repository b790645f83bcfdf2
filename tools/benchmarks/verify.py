"""Measures `rfckit verify` as a whole process: one API's matrix on the cpu, against importing Paddle.

The APIs are a seeded sample of the functions of `paddle` whose first parameter is `x`. The median is the typical one.

Example:
  python tools/benchmarks/verify.py --sample 9
"""

import argparse
import random
import statistics
import sys
import tempfile
from pathlib import Path

from _timing import time_command

from rfckit.api.store import packaged_export, read_export

IMPORT = [sys.executable, "-c", "import paddle"]
TARGET = 3.0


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
            ours, baseline = (time_command(command, folder).cost for command in ([*verify, api], IMPORT))
            ratios.append((ours.wall / baseline.wall, ours.cpu / baseline.cpu))
            print(f"{api}: {ours.wall:.2f} s / {baseline.wall:.2f} s = {ratios[-1][0]:.2f}", flush=True)
    clock, cpu = (statistics.median(each) for each in zip(*ratios, strict=True))
    print(f"a typical API / import paddle: {clock:.2f} (target {TARGET}); in CPU time {cpu:.2f}")
    return int(clock > TARGET)


if __name__ == "__main__":
    sys.exit(main())
