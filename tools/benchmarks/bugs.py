"""Counts the publicly reported bugs of the corpus that `rfckit verify --module` reports, with nothing declared.

An API often has several faults, so that it fails is not enough. A bug counts only if one fault or remark of its API
matches the bug's sign: a pattern for the law, the kind of input and the wrong result that the bug's report describes.
A model wrote the signs from those reports, and read each match. Every match is printed. A bug without a sign is missed.

Example:
  python tools/benchmarks/bugs.py --corpus ../shared/corpus
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rfckit.verify.results import VERIFY_REPORT, LawResult, VerifyReport

TARGET = 22
TORCH = Path(__file__).parents[2] / ".venv-torch" / "bin" / "python"
# By the API's last name and the number of the report. Each is searched for in "LAW [CAUSE] REASON".
SIGNS = {
    "heaviside 79459": r"^counterpart .* x = float\d+ \[nan\].* gives \[0.0\], and \S+ \[nan\]",
    "sinc 79348": r"^counterpart .*\[(nan|-?inf)\]: it gives \[1.0\], and \S+ \[nan\]",
    "relu 79351": r"^counterpart .*\[nan\]: it gives \[0.0\], and \S+ \[nan\]",
    "exp 79463": r"^counterpart .*\[complex\(inf, 0.0\)\]: it gives \[complex\(inf, nan\)\]",
    "unique 73692": r"^counterpart .*return_counts=True.*nan.*as result \d, it gives \[[\d, ]*\b0\b",
    "hypot 79620": r"^counterpart .*e\+\d\d\].*it gives \[inf\], and \S+ \[\d",
    "gelu 79461": r"^(precision|counterpart) .*\[3.4028235e\+38\]: (its result is not finite|it gives \[inf\])",
    "Categorical 54733": r"^behaviour .*(share of draws|its samples)",
    "Categorical 56289": r"^behaviour .*entropy",
    "AvgPool2D 51542": r"^(counterpart|precision) .*stride=2.*ceil_mode=True.*gives (the shape|nan)",
    "arange 78787": r"^counterpart .*\d\.\d*[1-9].*dtype=\S*int\d+.*gives the shape",
    "amax 79586": r"^shape .*shape=\[[\d, ]*\b0\b.*never written",
    "triangular_solve 57863": r"^gradient .*and the gradient of x: the gradient (changes from run to run|of x gives)",
    "matmul 75020": r"^gradient .*backward raises .*dimension size should be equal to",
    "einsum 74257": r"^gradient .*backward raises .*dimension is out of bound",
    "as_strided 79748": r"^gradient .*the gradient of x gives .*finite differences",
    "unfold 79748": r"^gradient .*the gradient of x gives .*finite differences",
    "gather 79773": r"^gradient .*axis=-?[12]\).*index = int\d+ \d.*the gradient of x gives",
    "trace 68556": r"^gradient .*second derivative raises .*trace_grad",
    "conv1d 55596": r"^crash .*NLC.*SIGFPE",
    "embedding 79491": r"^(refusal .*refuses without that padding_idx|crash .*padding_idx=)",
    "index_put 78302": r"^crash \[call \| crash \| out of range\]",  # too large or too small: neither is checked
    "scatter_reduce 79238": r"^static .*length of src unknown, static mode raises",
    "cond 78739": r"^crash \[to_static",
    "stft 42270": r"^static .*static mode gives the shape \[1, (\d+, \d+)\], and dynamic mode \[\1\]",
    "abs 78466": r"^dtype .* float16 is not available on cpu",
    "var 56187": r"^dtype .* float16 is not available on cpu",
    "matmul 63717": r"^behaviour .*no float\d+ kernel for .*csr \u00d7 csr",
    "LinearWarmup 65194": r"^behaviour .*loading its own state warns: .*unused",
    "Adam 37968": r"^behaviour .*second copy",
    "gather 76946": r"^(crash|refusal) .*axis=-3.*(crashed|accepts that axis)",
}


def run(apis: list[str], jobs: int | None) -> VerifyReport:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rfckit.toml").write_text(f"bench.interpreters.torch = {json.dumps(str(TORCH))}" * TORCH.exists())
        options = [f"--module={api}" for api in apis] + [f"--jobs={jobs}"] * bool(jobs)
        command = [sys.executable, "-m", "rfckit", "verify", *options, "--save", "report.json"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
        return VERIFY_REPORT.load(Path(folder, "report.json"))


def findings(cell: LawResult) -> list[tuple[str, str]]:
    kinds = (("fault", cell.faults), ("remark", cell.remarks))
    return [(kind, f"{cell.law} [{found.cause}] {found.reason}") for kind, listed in kinds for found in listed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--report", type=Path, action="append", help="judge this report, and run nothing; may repeat")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    bugs = [json.loads(line) for line in (options.corpus / "labels" / "bugs.jsonl").read_text("utf-8").splitlines()]
    if not TORCH.exists():
        print("PyTorch is absent, so fewer bugs are found: run `make install-torch`")
    reports = [VERIFY_REPORT.load(path) for path in options.report or ()]
    reports = reports or [run(list(dict.fromkeys(bug["api"] for bug in bugs)), options.jobs)]
    kinds = []
    for bug in bugs:
        sign = SIGNS.get(f"{bug['api'].rpartition('.')[2]} {bug['url'].rpartition('/')[2]}")
        cells = [cell for report in reports for cell in report.results if cell.api == bug["api"]]
        matches = (found for cell in cells for found in findings(cell) if sign and re.search(sign, found[1]))
        kind, text = min(matches, default=("missed", ""))
        kinds.append(kind)
        print(f"{kind:7}{bug['api']}: {bug['summary']}" + f"\n         {text[:300]}" * bool(text))
    faults, remarks = kinds.count("fault"), kinds.count("remark")
    print(
        f"reported {faults + remarks} of {len(bugs)} bugs (target {TARGET}): {faults} as faults, {remarks} as remarks"
    )
    return int(faults + remarks < TARGET or any(report.errors for report in reports))


if __name__ == "__main__":
    sys.exit(main())
