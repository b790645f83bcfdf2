"""A checkpoint is a folder with one file: the weights, the optimizer with its scheduler, and the epoch."""

from pathlib import Path

import paddle

from dssm.config import ConfigError

_NAME = "checkpoint.pdparams"


def save_checkpoint(folder: Path, model: paddle.nn.Layer, optimizer: paddle.optimizer.Optimizer, epoch: int) -> None:
    draft = folder / f"{_NAME}.partial"  # a run that is killed while it saves leaves no half of a checkpoint
    paddle.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epoch": epoch}, str(draft))
    draft.replace(folder / _NAME)


def load_checkpoint(folder: Path, model: paddle.nn.Layer, optimizer: paddle.optimizer.Optimizer) -> int:
    """Returns the number of epochs that were finished."""
    if not (folder / _NAME).is_file():
        raise ConfigError(f"init_model_path: {folder} holds no {_NAME}")
    try:
        saved = paddle.load(str(folder / _NAME))
    except (ValueError, EOFError):
        raise ConfigError(f"init_model_path: {folder / _NAME} is damaged") from None
    shapes = [{name: list(value.shape) for name, value in of.items()} for of in (saved["model"], model.state_dict())]
    if shapes[0] != shapes[1]:
        raise ConfigError(f"init_model_path: {folder} holds a model of other sizes")
    model.set_state_dict(saved["model"])
    # A checkpoint from a run at a constant rate has no schedule, so a new schedule starts from its beginning.
    optimizer.set_state_dict(optimizer.state_dict() | saved["optimizer"])
    return int(saved["epoch"])
