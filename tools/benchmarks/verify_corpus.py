"""Runs `rfckit verify --against shipped` on the corpus's API RFCs: how many APIs it reaches, and which known faults.

Example:
  python tools/benchmarks/verify_corpus.py --corpus ../shared/corpus
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from rfckit.verify.results import VERIFY_REPORT, VerifyReport

TARGET = 80
# Faults of Paddle 3.3.1 that were found before verify existed, and the laws that may show each.
FAULTS = {
    "paddle.cummax": ("crash",),
    "paddle.linalg.cholesky_solve": ("crash", "gradient"),
    "paddle.linalg.householder_product": ("gradient",),
    "paddle.pdist": ("gradient",),
    "paddle.tensor_split": ("static",),
    "paddle.nn.functional.soft_margin_loss": ("precision",),
    "paddle.optimizer.lr.LinearLR": ("resume",),
    "paddle.optimizer.lr.CosineAnnealingWarmRestarts": ("resume",),
    "paddle.logcumsumexp": ("oracle",),
    "paddle.hypot": ("oracle",),
}
SETTINGS = """
verify.api."paddle.hypot".oracle = "np.hypot(x, y)"
verify.api."paddle.logcumsumexp".oracle = "np.logaddexp.accumulate(x.ravel() if axis is None else x, axis or 0)"
"""


def run(corpus: Path) -> VerifyReport:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(SETTINGS)
        command = ["-m", "rfckit", "verify", str(corpus.absolute() / "rfcs" / "APIs"), "--against", "shipped"]
        subprocess.run([sys.executable, *command, "--save", "report.json"], cwd=folder, stdout=subprocess.DEVNULL)
        return VERIFY_REPORT.load(Path(folder, "report.json"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--report", type=Path, help="judge this report, and run nothing")
    options = parser.parse_args()
    report = VERIFY_REPORT.load(options.report) if options.report else run(options.corpus)
    shipped = {each.api for each in report.results if not (each.reason or "").endswith(f"{each.api} has not shipped")}
    laws = Counter(api for api, _ in {(each.api, each.law) for each in report.results if each.status != "skipped"})
    failures = {(each.api, each.law) for each in report.results if each.status == "failed"}
    missed = [api for api, showing in FAULTS.items() if all((api, law) not in failures for law in showing)]
    reached = sum(count >= 2 for count in laws.values())
    print(f"two laws or more ran on {reached} of {len(shipped)} shipped APIs (target {TARGET})")
    print(f"{len({api for api, _ in failures})} APIs fail a law; {len(report.errors)} could not be verified")
    print(f"found {len(FAULTS) - len(missed)} of {len(FAULTS)} known faults", *(f"; missed {api}" for api in missed))
    return int(reached < TARGET or bool(missed))


if __name__ == "__main__":
    sys.exit(main())
