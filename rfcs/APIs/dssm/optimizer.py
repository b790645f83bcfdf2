"""Builds the optimizer that a config describes."""

from collections.abc import Mapping
from typing import Any

import paddle
from cosine_annealing_warm_restarts import CosineAnnealingWarmRestarts
from paddle.optimizer import Optimizer
from paddle.optimizer.lr import LRScheduler

from dssm.config import ConfigError

# The reference implementation takes the place of the shipped class, which would resume in the wrong place.
_SCHEDULERS = vars(paddle.optimizer.lr) | {"CosineAnnealingWarmRestarts": CosineAnnealingWarmRestarts}


def build_optimizer(settings: Mapping[str, Any], model: paddle.nn.Layer) -> tuple[Optimizer, LRScheduler | None]:
    arguments = {key: value for key, value in settings.items() if key not in ("strategy", "lr_scheduler")}
    if isinstance(rate := arguments.get("learning_rate"), str):
        raise ConfigError(f"learning_rate: YAML reads {rate} as text; write a number with a point, such as 1.0e-3")
    scheduler = None
    if schedule := settings.get("lr_scheduler"):
        if not isinstance(schedule, dict):
            raise ConfigError("lr_scheduler must be a mapping, with a `class` and its parameters")
        peak = {} if rate is None else {"learning_rate": rate}
        scheduler = arguments["learning_rate"] = _build("lr_scheduler", peak | schedule, _SCHEDULERS, LRScheduler)
    optimizer = _build("optimizer", arguments | {"parameters": model.parameters()}, vars(paddle.optimizer), Optimizer)
    return optimizer, scheduler


def _build(setting: str, arguments: dict[str, Any], namespace: Mapping[str, Any], base: type) -> Any:
    classes = {name: value for name, value in namespace.items() if isinstance(value, type) and base in value.mro()[1:]}
    wanted = str(arguments.pop("class", ""))
    chosen = next((value for name, value in classes.items() if name.lower() == wanted.lower()), None)
    if chosen is None:
        raise ConfigError(f"{setting}: its class is `{wanted}`, and must be one of {', '.join(sorted(classes))}")
    try:
        return chosen(**arguments)
    except (TypeError, ValueError) as error:
        raise ConfigError(f"{setting}: {error}") from None
