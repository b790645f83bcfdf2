"""Saves a model for inference, and scores pairs with the saved one."""

import json
from pathlib import Path

import numpy as np
import paddle
from numpy.typing import ArrayLike, NDArray

from dssm.config import ConfigError, Epoch


def check_names(model: paddle.nn.Layer, settings: Epoch) -> None:
    """Before training, so that a wrong name does not cost a run."""
    feeds, fetches = settings.save_inference_feed_varnames, settings.save_inference_fetch_varnames
    if not fetches or set(fetches) - set(model.outputs):
        raise ConfigError(f"save_inference_fetch_varnames: {list(fetches)} must be among {', '.join(model.outputs)}")
    needed = {feed for fetch in fetches for feed in model.outputs[fetch]}
    if sorted(feeds) != sorted(needed):
        raise ConfigError(f"save_inference_feed_varnames: the fetches take {sorted(needed)}, not {list(feeds)}")


def export(model: paddle.nn.Layer, settings: Epoch, folder: Path) -> None:
    feeds, fetches = settings.save_inference_feed_varnames, settings.save_inference_fetch_varnames
    pairs = [[feeds.index(feed) for feed in model.outputs[fetch]] for fetch in fetches]

    class Exported(paddle.nn.Layer):  # type: ignore[misc]  # Paddle is not type-checked
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, inputs: list[paddle.Tensor]) -> list[paddle.Tensor]:
            return [self.model(*[inputs[index] for index in pair]) for pair in pairs]

    specs = [paddle.static.InputSpec([None, model.widths[name]], "float32", name) for name in feeds]
    paddle.jit.save(Exported(), str(folder / "model"), [specs])
    # Paddle 3 numbers the outputs, and has no way to name them but in the saved program.
    program = (folder / "model.json").read_text("utf-8")
    for index, fetch in enumerate(fetches):
        program = program.replace(f'"fetch_name_{index}"', json.dumps(fetch))
    (folder / "model.json").write_text(program, "utf-8")


def score(folder: str | Path, **feeds: ArrayLike) -> dict[str, NDArray[np.float32]]:
    """Runs the model that was exported to `folder` on batches of vectors, and gives each fetch by its name."""
    config = paddle.inference.Config(f"{folder}/model.json", f"{folder}/model.pdiparams")
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    for name in predictor.get_input_names():
        predictor.get_input_handle(name).copy_from_cpu(np.ascontiguousarray(feeds[name], np.float32))
    predictor.run()
    return {name: predictor.get_output_handle(name).copy_to_cpu() for name in predictor.get_output_names()}
