"""Plants the faults that review makes in real RFCs, as written and rewritten in other layouts, and counts those found.

The RFCs are split by API name. Rules are developed on the part `dev`, and `held-out` is only reported, so its misses
are never listed. A fault is found if it brings a new error or warning that speaks of the name concerned.

Example:
  python tools/benchmarks/accuracy.py --corpus ../shared/corpus --part dev --layout table --keep /tmp/misses
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from _accuracy.faults import FAULTS, Planter
from _accuracy.layouts import LAYOUTS, applies, rewritten
from _accuracy.subjects import PARTS, Subject, read_subjects

AS_WRITTEN = "as written"
NO_FAULT = "none"
TARGET = 0.85


class Trial(NamedTuple):
    subject: Subject
    layout: str
    fault: str
    text: str
    names: tuple[str, ...] = ()


def trials(subjects: list[Subject], options: argparse.Namespace) -> Iterator[Trial]:
    """Each RFC as written and in each layout, without a fault and then with each."""
    for subject in subjects[: options.most]:
        yield Trial(subject, AS_WRITTEN, NO_FAULT, subject.text)
        for layout in options.layout or [AS_WRITTEN, *LAYOUTS]:
            if not applies(layout, subject):
                continue
            if layout != AS_WRITTEN:
                yield Trial(subject, layout, NO_FAULT, rewritten(subject, layout, subject.params, subject.params))
            for fault in options.fault or FAULTS:
                chance = random.Random(f"{options.seed} {subject.file_name} {layout} {fault}")
                planter = Planter(subject, subjects, chance)
                if planted := planter.as_written(fault) if layout == AS_WRITTEN else planter.in_layout(fault, layout):
                    yield Trial(subject, layout, fault, *planted)


def findings_of(all_trials: list[Trial], command: str, scratch: Path) -> list[Counter[str]]:
    """For each trial, what the errors and warnings on names say. Each lies alone in a folder named by its number."""
    for number, trial in enumerate(all_trials):
        (scratch / str(number)).mkdir()
        (scratch / str(number) / trial.subject.file_name).write_text(trial.text, "utf-8")
    arguments = [command, "lint", ".", "--select=param,api", "--format=json"]
    done = subprocess.run(arguments, cwd=scratch, capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode(errors="replace"))
    found: list[Counter[str]] = [Counter() for _ in all_trials]
    for finding in json.loads(done.stdout)["findings"]:
        if finding["severity"] != "hint":
            said = " ".join(finding[field] or "" for field in ("message", "found", "suggestion"))
            found[int(finding["path"].partition("/")[0])][said] += 1
    return found


def counts_of(all_trials: list[Trial], found: list[Counter[str]]) -> Iterator[int]:
    """For each trial, the findings that its fault brought; without a fault, those that its layout brought."""
    clean = {
        (trial.subject.file_name, trial.layout): findings
        for trial, findings in zip(all_trials, found, strict=True)
        if trial.fault == NO_FAULT
    }
    for trial, findings in zip(all_trials, found, strict=True):
        new = findings - clean[trial.subject.file_name, AS_WRITTEN if trial.fault == NO_FAULT else trial.layout]
        about = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in trial.names), re.ASCII)
        yield sum(count for said, count in new.items() if about.search(said))


def report(cells: dict[tuple[str, str], list[int]]) -> bool:
    def share(counts: list[int]) -> str:
        return f"{sum(map(bool, counts))}/{len(counts)}" if counts else "-"

    print(f"{'':20}", *(f"{fault:>9}" for fault in (*FAULTS, "alarms")))
    for layout in dict.fromkeys(layout for layout, _ in cells):
        print(f"{layout:20}", *(f"{share(cells.get((layout, fault), [])):>9}" for fault in (*FAULTS, NO_FAULT)))
    planted = {cell: counts for cell, counts in cells.items() if cell[1] != NO_FAULT}
    by_fault = ([count for cell in planted if cell[1] == fault for count in planted[cell]] for fault in FAULTS)
    print(f"{'all':20}", *(f"{share(counts):>9}" for counts in by_fault))
    every = [count for counts in planted.values() for count in counts]
    short = [cell for cell, counts in planted.items() if sum(map(bool, counts)) < TARGET * len(counts)]
    print(f"found {share(every)}, {every.count(1)} of them by one finding")
    print(f"{len(planted) - len(short)} of {len(planted)} cells reach {TARGET:.0%}{' MISSED' if short else ''}")
    print("alarms: RFCs in which the layout alone brought a finding. Some are true: it replaces a whole section")
    return not short


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    parser.add_argument("--layout", action="append", choices=[AS_WRITTEN, *LAYOUTS], help="only this; may repeat")
    parser.add_argument("--fault", action="append", choices=FAULTS, help="only this; may repeat")
    parser.add_argument("--most", type=int, help="only so many RFCs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy the misses and alarms of `dev` here")
    parser.add_argument("--command", default=str(Path(sys.executable).with_name("rfckit")), help="the rfckit to run")
    options = parser.parse_args()
    if options.keep and options.part != "dev":
        parser.error("--keep needs --part dev: the other part is only reported")
    subjects = [subject for subject in read_subjects(options.corpus) if subject.part == options.part]
    random.Random(options.seed).shuffle(subjects)
    all_trials = list(trials(subjects, options))
    print(f"{options.part}: {len(subjects[: options.most])} RFCs, {len(all_trials)} documents")
    cells: dict[tuple[str, str], list[int]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        counts = counts_of(all_trials, findings_of(all_trials, options.command, Path(scratch)))
        for number, (trial, count) in enumerate(zip(all_trials, counts, strict=True)):
            cells[trial.layout, trial.fault].append(count)
            if options.keep and bool(count) == (trial.fault == NO_FAULT):
                name = re.sub(r"\W+", "-", " ".join([trial.fault, trial.layout, *trial.names, str(number)]))
                shutil.copytree(Path(scratch, str(number)), options.keep / name, dirs_exist_ok=True)
    return not report(cells)


if __name__ == "__main__":
    sys.exit(main())
