"""Runs `rfckit verify --against shipped` on the corpus's API RFCs: how many APIs it holds to a counterpart,
and which known faults it finds. Nothing is declared but where PyTorch is.

Example:
  python tools/benchmarks/verify_corpus.py --corpus ../shared/corpus
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from rfckit.verify.results import VERIFY_REPORT, VerifyReport

TARGET = 70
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
    "paddle.logcumsumexp": ("counterpart", "precision"),
    "paddle.hypot": ("counterpart", "precision"),
}
SETTINGS = f"bench.interpreters.torch = '{Path(__file__).parents[2] / '.venv-torch' / 'bin' / 'python'}'"
ABSENT = ("not-shipped", "no-implementation")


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
    shipped = {
        cell.api for cell in report.results if not (cell.why and cell.why.code in ABSENT) and cell.law == report.laws[0]
    }
    failures = {(each.api, each.law) for each in report.results if each.status == "failed"}
    missed = [api for api, showing in FAULTS.items() if all((api, law) not in failures for law in showing)]
    reached = len({cell.api for cell in report.results if cell.law == "counterpart" and cell.cases})
    print(f"the law `counterpart` judged {reached} of {len(shipped)} shipped APIs (target {TARGET})")
    print(f"{len({api for api, _ in failures})} APIs fail a law; {len(report.errors)} could not be verified")
    print(f"found {len(FAULTS) - len(missed)} of {len(FAULTS)} known faults", *(f"; missed {api}" for api in missed))
    return int(reached < TARGET or bool(missed))


if __name__ == "__main__":
    sys.exit(main())
