"""The law `crash`: deaths, hangs and accidents, and what they cost the other laws."""

import sys

import pytest

from rfckit.workers.worker import Worker


@pytest.mark.parametrize(("branch", "status"), [("return y", "failed"), ("raise ValueError('not yet')", "passed")])
def test_a_flag_may_be_refused_but_not_by_a_slip(hold, branch, status):
    source = f"def f(x, flip=False):\n    if flip: {branch}\n    return x * 2"
    assert hold("numpy.f", source, "np.f(np.ones(3))", "crash")["crash"].status == status


def test_the_reproducer_of_a_crash_reads_the_result(hold, exit_status):
    source = """
        import os
        class Damaged(list):
            __iter__ = __repr__ = lambda self: os.abort()
        def f(x):
            return x + 0 if x.size else Damaged()
    """
    assert exit_status(hold("numpy.f", source, "np.f(np.ones(3))", "crash")["crash"].reproducer) < 0


def test_a_crash_costs_the_other_laws_nothing_but_its_cases(hold, total):
    results = hold(
        "numpy.total", total.source("if x.size == 0: import os; os.abort()"), total.example, oracle=total.oracle
    )
    assert [law for law, result in results.items() if result.status == "failed"] == ["crash"]
    assert results["oracle"].status == results["shape"].status == "passed"


def test_a_hang_is_a_crash(hold, total, exit_status):
    source = total.source("while np.isinf(x).any(): pass")
    result = hold("numpy.total", source, total.example, "crash", settings="doctest.timeout = 0.5")["crash"]
    assert "ran for more than 0.5 s" in result.reason
    assert len(result.faults) == 1
    assert exit_status(result.reproducer) != 0


@pytest.mark.parametrize(("fatal_in", "status"), [(3, "failed"), (None, "passed")])
def test_an_error_that_quotes_an_address_is_tried_in_fresh_interpreters(hold, total, exit_status, fatal_in, status):
    """The third interpreter in a row stands for one with unlucky addresses."""
    line = f"""import os, sys
    if x.ndim == 0 and sys.argv[0].endswith(("reproducer.py", "script.py")) and len(sys.argv) == {fatal_in}: os.abort()
    if x.ndim == 0: raise IndexError("expected an index below -1753242384")"""
    result = hold("numpy.total", total.source(line), total.example, "crash")["crash"]
    assert result.status == status
    assert status == "passed" or exit_status(result.reproducer) < 0


def test_a_death_that_no_case_repeats_is_neither_a_fault_nor_a_pass(hold, total, tmp_path):
    mark = str(tmp_path / "died")
    line = f"import os; x.size or os.path.exists({mark!r}) or (open({mark!r}, 'w'), os.abort())"
    result = hold("numpy.total", total.source(line), total.example, "crash")["crash"]
    assert result.status == "skipped"
    assert "no single case" in result.reason


def test_being_slow_on_the_one_large_case_is_no_hang(hold, total):
    source = total.source("while x.size > 1000: pass")
    result = hold("numpy.total", source, total.example, "crash", settings="doctest.timeout = 0.5")["crash"]
    assert (result.status, result.discarded) == ("passed", 1)


def test_only_the_first_crash_ends_a_job_and_a_later_hang_is_still_seen(hold, total, monkeypatch):
    outcomes, run = [], Worker.run
    monkeypatch.setattr(Worker, "run", lambda worker, job: outcomes.append(run(worker, job)) or outcomes[-1])
    line = """import os
    if x.size == 0 or x.ndim > 3: os.abort()
    while np.isinf(x).any(): pass"""
    result = hold("numpy.total", total.source(line), total.example, "crash", settings="doctest.timeout = 0.5")["crash"]
    reasons = " ".join(fault.reason for fault in result.faults)
    assert "SIGABRT" in reasons
    assert "ran for more than 0.5 s" in reasons
    assert sys.platform != "linux" or sum("SIGABRT" in str(outcome.ending) for outcome in outcomes) == 1
