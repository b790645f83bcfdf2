"""The laws that need no framework, each on a function with a planted fault and on the same function without it."""

import sys

import pytest

EXAMPLE = "np.total(np.array([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0]]), axis=1)"
TEMPLATE = '''
def total(x, axis=None, keepdims=False):
    """
    x : float32, float64 or int64
    """
    {}
    return np.asarray(np.sum(x, axis=axis if x.ndim else None, keepdims=keepdims))
'''
ORACLE = "np.sum(x, axis=axis, keepdims=keepdims)"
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


def test_a_correct_function_passes_all_that_applies_and_skips_the_rest_with_a_reason(hold):
    results = hold("numpy.total", TEMPLATE.format("pass"), EXAMPLE, oracle=ORACLE, counterpart=False)
    passed = {law for law, result in results.items() if result.status == "passed" and result.cases > 3}
    assert passed == {"crash", "dtype", "precision", "shape", "forms", "oracle", "refusal"}
    assert {law: result.reason for law, result in results.items() if law not in passed} == {
        "static": "the package has no static mode",
        "gradient": "the package has no gradients",
        "device": "the CPU is what other devices are compared with",
        "resume": "it is not for this kind of API (function)",
        "shipped": "numpy.total has not shipped",
        "counterpart": "it is stated to have no counterpart",
        "seed": "it is not random",
        "behaviour": "it is not for this kind of API (function)",
    }


@pytest.mark.parametrize(("law", "line", "words"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_found_once_and_its_script_fails_until_it_is_mended(
    hold, exit_status, tmp_path, law, line, words
):
    result = hold("numpy.total", TEMPLATE.format(line), EXAMPLE, law, oracle=ORACLE)[law]
    assert (result.status, len(result.faults)) == ("failed", 1)
    assert words in result.reason
    assert "rfckit" not in result.reproducer.replace(str(tmp_path), "")
    assert exit_status(result.reproducer) != 0
    (tmp_path / "reference.py").write_text("import numpy as np\n" + TEMPLATE.format("pass"))
    assert exit_status(result.reproducer) == 0


def test_a_part_that_is_computed_in_float32_is_found(hold):
    source = "def f(x): return x + np.sin(x.astype({})).astype(x.dtype)"
    narrow, wide = (
        hold("numpy.f", source.format(to), "np.f(np.arange(3.0))", "precision") for to in ("'f'", "x.dtype")
    )
    assert (narrow["precision"].status, wide["precision"].status) == ("failed", "passed")
    assert "some of it has fewer digits" in narrow["precision"].reason


def test_a_flag_that_the_oracle_takes_may_not_be_refused(hold):
    source = TEMPLATE.format("if keepdims: raise ValueError('not yet')")
    assert "not yet" in hold("numpy.total", source, EXAMPLE, "oracle", oracle=ORACLE)["oracle"].reason


CHECKED = '''
def total(x, axis=0):
    """
    x : float32 or float64

    {}:
        TypeError: If x is not of floating point.
        ValueError: If axis is out of range.
    """
    {}
'''
LAX = "return np.sum(np.atleast_1d(x), int(axis) % max(x.ndim, 1))"
STRICT = "return np.sum(np.atleast_1d(x).astype(x.dtype if x.dtype.kind == 'f' else 'no'), axis)"


@pytest.mark.parametrize(
    ("section", "body", "status"), [("Raises", LAX, "failed"), ("Raises", STRICT, "passed"), ("Note", LAX, "passed")]
)
def test_an_error_is_due_only_where_the_docstring_promises_it(hold, exit_status, section, body, status):
    results = hold("numpy.total", CHECKED.format(section, body), EXAMPLE, "dtype", "oracle", oracle="np.sum(x, axis)")
    for result in results.values():
        assert result.status == status
        assert status == "passed" or exit_status(result.reproducer) != 0


def test_one_fault_on_negative_values_is_not_reported_again_for_large_ones(hold):
    result = hold("numpy.twice", "def twice(x): return 2 * abs(x)", "np.twice(np.ones(3))", "oracle", oracle="2 * x")
    assert len(result["oracle"].faults) == 1


def test_a_parameter_that_the_rfc_adds_is_a_remark(hold):
    source = "def sinc(x, twice=False): return np.sinc(x) * (1 + twice)"
    result = hold("numpy.sinc", source, "np.sinc(np.arange(3.0))", "shipped")["shipped"]
    assert (result.status, [remark.why.details["fault"].code for remark in result.remarks]) == (
        "passed",
        ["parameter-not-shipped"],
    )


@pytest.mark.parametrize(("oracle", "status"), [("np.sinc(x)", "skipped"), ("2 * np.sinc(x)", "failed")])
def test_the_shipped_api_is_held_only_to_a_reference_that_meets_its_oracle(hold, oracle, status):
    source, example = "def sinc(x): return 2 * np.sinc(x)", "np.sinc(np.array([0.3, 0.4]))"
    result = hold("numpy.sinc", source, example, "shipped", oracle=oracle, domain={"x": {"low": 0.1, "high": 0.9}})
    assert (result["shipped"].status == "failed", bool(result["shipped"].remarks)) == (
        status == "failed",
        status != "failed",
    )


@pytest.mark.parametrize(("branch", "status"), [("return y", "failed"), ("raise ValueError('not yet')", "passed")])
def test_a_flag_may_be_refused_but_not_by_a_slip(hold, branch, status):
    source = f"def f(x, flip=False):\n    if flip: {branch}\n    return x * 2"
    assert hold("numpy.f", source, "np.f(np.ones(3))", "crash")["crash"].status == status


def test_an_integer_input_is_never_the_remains_of_a_nan(hold):
    source = "import os\ndef same(x):\n    return os.abort() if x.dtype.kind == 'i' and (x < -2**30).any() else x + 0"
    for seed in range(3):
        result = hold("numpy.same", source, "np.same(np.ones(3))", "crash", seed=seed, dtypes=["int32", "int64"])
        assert result["crash"].status == "passed"


def test_the_reproducer_of_a_crash_reads_the_result(hold, exit_status):
    source = """
        import os
        class Damaged(list):
            __iter__ = __repr__ = lambda self: os.abort()
        def f(x):
            return x + 0 if x.size else Damaged()
    """
    assert exit_status(hold("numpy.f", source, "np.f(np.ones(3))", "crash")["crash"].reproducer) < 0


def test_an_index_may_be_unsigned(hold):
    example = "np.pick(np.ones(3), np.array([0, 2], 'uint8'))"
    assert hold("numpy.pick", "def pick(x, indices): return x[indices]", example, "forms")["forms"].status == "passed"


def test_labels_that_are_probabilities_stay_so_along_another_axis(hold):
    source = """
        def loss(x, where, axis=-1):
            x *= 1 + (abs(where.sum(axis) - 1) > 0.01).any()
            return x * where
    """
    example = "np.loss(np.ones((2, 3)), np.array([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]]))"
    assert hold("numpy.loss", source, example, "forms")["forms"].status == "passed"


def test_an_oracle_sees_starred_parameters(hold):
    results = hold("numpy.f", "def f(*xs): return sum(xs)", "np.f(np.ones(3), np.ones(3))", "oracle", oracle="sum(xs)")
    assert results["oracle"].status == "passed"


def test_the_input_is_shrunk_to_the_element_that_matters(hold):
    source = "def twice(x): return np.where(x < -50, x, 2 * x)"
    result = hold("numpy.twice", source, "np.twice(np.ones((3, 40, 5)))", "oracle", oracle="2 * x")
    assert result["oracle"].reason == "twice(x) with x = float64 [-100.0]: it gives [-100.0], and the oracle [-200.0]"


def test_two_causes_are_two_faults(hold):
    line = "x.shape[-1]; keepdims = False"
    assert len(hold("numpy.total", TEMPLATE.format(line), EXAMPLE, "shape")["shape"].faults) == 2


def test_a_wrong_result_is_reported_by_the_law_that_names_its_cause(hold):
    results = hold("numpy.total", TEMPLATE.format("keepdims = False"), EXAMPLE, "shape", "oracle", oracle=ORACLE)
    assert (results["shape"].status, results["oracle"].status) == ("failed", "skipped")
    assert "`shape` reports" in results["oracle"].reason


def test_a_crash_costs_the_other_laws_nothing_but_its_cases(hold):
    results = hold("numpy.total", TEMPLATE.format(FAULTS["crash"][1]), EXAMPLE, oracle=ORACLE)
    assert [law for law, result in results.items() if result.status == "failed"] == ["crash"]
    assert results["oracle"].status == results["shape"].status == "passed"


def test_a_hang_is_a_crash(hold, exit_status):
    source = TEMPLATE.format("while np.isinf(x).any(): pass")
    result = hold("numpy.total", source, EXAMPLE, "crash", settings="doctest.timeout = 0.5")["crash"]
    assert "ran for more than 0.5 s" in result.reason
    assert len(result.faults) == 1
    assert exit_status(result.reproducer) != 0


@pytest.mark.parametrize(("fatal_in", "status"), [(3, "failed"), (None, "passed")])
def test_an_error_that_quotes_an_address_is_tried_in_fresh_interpreters(hold, exit_status, fatal_in, status):
    """The third interpreter in a row stands for one with unlucky addresses."""
    line = f"""import os, sys
    if x.ndim == 0 and sys.argv[0].endswith(("reproducer.py", "script.py")) and len(sys.argv) == {fatal_in}: os.abort()
    if x.ndim == 0: raise IndexError("expected an index below -1753242384")"""
    result = hold("numpy.total", TEMPLATE.format(line), EXAMPLE, "crash")["crash"]
    assert result.status == status
    assert status == "passed" or exit_status(result.reproducer) < 0


@pytest.mark.parametrize(("stated", "status"), [("False", "passed"), ("True", "failed")])
def test_the_oracle_gets_the_defaults_of_the_rfc(hold, stated, status):
    request = {"oracle": ORACLE, "defaults": {"keepdims": stated}}
    assert hold("numpy.total", TEMPLATE.format("pass"), EXAMPLE, "oracle", **request)["oracle"].status == status


BOUNDED = '''
def power(x, n=2):
    """
    Raises:
        ValueError: If n is negative.
    """
    if n < {}: raise ValueError(n)
    return x * len(range(n))
'''


@pytest.mark.parametrize(("least", "status"), [(0, "passed"), (-1, "failed")])
def test_a_number_outside_the_domain_must_be_refused_where_that_is_promised(hold, exit_status, least, status):
    request = {"oracle": "x * n", "domain": {"n": {"low": 0.0}}}
    result = hold("numpy.power", BOUNDED.format(least), "np.power(np.ones(3))", "oracle", **request)["oracle"]
    assert result.status == status
    assert status == "passed" or ("n=-1" in result.reason and exit_status(result.reproducer) == 1)


def test_a_death_that_no_case_repeats_is_neither_a_fault_nor_a_pass(hold, tmp_path):
    mark = str(tmp_path / "died")
    line = f"import os; x.size or os.path.exists({mark!r}) or (open({mark!r}, 'w'), os.abort())"
    result = hold("numpy.total", TEMPLATE.format(line), EXAMPLE, "crash")["crash"]
    assert result.status == "skipped"
    assert "no single case" in result.reason


def test_the_same_seed_gives_the_same_results_and_another_seed_other_inputs(hold):
    def run(seed):
        return hold("numpy.total", TEMPLATE.format("pass"), EXAMPLE, "oracle", oracle=ORACLE, keep=3, seed=seed)

    assert run(1) == run(1) != run(2)


def test_kept_cases_pass_on_their_own_and_fail_on_a_wrong_implementation(hold):
    kept = hold("numpy.total", TEMPLATE.format("pass"), EXAMPLE, "forms", "oracle", oracle=ORACLE, keep=4)
    for law in ("forms", "oracle"):
        code = "\n".join(case.code for case in kept[law].kept)
        exec("import numpy as np\n" + TEMPLATE.format("pass") + code, {})
        with pytest.raises(AssertionError):
            exec("import numpy as np\n" + TEMPLATE.format("x = x + 1") + code, {})


def test_shipped_compares_the_package_with_the_reference(hold):
    example = "np.cumsum(np.array([[1.0, 2.0], [4.0, 3.0]]), axis=0)"
    source = "def cumsum(a, axis=None): return np.add.accumulate(a.ravel() if axis is None else a, {})"
    for against in ("reference", "shipped"):
        right = hold("numpy.cumsum", source.format("axis or 0"), example, "shipped", against=against)["shipped"]
        wrong = hold("numpy.cumsum", source.format("0"), example, "shipped", against=against)["shipped"]
        assert (right.status, wrong.status) == ("passed", "failed")


def test_a_declared_domain_keeps_inputs_inside(hold):
    arguments = "numpy.root", "def root(x): return np.sqrt(np.abs(x))", "np.root(np.array([1.0, 4.0]))", "oracle"
    assert hold(*arguments, oracle="np.sqrt(x)")["oracle"].status == "failed"
    assert hold(*arguments, oracle="np.sqrt(x)", domain={"x": {"low": 0}})["oracle"].status == "passed"


def test_a_listed_choice_is_tried(hold):
    source = '''
    def pick(x, side="low"):
        """
        side : "low" or "high"
        """
        return np.minimum(x, 1)
    '''
    oracle = "{'low': np.minimum, 'high': np.maximum}[side](x, 1)"
    assert (
        "side='high'" in hold("numpy.pick", source, "np.pick(np.arange(3.0))", "oracle", oracle=oracle)["oracle"].reason
    )


def test_an_oracle_runs_in_another_interpreter(hold):
    source, settings = TEMPLATE.format(FAULTS["nan"][1]), f"bench.interpreters.np = '{sys.executable}'"
    result = hold("numpy.total", source, EXAMPLE, "oracle", oracle=ORACLE, settings=settings)["oracle"]
    assert "the oracle nan" in result.reason


@pytest.mark.parametrize(
    ("source", "example", "reason"),
    [
        ("def f(x): return x", "1 + 1", "no example calls it"),
        ("def f(x): return x", "np.f(object())", "no call can be recorded: an argument is a object"),
        (
            "def f(x): return x",
            "import absent\nnp.f(absent.x)",
            "its example raises ModuleNotFoundError: No module named 'absent' before it calls the API",
        ),
        ("def f(x): return np.array('nonsense')", "np.f(np.ones(2))", "its result holds no tensor and no number"),
        ("def f(path): return len(path)", "np.f('a')", "it takes no tensor and returns none"),
    ],
)
def test_without_a_valid_input_nothing_passes(hold, source, example, reason):
    assert {(each.status, each.reason) for each in hold("numpy.f", source, example).values()} == {("skipped", reason)}


def test_an_oracle_that_never_answers_does_not_pass(hold):
    result = hold("numpy.total", TEMPLATE.format("pass"), EXAMPLE, "oracle", oracle="np.summ(x, axis)")["oracle"]
    assert result.status == "failed"
    assert "has no attribute 'summ'" in result.reason


def test_recording_goes_on_after_an_error_a_syntax_error_and_a_crash(hold):
    examples = ["import os; os.abort()", "1 / 0\nthis is （not） Python\nfor n in (2,):\n    np.f(np.ones(n))"]
    assert hold("numpy.f", "def f(x): return x + 1", examples, "forms")["forms"].status == "passed"


def test_a_reference_that_does_not_load_fails_although_a_failure_is_known(hold):
    result = hold(
        "numpy.f", "import absent_module", "np.f(np.ones(2))", "forms", known_failures={"forms": "no excuse"}
    )["forms"]
    assert (result.status, "absent_module" in result.reason) == ("failed", True)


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
