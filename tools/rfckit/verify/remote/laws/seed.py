"""A random API obeys the seed, and a Layer is not random after `eval()`."""

from __future__ import annotations

from dataclasses import replace

from rfckit.reasons import Reason, because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.kinds.called import construction
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject

_KINDS, _NOT_RANDOM = ("function", "layer", "distribution"), because("not-random")
_OTHER_SEEDS = "import random\nrandom.seed(0)\nnp.random.seed(0)"


def _drawing(subject: Subject, case: Case) -> list[Case]:
    if subject.kind.name == "distribution":
        return [replace(construction(case), member=".sample([99])")] * case.is_example
    return [case]


@law("seed", inputs=Inputs.ACCEPTED, kinds=_KINDS, at_most=6, topic="seed", variants=_drawing, otherwise=_NOT_RANDOM)
def same_seed(script: Script, case: Case) -> None:
    """After the framework's seed is set, a call or a distribution's `sample` gives the same result again.

    An API that takes a seed of its own must obey that. Only in a framework does it owe both.
    A library may also draw from Python's or NumPy's generator.
    """
    if not _is_random(script, case):
        return
    subject = script.subject
    seeds = [slot for slot in subject.slots(case, subject.conventions.seed_parameters) if slot.keyword]
    if seeds and not seeds[0].of_constructor and script.accepts(seeded := case.with_argument(seeds[0].name, 1)):
        _assert_repeats(script, seeded, "pass", because("ignores-its-seed", name=seeds[0].name))
    if not seeds or (subject.is_general and subject.framework.name):
        statement = script.idioms.seed if subject.is_general else f"{_OTHER_SEEDS}\n{script.idioms.seed}"
        _assert_repeats(script, case, statement, because("ignores-the-seed"))


@law("seed", inputs=Inputs.ACCEPTED, kinds=["layer"], at_most=6, topic="eval")
def steady_in_eval(script: Script, case: Case) -> None:
    """Noise is for training. In a shipped Layer, noise after `eval()` may be meant, and is a remark."""
    script.spares = "shipped code"
    if _is_random(script, case):
        _assert_repeats(script, case, "layer.eval()", because("random-in-eval"))


def _is_random(script: Script, case: Case) -> bool:
    is_plain = case.families <= case.arguments.keys() and not script.subject.facts.leaves_memory_unset
    return script.plain.result == "random" and is_plain


def _assert_repeats(script: Script, case: Case, statement: str, reason: Reason) -> None:
    script.bind(case)
    call, runs = script.expression(case), []
    for variable in ("expected", "got"):
        script.bind(case)
        script.run(statement)
        runs.append(script.assign(variable, call))
    for first, second in zip(*runs, strict=False):
        is_same = f"np.allclose({first.source}, {second.source}, 1e-3, 1e-5, equal_nan=True)"
        script.check(f"{first.source}.shape == {second.source}.shape and {is_same}", "unstable", reason)
