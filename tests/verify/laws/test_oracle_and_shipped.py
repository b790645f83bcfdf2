"""The laws `oracle` and `shipped`, which hold an API to what its RFC declares or implements."""

import sys

import pytest


def test_a_flag_that_the_oracle_takes_may_not_be_refused(hold, total):
    source = total.source("if keepdims: raise ValueError('not yet')")
    assert "not yet" in hold("numpy.total", source, total.example, "oracle", oracle=total.oracle)["oracle"].reason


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
def test_an_error_is_due_only_where_the_docstring_promises_it(hold, total, exit_status, section, body, status):
    results = hold(
        "numpy.total", CHECKED.format(section, body), total.example, "dtype", "oracle", oracle="np.sum(x, axis)"
    )
    for result in results.values():
        assert result.status == status
        assert status == "passed" or exit_status(result.reproducer) != 0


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


def test_an_oracle_sees_starred_parameters(hold):
    results = hold("numpy.f", "def f(*xs): return sum(xs)", "np.f(np.ones(3), np.ones(3))", "oracle", oracle="sum(xs)")
    assert results["oracle"].status == "passed"


@pytest.mark.parametrize(("stated", "status"), [("False", "passed"), ("True", "failed")])
def test_the_oracle_gets_the_defaults_of_the_rfc(hold, total, stated, status):
    request = {"oracle": total.oracle, "defaults": {"keepdims": stated}}
    assert hold("numpy.total", total.source("pass"), total.example, "oracle", **request)["oracle"].status == status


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


def test_shipped_compares_the_package_with_the_reference(hold):
    example = "np.cumsum(np.array([[1.0, 2.0], [4.0, 3.0]]), axis=0)"
    source = "def cumsum(a, axis=None): return np.add.accumulate(a.ravel() if axis is None else a, {})"
    for against in ("reference", "shipped"):
        right = hold("numpy.cumsum", source.format("axis or 0"), example, "shipped", against=against)["shipped"]
        wrong = hold("numpy.cumsum", source.format("0"), example, "shipped", against=against)["shipped"]
        assert (right.status, wrong.status) == ("passed", "failed")


def test_an_oracle_runs_in_another_interpreter(hold, total):
    source, settings = (
        total.source("x = np.where(np.isnan(x), 0, x).astype(x.dtype)"),
        f"bench.interpreters.np = '{sys.executable}'",
    )
    result = hold("numpy.total", source, total.example, "oracle", oracle=total.oracle, settings=settings)["oracle"]
    assert "the oracle nan" in result.reason


def test_an_oracle_that_never_answers_does_not_pass(hold, total):
    result = hold("numpy.total", total.source("pass"), total.example, "oracle", oracle="np.summ(x, axis)")["oracle"]
    assert result.status == "failed"
    assert "has no attribute 'summ'" in result.reason
