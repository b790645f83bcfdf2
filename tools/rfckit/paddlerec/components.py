"""Finds a config's optimizers and schedulers, and the classes that they name."""

from collections.abc import Iterator
from typing import NamedTuple

from rfckit.documents.yaml_model import Mapping, Node, Pair, Scalar, scalars_in, walk
from rfckit.paddlerec.configs import read_configs
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context
from rfckit.spelling import last_part, module_of

OPTIMIZERS = "paddle.optimizer"
SCHEDULERS = "paddle.optimizer.lr"
SCHEDULER_KEY = lazy_pattern(r"lr|learning_rate|\w*schedul\w+|lr_decay")


class Component(NamedTuple):
    """An optimizer or a scheduler."""

    module: str
    name: Scalar | None  # its class, as written
    pairs: tuple[Pair, ...]  # its other keys
    root: Mapping  # its config


def components_of(context: Context) -> Iterator[Component]:
    if not context.once(read_configs) or not context.catalogue.exists(OPTIMIZERS):
        return
    for root, _, _ in context.once(read_configs):
        for path, node in walk(root):
            if path[:1] == ("hyper_parameters",) and (component := _component(path[1:], node, root)):
                yield component


def _component(path: tuple[str, ...], node: Node, root: Mapping) -> Component | None:
    """`optimizer` and a scheduler inside it are the layout's. One elsewhere is the model's, until it has a `class`."""
    if not path or not (path[-1].endswith("optimizer") or SCHEDULER_KEY.fullmatch(path[-1])):
        return None
    module = OPTIMIZERS if path[-1].endswith("optimizer") else SCHEDULERS
    if isinstance(node, Scalar):
        named = path == ("optimizer",) or (path[:-1] == ("optimizer",) and "schedul" in path[-1])
        return Component(module, node, (), root) if named and node.type == "str" else None
    if not isinstance(node, Mapping) or not (path[0] == "optimizer" or "class" in node.pairs):
        return None
    naming = next((key for key in ("class", "type", "name") if scalars_in(node.get(key))), None)
    name = scalars_in(node.get(naming))[0] if naming else None
    return Component(module, name, tuple(pair for key, pair in node.pairs.items() if key != naming), root)


def classes_in(context: Context, module: str) -> dict[str, list[str]]:
    """Each public class of `module` with its parameters. In an RFC, what it proposes there counts too."""
    return context.once(_classes_by_module)[module]


def _classes_by_module(context: Context) -> dict[str, dict[str, list[str]]]:
    return {module: _classes(context, module) for module in (OPTIMIZERS, SCHEDULERS)}


def _classes(context: Context, module: str) -> dict[str, list[str]]:
    apis = {name: context.catalogue.find(f"{module}.{name}") for name in context.catalogue.members(module)}
    classes = {
        name: api.param_names
        for name, api in apis.items()
        if api and api.kind == "class" and api.public and api.name.startswith(f"{module}.")
    }
    proposed = (signature for signature in context.proposal.proposes if module_of(signature.api) == module)
    return classes | {last_part(signature.api): signature.param_names for signature in proposed}


def class_named(name: str, module: str, classes: dict[str, list[str]]) -> str | None:
    bare = name.removeprefix(f"{module}.").lower()
    return next((each for each in classes if each.lower() == bare), None)
