"""All that rfckit needs to know of a framework, with the answers for plain Python and NumPy."""

from __future__ import annotations

import importlib
import importlib.util
import random
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy import ndarray

Forward = Callable[[], Sequence[Any]]


class Framework:
    """Plain Python or a package that works on NumPy's arrays, and the base of the other frameworks.

    `module` is the imported package, if there is one. Only the methods on arrays need NumPy.
    """

    name = ""  # of the module that a subclass imports
    short_names: tuple[str, ...] = ()  # what code calls that module besides
    differentiates = False

    def __init__(self, package: str, place: str) -> None:
        self.place = place
        self.module: Any = importlib.import_module(self.name) if self.name else _import_if_present(package)

    def version(self) -> str:
        return str(getattr(self.module, "__version__", ""))

    def devices(self) -> list[str]:
        return ["cpu"]

    def survives_fork(self) -> bool:
        return True

    def select_device(self) -> None:
        """Make `place` the default. Like all that follows, this is called in the job's own process."""

    def accelerator(self) -> str:
        """The make of the device, such as "NVIDIA H200"."""
        return self.place

    def usual_names(self) -> dict[str, Any]:
        """The names that the framework's examples use without importing them."""
        return {self.module.__name__: self.module}

    def seed(self, value: int) -> None:
        random.seed(value)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(value)

    def synchronize(self) -> None:
        """Wait until the device has done all that it was given."""

    def tensor(self, array: ndarray, *, watched: bool = False) -> Any:
        """A copy of `array` on the default device. Gradients can be taken with respect to one that is `watched`."""
        return array.copy()

    def array(self, value: Any) -> ndarray:
        """A copy of a tensor or a number. NumPy has no bfloat16, so that becomes float32."""
        import numpy as np

        return np.array(value)

    def is_tensor(self, value: object) -> bool:
        import numpy as np

        return isinstance(value, np.ndarray)

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        """The gradients of the sum of each output times its weight. None stands for zeros, as weight and gradient."""
        raise NotImplementedError


def _import_if_present(package: str) -> Any:
    sys.dont_write_bytecode = True  # the package may lie among the user's files
    return importlib.import_module(package) if package and importlib.util.find_spec(package) else None


def weighted(
    outputs: Sequence[Any], weights: Sequence[Any], tracked: Callable[[Any], bool]
) -> tuple[list[Any], list[Any]]:
    """The outputs that have a weight and that gradients can flow through, and their weights."""
    chosen = [index for index, weight in enumerate(weights) if weight is not None and tracked(outputs[index])]
    return [outputs[index] for index in chosen], [weights[index] for index in chosen]
