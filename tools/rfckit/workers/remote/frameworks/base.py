"""All that rfckit needs to know of a framework, with the answers for plain Python and NumPy."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.idioms import Idioms

if TYPE_CHECKING:
    from numpy import ndarray

HOST_PLACES = ("cpu", "sim:0")  # the devices that have no driver, and that compute and draw as the CPU does
Forward = Callable[[], Sequence[Any]]


class Framework:
    """Plain Python or a package that works on NumPy's arrays, and the base of the other frameworks.

    `module` is the imported framework, and `package` the project's own, which may be built on it. For plain Python
    both are the project's package, or None. Only the methods on arrays need NumPy.
    """

    name = ""  # of the module that a subclass imports
    twin_classes: tuple[tuple[str, str], ...] = ()  # a class, and one that stands for it in another mode
    short_names: tuple[str, ...] = ()  # what code calls that module besides
    differentiates = False
    fork_error = ""  # a pattern for what it raises in a child whose parent has started the device
    undone: tuple[str, ...] = ()  # the names of its setters whose effect ends with `anew`
    seeders: tuple[str, ...] = ()  # its functions that seed the device's generator, as dotted paths below the module
    idioms: Idioms | None = Idioms()  # None where `rfckit verify` cannot write its checks

    def __init__(self, package: str, place: str) -> None:
        self.place = place
        self.module: Any = importlib.import_module(self.name) if self.name else _import_if_present(package)
        self.package: Any = _import_if_present(package) if package else self.module
        if "numpy" in sys.modules:  # it loads this on first use, which would cost each example more than its fork
            importlib.import_module("numpy.random")

    def preload(self) -> None:
        """Load, before the first fork, what many children would each load. It must not change any example's result."""

    def version(self) -> str:
        return str(getattr(self.module, "__version__", ""))

    def devices(self) -> list[str]:
        return ["cpu"]

    def select_device(self) -> None:
        """Make `place` the default. Like all that follows, this is called in the job's own process."""

    def accelerator(self) -> str:
        """The make of the device, such as "NVIDIA H200"."""
        return self.place

    def usual_names(self) -> dict[str, Any]:
        """The names that the framework's examples use without importing them."""
        return {self.module.__name__: self.module}

    def names_of(self, module: str) -> dict[str, Any]:
        """What an example in a docstring of the framework's own `module` sees of that module.

        Usually nothing: it is written for users, and such modules redefine `sum`, `max` and `slice`.
        """
        return {}

    def seed(self, value: int) -> None:
        random.seed(value)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(value)

    def draw(self) -> None:
        """Draw a random number on `place`, which starts that device and moves its generator on."""

    def synchronize(self) -> None:
        """Wait until the device has done all that it was given."""

    def reset(self) -> None:
        """Return to dynamic mode on `place`, after code that may have stopped half way."""
        self.select_device()

    @contextlib.contextmanager
    def anew(self) -> Iterator[None]:
        """Surrounds each of the examples that share a process, so that it finds the framework as the first did."""
        yield
        self.reset()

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

    def dtype_name(self, value: object) -> str | None:
        """NumPy's name for one of the framework's dtypes, and None for any other value."""
        import numpy as np

        is_scalar_type = isinstance(value, type) and issubclass(value, np.generic)
        return np.dtype(value).name if is_scalar_type or isinstance(value, np.dtype) else None  # type: ignore[call-overload]

    def layout(self, tensor: Any) -> str:
        """One of "dense", "coo", "csr", or another word for a layout that no check can read."""
        return "dense"

    def is_tracked(self, tensor: Any) -> bool:
        """Whether a gradient can flow back from `tensor`."""
        return False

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
