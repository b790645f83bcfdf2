"""Measures `rfckit check` in a repository made from the corpus's RFCs, against `rfckit lint` of the one changed file.

It also checks each verdict, and that harmless edits to every RFC at once are blamed for nothing. Then it
measures `check --verify` of a change to one function in a package of 500, against `import paddle`.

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

from _timing import time_call, time_command

LIMIT = 2.2  # guards against regressions
LIBRARY_LIMIT = 6.0
RFC = "rfcs/APIs/20230925_api_design_for_CosineAnnealingWarmRestarts.md"
DRAFT = f"drafts/e7e30320/{RFC}"
CHECK = ("check", "--base", "main")
SENTENCE_END = re.compile(r"(?m)(?<=[\u4e00-\u9fff])。(?=\r?$)")
REWORDED = "，如前所述。"
FUNCTION = '''

def {name}(x, name=None):
    """A shifted wave.

    Args:
        x (Tensor): The angles, float32 or float64.
        name (str|None, optional): A name for the operation. Default: None.

    Examples:
        >>> import paddle, mylib
        >>> y = mylib.{name}(paddle.to_tensor([0.5, 1.0, 2.0]))
    """
    return shifted(paddle.sin(x), {number})
'''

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


def write_library() -> None:
    """500 functions on Paddle in 25 modules. Each has a docstring with an example, and uses a shared helper."""
    Path("mylib").mkdir()
    Path("rfckit.toml").write_text('package = "mylib"\nmodules = ["mylib"]\n')
    Path(".gitignore").write_text("__pycache__\n")
    Path("mylib/_helpers.py").write_text("def shifted(x, by):\n    return x + by\n")
    names = [[f"wave{number}" for number in range(start, start + 20)] for start in range(0, 500, 20)]
    for part, functions in enumerate(names):
        bodies = (FUNCTION.format(name=name, number=name[4:]) for name in functions)
        Path(f"mylib/part{part}.py").write_text("import paddle\n\nfrom ._helpers import shifted\n" + "".join(bodies))
    imports = (f"from .part{part} import {', '.join(functions)}\n" for part, functions in enumerate(names))
    exported = [name for functions in names for name in functions]
    Path("mylib/__init__.py").write_text(f"{''.join(imports)}\n__all__ = {exported}\n")


def verify_one_of_500(repeat: int) -> bool:
    """By wall time, since no one waits for the workers and so their CPU time is not counted."""
    write_library()
    git("init", "--initial-branch", "main")
    commit()
    git("switch", "--create", "one-function")
    file, ratios, right = Path("mylib/part12.py"), [], True
    file.write_text(file.read_text().replace("paddle.sin(x), 250)", "paddle.cos(x), 250)"))
    for _ in range(repeat):
        importing = time_command([sys.executable, "-c", "import paddle"]).cost
        with tempfile.TemporaryDirectory() as cache:  # empty, as in CI
            command = [f"RFCKIT_CACHE_DIR={cache}", sys.executable, "-P", "-m", "rfckit", *CHECK, "--verify"]
            checking, output, _ = time_command(["env", *command, "--fail-on=error", "--format=json"], worst_status=0)
        laws = json.loads(output)["laws"]
        right &= {law["api"] for law in laws} == {"mylib.wave250"} and any(law["status"] == "passed" for law in laws)
        ratios.append(checking.wall / importing.wall)
    ratio = statistics.median(ratios)
    claim = f"check --verify of one function in 500: {ratio:.1f} times `import paddle` (limit {LIBRARY_LIMIT:g})"
    return verdict(right, "it verifies that function alone") & verdict(ratio <= LIBRARY_LIMIT, claim)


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
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        results.append(verify_one_of_500(max(1, options.repeat // 5)))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
