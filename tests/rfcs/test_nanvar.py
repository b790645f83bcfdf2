import warnings

import numpy as np
import paddle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from nanvar import nanstd, nanvar

nan = np.nan
both = pytest.mark.parametrize("function", [nanvar, nanstd])


def in_numpy(function, x, axis=None, unbiased=True, keepdim=False):
    with warnings.catch_warnings(action="ignore"):  # of slices with too few elements
        return getattr(np, function.__name__)(x, axis=axis, ddof=int(unbiased), keepdims=keepdim)


def assert_same(found, wanted, rtol=1e-9):
    np.testing.assert_allclose(np.asarray(found), wanted, rtol=rtol, atol=1e-9, strict=True)


def gradient(function, values, **arguments):
    x = paddle.to_tensor(values, "float64", stop_gradient=False)
    function(x, **arguments).backward()
    return x.grad.numpy()


@st.composite
def reductions(draw):
    shape = draw(arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4))
    x = draw(arrays.arrays("float64", shape, elements=st.floats(-100, 100) | st.just(nan), fill=st.nothing()))
    axis = st.none() | arrays.valid_tuple_axes(len(shape), min_size=1) if shape else st.none()
    return x, {"axis": draw(axis), "unbiased": draw(st.booleans()), "keepdim": draw(st.booleans())}


@both
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(reductions())
def test_agrees_with_numpy(function, reduction):
    x, arguments = reduction
    assert_same(function(paddle.to_tensor(x), **arguments), in_numpy(function, x, **arguments))


@both
@pytest.mark.parametrize("unbiased", [True, False])
@pytest.mark.parametrize(
    ("x", "axis"),
    [
        ([[nan, nan, nan], [1, nan, nan], [1, 2, nan]], 1),
        ([[1, np.inf, nan], [1, 2, 4]], -1),
        (np.arange(24).reshape(2, 3, 4), (2, 0)),
        (3, None),
        (nan, None),
        (np.empty((0, 3)), 0),
        (np.empty((0, 3)), 1),
        (np.empty((2, 0, 3)), None),
    ],
)
def test_edges_agree_with_numpy(function, x, axis, unbiased):
    x = np.asarray(x, "float64")
    assert_same(function(paddle.to_tensor(x), axis, unbiased), in_numpy(function, x, axis, unbiased))
    assert gradient(function, x, axis=axis, unbiased=unbiased).shape == x.shape


@both
def test_axes_follow_paddles_conventions(function):
    x = paddle.to_tensor([[1.0, 2.0], [4.0, 8.0]])
    assert function(x, axis=[]).item() == function(x).item()
    assert [function(x[0, 0], axis, unbiased=False).tolist() for axis in (0, -1)] == [0, 0]


@both
@pytest.mark.parametrize(("dtype", "rtol"), [("float16", 1e-3), ("bfloat16", 1e-2), ("float32", 1e-4)])
def test_narrow_types_keep_their_dtype_and_do_not_overflow(function, dtype, rtol):
    x = paddle.to_tensor(np.random.default_rng(0).normal(1000, 30, 70_000)).astype(dtype)
    found = function(x)
    assert found.dtype == x.dtype
    assert_same(found.astype("float64"), in_numpy(function, x.astype("float64").numpy()), rtol)


@both
@pytest.mark.parametrize("unbiased", [True, False])
@pytest.mark.parametrize("axis", [None, 1, (0, 2)])
def test_gradient_agrees_with_finite_differences_of_numpy(function, axis, unbiased):
    x = np.random.default_rng(0).normal(size=(2, 5, 3))
    x.flat[::7] = nan
    wanted = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        step = np.zeros_like(x)
        step[index] = 1e-5
        above, below = (in_numpy(function, x + sign * step, axis, unbiased).sum() for sign in (1, -1))
        wanted[index] = (above - below) / 2e-5
    assert_same(gradient(function, x, axis=axis, unbiased=unbiased), wanted, rtol=1e-6)


@both
def test_slices_that_are_too_short_or_constant_have_no_gradient(function):
    found = gradient(function, [[nan, nan, nan], [5, nan, nan], [2, 2, nan], [1, 3, nan]], axis=1)
    slope = 2 if function is nanvar else 0.5**0.5
    assert_same(found, np.array([[0, 0, 0], [0, 0, 0], [0, 0, 0], [-slope, slope, 0]], "float64"))


@both
def test_static_mode_with_an_unknown_batch_size(function):
    values = np.array([[1, 2, nan], [nan, nan, nan], [1, 5, 6]])
    paddle.enable_static()
    try:
        with paddle.static.program_guard(paddle.static.Program()):
            x = paddle.static.data("x", [-1, 3], "float64")
            x.stop_gradient = False
            output = function(x, axis=1)
            fetch = [output, *paddle.static.gradients(output, x)]
            found, slopes = paddle.static.Executor().run(feed={"x": values}, fetch_list=fetch)
    finally:
        paddle.disable_static()
    assert_same(found, in_numpy(function, values, 1))
    assert_same(slopes, gradient(function, values, axis=1))


@both
@pytest.mark.parametrize(
    ("axis", "error"), [(2, ValueError), (-3, ValueError), ([1, -1], ValueError), (1.0, TypeError), ("0", TypeError)]
)
def test_rejects_a_bad_axis(function, axis, error):
    with pytest.raises(error, match="axis"):
        function(paddle.ones([2, 2]), axis)


@both
def test_rejects_what_is_no_float_tensor(function):
    for x in (paddle.to_tensor([1, 2]), paddle.to_tensor([1j]), [1.0, 2.0]):
        with pytest.raises(TypeError, match="floating-point tensor"):
            function(x)
