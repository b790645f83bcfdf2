"""Time `rfckit doctest` on Paddle's own docstrings, against a fresh interpreter for each example.

Example:
  unshare -rn python tools/benchmarks/examples.py --verdicts
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options, plan_example
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import Runner
from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.pool import Pool

MODULES = ["paddle.tensor", "paddle.nn", "paddle.optimizer.lr", "paddle.linalg", "paddle.distribution"]
BASELINE_SAMPLE, MUTATION_SAMPLE, SEED = 20, 200, 0
# The first digit that counts in a value. The `0` of `gpu:0` and the `32` of `float32` are no values.
LEADING_DIGIT = re.compile(r"(?<![\w.:])(?<![eE][-+])(?:0\.0*(?=[1-9]))?(\d)")


class Cost(NamedTuple):
    """In seconds. On a busy machine, only the time on a CPU means much."""

    wall: float
    cpu: float

    def since(self, earlier: "Cost") -> "Cost":
        return Cost(self.wall - earlier.wall, self.cpu - earlier.cpu)


def now() -> Cost:
    return Cost(time.perf_counter(), os.times().children_user + os.times().children_system)


def timed_command(scratch: str, *arguments: str) -> tuple[Cost, ExampleReport]:
    """The whole command, from its own start-up to the last line of its report."""
    command = [sys.executable, "-m", "rfckit", "doctest", "--format=json", *(f"--module={name}" for name in MODULES)]
    started = now()
    done = subprocess.run([*command, *arguments], cwd=scratch, capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode(errors="replace"))
    return now().since(started), msgspec.json.decode(done.stdout, type=ExampleReport)


def cost_with_an_interpreter_each(examples: list[Example], runner: Runner, scratch: str) -> Cost:
    """For one example. It is only run: reading it and comparing its output would add to this."""
    started = now()
    for example in examples:
        steps = plan_example(example, runner.devices[0], runner.project).steps
        code = "\n".join(["import paddle", *(step.code for step in steps)])
        subprocess.run([sys.executable, "-c", code], cwd=scratch, capture_output=True)
    return Cost(*(seconds / len(examples) for seconds in now().since(started)))


def with_a_wrong_digit(example: Example, runner: Runner, chance: random.Random) -> Example | None:
    code, steps = example.code, plan_example(example, runner.devices[0], runner.project).steps
    outputs = [map(code.index_at, step.place) for step in steps if step.want and step.place]
    digits = [hit.start(1) for start, end in outputs for hit in LEADING_DIGIT.finditer(code.text, start, end)]
    if not digits:
        return None
    at = chance.choice(digits)
    return replace(
        example, code=code._replace(text=f"{code.text[:at]}{int(code.text[at]) % 9 + 1}{code.text[at + 1 :]}")
    )


def statuses(results: list[Result] | tuple[Result, ...]) -> dict[tuple[str, int], str]:
    return {result.key: result.status for result in results}


def show(what: str, figure: float, target: float, unit: str) -> bool:
    print(f"{what}: {figure:.4g}{unit} (target: at least {target:g}{unit}){'' if figure >= target else ' MISSED'}")
    return figure >= target


def show_pass_rate(report: ExampleReport, target: float) -> bool:
    ran = [result.status == "passed" for result in report.results if result.status != "skipped"]
    return show(f"pass on {report.devices[0].name}, {sum(ran)} of {len(ran)}", 100 * sum(ran) / len(ran), target, "%")


def check_verdicts(examples: list[Example], report: ExampleReport, runner: Runner, scratch: str) -> list[bool]:
    chance, expected = random.Random(SEED), statuses(report.results)
    shuffled = chance.sample(examples, len(examples))
    again = statuses([row[0].result for row in runner._replace(jobs=3).run(shuffled)])
    same = sum(again[key] == status for key, status in expected.items())
    passing = (example for example in shuffled if expected[example.name, example.index] == "passed")
    wrong = [mutant for example in passing if (mutant := with_a_wrong_digit(example, runner, chance))]
    del wrong[MUTATION_SAMPLE:]
    unnoticed = [example for example, row in zip(wrong, runner.run(wrong), strict=True) if not row[0].mismatches]
    for example in unnoticed:
        written = example.source[example.span]
        changed = next(row.strip() for row in example.code.text.split("\n") if row.strip() not in written)
        print(f"{example.name} still passes with: {changed}")
    caught = len(wrong) - len(unnoticed)
    return [
        show_pass_rate(timed_command(scratch, "--device=sim")[1], 95),
        show("same verdict when shuffled, with three workers", same, len(expected), ""),
        show(f"fail with one leading digit changed, of {MUTATION_SAMPLE}", caught, MUTATION_SAMPLE, ""),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--verdicts", action="store_true", help="also run on sim, shuffled, and with wrong digits")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        project = load_project(start=Path(scratch))
        runner = Runner(pool, [named_device("cpu", project)], project, Options(), jobs=2)
        reader = ModuleReader(pool.workers(runner.devices[0], 1)[0], "default")
        examples = [example for module in MODULES for example in reader.examples(module)]
        one, report = timed_command(scratch, "--jobs=1")
        two, second = timed_command(scratch, "--jobs=2")
        verdicts = statuses(report.results)
        ran = [example for example in examples if verdicts[example.name, example.index] != "skipped"]
        baseline = cost_with_an_interpreter_each(random.Random(SEED).sample(ran, BASELINE_SAMPLE), runner, scratch)
        print(f"{len(ran)} examples: {one.wall:.1f} s with one worker, {two.wall:.1f} s with two")
        print(f"a fresh interpreter: {baseline.wall:.2f} s an example, over a sample of {BASELINE_SAMPLE}")
        print(f"by CPU time, one worker does {baseline.cpu * len(ran) / one.cpu:.1f}x as much as a fresh interpreter")
        met = [
            show("one worker against a fresh interpreter each", baseline.wall * len(ran) / one.wall, 40, "x"),
            show("two workers against one", one.wall / two.wall, 1.7, "x"),
            show(
                "same verdict with two workers",
                len(verdicts.items() & statuses(second.results).items()),
                len(verdicts),
                "",
            ),
            show_pass_rate(report, 96),
        ]
        if options.verdicts:
            met += check_verdicts(examples, report, runner, scratch)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
