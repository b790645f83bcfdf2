"""The fully connected layers that `fc_sizes` and `fc_acts` describe."""

from collections.abc import Iterator

from rfckit.api.catalogue import Catalogue
from rfckit.documents.yaml_model import Mapping, Sequence, scalars_in, walk
from rfckit.findings import Problem, Text
from rfckit.paddlerec import config_rule, wrong_value
from rfckit.paddlerec.configs import read_configs
from rfckit.rules.registry import Context
from rfckit.spelling import closest

_NO_ACTIVATION = frozenset({"none", "linear", "identity"})


def _layers(context: Context) -> Iterator[tuple[Mapping, str]]:
    """Each mapping with `fc_acts`, or with one such as `ctr_fc_acts`, and that key."""
    for config in context.once(read_configs):
        for _, node in walk(config.root):
            if isinstance(node, Mapping):
                yield from ((node, key) for key in node.pairs if key.endswith("fc_acts"))


@config_rule("error")
def config_layer_count(context: Context) -> Iterator[Problem]:
    """`fc_sizes` and `fc_acts` differ in length.

    A model pairs them up, so it either fails or leaves a layer out.

    ~~~yaml bad
    hyper_parameters:
      fc_sizes: [300, 300, 128]
      fc_acts: [tanh, tanh]
    ~~~

    ~~~yaml good
    hyper_parameters:
      fc_sizes: [300, 300, 128]
      fc_acts: [tanh, tanh, tanh]
    ~~~
    """
    for mapping, acts_key in _layers(context):
        sizes_key = acts_key.removesuffix("acts") + "sizes"
        sizes, (key, acts) = mapping.get(sizes_key), mapping.pairs[acts_key]
        if isinstance(sizes, Sequence) and isinstance(acts, Sequence) and len(sizes.items) != len(acts.items):
            message = Text(
                f"`{acts_key}` has length {len(acts.items)}, but `{sizes_key}` has length {len(sizes.items)}",
                f"`{acts_key}` 的长度为 {len(acts.items)}，而 `{sizes_key}` 的长度为 {len(sizes.items)}",
            )
            yield Problem(key.span, message, acts_key)


@config_rule("error")
def config_unknown_activation(context: Context) -> Iterator[Problem]:
    """`fc_acts` names an activation that Paddle does not have.

    ~~~yaml bad
    hyper_parameters:
      fc_acts: [tanh, tahn]
    ~~~

    ~~~yaml good
    hyper_parameters:
      fc_acts: [tanh, tanh]
    ~~~
    """
    named = dict.fromkeys(act for mapping, key in _layers(context) for act in scalars_in(mapping.get(key)))
    if not named or not (known := _activations(context.catalogue)):
        return
    accepted = {_folded(name) for name in known} | _NO_ACTIVATION
    for act in named:
        if _folded(act.text) not in accepted:
            message = Text(f"`{act.text}` is not an activation", f"`{act.text}` 不是激活函数")
            yield wrong_value(act, message, closest(act.text, known))


def _activations(catalogue: Catalogue) -> list[str]:
    """What the module of activations offers to users, without what it imports for itself."""
    offered = catalogue.members("paddle.nn.functional")
    return [name for name in catalogue.members("paddle.nn.functional.activation") if name in offered]


def _folded(name: str) -> str:
    """`LeakyReLU` is `leaky_relu`, and `hardswish` was once `hard_swish`."""
    return name.lower().replace("_", "")
