"""Values that name something: another part of the config, a device or a placeholder."""

import re
from collections.abc import Iterator

from rfckit.documents.yaml_model import Mapping, Node, Scalar, Sequence, mappings_in, scalars_in, walk
from rfckit.findings import Problem, Text, replace_with
from rfckit.paddlerec import config_rule, is_mistyped, wrong_value
from rfckit.paddlerec.configs import TrainingConfig, read_configs
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context
from rfckit.spelling import closest

# The section that a name stands in (None at the top), its key, and the section that must define it.
_REFERENCES = (
    ("phase", "dataset_name", "dataset"),
    ("executor", "dataset_name", "dataset"),
    ("runner", "phases", "phase"),
    (None, "mode", "runner"),
)
_DEVICES = ("cpu", "gpu", "xpu", "npu", "mlu", "ipu")
_PLACEHOLDER = lazy_pattern(r"(?<![${])\{([A-Za-z_][\w.-]*)\}")
_MOST_CHOICES = 50  # past this many, comparing each name with all the others would take quadratic time


def _values(root: Mapping, section: str | None, key: str) -> list[Scalar]:
    holders = mappings_in(root.get(section)) if section else [root]
    return list(dict.fromkeys(value for holder in holders for value in scalars_in(holder.get(key))))


@config_rule("error")
def config_unknown_name(context: Context) -> Iterator[Problem]:
    """A `dataset_name`, a runner's phase or the `mode` names nothing in the config.

    ~~~yaml bad
    dataset:
    - name: dataset_train
    phase:
    - name: train
      dataset_name: dataset_trian
    ~~~

    ~~~yaml good
    dataset:
    - name: dataset_train
    phase:
    - name: train
      dataset_name: dataset_train
    ~~~
    """
    for config in context.once(read_configs):
        for section, key, target in _REFERENCES:
            if not _lists_names(config, target):
                continue
            defined = dict.fromkeys(name.text for name in _values(config.root, target, "name"))
            choices = list(defined) if len(defined) <= _MOST_CHOICES else []
            for name in _values(config.root, section, key):
                if name.text not in defined:
                    message = Text(f"no {target} is named `{name.text}`", f"没有名为 `{name.text}` 的 {target}")
                    yield wrong_value(name, message, closest(name.text, choices), choices)


def _lists_names(config: TrainingConfig, section: str) -> bool:
    """In the 2.x layout `runner` is one mapping without a name, and `mode` means something else."""
    return isinstance(config.root.get(section), Sequence) or (config.whole and section != "runner")


@config_rule("error")
def config_unknown_device(context: Context) -> Iterator[Problem]:
    """`device` names none that the trainer knows.

    ~~~yaml bad
    workspace: models/dnn
    device: cuda
    hyper_parameters: {}
    ~~~

    ~~~yaml good
    workspace: models/dnn
    device: gpu
    hyper_parameters: {}
    ~~~
    """
    for config in context.once(read_configs):
        for device in (
            each for section in (None, "runner", "epoch") for each in _values(config.root, section, "device")
        ):
            kind = re.sub(r":\d+$", "", device.text.lower())
            if kind not in _DEVICES:
                swapped = (each for each in _DEVICES if sorted(each) == sorted(kind))
                meant = "gpu" if kind == "cuda" else next(swapped, None)
                message = Text(f"`{device.text}` is not a device", f"`{device.text}` 不是可用的设备")
                yield wrong_value(device, message, meant and meant + device.text[len(kind) :], _DEVICES)


@config_rule("error")
def config_unknown_placeholder(context: Context) -> Iterator[Problem]:
    """A value holds a `{placeholder}` that nothing fills in.

    The trainer replaces `{workspace}` alone, and only where the config sets `workspace`.

    ~~~yaml bad
    workspace: models/dnn
    dataset:
    - data_path: "{workspcae}/data"
    ~~~

    ~~~yaml good
    workspace: models/dnn
    dataset:
    - data_path: "{workspace}/data"
    ~~~
    """
    for config in context.once(read_configs):
        unset = config.whole and not scalars_in(config.root.get("workspace"))
        for path, node in walk(config.root):
            yield from _placeholders(node, unset, free_form=path[:1] == ("hyper_parameters",))


def _placeholders(node: Node, workspace_unset: bool, free_form: bool) -> Iterator[Problem]:
    if not isinstance(node, Scalar):
        return
    for match in _PLACEHOLDER.finditer(node.written.text):
        name, span = match[1], node.written.span_of(*match.span(1))
        meant = closest(name, ["workspace"])
        if name == "workspace":
            if workspace_unset:
                message = Text(
                    "`{workspace}` is used, but `workspace` is not set", "使用了 `{workspace}`，但未设置 `workspace`"
                )
                yield Problem(span, message, name)
        # A model may well fill in a format string of its own.
        elif meant or not free_form or node.written.text.startswith(f"{match[0]}/"):
            message = Text(f"nothing fills in `{match[0]}`", f"`{match[0]}` 不会被替换")
            fix = replace_with(span, meant, safe=is_mistyped(name, meant)) if meant else None
            yield Problem(span, message, name, meant, fix=fix)
