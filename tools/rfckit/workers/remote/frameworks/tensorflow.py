"""TensorFlow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.base import Forward, Framework, weighted

if TYPE_CHECKING:
    from numpy import ndarray


class TensorFlow(Framework):
    name = "tensorflow"
    short_names = ("tf",)
    differentiates = True
    fork_error = "CUDA_ERROR_NOT_INITIALIZED"
    idioms = None

    def devices(self) -> list[str]:
        return ["cpu", *(f"gpu:{number}" for number in range(len(self.module.config.list_physical_devices("GPU"))))]

    def select_device(self) -> None:
        gpus = self.module.config.list_physical_devices("GPU")
        chosen = [] if self.place == "cpu" else [gpus[int(self.place.partition(":")[2])]]
        self.module.config.set_visible_devices(chosen, "GPU")

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.random.set_seed(value)

    def draw(self) -> None:
        self.module.random.uniform([1])

    def synchronize(self) -> None:
        if self.place != "cpu":
            self.module.test.experimental.sync_devices()

    def tensor(self, array: ndarray, *, watched: bool = False) -> Any:
        return self.module.identity(self.module.constant(array))  # a constant alone may stay on the host

    def array(self, value: Any) -> ndarray:
        if isinstance(value, self.module.IndexedSlices):  # the gradient of a gather
            value = self.module.convert_to_tensor(value)
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:
            value = self.module.cast(value, "float32")
        return super().array(value)

    def is_tensor(self, value: object) -> bool:
        return bool(self.module.is_tensor(value))

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        with self.module.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(inputs)
            outputs, weights = weighted(forward(), weights, self.is_tensor)
        return tape.gradient(outputs, inputs, weights) if outputs else [None] * len(inputs)
