"""What becomes of a case: shrinking, one report for each cause, the seed, and the cases that are kept."""

import pytest


def test_one_fault_on_negative_values_is_not_reported_again_for_large_ones(hold):
    result = hold("numpy.twice", "def twice(x): return 2 * abs(x)", "np.twice(np.ones(3))", "oracle", oracle="2 * x")
    assert len(result["oracle"].faults) == 1


def test_the_input_is_shrunk_to_the_element_that_matters(hold):
    source = "def twice(x): return np.where(x < -50, x, 2 * x)"
    result = hold("numpy.twice", source, "np.twice(np.ones((3, 40, 5)))", "oracle", oracle="2 * x")
    assert result["oracle"].reason == "twice(x) with x = float64 [-100.0]: it gives [-100.0], and the oracle [-200.0]"


def test_two_causes_are_two_faults(hold, total):
    line = "x.shape[-1]; keepdims = False"
    assert len(hold("numpy.total", total.source(line), total.example, "shape")["shape"].faults) == 2


def test_a_wrong_result_is_reported_by_the_law_that_names_its_cause(hold, total):
    results = hold(
        "numpy.total", total.source("keepdims = False"), total.example, "shape", "oracle", oracle=total.oracle
    )
    assert (results["shape"].status, results["oracle"].status) == ("failed", "skipped")
    assert "`shape` reports" in results["oracle"].reason


def test_the_same_seed_gives_the_same_results_and_another_seed_other_inputs(hold, total):
    def run(seed):
        return hold(
            "numpy.total", total.source("pass"), total.example, "oracle", oracle=total.oracle, keep=3, seed=seed
        )

    assert run(1) == run(1) != run(2)


def test_kept_cases_pass_on_their_own_and_fail_on_a_wrong_implementation(hold, total):
    kept = hold("numpy.total", total.source("pass"), total.example, "forms", "oracle", oracle=total.oracle, keep=4)
    for law in ("forms", "oracle"):
        code = "\n".join(case.code for case in kept[law].kept)
        exec("import numpy as np\n" + total.source("pass") + code, {})
        with pytest.raises(AssertionError):
            exec("import numpy as np\n" + total.source("x = x + 1") + code, {})
