"""How each framework takes arrays in, gives them back, and differentiates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Forward = Callable[[], Sequence[Any]]


class Backend:
    """NumPy, and any package that works on its arrays."""

    differentiates = False

    def __init__(self, module: Any) -> None:
        self.module = module

    def tensor(self, array: np.ndarray, *, watched: bool = False) -> Any:
        """A copy of `array` on the default device. Gradients can be taken with respect to one that is `watched`."""
        return array.copy()

    def array(self, value: Any) -> np.ndarray:
        return np.array(value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, np.ndarray)

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        """Of the sum of each output times its weight. None stands for zeros, as a weight and as a gradient."""
        raise NotImplementedError

    def accelerator(self, place: str) -> str:
        return place


class PaddleBackend(Backend):
    differentiates = True

    def tensor(self, array: np.ndarray, *, watched: bool = False) -> Any:
        return self.module.to_tensor(array, stop_gradient=not watched)

    def array(self, value: Any) -> np.ndarray:
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:  # NumPy would get its bits as integers
            value = value.astype("float32")
        return np.array(value.numpy() if self.is_tensor(value) else value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        outputs, weights = _weighted(forward(), weights, lambda y: self.is_tensor(y) and not y.stop_gradient)
        return self.module.grad(outputs, inputs, weights, allow_unused=True) if outputs else [None] * len(inputs)

    def accelerator(self, place: str) -> str:
        return str(self.module.device.cuda.get_device_name()) if place.startswith("gpu") else place


class TorchBackend(Backend):
    differentiates = True

    def tensor(self, array: np.ndarray, *, watched: bool = False) -> Any:
        return self.module.tensor(array, requires_grad=watched)

    def array(self, value: Any) -> np.ndarray:
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:
            value = value.float()
        return np.array(value.numpy(force=True) if self.is_tensor(value) else value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        outputs, weights = _weighted(forward(), weights, lambda y: self.is_tensor(y) and y.requires_grad)
        grad = self.module.autograd.grad
        return grad(outputs, inputs, weights, allow_unused=True) if outputs else [None] * len(inputs)

    def accelerator(self, place: str) -> str:
        return str(self.module.cuda.get_device_name()) if place.startswith("gpu") else place


class TensorFlowBackend(Backend):
    differentiates = True

    def tensor(self, array: np.ndarray, *, watched: bool = False) -> Any:
        return self.module.identity(self.module.constant(array))  # a constant alone may stay on the host

    def array(self, value: Any) -> np.ndarray:
        if isinstance(value, self.module.IndexedSlices):  # the gradient of a gather
            value = self.module.convert_to_tensor(value)
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:
            value = self.module.cast(value, "float32")
        return np.array(value)

    def is_tensor(self, value: object) -> bool:
        return bool(self.module.is_tensor(value))

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        with self.module.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(inputs)
            outputs, weights = _weighted(forward(), weights, self.is_tensor)
        return tape.gradient(outputs, inputs, weights) if outputs else [None] * len(inputs)


def _weighted(
    outputs: Sequence[Any], weights: Sequence[Any], tracked: Callable[[Any], bool]
) -> tuple[list[Any], list[Any]]:
    chosen = [index for index, weight in enumerate(weights) if weight is not None and tracked(outputs[index])]
    return [outputs[index] for index in chosen], [weights[index] for index in chosen]


BACKENDS = {"paddle": PaddleBackend, "torch": TorchBackend, "tensorflow": TensorFlowBackend}
