"""Reference implementation of ``paddle.distribution.HalfNormal``."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor
from paddle.distribution import Distribution


class HalfNormal(Distribution):  # type: ignore[misc]  # Paddle is not type-checked
    """The distribution of ``abs(x)``, where ``x`` is normal with mean 0.

    Args:
        scale: The standard deviation of ``x``: a positive number, or a tensor of float32 or float64.
        name: The name of the operation in a static graph. It is rarely needed.
    """

    def __init__(self, scale: float | Tensor, name: str | None = None) -> None:
        self.scale = paddle.full([], scale) if isinstance(scale, (int, float)) else scale
        self.name = name
        super().__init__(self.scale.shape)

    @property
    def mean(self) -> Tensor:
        """The mean."""
        return self.scale * self._constant(math.sqrt(2 / math.pi))

    @property
    def variance(self) -> Tensor:
        """The variance."""
        return self.scale.square() * self._constant(1 - 2 / math.pi)

    def entropy(self) -> Tensor:
        """The entropy, in nats."""
        return self.scale.log() + self._constant(math.log(math.pi * math.e / 2) / 2)

    def sample(self, shape: Sequence[int] = ()) -> Tensor:
        """Samples of the shape ``shape + batch_shape``, without a gradient."""
        return self.rsample(shape).detach()

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        """Samples of the shape ``shape + batch_shape``, with a gradient for ``scale``."""
        return self.scale * paddle.randn([*shape, *self.batch_shape], self.scale.dtype).abs()

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the density, which is ``-inf`` below 0."""
        inside = self._constant(math.log(2 / math.pi) / 2) - self.scale.log() - (value / self.scale).square() / 2
        return inside + (~(value < 0)).astype(inside.dtype).log()

    def cdf(self, value: Tensor) -> Tensor:
        """The probability of a sample that is at most ``value``."""
        inside = paddle.where(value < 0, paddle.zeros_like(value), value)
        return paddle.erf(inside / (self.scale * self._constant(math.sqrt(2))))

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of ``cdf``, which is nan outside [0, 1]."""
        level = paddle.where((value < 0) | (value > 1), paddle.full_like(value, math.nan), value)
        return self.scale * self._constant(math.sqrt(2)) * paddle.erfinv(level)

    def kl_divergence(self, other: HalfNormal) -> Tensor:
        """KL(self || other)."""
        ratio = self.scale / other.scale
        return (ratio.square() - 1) / 2 - ratio.log()

    def _constant(self, number: float) -> Tensor:
        """Static mode would round a plain number to float32."""
        return paddle.full([], number, self.scale.dtype)
