"""Evaluates the conditions that skip an example on some machines: `:skipif:`, `:pyversion:` and required modules."""

from collections.abc import Sequence
from itertools import chain

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from rfckit.examples.model import Example
from rfckit.examples.requirements import module_conditions
from rfckit.examples.steps import conditions_of
from rfckit.project import Project
from rfckit.reasons import Reason, because
from rfckit.workers.model import Job, Limits
from rfckit.workers.worker import Worker


def evaluate_conditions(examples: Sequence[Example], worker: Worker, project: Project) -> dict[str, bool | Reason]:
    """Maps each condition to whether it skips on this worker, or to the reason why it cannot be evaluated."""
    settings = project.settings.doctest
    answers: dict[str, bool | Reason] = {}
    for condition in dict.fromkeys(chain.from_iterable(map(all_conditions, examples))):
        kind, _, text = condition.partition(": ")
        if kind == "pyversion":
            try:
                answers[condition] = not SpecifierSet(text).contains(worker.greeting().python, prereleases=True)
            except InvalidSpecifier:
                answers[condition] = because("bad-version-specifier", condition=condition)
        else:
            limits = Limits(settings.timeout, settings.memory_limit, settings.output_limit)
            is_missing = ["from importlib.util import find_spec", f"not find_spec({text!r})"]
            code = [settings.setup, text] if kind == "skipif" else is_missing
            outcome = worker.run(Job("rfckit.examples.remote.execute:evaluate", code, limits))
            failure = outcome.ending and because("condition-failed", condition=condition, ending=outcome.ending)
            answers[condition] = failure or outcome.values[0]
    return answers


def all_conditions(example: Example) -> list[str]:
    directives = [example.directive, *(output.directive for output in example.outputs)]
    conditions = [condition for directive in directives for condition in conditions_of(directive)]
    return [] if example.skip else [*conditions, *module_conditions(example)]
