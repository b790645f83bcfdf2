"""Measures `rfckit check` in a repository made from the corpus's RFCs, against `rfckit lint` of the one changed file.

It also checks each verdict, and that harmless edits to every RFC at once are blamed for nothing.

Example:
  python tools/benchmarks/gate.py --corpus ../shared/corpus
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from _timing import time_call

LIMIT = 2.2  # guards against regressions
RFC = "rfcs/APIs/20230925_api_design_for_CosineAnnealingWarmRestarts.md"
DRAFT = f"drafts/e7e30320/{RFC}"
CHECK = ("check", "--base", "main")
SENTENCE_END = re.compile(r"(?m)(?<=[\u4e00-\u9fff])。(?=\r?$)")
REWORDED = "，如前所述。"

Findings = list[dict[str, Any]]


def git(*arguments: str) -> None:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit() -> None:
    git("add", "--all")
    git("commit", "--message", "A change")


def rfckit(*arguments: str) -> tuple[int, Findings]:
    done = subprocess.run([sys.executable, "-m", "rfckit", *arguments, "--format", "json"], capture_output=True)
    if done.returncode == 2:
        sys.exit(done.stderr.decode())
    return done.returncode, json.loads(done.stdout)["findings"]


def faults(findings: Findings) -> Counter[tuple[str, str]]:
    return Counter((finding["rule"], finding["message"]) for finding in findings)


def verdict(right: bool, claim: str) -> bool:
    print(f"{'ok    ' if right else 'MISSED'} {claim}")
    return right


def compare_times(repeat: int) -> bool:
    """By CPU time and in turns, so that a busy moment matters little."""
    seconds: dict[tuple[str, ...], list[float]] = {("lint", "--no-cache", RFC): [], CHECK: []}
    for _ in range(repeat):
        for command, samples in seconds.items():
            samples.append(time_call(rfckit, *command).cpu)
    lint, check = map(statistics.median, seconds.values())
    claim = f"check {check:.3f} s, lint {lint:.3f} s: {check / lint:.2f} times the CPU time (limit {LIMIT:g})"
    return verdict(check / lint <= LIMIT, claim)


def replace_with_draft(corpus: Path, repeat: int) -> bool:
    git("switch", "--create", "draft", "main")
    _, before = rfckit("lint", RFC)
    shutil.copyfile(corpus / DRAFT, RFC)
    commit()
    _, after = rfckit("lint", RFC)
    status, blamed = rfckit(*CHECK)
    right = status == 1 and faults(blamed) == faults(after) - faults(before)
    right &= any(finding["found"] == "leaning_rates" for finding in blamed)
    claim = f"the draft fails with its {len(blamed)} new findings alone, of {len(after)} in the file"
    return verdict(right, claim) & compare_times(repeat)


def reword(file: Path, sentences: int = 0) -> None:
    file.write_bytes(SENTENCE_END.sub(REWORDED, file.read_bytes().decode(), count=sentences).encode())


def reword_the_faultiest(old: Findings) -> bool:
    git("switch", "--create", "reworded", "main")
    counts = Counter(finding["path"] for finding in old if finding["severity"] != "hint")
    name, count = next(
        entry for entry in counts.most_common() if SENTENCE_END.search(Path(entry[0]).read_text("utf-8"))
    )
    reword(Path(name), sentences=1)
    commit()
    return verdict(rfckit(*CHECK) == (0, []), f"rewording a sentence of an RFC with {count} old faults passes")


def edit_everything(old: Findings) -> bool:
    git("switch", "--create", "everything", "main")
    files = list(Path("rfcs").rglob("*.md"))
    for file in files:
        reword(file)
        file.write_bytes(b"\n\n" + file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    commit()
    _, blamed = rfckit(*CHECK)
    claim = f"rewording, moving down and saving as CRLF all {len(files)} RFCs: {len(blamed)} of {len(old)} blamed"
    return verdict(not blamed, claim)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--repeat", type=int, default=15, help="timed runs of each command (default: 15)")
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    os.environ.pop("GITHUB_EVENT_PATH", None)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for file in filter(Path.is_file, (corpus / "rfcs").rglob("*")):  # not copytree: the corpus may be read-only
            (copy := file.relative_to(corpus)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        git("init", "--initial-branch", "main")
        commit()
        _, old = rfckit("lint")
        results = [replace_with_draft(corpus, options.repeat), reword_the_faultiest(old), edit_everything(old)]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
