"""The laws that need no framework, each on a function with a planted fault and on the same function without it."""

import pytest

FAULTS = {
    "crash": ("crash", "if x.size == 0: import os; os.abort()", "SIGABRT"),
    "exit": ("crash", "if x.size == 0: raise SystemExit", "it calls sys.exit"),
    "promised dtype": ("dtype", "if x.dtype == 'int64': raise TypeError('bad dtype')", "int64 is promised"),
    "widened result": ("dtype", "x = x.astype('float64') if x.dtype == 'float32' else x", "the result is float64"),
    "narrow float64": ("precision", "x = x.astype('float32').astype(x.dtype)", "fewer digits"),
    "overflow": ("precision", "x = np.where(np.isinf(np.exp(x)), np.inf, x).astype(x.dtype)", "float32 gives inf"),
    "0-D": ("shape", "x.shape[-1]", "IndexError"),
    "empty": ("shape", "1 / x.size", "ZeroDivisionError"),
    "negative axis": ("shape", "axis = 0 if axis == -1 else axis", "the negative axis gives"),
    "keepdim": ("shape", "keepdims = False", "keepdims=True gives the shape"),
    "layout": ("shape", "x = x.ravel('K').reshape(x.shape)", "a transposed view gives"),
    "changed input": ("forms", "x, kept = x.copy(), x; kept[...] = 0", "after the call, x gives"),
    "nan": ("oracle", "x = np.where(np.isnan(x), 0, x).astype(x.dtype)", "the oracle nan"),
}


def test_a_correct_function_passes_all_that_applies_and_skips_the_rest_with_a_reason(hold, total):
    results = hold("numpy.total", total.source("pass"), total.example, oracle=total.oracle, counterpart=False)
    passed = {law for law, result in results.items() if result.status == "passed" and result.cases > 3}
    assert passed == {"crash", "dtype", "precision", "shape", "forms", "oracle", "refusal"}
    assert {law: result.reason for law, result in results.items() if law not in passed} == {
        "static": "the package has no static mode",
        "gradient": "the package has no gradients",
        "device": "the CPU is what other devices are compared with",
        "resume": "it is not for this kind of API (`function`)",
        "shipped": "numpy.total has not shipped",
        "counterpart": "it is stated to have no counterpart",
        "seed": "it is not random",
        "behaviour": "it is not for this kind of API (`function`)",
    }


@pytest.mark.parametrize(("law", "line", "words"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_found_once_and_its_script_fails_until_it_is_mended(
    hold, total, exit_status, tmp_path, law, line, words
):
    result = hold("numpy.total", total.source(line), total.example, law, oracle=total.oracle)[law]
    assert (result.status, len(result.faults)) == ("failed", 1)
    assert words in result.reason
    assert "rfckit" not in result.reproducer.replace(str(tmp_path), "")
    assert exit_status(result.reproducer) != 0
    (tmp_path / "reference.py").write_text("import numpy as np\n" + total.source("pass"))
    assert exit_status(result.reproducer) == 0


def test_a_part_that_is_computed_in_float32_is_found(hold):
    source = "def f(x): return x + np.sin(x.astype({})).astype(x.dtype)"
    narrow, wide = (
        hold("numpy.f", source.format(to), "np.f(np.arange(3.0))", "precision") for to in ("'f'", "x.dtype")
    )
    assert (narrow["precision"].status, wide["precision"].status) == ("failed", "passed")
    assert "some of it has fewer digits" in narrow["precision"].reason


@pytest.mark.parametrize(
    ("body", "example"),
    [
        ("return x + np.random.random(x.shape).astype(x.dtype)", "np.ones((2, 3))"),
        ("return np.linalg.inv(x)", "np.array([[1.0, 2.0], [2.0001, 4.0]])"),
        ("return np.sqrt(np.sum(x * x, keepdims=True))", "np.array([3.0, 4.0])"),
        (
            "w, v = np.linalg.eigh(x); return w, v * (-1 if x.dtype == 'float32' else 1)",
            "np.array([[2.0, 1.0], [1.0, 3.0]])",
        ),
        ("if x.ndim == 0: raise ValueError('x must have rank 1 or more')\n    return x * 2", "np.ones(3)"),
        ("return np.round(x, 5)", "np.array([0.4, 0.7])"),
    ],
    ids=[
        "random",
        "ill-conditioned",
        "overflow at 1e20",
        "sign of an eigenvector",
        "rank refused clearly",
        "staircase",
    ],
)
def test_a_disagreement_that_is_no_fault_raises_no_alarm(hold, body, example):
    results = hold("numpy.f", f"def f(x):\n    {body}", f"np.f({example})")
    assert [result.reason for result in results.values() if result.status == "failed"] == []
    assert results["crash"].status == "passed"
