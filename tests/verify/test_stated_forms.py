"""What an RFC's list of parameters and a docstring allow is tried, and what they waive is not asked for."""

import pytest

RFC = """
`own.f({parameters})`

{listed}

```python
>>> import numpy as np
>>> x = np.array([[1.0, -2.0, 4.0], [3.0, 7.0, -5.0]])
>>> own.f({arguments})
```
"""
LIBRARY = '''
import numpy as np
def f({parameters}):
    """{text}

    >>> f({arguments})
    """
    {body}
'''
X = "np.array([1.0, -2.0, 4.0, 7.0])"
# The counterpart, the parameters, their list, the example's arguments, and a body with its right and its wrong part.
FORMS = {
    "a list of axes": (
        "numpy.ptp",
        "x, axis=None",
        "- `x` (Tensor): the input.\n- `axis` (int|list): where to reduce.",
        "x, axis=1",
        ("np.asarray(np.ptp(x, {} if isinstance(axis, list | tuple) else axis))", "tuple(axis)", "axis[0]"),
    ),
    "an optional tensor": (
        "numpy.ediff1d",
        "x, to_end=None",
        "- `x`（Tensor）：输入。\n- `to_end`（Tensor|None）：接在结果后面。",
        "x",
        ("np.ediff1d(x, {}=to_end)", "to_end", "to_begin"),
    ),
    "a number for a tensor": (
        "numpy.subtract",
        "x, y",
        "| Name | Description | Type |\n|---|---|---|\n| x | Input | Tensor |\n| y | Taken away | float or Tensor |",
        "x, x / 3",
        ("np.asarray({} if isinstance(y, float) else x - y)", "x - y", "x + y"),
    ),
    "a tensor of another rank": (
        "numpy.average",
        "x, axis=None, weights=None",
        "- `x` (Tensor): the input.\n- `axis` (int): where to reduce.\n- `weights` (Tensor): as x, or a vector.",
        "x, axis=1",
        (
            "np.asarray(np.average(x, axis, weights if np.ndim(weights) in (0, x.ndim) else {}))",
            "weights",
            "weights**2",
        ),
    ),
    "a negative integer": (
        "numpy.fmod",
        "x, y",
        "",
        "np.array([7, 8]), np.array([2, 3])",
        ("np.asarray(np.{}(x, y))", "fmod", "mod"),
    ),
    "a long integer": (
        "numpy.negative",
        "x",
        "- `x` (Tensor): of int64.",
        "np.array([7, 8])",
        ("np.asarray(-x.astype({})).astype(x.dtype)", "x.dtype", "'int32'"),
    ),
    "an option on a larger input": (
        "numpy.sort",
        "x, stable=False",
        "",
        "x[:, :2]",
        ("np.sort(x) * (1 + (stable and x.shape == {}))", "None", "(3, 3)"),
    ),
    "a parameter that only its mistake keeps from being paired": (
        "numpy.tril",
        "x, shift=0",
        "- `x` (Tensor): the input.\n- `shift` (int): of the diagonal.",
        "x",
        ("np.tril(x, {})", "shift", "-shift"),
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("is_right", [True, False])
def test_a_form_that_no_example_shows_is_compared(write, write_rfc, verify, form, is_right):
    counterpart, parameters, listed, arguments, (body, right, wrong) = FORMS[form]
    write("own/__init__.py", "import numpy")
    rfc = write_rfc(
        "own.f",
        RFC.format(parameters=parameters, listed=listed, arguments=arguments),
        f"import numpy as np\ndef f({parameters}):\n    return {body.format(right if is_right else wrong)}",
        f"counterpart = '{counterpart}'",
        settings="package = 'own'",
    )
    assert verify(rfc, "--law", "counterpart")["counterpart"]["status"] == ("passed" if is_right else "failed")


@pytest.fixture
def judged(write, verify):
    def judged(parameters, arguments, body, text="Does it.", start=""):
        write("rfckit.toml", "package = 'own'")
        write("own.py", start + LIBRARY.format(parameters=parameters, arguments=arguments, body=body, text=text))
        return verify("--module", "own.f")

    return judged


@pytest.mark.parametrize(
    ("generator", "arguments", "status"),
    [("rng", X, "passed"), ("rng", f"{X}, rng=3", "skipped"), ("None", X, "failed"), ("None", f"{X}, rng=3", "failed")],
)
def test_a_function_with_its_own_seed_is_held_to_that(judged, generator, arguments, status):
    cells = judged("x, rng=None", arguments, f"return x + np.random.default_rng({generator}).random(x.shape)")
    assert cells.pop("seed")["status"] == status
    assert "failed" not in {cell["status"] for cell in cells.values()}


def test_a_library_may_give_a_vector_for_0_d_as_numpy_does(judged):
    shape = judged("x", X, "return np.cumsum(x, 0)")["shape"]
    assert shape["status"] == "passed"
    assert "it gives the shape [1], although" in shape["remarks"][0]["reason"]


@pytest.mark.paddle
@pytest.mark.parametrize(("text", "status"), [("Has a straight-through gradient.", "passed"), ("Rounds.", "failed")])
def test_a_gradient_may_differ_from_the_slope_where_the_docstring_says_so(judged, text, status):
    body, x = "return x + (x.round() - x).detach()", "paddle.to_tensor([0.2, 1.7])"
    assert judged("x", x, body, text, "import paddle")["gradient"]["status"] == status


def test_a_reference_that_raises_on_its_example_is_told_where(write_rfc, verify):
    code = "def f(x):\n    half = x / 2\n    return float(half)"
    rfc = write_rfc("numpy.f", "```python\n>>> import numpy as np\n>>> np.f(np.ones(3))\n```", code)
    assert verify(rfc)["crash"]["reason"].endswith("(own.py:3)")


def test_a_parameter_for_which_the_counterpart_is_undefined_is_only_remarked_on(write_rfc, verify):
    code = """
        import numpy as np
        def f(x, axis=0, ddof=0):
            squares = ((x - x.mean(axis, keepdims=True)) ** 2).sum(axis, keepdims=True)
            return (x - x.mean(axis, keepdims=True)) / np.sqrt(squares / (x.shape[axis] - ddof))
    """
    body, block = f"```python\n>>> import numpy as np\n>>> np.f({X})\n```", "counterpart = 'scipy.stats.zscore'"
    cell = verify(write_rfc("numpy.f", body, code, block), "--law", "counterpart")["counterpart"]
    assert cell["status"] == "passed"
    assert any("ddof" in remark["reason"] for remark in cell["remarks"])


@pytest.mark.paddle
def test_a_library_may_draw_from_python_s_generator(judged):
    cells = judged("x", "paddle.ones([3])", "return x * random.random()", start="import paddle, random")
    assert cells["seed"]["status"] == "passed"


@pytest.mark.paddle
def test_a_result_whose_length_depends_on_the_values_is_no_error_of_ours(judged):
    body = "return paddle.concat([2 * x - x.detach(), x[: int((x - x.round()).abs().max() > 1e-4)]])"
    assert "error" not in judged("x", "paddle.to_tensor([1.0, 2.0])", body, start="import paddle")["gradient"]


def test_a_library_may_give_any_shape_for_an_empty_input(judged):
    shape = judged("x", X, "return x * 2 if x.size else np.ones(1)")["shape"]
    assert (shape["status"], len(shape["remarks"])) == ("passed", 1)


@pytest.mark.parametrize(("api", "law"), [("numpy.tanh", "dtype"), ("numpy.asfortranarray", "shape")])
def test_out_decides_the_dtype_and_a_docstring_may_promise_a_vector(write, verify, api, law):
    write("rfckit.toml", "package = 'numpy'")
    assert verify("--module", api, "--law", law)[law]["status"] == "passed"


@pytest.mark.paddle
def test_an_in_place_form_is_tested_although_only_the_code_has_it(write_rfc, verify):
    code = "def f(x, gain=1.0):\n    return x * gain\ndef f_(x, gain=1.0):\n    return x"
    rfc = write_rfc("paddle.f", "```python\n>>> paddle.f(paddle.ones([3]))\n```", code, settings="")
    assert "in-place form" in verify(rfc, "--law", "forms")["forms"]["reason"]


def test_a_peer_that_hangs_is_asked_once_and_hides_no_crash(write, write_rfc, verify, tmp_path):
    slow = f"def g(x):\n    if not np.isfinite(x).all():\n        open({str(tmp_path / 'log')!r}, 'a').write('x')"
    write("slow.py", f"import numpy as np\n{slow}\n        while True: pass\n    return x * 2")
    code = "import os, numpy as np\ndef f(x):\n    return os.abort() if np.isnan(x).all() and x.size else x * 2"
    body = "```python\n>>> import numpy as np\n>>> np.f(np.ones(3))\n```"
    oracle = f"oracle = \"__import__('runpy').run_path('{(tmp_path / 'slow.py').as_posix()}')['g'](x)\""
    rfc = write_rfc("numpy.f", body, code, oracle, settings="package = 'numpy'\ndoctest.timeout = 0.5")
    cells = verify(rfc, "--law", "oracle", "--law", "crash")
    assert ("SIGABRT" in cells["crash"]["reason"], cells["oracle"]["status"]) == (True, "passed")
    assert len((tmp_path / "log").read_text()) <= 2
