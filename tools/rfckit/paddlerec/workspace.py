"""The files that a config names, where its workspace is at hand."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rfckit.documents.yaml_model import Mapping, Scalar, mappings_in, scalars_in
from rfckit.findings import Problem, Text
from rfckit.paddlerec import config_rule
from rfckit.paddlerec.configs import read_configs
from rfckit.rules.registry import Context

MODEL_FILES = ("model.py", "dygraph_model.py", "static_model.py")
_PLACEHOLDER = "{workspace}"
# What is read; a path that training writes need not exist yet.
_INPUT_KEYS = ("model", "data_path", "data_converter")
_RUNNER_INPUTS = {"train_data_dir": "", "test_data_dir": "", "train_reader_path": ".py", "infer_reader_path": ".py"}


class _Input(NamedTuple):
    value: Scalar
    path: str  # from the workspace
    data: bool


def _inputs(root: Mapping) -> Iterator[_Input]:
    holders = (each for name in ("dataset", "phase", "executor", "runner") for each in mappings_in(root.get(name)))
    for key, node in (pair for holder in dict.fromkeys(holders) for pair in holder.pairs.values()):
        for value in scalars_in(node):
            if key.text in _INPUT_KEYS or key.text.endswith("_class_path"):
                if value.text.startswith(f"{_PLACEHOLDER}/"):
                    yield _Input(value, value.text.removeprefix(_PLACEHOLDER).lstrip("/"), key.text == "data_path")
            elif key.text in _RUNNER_INPUTS:  # 2.x: relative to the config, and a reader is named as a module
                module = _RUNNER_INPUTS[key.text]
                yield _Input(value, value.text.replace(".", "/") + module if module else value.text, not module)


def find_workspace(context: Context, root: Mapping) -> Path | None:
    """The folder of the config's model, if it is here.

    `workspace` is relative to wherever training is started, so each folder above the config is tried.
    """
    folder, exists = context.document.source.path.absolute().parent, context.tree.exists
    named = scalars_in(root.get("workspace"))
    if not named:
        return folder if any(exists(folder / name) for name in MODEL_FILES) else None
    relative = named[0].text
    if relative.startswith("paddlerec."):
        relative = relative.removeprefix("paddlerec.").replace(".", "/")
    candidates = [Path(os.path.normpath(base / relative)) for base in (folder, *folder.parents)]
    inputs = [each.path for each in _inputs(root) if _stays_inside(each.path)]
    in_use = (each for each in candidates if exists(each) and any(exists(each / path) for path in inputs))
    # That `.` exists shows nothing; that a folder with a name of its own does, near the config, is enough.
    near = (folder / relative, context.project.root / relative) if relative.strip("./") else ()
    return next(in_use, None) or next(filter(exists, near), None)


def _stays_inside(path: str) -> bool:
    """Data outside the workspace is downloaded apart from it, and a pattern is no path."""
    return not (os.path.normpath(path).startswith(("..", os.sep)) or set(path) & set("{$*:"))


@config_rule("warning")
def config_missing_path(context: Context) -> Iterator[Problem]:
    """A model, reader or data path is not in the workspace.

    It is checked only where the workspace itself is present, so a config that is read on its own is not blamed.
    Data is often downloaded or generated later, so its paths are checked only once the workspace has a data folder.

    ~~~python file model.py
    class Model: ...
    ~~~

    ~~~yaml bad
    workspace: .
    phase:
    - model: "{workspace}/model.py"
    - model: "{workspace}/modle.py"
    ~~~

    ~~~yaml good
    workspace: .
    phase:
    - model: "{workspace}/model.py"
    ~~~
    """
    exists = context.tree.exists
    for config in context.once(read_configs):
        inputs = [each for each in dict.fromkeys(_inputs(config.root)) if _stays_inside(each.path)]
        if inputs and (workspace := find_workspace(context, config.root)):
            for value, path, data in inputs:
                expected = not data or any(exists(workspace / top) for top in ("data", *Path(path).parts[:1]))
                if expected and not exists(workspace / path):
                    message = Text(f"`{path}` is not in the workspace", f"工作目录中没有 `{path}`")
                    yield Problem(value.span, message, value.text)
