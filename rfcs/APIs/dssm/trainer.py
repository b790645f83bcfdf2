"""Runs a config's executors, in their order, once an epoch."""

import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import paddle

from dssm.checkpoint import load_checkpoint, save_checkpoint
from dssm.config import Config, ConfigError, Executor, checked
from dssm.data import Data, read_data
from dssm.export import check_names, export
from dssm.optimizer import build_optimizer

_log = logging.getLogger("dssm")


class Result(NamedTuple):
    """One executor's means over one epoch."""

    epoch: int  # counted from 1
    executor: str
    learning_rate: float
    loss: float
    accuracy: float

    def __str__(self) -> str:
        return (
            f"epoch {self.epoch} {self.executor}: "
            f"rate {self.learning_rate:.4g}, loss {self.loss:.4f}, accuracy {self.accuracy:.3f}"
        )


def train(settings: Mapping[str, Any], report: Callable[[Result], None] | None = None) -> list[Result]:
    """`report` gets each result as soon as there is one. Raises `ConfigError`."""
    config = checked(settings)
    for notice in config.inapplicable():
        _log.warning(notice)
    results = []
    # An optimizer's saved state goes by the names of its weights, which must not depend on earlier models.
    with paddle.utils.unique_name.guard():
        for result in _Run(config).results():
            results.append(result)
            if report:
                report(result)
    return results


class _Run:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.seed: int = config.hyper_parameters.get("seed", 0)
        paddle.set_device("cpu")  # so that a seed gives the same first weights on every device
        paddle.seed(self.seed)
        self.model = _build_model(config)
        self.model.to(_select_device(config.device))
        self.optimizer, self.scheduler = build_optimizer(config.hyper_parameters["optimizer"], self.model)
        if config.epoch.save_inference_interval > 0:
            check_names(self.model, config.epoch)
        self.checkpoints = config.path(config.epoch.save_checkpoint_path)
        self.exports = config.path(config.epoch.save_inference_path)
        self.finished = 0
        if start := config.epoch.init_model_path:
            self.finished = load_checkpoint(config.path(start), self.model, self.optimizer)
        names = dict.fromkeys(executor.dataset_name for executor in config.executor)
        self.data: dict[str, Data] = {name: read_data(config, name, self.model.widths) for name in names}

    def results(self) -> Iterator[Result]:
        executors = self.config.executor
        if all(executor.is_infer for executor in executors):  # the weights stay as they are, so once is enough
            yield from (self._execute(executor, self.finished) for executor in executors)
            return
        if self.finished >= self.config.epochs:
            raise ConfigError(f"init_model_path has finished {self.finished} epochs; raise `epochs` to train on")
        for epoch in range(self.finished + 1, self.config.epochs + 1):
            yield from (self._execute(executor, epoch) for executor in executors)
            if self.scheduler:
                self.scheduler.step()
            self._save(epoch)

    def _execute(self, executor: Executor, epoch: int) -> Result:
        (self.model.eval if executor.is_infer else self.model.train)()
        means, sizes = [], []
        for batch in self.data[executor.dataset_name].batches((self.seed, epoch)):
            with paddle.set_grad_enabled(not executor.is_infer):
                loss, accuracy = self.model.measure(batch)
            if not executor.is_infer:
                loss.backward()
                self.optimizer.step()
                self.optimizer.clear_grad()
            means.append((loss.item(), accuracy.item()))
            sizes.append(len(batch["query"]))
        return Result(epoch, executor.name, self.optimizer.get_lr(), *np.average(means, 0, sizes).tolist())

    def _save(self, epoch: int) -> None:
        settings = self.config.epoch
        if settings.save_checkpoint_interval > 0 and epoch % settings.save_checkpoint_interval == 0:
            save_checkpoint(self.checkpoints / str(epoch), self.model, self.optimizer, epoch)
            _log.info("saved a checkpoint in %s", self.checkpoints / str(epoch))
        if settings.save_inference_interval > 0 and epoch % settings.save_inference_interval == 0:
            export(self.model, settings, self.exports / str(epoch))
            _log.info("exported the model to %s", self.exports / str(epoch))


def _build_model(config: Config) -> paddle.nn.Layer:
    model = config.definition(config.executor[0].model, "Model")
    try:
        return model(config.hyper_parameters)
    except KeyError as error:
        raise ConfigError(f"hyper_parameters needs {error}") from None
    except (TypeError, ValueError) as error:
        raise ConfigError(f"hyper_parameters: {error}") from None


def _select_device(name: str) -> Any:
    try:
        return paddle.set_device(name)
    except ValueError as error:
        raise ConfigError(f"device: {name}: {error}") from None
