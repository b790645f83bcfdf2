"""Sphinx's options `:skipif:` and `:pyversion:`, which skip a directive on some machines."""

from collections.abc import Sequence

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from rfckit.examples.model import Example
from rfckit.examples.steps import conditions_of
from rfckit.project import Project
from rfckit.workers.model import Job, Limits
from rfckit.workers.worker import Worker


def evaluate_conditions(examples: Sequence[Example], worker: Worker, project: Project) -> dict[str, bool | str]:
    """For each condition, whether it skips on this worker, or else why that cannot be told."""
    settings = project.settings.doctest
    answers: dict[str, bool | str] = {}
    for condition in dict.fromkeys(each for example in examples for each in all_conditions(example)):
        kind, _, text = condition.partition(": ")
        if kind == "pyversion":
            try:
                answers[condition] = not SpecifierSet(text).contains(worker.greeting().python, prereleases=True)
            except InvalidSpecifier:
                answers[condition] = "it is no version specifier"
        else:
            limits = Limits(settings.timeout, settings.memory_limit, settings.output_limit)
            outcome = worker.run(Job("rfckit.examples.remote.execute:evaluate", [settings.setup, text], limits))
            answers[condition] = f"it {outcome.fault}" if outcome.fault else outcome.values[0]
    return answers


def all_conditions(example: Example) -> list[str]:
    directives = [] if example.skip else [example.directive, *(output.directive for output in example.outputs)]
    return [condition for directive in directives for condition in conditions_of(directive)]
