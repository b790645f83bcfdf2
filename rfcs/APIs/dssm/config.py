"""The config, in PaddleRec's layout of May 2020. Relative paths start at the working directory, as they do there."""

import re
import runpy
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
import yaml

Positive = Annotated[int, msgspec.Meta(ge=1)]


class ConfigError(Exception):
    """A setting is wrong, or a file that it names is."""


class Dataset(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    batch_size: Positive
    data_path: str
    data_converter: str
    type: str | None = None


class Executor(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    model: str
    dataset_name: str
    thread_num: Positive = 1
    is_infer: bool = False


class Epoch(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None
    trainer_class: str = "single"
    save_checkpoint_interval: int = 0  # 0 or less: never
    save_checkpoint_path: str = "increment"
    save_inference_interval: int = 0
    save_inference_path: str = "inference"
    save_inference_feed_varnames: tuple[str, ...] = ("query", "doc_pos")
    save_inference_fetch_varnames: tuple[str, ...] = ("cos_sim_0.tmp_0",)
    init_model_path: str | None = None


class Config(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    epochs: Positive
    device: str = "cpu"
    workspace: str
    dataset: list[Dataset]
    hyper_parameters: dict[str, Any]  # `optimizer` and `seed` are the trainer's, and the rest the model's
    epoch: Epoch = msgspec.field(default_factory=Epoch)
    executor: Annotated[list[Executor], msgspec.Meta(min_length=1)]

    def __post_init__(self) -> None:
        if not Path(self.workspace).is_dir():
            raise ValueError(f"workspace: {self.workspace} is no folder; make one with `python -m dssm prepare FOLDER`")
        names = [dataset.name for dataset in self.dataset]
        for executor in self.executor:
            if names.count(executor.dataset_name) != 1:
                raise ValueError(f"dataset_name: {executor.dataset_name} must name exactly one of {', '.join(names)}")
        if len({self.path(executor.model) for executor in self.executor}) > 1:
            raise ValueError("model: the executors share their weights, so they must name the same file")

    def path(self, setting: str) -> Path:
        if unknown := re.search(r"\{(?!workspace\})[^{}]*\}", setting):
            raise ConfigError(f"{setting}: unknown placeholder {unknown[0]}; the only one is {{workspace}}")
        return Path(setting.replace("{workspace}", self.workspace))

    def definition(self, setting: str, name: str) -> Any:
        """What the Python file that a setting names defines as `name`."""
        path = self.path(setting)
        if not path.is_file():
            raise ConfigError(f"{path}: no such file")
        found = runpy.run_path(str(path)).get(name)
        if found is None:
            raise ConfigError(f"{path}: defines no `{name}`")
        return found

    def inapplicable(self) -> Iterator[str]:
        """Settings that belong to distributed training, each with what happens in its place."""
        if strategy := self.hyper_parameters["optimizer"].get("strategy"):
            yield f"`strategy: {strategy}` does not apply on one machine: there is no parameter server"
        if self.epoch.trainer_class != "single":
            yield f"`trainer_class: {self.epoch.trainer_class}` does not apply on one machine: it trains as `single`"
        for dataset in self.dataset:
            if dataset.type not in (None, "DataLoader"):
                yield f"`type: {dataset.type}` does not apply on one machine: {dataset.name} is read into memory"
        for executor in self.executor:
            if executor.thread_num > 1:
                yield f"`thread_num: {executor.thread_num}` does not apply: {executor.name} takes one batch at a time"


def load_config(path: str | Path) -> dict[str, Any]:
    """The settings as plain data, which may be changed before they go to `train`."""
    try:
        settings = yaml.safe_load(Path(path).read_text("utf-8-sig").replace("\xa0", " "))
    except UnicodeDecodeError:
        raise ConfigError("not UTF-8; save it as UTF-8") from None
    except yaml.YAMLError as error:
        raise ConfigError(f"not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise ConfigError("holds no settings")
    return settings


def checked(settings: Mapping[str, Any]) -> Config:
    try:
        config = msgspec.convert(settings, Config)
    except msgspec.ValidationError as error:
        raise ConfigError(str(error)) from None
    if not isinstance(config.hyper_parameters.get("optimizer"), dict):
        raise ConfigError("hyper_parameters needs an `optimizer`, with a `class` and a `learning_rate`")
    if not isinstance(config.hyper_parameters.get("seed", 0), int) or config.hyper_parameters.get("seed", 0) < 0:
        raise ConfigError("seed must be an integer of 0 or more")
    return config
