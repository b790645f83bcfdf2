"""PaddlePaddle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.base import Forward, Framework, weighted

if TYPE_CHECKING:
    from numpy import ndarray


class Paddle(Framework):
    name = "paddle"
    differentiates = True

    def devices(self) -> list[str]:
        device = self.module.device
        found = ["cpu"]
        if device.is_compiled_with_cuda():
            found += [f"gpu:{number}" for number in range(device.cuda.device_count())]
        if device.is_compiled_with_xpu():
            found += [f"xpu:{number}" for number in range(device.xpu.device_count())]
        return found + [name if ":" in name else f"{name}:0" for name in device.get_available_custom_device() or ()]

    def survives_fork(self) -> bool:
        device = self.module.device
        real_plugins = set(device.get_all_custom_device_type() or ()) - {"sim"}
        return not (device.is_compiled_with_cuda() or device.is_compiled_with_xpu() or real_plugins)

    def select_device(self) -> None:
        self.module.set_device(self.place)

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.seed(value)

    def synchronize(self) -> None:
        if self.place not in ("cpu", "sim:0"):
            self.module.device.synchronize()

    def tensor(self, array: ndarray, *, watched: bool = False) -> Any:
        return self.module.to_tensor(array, stop_gradient=not watched)

    def array(self, value: Any) -> ndarray:
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:  # NumPy would get its bits as integers
            value = value.astype("float32")
        return super().array(value.numpy() if self.is_tensor(value) else value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        outputs, weights = weighted(forward(), weights, lambda y: self.is_tensor(y) and not y.stop_gradient)
        return self.module.grad(outputs, inputs, weights, allow_unused=True) if outputs else [None] * len(inputs)

    def accelerator(self) -> str:
        return str(self.module.device.cuda.get_device_name()) if self.place.startswith("gpu") else self.place
