"""The calls that examples give, and the domain that their variations stay in."""

import pytest


def test_an_integer_input_is_never_the_remains_of_a_nan(hold):
    source = "import os\ndef same(x):\n    return os.abort() if x.dtype.kind == 'i' and (x < -2**30).any() else x + 0"
    for seed in range(3):
        result = hold("numpy.same", source, "np.same(np.ones(3))", "crash", seed=seed, dtypes=["int32", "int64"])
        assert result["crash"].status == "passed"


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


@pytest.mark.parametrize(
    ("source", "example", "reason"),
    [
        ("def f(unusual): return unusual", "1 + 1", "no example calls it"),
        ("def f(unusual): return unusual", "np.f(object())", "no call can be recorded: an argument is a object"),
        (
            "def f(unusual): return unusual",
            "import absent\nnp.f(absent.x)",
            "its example raises ModuleNotFoundError: No module named 'absent' before it calls the API",
        ),
        ("def f(x): return np.array('nonsense')", "np.f(np.ones(2))", "its result holds no tensor and no number"),
        ("def f(path): return len(path)", "np.f('a')", "it takes no tensor and returns none"),
    ],
)
def test_without_a_valid_input_nothing_passes(hold, source, example, reason):
    assert {(cell.status, cell.reason) for cell in hold("numpy.f", source, example).values()} == {("skipped", reason)}


def test_recording_goes_on_after_an_error_a_syntax_error_and_a_crash(hold):
    examples = ["import os; os.abort()", "1 / 0\nthis is （not） Python\nfor n in (2,):\n    np.f(np.ones(n))"]
    assert hold("numpy.f", "def f(x): return x + 1", examples, "forms")["forms"].status == "passed"


def test_a_reference_that_does_not_load_fails_although_a_failure_is_known(hold):
    result = hold(
        "numpy.f", "import absent_module", "np.f(np.ones(2))", "forms", known_failures={"forms": "no excuse"}
    )["forms"]
    assert (result.status, "absent_module" in result.reason) == ("failed", True)
