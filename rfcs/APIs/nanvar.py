"""Reference implementation of ``paddle.nanvar`` and ``paddle.nanstd``."""

import math
from collections.abc import Sequence
from numbers import Integral

import paddle
from paddle import Tensor


def nanvar(
    x: Tensor,
    axis: int | Sequence[int] | None = None,
    unbiased: bool = True,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The variance of the elements of ``x`` that are not nan.

    Args:
        x: A tensor of float16, bfloat16, float32 or float64.
        axis: The axis or axes to reduce. ``None`` or an empty sequence reduces all of them.
        unbiased: Whether to divide by one less than the number of elements that are not nan.
        keepdim: Whether the reduced axes stay, with length 1.
        name: The name of the operation in a static graph. It is rarely needed.

    Returns:
        A tensor of the dtype of ``x``. It is nan for a slice with too few elements: none, or one if ``unbiased``.
        A nan element, and every element of such a slice, has the gradient 0.

    Raises:
        TypeError: If ``x`` is not a floating-point tensor, or an axis is not an integer.
        ValueError: If an axis is out of range or repeated.
    """
    return _variance(x, axis, unbiased, keepdim, name).astype(x.dtype)


def nanstd(
    x: Tensor,
    axis: int | Sequence[int] | None = None,
    unbiased: bool = True,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The standard deviation of the elements of ``x`` that are not nan.

    Args:
        x: A tensor of float16, bfloat16, float32 or float64.
        axis: The axis or axes to reduce. ``None`` or an empty sequence reduces all of them.
        unbiased: Whether to divide by one less than the number of elements that are not nan.
        keepdim: Whether the reduced axes stay, with length 1.
        name: The name of the operation in a static graph. It is rarely needed.

    Returns:
        The square root of ``nanvar``. Where that is 0, the gradient is 0.

    Raises:
        TypeError: If ``x`` is not a floating-point tensor, or an axis is not an integer.
        ValueError: If an axis is out of range or repeated.
    """
    variance = _variance(x, axis, unbiased, keepdim, None)
    # The slope of the root is infinite at 0, so 0 never goes into it, even in the branch that is not chosen.
    positive = variance > 0
    root = paddle.sqrt(paddle.where(positive, variance, paddle.ones_like(variance)))
    return paddle.where(positive, root, variance.detach(), name=name).astype(x.dtype)


def _variance(x: Tensor, axis: int | Sequence[int] | None, unbiased: bool, keepdim: bool, name: str | None) -> Tensor:
    """In float32 or wider. The mean is subtracted first: E[x²] - E[x]² cancels badly when the mean is large."""
    x = _widened(x)
    axes = _axes(axis, x.ndim)
    missing, zeros = paddle.isnan(x), paddle.zeros_like(x)
    values = paddle.where(missing, zeros, x)
    count = paddle.sum(~missing, axes, keepdim=True).astype(x.dtype)
    # Dividing by at least 1 keeps nan out of the gradients. Slices with too few elements are replaced at the end.
    mean = paddle.sum(values, axes, keepdim=True) / count.clip(min=1)
    squares = paddle.sum(paddle.square(paddle.where(missing, zeros, values - mean)), axes, keepdim=True)
    freedom = count - 1 if unbiased else count
    variance = paddle.where(freedom > 0, squares / freedom.clip(min=1), paddle.full_like(count, math.nan), name=name)
    return variance if keepdim or not axes else variance.squeeze(axes)


def _widened(x: Tensor) -> Tensor:
    if not paddle.is_tensor(x) or not paddle.is_floating_point(x):
        raise TypeError(f"x must be a floating-point tensor, but is {x.dtype if paddle.is_tensor(x) else type(x)}")
    return x if x.dtype == paddle.float64 else x.astype("float32")


def _axes(axis: int | Sequence[int] | None, ndim: int) -> list[int]:
    given = [] if axis is None else list(axis) if isinstance(axis, Sequence) else [axis]
    rank = max(ndim, 1)  # as in Paddle's other reductions, a 0-D tensor accepts the axes 0 and -1
    if not all(isinstance(one, Integral) and not isinstance(one, bool) for one in given):
        raise TypeError(f"axis must be an integer or a sequence of integers, but is {axis!r}")
    if not all(-rank <= one < rank for one in given):
        raise ValueError(f"axis must be in [{-rank}, {rank}), but is {axis!r}")
    axes = sorted({int(one) % rank for one in given})
    if len(axes) < len(given):
        raise ValueError(f"axis names an axis twice: {axis!r}")
    return axes if axes and ndim else list(range(ndim))
