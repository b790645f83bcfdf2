"""The little that rfckit needs to know of a framework."""

from __future__ import annotations

import importlib
import importlib.util
import random
import sys
from typing import Any


class Adapter:
    """Plain Python, and the base of the others. `module` is the imported package, if there is one."""

    def __init__(self, package: str, place: str) -> None:
        self.place = place
        sys.dont_write_bytecode = True  # the package may lie among the user's files
        self.module: Any = importlib.import_module(package) if package and importlib.util.find_spec(package) else None

    def version(self) -> str:
        return str(getattr(self.module, "__version__", ""))

    def devices(self) -> list[str]:
        return ["cpu"]

    def survives_fork(self) -> bool:
        return True

    def select_device(self) -> None:
        """Make `place` the default. Like all that follows, this is called in the job's own process."""

    def usual_names(self) -> dict[str, Any]:
        """What the framework's examples take for granted."""
        return {self.module.__name__: self.module}

    def seed(self, value: int) -> None:
        random.seed(value)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(value)

    def synchronize(self) -> None:
        """Wait until the device has done all that it was given."""


class PaddleAdapter(Adapter):
    def __init__(self, package: str, place: str) -> None:
        self.place = place
        self.module = importlib.import_module("paddle")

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


class TorchAdapter(Adapter):
    def __init__(self, package: str, place: str) -> None:
        self.place = place
        self.module = importlib.import_module("torch")

    def devices(self) -> list[str]:
        return ["cpu", *(f"gpu:{number}" for number in range(self.module.cuda.device_count()))]

    def survives_fork(self) -> bool:
        return not self.module.backends.cuda.is_built()

    def select_device(self) -> None:
        if self.place != "cpu":  # already the default, and naming one slows every call down
            cuda = self.place.replace("gpu", "cuda")
            self.module.cuda.set_device(cuda)
            self.module.set_default_device(cuda)

    def usual_names(self) -> dict[str, Any]:
        return {"torch": self.module, "nn": self.module.nn, "F": self.module.nn.functional}

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.manual_seed(value)

    def synchronize(self) -> None:
        if self.place != "cpu":
            self.module.cuda.synchronize()


class TensorFlowAdapter(Adapter):
    def __init__(self, package: str, place: str) -> None:
        self.place = place
        self.module = importlib.import_module("tensorflow")

    def devices(self) -> list[str]:
        return ["cpu", *(f"gpu:{number}" for number in range(len(self.module.config.list_physical_devices("GPU"))))]

    def survives_fork(self) -> bool:
        return False

    def select_device(self) -> None:
        gpus = self.module.config.list_physical_devices("GPU")
        chosen = [] if self.place == "cpu" else [gpus[int(self.place.partition(":")[2])]]
        self.module.config.set_visible_devices(chosen, "GPU")

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.random.set_seed(value)

    def synchronize(self) -> None:
        if self.place != "cpu":
            self.module.test.experimental.sync_devices()


ADAPTERS = {"python": Adapter, "paddle": PaddleAdapter, "torch": TorchAdapter, "tensorflow": TensorFlowAdapter}
