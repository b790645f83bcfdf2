"""PaddlePaddle."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.base import HOST_PLACES, Forward, Framework, weighted
from rfckit.workers.remote.frameworks.idioms import Idioms

if TYPE_CHECKING:
    from numpy import ndarray

_STATIC = """\
paddle.enable_static()
try:
    with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
{inputs}        outputs = [value for value in paddle.utils.flatten({call}) if value is not None]
        got = paddle.static.Executor().run(feed={feed}, fetch_list=outputs)
finally:
    paddle.disable_static()"""


class Paddle(Framework):
    name = "paddle"
    differentiates = True
    fork_error = r"CUDA error\(3\)|cudaErrorInitializationError"
    undone = ("enable_static", "disable_static", "set_device", "set_default_dtype", "set_grad_enabled")
    seeders = ("seed",)
    twin_classes = (("paddle.Tensor", "paddle.pir.Value"), ("paddle.Tensor", "paddle.static.Variable"))
    idioms = Idioms(
        tensor="paddle.to_tensor({array})",
        array="{tensor}.numpy()",
        seed="paddle.seed(0)",
        watched="paddle.to_tensor({array}, stop_gradient=False)",
        is_tracked="not {tensor}.stop_gradient",
        clone="{tensor}.clone()",
        gradients="paddle.grad({outputs}, {inputs}, {weights}, allow_unused=True)",
        gradient_with_graph="paddle.grad([{loss}], [{input}], create_graph=True)[0]",
        coo="{tensor}.to_sparse_coo({rank})",
        csr="{tensor}.to_sparse_csr()",
        cast_layer="{layer}.to(dtype={dtype!r})",
        load_state="{layer}.set_state_dict({state})",
        device="str({tensor}.place)",
        use_device="paddle.set_device({place!r})",
        static=_STATIC,
        placeholder="        {name} = paddle.static.data({name!r}, {shape}, {dtype!r})\n",
        to_static="paddle.jit.to_static({function}, full_graph=True)",
        unconverted="paddle.jit.not_to_static({function})",
        traced="paddle.jit.to_static({function}, full_graph=False)",
        plain_signals="paddle.disable_signal_handler()",
        crashed_operator=r"(?m)^\d+ +paddle::experimental::([\w:]+?)(?:_intermediate)?\(",
        missing_kernel="kernel.* is not registered|not implemented for|not support \\w+ kernel",
    )

    def preload(self) -> None:
        """Paddle loads MKL at its first matrix product, which takes longer than a small example does."""
        with contextlib.suppress(OSError):  # only the x86 builds for Linux have it
            ctypes.CDLL(f"{self.module.__path__[0]}/libs/libmklml_intel.so")

    def devices(self) -> list[str]:
        device = self.module.device
        found = ["cpu"]
        if device.is_compiled_with_cuda():
            found += [f"gpu:{number}" for number in range(device.cuda.device_count())]
        if device.is_compiled_with_xpu():
            found += [f"xpu:{number}" for number in range(device.xpu.device_count())]
        return found + [name if ":" in name else f"{name}:0" for name in device.get_available_custom_device() or ()]

    def select_device(self) -> None:
        self._selected = self.module.set_device(self.place)

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.seed(value)

    def draw(self) -> None:
        if self.module.get_device() == self.place:  # an example may have chosen another
            self.module.rand([1])

    def synchronize(self) -> None:
        if self.place not in HOST_PLACES:
            self.module.device.synchronize(self._selected)  # by default the current one, and it raises for the CPU

    def reset(self) -> None:
        if not self.module.in_dynamic_mode():
            self.module.disable_static()
        super().reset()

    @contextlib.contextmanager
    def anew(self) -> Iterator[None]:
        paddle, static = self.module, self.module.static
        dtype = paddle.get_default_dtype()
        with contextlib.ExitStack() as stack:
            stack.enter_context(static.program_guard(static.Program(), static.Program()))
            stack.enter_context(static.scope_guard(static.Scope()))
            stack.enter_context(paddle.utils.unique_name.guard())
            stack.enter_context(super().anew())
            yield
        paddle.set_default_dtype(dtype)
        paddle.set_grad_enabled(True)

    def tensor(self, array: ndarray, *, watched: bool = False) -> Any:
        return self.module.to_tensor(array, stop_gradient=not watched)

    def array(self, value: Any) -> ndarray:
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:  # NumPy would get its bits as integers
            value = value.astype("float32")
        return super().array(value.numpy() if self.is_tensor(value) else value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def dtype_name(self, value: object) -> str | None:
        return str(value).removeprefix("paddle.") if isinstance(value, self.module.dtype) else super().dtype_name(value)

    def layout(self, tensor: Any) -> str:
        if tensor.is_selected_rows():
            return "rows"
        return "coo" if tensor.is_sparse_coo() else "csr" if tensor.is_sparse_csr() else "dense"

    def is_tracked(self, tensor: Any) -> bool:
        return self.is_tensor(tensor) and not tensor.stop_gradient

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        outputs, weights = weighted(forward(), weights, self.is_tracked)
        return self.module.grad(outputs, inputs, weights, allow_unused=True) if outputs else [None] * len(inputs)

    def accelerator(self) -> str:
        return str(self.module.device.cuda.get_device_name()) if self.place.startswith("gpu") else self.place
