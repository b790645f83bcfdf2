"""Optimizers and schedulers, held to the classes that they name."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.documents.yaml_model import Mapping, Scalar
from rfckit.findings import Problem, Text
from rfckit.paddlerec import config_rule, wrong_value
from rfckit.paddlerec.components import (
    OPTIMIZERS,
    SCHEDULER_KEY,
    SCHEDULERS,
    Component,
    class_named,
    classes_in,
    components_of,
)
from rfckit.paddlerec.workspace import MODEL_FILES, find_workspace
from rfckit.rules.registry import Context
from rfckit.spelling import closest

_LAYOUT_KEYS = ("class", "strategy", "decay_steps", "decay_rate")


class _Stray(NamedTuple):
    """A key that is neither a parameter of its class nor the layout's."""

    problem: Problem
    plausible: bool  # it looks like a setting that a model reads for itself


@config_rule("error")
def config_unknown_class(context: Context) -> Iterator[Problem]:
    """An optimizer's class is not in `paddle.optimizer`, or a scheduler's not in `paddle.optimizer.lr`.

    Any letter case will do. In an RFC, the class that it proposes counts too.

    ~~~yaml bad
    hyper_parameters:
      optimizer:
        class: Adgrad
    ~~~

    ~~~yaml good
    hyper_parameters:
      optimizer:
        class: adagrad
    ~~~
    """
    for module, name, _, _ in components_of(context):
        classes = classes_in(context, module)
        if name and not class_named(name.text, module, classes) and not _is_from_elsewhere(name.text, module):
            message = Text(f"`{module}` has no class `{name.text}`", f"`{module}` 中没有类 `{name.text}`")
            yield wrong_value(name, message, closest(name.text, classes), classes)


@config_rule("error")
def config_unknown_parameter(context: Context) -> Iterator[Problem]:
    """A key of an optimizer or a scheduler is neither a parameter of its class nor the layout's own.

    The trainer ignores it, and trains with the default. A key that the model beside the config reads is accepted.

    ~~~yaml bad
    hyper_parameters:
      optimizer:
        class: sgd
        leaning_rate: 0.01
    ~~~

    ~~~yaml good
    hyper_parameters:
      optimizer:
        class: sgd
        learning_rate: 0.01
        strategy: async
    ~~~
    """
    yield from (stray.problem for stray in _strays(context) if not stray.plausible)


@config_rule("hint")
def config_model_parameter(context: Context) -> Iterator[Problem]:
    """An optimizer has a second learning rate, or a scheduler's parameter, that only the model's code could read.

    Models do read such keys. This one's code is not beside the config, or does not.

    ~~~yaml bad
    hyper_parameters:
      optimizer:
        class: adam
        gamma: 0.7
    ~~~

    ~~~yaml good
    hyper_parameters:
      optimizer:
        class: adam
        lr_scheduler: {class: ExponentialDecay, learning_rate: 0.01, gamma: 0.7}
    ~~~
    """
    yield from (stray.problem for stray in _strays(context) if stray.plausible)


def _is_from_elsewhere(name: str, module: str) -> bool:
    return "." in name.removeprefix(f"{module}.")


def _strays(context: Context) -> Iterator[_Stray]:
    models: dict[Mapping, str] = {}
    seen: set[Scalar] = set()  # `<<` shares keys between mappings
    for component in components_of(context):
        for stray in _strays_of(context, component, seen):
            if component.root not in models:
                models[component.root] = _model_code(context, component.root)
            if not any(f".{stray.problem.found}{quote}" in models[component.root] for quote in "'\""):
                yield stray


def _strays_of(context: Context, component: Component, seen: set[Scalar]) -> Iterator[_Stray]:
    module, name, pairs, _ = component
    classes, schedulers = classes_in(context, module), classes_in(context, SCHEDULERS)
    owner = class_named(name.text, module, classes) if name else None
    parameters = classes[owner] if owner else list(dict.fromkeys(each for names in classes.values() for each in names))
    accepted = [*parameters, *_LAYOUT_KEYS]
    for key, value in pairs:  # a scheduler that is only named has its parameters beside it
        if isinstance(value, Scalar) and SCHEDULER_KEY.fullmatch(key.text):
            accepted += schedulers.get(class_named(value.text, SCHEDULERS, schedulers) or "", [])
    present = {key.text for key, _ in pairs}
    for key, value in pairs:
        holds_scheduler = SCHEDULER_KEY.fullmatch(key.text) and (isinstance(value, Mapping) or "schedul" in key.text)
        if key in seen or key.text in accepted or holds_scheduler:
            continue
        seen.add(key)
        meant = _meant(context, key.text, accepted)
        if owner or meant:
            subject = f"{module}.{owner}" if owner else module
            message = Text(f"`{subject}` has no parameter `{key.text}`", f"`{subject}` 没有参数 `{key.text}`")
            problem = wrong_value(key, message, meant, parameters if owner else ())
            plausible = "learning_rate" in key.text or any(key.text in names for names in schedulers.values())
            yield _Stray(
                problem._replace(fix=None) if meant in present else problem,
                plausible and module == OPTIMIZERS and not meant,
            )


def _meant(context: Context, key: str, accepted: list[str]) -> str | None:
    preferred = (each.prefer for each in context.project.profile.conventions if each.avoid == key.lower())
    return next((name for name in preferred if name in accepted), None) or closest(key, accepted)


def _model_code(context: Context, root: Mapping) -> str:
    workspace = find_workspace(context, root)
    files = [workspace / name for name in MODEL_FILES] if workspace else []
    return "\n".join(context.tree.read(file).text for file in files if context.tree.exists(file))
