"""The shared numerics, against exact arithmetic and calculus."""

from fractions import Fraction

import numpy as np
import pytest

from rfckit.workers.remote.numerics.closeness import (
    DOUBLE,
    SINGLE,
    Tolerance,
    epsilon,
    is_close,
    mismatches,
    other_algorithm,
)
from rfckit.workers.remote.numerics.slopes import Differences, random_direction, weights_for


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
def test_epsilon_is_numpy_s(dtype):
    assert epsilon(dtype, "int64") == np.finfo(dtype).eps


def test_mismatches_follow_exact_arithmetic():
    random = np.random.default_rng(0)
    expected = random.normal(size=500) * 10.0 ** random.integers(-8, 8, 500)
    got = expected * (1 + random.normal(size=500) * 1e-3) + random.normal(size=500) * 1e-6
    exact = [
        abs(Fraction(ours) - Fraction(theirs)) > Fraction(1e-6) + Fraction(1e-3) * abs(Fraction(theirs))
        for ours, theirs in zip(got, expected, strict=True)
    ]
    assert 50 < sum(exact) < 450
    assert mismatches(got, expected, Tolerance(1e-3, 1e-6)).tolist() == exact


def test_integers_are_exact_and_a_nan_equals_only_a_nan():
    assert mismatches(np.array([2**60 + 1, 3]), np.array([2**60, 3]), Tolerance(1, 1)).tolist() == [True, False]
    got, expected = np.array([np.nan, np.nan, np.inf, np.inf]), np.array([np.nan, 0, np.inf, -np.inf])
    assert mismatches(got, expected, Tolerance(1, 1)).tolist() == [False, True, False, True]


@pytest.mark.parametrize("scale", [1e-30, 1e-9, 1, 1e9, 1e30])
def test_a_tolerance_follows_the_scale_of_the_result(scale):
    expected, rtol = np.array([1.0, 0.5, 0.0], "float32") * np.float32(scale), other_algorithm(SINGLE)
    assert is_close(expected + np.float32(1e-7 * scale), expected, SINGLE, rtol)
    assert not is_close(expected * np.float32(1.01), expected, SINGLE, rtol)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e6])
@pytest.mark.parametrize(("function", "derivative"), [(np.exp, np.exp), (np.sin, np.cos), (np.abs, np.sign)])
def test_a_slope_agrees_with_calculus_and_would_show_a_factor_of_two(function, derivative, scale):
    x = np.array([0.3, -1.2, 2.0])
    weights, direction = weights_for(x), random_direction(x, 0)
    differences = Differences(lambda point: scale * function(point["x"]), {"x": x}, weights, DOUBLE)
    slope, exact = differences.slope({"x": direction}), scale * (weights * derivative(x) * direction).sum()
    assert slope.is_smooth
    assert abs(slope.value - exact) <= slope.error < abs(exact) / 2


@pytest.mark.parametrize("function", [np.abs, np.sign])
def test_a_kink_and_a_jump_are_not_smooth(function):
    differences = Differences(lambda point: function(point["x"]), {"x": np.zeros(1)}, np.ones(1), DOUBLE)
    assert not differences.slope({"x": np.ones(1)}).is_smooth
