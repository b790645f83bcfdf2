"""PyTorch."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rfckit.workers.remote.frameworks.base import Forward, Framework, weighted
from rfckit.workers.remote.frameworks.idioms import Idioms

if TYPE_CHECKING:
    from numpy import ndarray


class Torch(Framework):
    name = "torch"
    differentiates = True
    fork_error = "in forked subprocess|CUDA error: initialization error|CUDA driver initialization failed"
    undone = ("set_default_dtype", "set_grad_enabled", "enable_grad")
    seeders = ("manual_seed", "random.manual_seed", "cuda.manual_seed", "cuda.manual_seed_all")
    idioms = Idioms(
        tensor="torch.tensor({array})",
        array="{tensor}.numpy(force=True)",
        cast="{tensor}.to(torch.{dtype})",
        transpose="{tensor}.permute({axes})",
        seed="torch.manual_seed(0)",
        watched="torch.tensor({array}, requires_grad=True)",
        is_tracked="{tensor}.requires_grad",
        clone="{tensor}.clone()",
        gradients="torch.autograd.grad({outputs}, {inputs}, {weights}, allow_unused=True)",
        gradient_with_graph="torch.autograd.grad([{loss}], [{input}], create_graph=True)[0]",
        coo="{tensor}.to_sparse()",
        csr="{tensor}.to_sparse_csr()",
        cast_layer="{layer}.to(torch.{dtype})",
        load_state="{layer}.load_state_dict({state})",
        device="str({tensor}.device)",
        use_device="torch.set_default_device({cuda!r})",
        missing_kernel="not implemented for",
    )

    def devices(self) -> list[str]:
        return ["cpu", *(f"gpu:{number}" for number in range(self.module.cuda.device_count()))]

    def select_device(self) -> None:
        if self.place != "cpu":  # already the default, and naming one slows every call down
            cuda = self.place.replace("gpu", "cuda")
            self.module.cuda.set_device(cuda)
            self.module.set_default_device(cuda)

    def usual_names(self) -> dict[str, Any]:
        return {"torch": self.module, "nn": self.module.nn, "F": self.module.nn.functional}

    def names_of(self, module: str) -> dict[str, Any]:
        """PyTorch tests its docstrings with xdoctest, so `Beta`'s example calls `Beta` without an import."""
        is_compiled = module in ("", "torch") or module.startswith("torch._C")
        return {} if is_compiled else vars(importlib.import_module(module))

    def seed(self, value: int) -> None:
        super().seed(value)
        self.module.manual_seed(value)

    def draw(self) -> None:
        self.module.rand(1, device=self.place.replace("gpu", "cuda"))

    def synchronize(self) -> None:
        if self.module.cuda.is_initialized():  # also on `cpu`, where an example may name the GPU itself
            self.module.cuda.synchronize()

    @contextlib.contextmanager
    def anew(self) -> Iterator[None]:
        dtype = self.module.get_default_dtype()
        with super().anew():
            yield
        self.module.set_default_dtype(dtype)
        self.module.set_grad_enabled(True)
        self.synchronize()  # raises if an error has spoilt the device for this process

    def tensor(self, array: ndarray, *, watched: bool = False) -> Any:
        return self.module.tensor(array, requires_grad=watched)

    def array(self, value: Any) -> ndarray:
        if self.is_tensor(value) and value.dtype == self.module.bfloat16:
            value = value.float()
        return super().array(value.numpy(force=True) if self.is_tensor(value) else value)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def dtype_name(self, value: object) -> str | None:
        return str(value).removeprefix("torch.") if isinstance(value, self.module.dtype) else super().dtype_name(value)

    def layout(self, tensor: Any) -> str:
        return "coo" if tensor.is_sparse else "csr" if tensor.is_sparse_csr else "dense"

    def is_tracked(self, tensor: Any) -> bool:
        return self.is_tensor(tensor) and tensor.requires_grad

    def gradients(self, forward: Forward, inputs: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        outputs, weights = weighted(forward(), weights, self.is_tracked)
        grad = self.module.autograd.grad
        return grad(outputs, inputs, weights, allow_unused=True) if outputs else [None] * len(inputs)

    def accelerator(self) -> str:
        return str(self.module.cuda.get_device_name()) if self.place.startswith("gpu") else self.place
