"""Every call gets the same input, and a wrong dtype or gradient fails."""

import random

import numpy as np
import pytest

from rfckit.bench.remote.slopes import compare_slopes, measure_slopes

CHANGES = ["x.sort()", "x *= 2", "x[0] = 7", "x[...] = x[::-1].copy()", "sizes.append(1)", "sizes[0].pop()"]


def test_each_call_gets_the_same_input(write_rfc, bench, tmp_path):
    """The judge is the calls' own log of what they were given. Some begin to change it only after a few calls."""
    chooser, log = random.Random(0), tmp_path / "log"
    calls = [
        f'[implementations.{name}]\nframework = "numpy"\nsetup = "calls = []"\ncall = """\n'
        f"print(x.tolist(), sizes, file=open({str(log)!r}, 'a'), flush=True)\ncalls.append(1)\n"
        f'if len(calls) > {chooser.randrange(3)}: {change}\n0"""'
        for name, change in zip(["reference", *"abcde"], chooser.sample(CHANGES, 6), strict=True)
    ]
    case = '[[cases]]\nname = "c"\ninputs.x = { shape = [5] }\narguments.sizes = [[1, 2, 3, 4, 5, 6]]\n'
    write_rfc(case + "\n".join(calls))
    assert bench()[0] == 0
    given = log.read_text().splitlines()
    assert (len(given), len(set(given))) == (6 * 5, 1)


@pytest.mark.paddle
def test_a_wrong_dtype_and_gradient_both_fail_against_numpy(write_rfc, bench, tmp_path):
    case = '[[cases]]\nname = "c"\ninputs.x = { shape = [4] }\nbackward = true\n'
    write_rfc(case + '[implementations]\nreference = "paddle.twice(x)"\nnumpy = "2 * x"', "paddle")
    (tmp_path / "twice.py").write_text("def twice(x):\n    return (x + x.detach()).astype('float64')\n")
    status, found, _ = bench()
    dtype, gradient = found["numpy"]["reason"].split("\n")
    assert (status, dtype) == (1, "output has dtype float32, and the reference's float64")
    assert gradient.startswith("the reference's gradient of x gives the slope")


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("function", "derivative"),
    [(np.exp, np.exp), (np.sin, np.cos), (np.abs, np.sign), (lambda x: x.astype("float32") ** 2, lambda x: 2 * x)],
)
def test_finite_differences_agree_with_calculus(seed, function, derivative):
    generator = np.random.default_rng(seed)
    shape = [(), (3,), (20, 30)][seed % 3]
    x, weight = (np.asarray(generator.uniform(low, 2, shape), "float32") for low in (-2, 0.5))
    slopes = measure_slopes(lambda inputs: [np.asarray(function(inputs["x"]))], {"x": x}, "x", [weight], seed)
    right = np.asarray(derivative(x) * weight)
    assert compare_slopes("x", right, slopes, seed, 1e-5) == []
    assert compare_slopes("x", right / 2, slopes, seed, 1e-5)


def test_a_kink_gives_no_verdict():
    slopes = measure_slopes(lambda inputs: [np.abs(inputs["x"])], {"x": np.zeros(3)}, "x", [np.ones(3)], 0)
    assert compare_slopes("x", np.ones(3), slopes, 0, 1e-5) is None
