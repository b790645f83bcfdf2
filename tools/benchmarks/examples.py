"""Time `rfckit doctest` on a framework's own docstrings, against a fresh interpreter for each example.

The limits guard against regressions. They are on CPU time, but for the gain from a second worker.

Example:
  unshare -rn python tools/benchmarks/examples.py --verdicts
  unshare -rn python tools/benchmarks/examples.py --package torch --device gpu:0
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from _timing import Cost, time_command

from rfckit.examples.model import Example
from rfckit.examples.modules import ModuleReader
from rfckit.examples.plan import Options, plan_example
from rfckit.examples.results import ExampleReport, Result
from rfckit.examples.run import Runner
from rfckit.project import load_project
from rfckit.workers.devices import named_device
from rfckit.workers.pool import Pool

BASELINE_SAMPLE, MUTATION_SAMPLE, SEED = 20, 200, 0
# The first digit that counts in a value. The `0` of `gpu:0` and the `32` of `float32` are no values.
LEADING_DIGIT = re.compile(r"(?<![\w.:])(?<![eE][-+])(?:0\.0*(?=[1-9]))?(\d)")


class Suite(NamedTuple):
    """A package's docstrings, and the least that is allowed of each figure."""

    modules: list[str]
    opening: str  # what a fresh interpreter runs before an example; `{device}` is "cpu" or such as "gpu:0"
    alone: float
    shared: float
    two_workers: float = 0
    passing: float = 0


SUITES = {
    "paddle": Suite(
        ["paddle.tensor", "paddle.nn", "paddle.optimizer.lr", "paddle.linalg", "paddle.distribution"],
        "import paddle; paddle.set_device({device!r})",
        *(32, 60, 1.3, 96),
    ),
    "torch": Suite(
        ["torch.nn.modules", "torch.nn.functional", "torch.linalg", "torch.distributions"],
        "import torch; from torch import nn; F = nn.functional\n"
        "torch.set_default_device({device!r}.replace('gpu', 'cuda'))",
        *(8, 50),
    ),
}


class Timed(NamedTuple):
    cost: Cost
    report: ExampleReport


class Command(NamedTuple):
    package: str
    device: str
    folder: Path

    def configure(self, *, shares: bool) -> None:
        settings = f'package = "{self.package}"\ndoctest.share-process = {str(shares).lower()}\n'
        (self.folder / "rfckit.toml").write_text(settings)

    def timed(self, *arguments: str, shares: bool = False, cores: int | None = None) -> Timed:
        """The whole command, from its own start-up to the last line of its report."""
        self.configure(shares=shares)
        command = [sys.executable, "-m", "rfckit", "doctest", "--format=json", f"--device={self.device}", *arguments]
        command += [f"--module={name}" for name in SUITES[self.package].modules]
        chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        done = time_command(["taskset", "--cpu-list", chosen, *command], self.folder)
        return Timed(done.cost, msgspec.json.decode(done.stdout, type=ExampleReport))


def cost_with_an_interpreter_each(examples: list[Example], runner: Runner, command: Command) -> Cost:
    """The mean for one example. It is only run: reading it and comparing its output would add to this."""
    opening, costs = SUITES[command.package].opening.format(device=command.device), []
    for example in examples:
        steps = plan_example(example, runner.devices[0], runner.project).steps
        code = "\n".join([opening, *(step.code for step in steps)])
        costs.append(time_command([sys.executable, "-c", code], command.folder).cost)
    return Cost(*map(statistics.fmean, zip(*costs, strict=True)))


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
    """Prints the figure, and returns whether it meets `target`. 0 sets none."""
    verdict = f" (limit: at least {target:g}{unit}){'' if figure >= target else ' MISSED'}" if target else ""
    print(f"{what}: {figure:.4g}{unit}{verdict}", flush=True)
    return figure >= target


def show_pass_rate(report: ExampleReport, target: float) -> bool:
    ran = [result.status == "passed" for result in report.results if result.status != "skipped"]
    return show(f"pass on {report.devices[0].name}, {sum(ran)} of {len(ran)}", 100 * sum(ran) / len(ran), target, "%")


def check_verdicts(examples: list[Example], report: ExampleReport, runner: Runner, command: Command) -> list[bool]:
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
        show_pass_rate(command._replace(device="sim").timed().report, 95),
        show("same verdict when shuffled, with three workers", same, len(expected), ""),
        show(f"fail with one leading digit changed, of {MUTATION_SAMPLE}", caught, MUTATION_SAMPLE, ""),
    ]


def check_speed(examples: list[Example], runner: Runner, command: Command) -> tuple[ExampleReport, list[bool]]:
    suite, alone = SUITES[command.package], command.timed("--jobs=1")
    verdicts = statuses(alone.report.results)
    ran = [example for example in examples if verdicts[example.name, example.index] != "skipped"]
    fresh = cost_with_an_interpreter_each(random.Random(SEED).sample(ran, BASELINE_SAMPLE), runner, command)
    print(f"a fresh interpreter: {fresh} an example, over a sample of {BASELINE_SAMPLE}")

    def show_speed(what: str, run: Timed, target: float) -> bool:
        print(f"{what}: {len(ran)} examples in {run.cost}")
        show("  against a fresh interpreter each, by the clock", fresh.wall * len(ran) / run.cost.wall, 0, "x")
        return show("  in CPU time", fresh.cpu * len(ran) / run.cost.cpu, target, "x")

    def show_agreement(what: str, run: Timed) -> bool:
        same = verdicts.items() & statuses(run.report.results).items()
        return show(f"same verdict {what}", len(same), len(verdicts), "")

    met, shared = [show_speed("one worker", alone, suite.alone)], command.timed("--jobs=1", shares=True)
    met += [show_speed("share-process", shared, suite.shared), show_agreement("with share-process", shared)]
    if suite.two_workers:  # one worker makes some use of a second core, so here it gets none
        one, two = command.timed("--jobs=1", cores=1), command.timed("--jobs=2")
        show_speed("one worker on one core", one, 0)
        show_speed("two workers", two, 0)
        is_idle = one.cost.wall < 1.2 * one.cost.cpu  # else other work had the cores, and the clock says nothing
        what = "two workers against one on one core" + ("" if is_idle else " (not judged: the machine is busy)")
        met.append(show(what, one.cost.wall / two.cost.wall, suite.two_workers * is_idle, "x"))
        met.append(show_agreement("with two workers", two))
    return alone.report, met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--package", choices=SUITES, default="paddle")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--verdicts", action="store_true", help="also run on sim, shuffled, and with wrong digits")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        command = Command(options.package, options.device, Path(scratch))
        command.configure(shares=False)
        project = load_project(start=command.folder)
        runner = Runner(pool, [named_device(options.device, project)], project, Options(), jobs=2)
        reader = ModuleReader(pool.workers(runner.devices[0], 1)[0], "default")
        examples = [example for module in SUITES[options.package].modules for example in reader.examples(module)]
        report, met = check_speed(examples, runner, command)
        met.append(show_pass_rate(report, SUITES[options.package].passing))
        if options.verdicts:
            met += check_verdicts(examples, report, runner, command)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
