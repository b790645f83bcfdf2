"""Reads a data set into memory through its converter, and cuts it into batches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import paddle
from numpy.typing import NDArray

from dssm.config import Config, ConfigError

Sample = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Data:
    samples: list[Sample]
    batch_size: int

    def batches(self, seed: tuple[int, ...]) -> Iterator[dict[str, paddle.Tensor]]:
        """In an order that depends on `seed` alone, so a resumed run needs no saved random state."""
        order = np.random.RandomState(seed).permutation(len(self.samples))
        for start in range(0, len(order), self.batch_size):
            chosen = [self.samples[index] for index in order[start : start + self.batch_size]]
            yield {name: paddle.to_tensor(np.stack([sample[name] for sample in chosen])) for name in chosen[0]}


def read_data(config: Config, name: str, widths: Mapping[str, int]) -> Data:
    """`widths` is the length of each vector that the model takes."""
    dataset = next(dataset for dataset in config.dataset if dataset.name == name)
    convert = config.definition(dataset.data_converter, "convert")
    samples = []
    for place, line in _lines(config.path(dataset.data_path)):
        try:
            samples.append(_fitted(convert(line), widths))
        except ValueError as error:
            raise ConfigError(f"{place}: {error}") from None
    if not samples:
        raise ConfigError(f"{config.path(dataset.data_path)}: no data; `python -m dssm prepare FOLDER` generates some")
    return Data(samples, dataset.batch_size)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for file in [path] if path.is_file() else sorted(filter(Path.is_file, path.glob("[!.]*"))):
        try:
            lines = file.read_text("utf-8-sig").split("\n")
        except UnicodeDecodeError:
            raise ConfigError(f"{file}: not UTF-8; save it as UTF-8") from None
        yield from ((f"{file}:{number}", line) for number, line in enumerate(lines, 1) if line.strip())


def _fitted(sample: Sample, widths: Mapping[str, int]) -> Sample:
    for name, width in widths.items():
        if name not in sample:
            raise ValueError(f"no `{name}` among its {len(sample)} vectors; the model takes {len(widths)}")
        if len(sample[name]) != width:
            raise ValueError(f"`{name}` has {len(sample[name])} values; the model takes {width}")
        if not np.isfinite(sample[name]).all():
            raise ValueError(f"`{name}` holds a value that is not finite")
    return {name: np.asarray(sample[name], np.float32) for name in widths}
