import numpy as np
import pytest

from rfckit.bench.remote.compare import compare_all
from rfckit.bench.remote.inputs import make_input
from rfckit.reports.words import said

nan, inf = np.nan, np.inf


def compare(found, wanted, rtol=1e-3, atol=1e-6, random=False):
    return compare_all({"output": np.array(found)}, {"output": np.array(wanted)}, rtol, atol, random=random)


@pytest.mark.parametrize("values", [[1.0, nan, inf, -inf, 0.0], [], 3.0, [True], [1 + 2j], [2**62]])
def test_equal_arrays_agree_without_any_tolerance(values):
    assert compare(values, values, 0, 0) == (0, None)


def test_a_difference_within_tolerance_is_still_measured():
    assert compare([1000.5, 5e-7], [1000.0, 0.0]) == (0.5, None)


@pytest.mark.parametrize(
    ("found", "wanted", "diff", "problem"),
    [
        # The largest difference is within tolerance, so it is not the worst element.
        ([[1000.5, 1.25]], [[1000.0, 1.0]], 0.5, "output[0, 1] is 1.25, and the reference's 1.0; 1 of 2 elements"),
        (1.0, 0.0, 1, "output is 1.0, and the reference's 0.0"),
        ([1.0, nan], [1.0, 2.0], None, "output[1] is nan, and the reference's 2.0; the nan pattern differs in 1 of 2"),
        ([0.0], [nan], None, "nan pattern"),
        ([1e300], [inf], None, "without bound"),
        ([-inf], [inf], None, "without bound"),
        ([[1.0]], [1.0], None, "output has shape [1, 1], and the reference's [1]"),
        ([1 + 1j], [1 + 0j], 1, "is (1+1j)"),
        ([100001], [100000], 1, "is 100001"),
        ([0, 2**62 + 1], [0, 2**62], 0, "output[1]"),
        (np.uint8([1]), np.uint8([2]), 1, "is 1"),
        ([True], [False], 1, "is True"),
    ],
)
def test_differences_name_the_worst_element(found, wanted, diff, problem):
    verdict = compare(found, wanted)
    assert verdict.diff == diff
    assert problem in said(verdict.problem, "en")


def test_without_tolerance_the_largest_difference_is_the_worst():
    assert "output[1]" in said(compare([1.5, 9.0], [1.0, 1.0], 0, 0).problem, "en")


def test_a_random_case_is_held_to_its_shapes_alone():
    assert compare([1.0], [3.0], random=True) == (2, None)
    assert "shape" in said(compare([1.0], [1.0, 2.0], random=True).problem, "en")


def test_the_number_of_outputs_must_match():
    one = np.zeros(1)
    verdict = compare_all({"output": one}, {"output 0": one, "output 1": one}, 0, 0, random=False)
    assert said(verdict.problem, "en") == "gives 1 output, and the reference 2"


@pytest.mark.parametrize("dtype", ["float16", "float64", "complex64", "int32", "uint8", "bool"])
@pytest.mark.parametrize("shape", [(), (0, 2), (50, 4)])
def test_inputs_have_their_shape_and_dtype(dtype, shape):
    array = make_input("x", {"shape": shape, "dtype": dtype, "low": 0, "high": 5, "nan": 0}, 0)
    assert (type(array), array.shape, array.dtype) == (np.ndarray, shape, dtype)
    assert ((array.real >= 0) & (array.real <= 5)).all()


def test_inputs_depend_on_name_and_seed_alone():
    spec = {"shape": [4000], "dtype": "float32", "low": -1, "high": 1, "nan": 0.25}
    first, again, other_name, other_seed = (
        make_input(name, spec, seed) for name, seed in zip("xxyx", [0, 0, 0, 1], strict=True)
    )
    assert first.tobytes() == again.tobytes()
    assert len({first.tobytes(), other_name.tobytes(), other_seed.tobytes()}) == 3
    assert np.isnan(first).mean() == pytest.approx(0.25, abs=0.03)
