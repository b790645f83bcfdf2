"""Makes every mechanical mutant of our reference implementations, and counts those that `rfckit verify` catches.

Whether a mutant changes behaviour is decided apart from verify, by running it beside the original on the fixed grid
of inputs in _mutants_judge.py. One that differs only on inputs that the original refuses is counted by itself too.
With --without-oracles every `oracle` is removed and the law `shipped` is off, so the counterparts have to serve.
Each mutant that verify catches is also run against the tests that `rfckit export` writes for the original.

Example:
  python tools/benchmarks/mutants.py --sample 40 --without-oracles
"""

import argparse
import ast
import copy
import dataclasses
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.implementation import ImplementationPart
from rfckit.documents.source import Source
from rfckit.export.plan import plan_export
from rfckit.export.running import run_tests, write_all
from rfckit.parallel import cores
from rfckit.project import load_project
from rfckit.verify.libraries import Libraries
from rfckit.verify.registry import law_names
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.targets import Target, targets_in_files
from rfckit.workers.devices import named_device
from rfckit.workers.model import Job, Limits
from rfckit.workers.pool import Pool
from rfckit.workers.worker import Worker

ROOT = Path(__file__).parents[2]
TARGET, TARGET_WITHOUT_ORACLES = 0.95, 0.85
EXPORTED_TARGET = 0.9  # of those that verify catches
SWAPS: dict[type, Sequence[type]] = {
    **{ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult], ast.Mod: [ast.FloorDiv]},
    **{ast.Lt: [ast.LtE, ast.GtE], ast.LtE: [ast.Lt, ast.Gt], ast.Gt: [ast.GtE, ast.LtE], ast.GtE: [ast.Gt, ast.Lt]},
    **{ast.Eq: [ast.NotEq], ast.Is: [ast.IsNot], ast.And: [ast.Or], ast.Or: [ast.And]},
}
# A run stops at the first of these groups that fails, which spares most mutants the slow laws.
QUICK = ("oracle", "resume", "shipped", "counterpart")
ROUNDS = (QUICK, tuple(law for law in law_names() if law not in QUICK))


class Mutant(NamedTuple):
    targets: Sequence[Target]  # of the original
    label: str
    text: str


class Verdict(NamedTuple):
    label: str
    change: str  # "results", "refusals", or "" if the mutant behaves as the original does
    laws: list[str]  # that it fails
    fails_exported_tests: bool | None  # None if they were not run


Exports = dict[str, dict[Path, str]]  # the files of each original, by its API


def replacements(node: Any) -> Iterator[Any]:
    """What may stand in place of `node`."""

    def changed(**fields: Any) -> Any:
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    if isinstance(node, ast.BinOp | ast.BoolOp):
        yield from (changed(op=other()) for other in SWAPS.get(type(node.op), ()))
    elif isinstance(node, ast.Compare):
        for at, op in enumerate(node.ops):
            yield from (
                changed(ops=[*node.ops[:at], other(), *node.ops[at + 1 :]]) for other in SWAPS.get(type(op), ())
            )
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.Raise):
        yield ast.Pass()
    elif isinstance(node, ast.Call):
        yield from shortened(node)


def shortened(call: ast.Call) -> Iterator[ast.expr]:
    """`x` for `x.clip(1)` and for `paddle.sqrt(x)`, and each branch for a `where`."""
    if isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) in ("paddle", "math"):
        yield from call.args[1:] if call.func.attr == "where" else call.args[:1]
    elif isinstance(call.func, ast.Attribute):
        yield call.func.value


def mutants_of(targets: Sequence[Target]) -> Iterator[Mutant]:
    source = targets[0].parts[0].source
    tree = ast.parse(source.text)
    hints = (getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns"))
    messages = (node.exc for node in ast.walk(tree) if isinstance(node, ast.Raise))
    inert = {inner for node in (*hints, *messages) if node for inner in ast.walk(node)}
    for node in (node for node in ast.walk(tree) if node not in inert):
        for other in replacements(node):
            change = " -> ".join(ast.unparse(part)[:60] for part in (node, other))
            label = f"{source.path.name}:{getattr(node, 'lineno', 0)}: {change}"
            yield Mutant(targets, label, ast.unparse(copy.deepcopy(tree, {id(node): other})))


def failed_laws(targets: Sequence[Target], text: str, worker: Worker, seed: int, libraries: Libraries) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, targets[0].parts[0].source.path.name)
        path.write_text(text, "utf-8")
        for laws in ROUNDS:
            for target in targets:
                mutated = dataclasses.replace(target, parts=(ImplementationPart(Source(path, text)),))
                wanted = tuple(law for law in laws if law != "shipped" or target.notes.oracle)
                results = verify_api(mutated, worker, VerifyOptions(laws=wanted, seed=seed), libraries)
                if failed := [cell.law for cell in results if cell.status == "failed"]:
                    return failed
    return []


def judge(mutant: Mutant, worker: Worker, seed: int, libraries: Libraries, exports: Exports) -> Verdict:
    payload = {"original": mutant.targets[0].parts[0].text, "mutant": mutant.text}
    outcome = worker.run(Job("tools.benchmarks._mutants_judge:compare", payload, Limits(seconds=60)))
    if not outcome.values:
        sys.exit(f"the judge {outcome.fault}\n{outcome.output}")
    change = outcome.values[-1]  # after a crash or a hang, the kind of input that it was trying
    laws = failed_laws(mutant.targets, mutant.text, worker, seed, libraries) if change else []
    exported = exports.get(mutant.targets[0].api) if laws else None
    return Verdict(mutant.label, change, laws, fails_exported_tests(mutant, exported, worker) if exported else None)


def fails_exported_tests(mutant: Mutant, exported: dict[Path, str], worker: Worker) -> bool:
    module = Path(mutant.targets[0].parts[0].source.path.name)
    with tempfile.TemporaryDirectory() as folder:
        write_all(exported | {module: mutant.text}, Path(folder))
        return any(run_tests(Path(folder, f"test_{module}"), worker, mutant.targets[0].project))


def exported_files(analysis: Analysis | None) -> dict[Path, str]:
    assert analysis
    with tempfile.TemporaryDirectory() as folder:
        files, _, failures = plan_export(analysis, Path(folder))
    if failures:
        sys.exit(f"the export of the original fails: {failures[0]}")
    return {path.relative_to(folder): text for path, text in files.items()}


def summarise(verdicts: Sequence[Verdict], target: float) -> bool:
    """Returns whether the targets are met."""
    changed = Counter(verdict.change for verdict in verdicts if verdict.change)
    caught = Counter(verdict.change for verdict in verdicts if verdict.laws)
    exported = [verdict.fails_exported_tests for verdict in verdicts if verdict.fails_exported_tests is not None]
    print(f"{len(verdicts)} mutants, of which {changed.total()} change behaviour")
    print(f"caught {caught['results']} of {changed['results']} that change the result of a valid call")
    print(f"caught {caught['refusals']} of {changed['refusals']} that only change how an invalid call is refused")
    print(f"caught {caught.total() / max(changed.total(), 1):.1%} in all (target {target:.0%})")
    if exported:
        print(f"the exported tests caught {sum(exported)} of those {len(exported)} (target {EXPORTED_TARGET:.0%})")
    return caught.total() >= target * changed.total() and sum(exported) >= EXPORTED_TARGET * len(exported)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sample", type=int, help="only this many")
    parser.add_argument("--seed", type=int, default=0, help="of the sample, and of verify's inputs (default: 0)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only those whose label holds this")
    parser.add_argument("--without-oracles", action="store_true")
    parser.add_argument("--jobs", type=int, default=cores())
    options, project = parser.parse_args(), load_project(start=ROOT)
    groups = [targets_in_files([path], project)[0] for path in sorted((ROOT / "rfcs" / "APIs").glob("*.md"))]
    if options.without_oracles:
        groups = [
            [dataclasses.replace(one, notes=replace(one.notes, oracle=None)) for one in group] for group in groups
        ]
    target = TARGET_WITHOUT_ORACLES if options.without_oracles else TARGET
    mutants = [mutant for targets in groups for mutant in mutants_of(targets) if options.only in mutant.label]
    mutants = random.Random(options.seed).sample(mutants, min(options.sample or len(mutants), len(mutants)))
    exports = {targets[0].api: exported_files(targets[0].analysis) for targets in groups if targets[0].notes.oracle}
    verdicts = []
    with Pool() as pool, Libraries() as libraries:
        cpu, seed = named_device("cpu", project), options.seed

        def judge_original(targets: Sequence[Target], worker: Worker) -> list[str]:
            return failed_laws(targets, targets[0].parts[0].text, worker, seed, libraries)

        wrongly = [law for laws in pool.map(judge_original, groups, cpu, options.jobs) for law in laws]
        print(f"the originals fail: {', '.join(wrongly) or 'no law'}", flush=True)
        judge_mutant = partial(judge, seed=seed, libraries=libraries, exports=exports)
        for verdict in pool.map(judge_mutant, mutants, cpu, options.jobs):
            verdicts.append(verdict)
            laws = ",".join(verdict.laws) or ("MISSED" if verdict.change else "-")
            by_export = " (MISSED by the exported tests)" * (verdict.fails_exported_tests is False)
            print(f"{verdict.change or 'nothing':9}{laws:16} {verdict.label}{by_export}", flush=True)
    return int(not summarise(verdicts, target) or bool(wrongly))


if __name__ == "__main__":
    sys.exit(main())
