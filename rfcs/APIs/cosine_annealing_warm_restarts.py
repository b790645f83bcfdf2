"""Reference implementation of ``paddle.optimizer.lr.CosineAnnealingWarmRestarts``."""

import math
from numbers import Integral, Real

from paddle.optimizer.lr import LRScheduler


class CosineAnnealingWarmRestarts(LRScheduler):  # type: ignore[misc]  # Paddle is not type-checked
    r"""Lowers the learning rate along half a cosine, then restarts from the top (SGDR, arXiv 1608.03983).

    .. math::

        \eta = \eta_{min} + (\eta_{max} - \eta_{min}) \frac{1 + \cos(\pi T_{cur} / T_i)}{2}

    :math:`T_i` is the length of the current cycle, and :math:`T_{cur}` the number of epochs since it began. Both
    follow from ``last_epoch``, so there is no other state to save or to lose.

    Args:
        learning_rate: The rate at the start of every cycle.
        T_0: The length of the first cycle, in epochs. A positive integer.
        T_mult: The factor by which each cycle is longer than the one before. A positive integer.
        eta_min: The rate that a cycle falls towards.
        last_epoch: The last epoch that was finished. The schedule starts at the one after it.
        verbose: Whether to print the rate at each step.

    Raises:
        TypeError: If an argument is not a number.
        ValueError: If an argument is a number outside its range.
    """

    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self.T_0 = _positive_integer("T_0", T_0)
        self.T_mult = _positive_integer("T_mult", T_mult)
        self.eta_min = _number_from(0, "eta_min", eta_min)
        super().__init__(learning_rate, _number_from(-1, "last_epoch", last_epoch), verbose)

    def step(self, epoch: float | None = None) -> None:
        """Move on by one epoch, or to ``epoch``.

        Args:
            epoch: The epoch to move to, forwards or back. A fraction sets the rate within an epoch.

        Raises:
            ValueError: If ``epoch`` is negative or not finite. The scheduler stays where it was.
        """
        super().step(None if epoch is None else _number_from(0, "epoch", epoch))

    def get_lr(self) -> float:
        """The learning rate at ``last_epoch``."""
        T_cur, T_i = self._place_in_cycle()
        return float(self.eta_min + (self.base_lr - self.eta_min) * (1 + math.cos(math.pi * T_cur / T_i)) / 2)

    def _place_in_cycle(self) -> tuple[float, int]:
        T_cur, T_i = self.last_epoch, self.T_0
        if self.T_mult == 1:
            return T_cur % T_i, T_i
        # Whole cycles are subtracted, because a logarithm rounds: log(243, 3) is just under 5, and misses a restart.
        while T_cur >= T_i:
            T_cur, T_i = T_cur - T_i, T_i * self.T_mult
        return T_cur, T_i


def _number_from(least: int, name: str, value: object) -> float:
    """As a plain `int` or `float`, which `paddle.save` can store and which never overflows as a NumPy integer does."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, but is {value!r}")
    if not math.isfinite(value) or value < least:
        raise ValueError(f"{name} must be finite and at least {least}, but is {value!r}")
    return int(value) if isinstance(value, Integral) else float(value)


def _positive_integer(name: str, value: object) -> int:
    number = _number_from(1, name, value)
    if not isinstance(number, int):
        raise ValueError(f"{name} must be an integer, but is {value!r}")
    return number
