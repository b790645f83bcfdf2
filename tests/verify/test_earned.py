"""A pass is earned, and so is blame."""

import json

import pytest

from rfckit.findings import Text
from rfckit.reports.words import templates
from rfckit.verify.registry import law_names

EXAMPLE = "```python\n>>> numpy.f(numpy.array({}))\n```"
PLAIN = "[[1.0, -2.0, 3.0], [0.5, 4.0, -6.0]], 'float32'"
# Each function of one law calls a method that does not exist, before or in place of what it does.
SABOTAGE = """
import dataclasses
from rfckit.verify.registry import CHECKS, Inputs

for name, check in CHECKS.items():
    if check.law == {law!r}:
        def run(script, case):
            script.has_judged = True
            script.asert_close()
        CHECKS[name] = dataclasses.replace(check, run=run, kinds=(), variants=None)
"""
PLUG_IN = """
from rfckit.reasons import in_own_words
from rfckit.verify.registry import kind, law

@kind("counter", "own.Counter", is_stepped=True)
def counter(script, case, callee):
    script.run(f"it = {case.constructor(callee)}")
    return "np.array([it.next() for _ in range(5)])"

@law("rising", kinds=["counter"])
def rises(script, case):
    script.call("got", case)
    script.check("(np.diff(got) > 0).all()", "value", in_own_words("it does not rise", "它没有递增"))
"""
COUNTER = '''
class Counter:
    def __init__(self, start=1):
        self.n = start
    def next(self):
        self.n += 1
        return self.n
class Stuck(Counter):
    """>>> Stuck(4)"""
    def next(self):
        return min(super().next(), 6)
class Sound(Counter):
    """>>> Sound(4)"""
'''


@pytest.fixture
def oracle_on(write_rfc, verify):
    def run(body, oracle, example=PLAIN, *arguments, more=""):
        code = f"import numpy as np\ndef f(x): return {body}"
        write_rfc("numpy.f", EXAMPLE.format(example), code, f'oracle = "{oracle}"\n{more}')
        return verify("--law", "oracle", *arguments)["oracle"]

    return run


@pytest.mark.parametrize("law", law_names())
def test_a_bug_in_a_law_is_named_and_is_no_pass(law, write_rfc, write, run_cli, monkeypatch):
    write_rfc("numpy.f", EXAMPLE.format(PLAIN), "def f(x): return -x", 'oracle = "-x"\ncounterpart = "numpy.negative"')
    write("sabotage.py", SABOTAGE.format(law=law))
    monkeypatch.setattr("rfckit.verify.row.plug_in_modules", lambda: ("sabotage",))
    status, out, err = run_cli("verify", "--law", law, "--format", "json")
    assert (status, [cell["status"] for cell in json.loads(out)["results"]]) == (2, ["skipped"])
    assert f"numpy.f: `{law}`" in err
    assert "asert_close" in err


def test_a_run_in_which_no_law_judged_anything_is_no_pass(write_rfc, run_cli):
    status, _, err = run_cli("verify", write_rfc("numpy.unwritten"))
    assert (status, "no law judged anything" in err) == (2, True)


def test_no_verdict_depends_on_the_words_of_a_message(oracle_on, monkeypatch):
    def statuses():
        return [oracle_on("2 * x", oracle)["status"] for oracle in ("2 * x", "3 * x", "np.absent(x)", "2 * y")]

    before = statuses()
    for code in templates():
        monkeypatch.setitem(templates(), code, Text("reworded", "改写"))
    assert statuses() == before == ["passed", "failed", "failed", "failed"]


@pytest.mark.parametrize(
    ("body", "oracle", "example"),
    [
        ("np.floor(x + 0.5)", "np.sign(x) * np.floor(np.abs(x) + 0.5)", "[0.5, 1000.2, -1.5]"),
        ("(x * x).mean(-1) - x.mean(-1) ** 2", "np.var(x, -1)", PLAIN),
        ("(x >= 0).astype(x.dtype)", "x >= 0", PLAIN),
        ("x.argmax().astype(x.dtype)", "x.argmax()", PLAIN),
        ("x * 1e-12", "x * 2e-12", PLAIN),
        ("None if x.size == 1 else x * 2", "x * 2", PLAIN),
    ],
    ids=["a jump in the example", "cancellation", "floats for bools", "a float for an index", "tiny", "None"],
)
def test_wrong_code_does_not_excuse_itself(oracle_on, body, oracle, example):
    assert oracle_on(body, oracle, example)["status"] == "failed"


@pytest.mark.parametrize(
    ("body", "oracle", "more"),
    [
        ("np.logaddexp(x, 0)", "np.log1p(np.exp(x))", ""),
        ("1 - np.cos(x - x)", "2 * np.sin(x - x) ** 2", ""),
        ("np.where(x > 0, 1 / x, 7)", "1 / x", "domain.x.above = 0"),
    ],
    ids=["the oracle overflows", "a result of zero", "an exclusive bound"],
)
def test_right_code_is_not_blamed(oracle_on, body, oracle, more):
    found = oracle_on(body, oracle, "[0.5, 2.0], 'float32'", more=more)
    assert (found["status"], found["reason"]) == ("passed", None)


@pytest.mark.parametrize("words", ["必须为正。", "must be positive."])
def test_a_value_that_the_text_rules_out_is_not_tried(write_rfc, verify, words):
    body = f"`numpy.f(x)`\n\n- `x`: {words}\n\n{EXAMPLE.format('[0.5, 2.0]')}"
    code = "import numpy as np\ndef f(x): return np.where(x > 0, 1 / x, 7)"
    write_rfc("numpy.f", body, code, 'oracle = "1 / x"\ndomain.x.low = 0')
    assert verify("--law", "oracle")["oracle"]["status"] == "passed"


def test_the_verdict_on_special_values_is_the_same_for_every_seed(write_rfc, verify):
    code = "import numpy as np\ndef f(x, y): return np.where((x == 0) & np.isnan(y), 0, x * y)"
    write_rfc("numpy.f", "```python\n>>> numpy.f(numpy.ones(3), numpy.ones(3))\n```", code, 'oracle = "x * y"')
    reasons = {verify("--law", "oracle", "--seed", seed)["oracle"]["reason"] for seed in range(3)}
    assert reasons == {"f(x, y) with x = float64 [0.0], y = float64 [nan]: it gives [0.0], and the oracle [nan]"}


def test_a_pass_says_what_it_left_out_in_either_language(oracle_on, run_cli):
    assert oracle_on("x / 2, x * 7", "x / 2")["reason"] == "only the first of its 2 results was judged"
    assert "oracle 仅部分通过：2 个结果中只判定了第一个" in run_cli("verify", "--law", "oracle", "--lang", "zh")[1]


def test_a_law_that_discards_nearly_all_says_so(oracle_on, run_cli):
    found = oracle_on("x * 2", "x * 2 if x[0, 0] == 1 and x[1, 2] == -6 else None")
    assert (found["status"], found["discarded"] > 10 * found["cases"] > 0) == ("passed", True)
    assert "passed only partly: only " in run_cli("verify", "--law", "oracle")[1]


def test_memory_that_an_empty_input_leaves_unwritten_is_a_fault(write_rfc, verify):
    code = "import numpy as np\ndef f(x): return np.full(4096, x.sum()) if x.size else np.empty(4096)"
    write_rfc("numpy.f", EXAMPLE.format("[1.0, 2.0]"), code)
    assert "changes from run to run" in verify("--law", "shape")["shape"]["reason"]


def test_wrong_results_are_listed_before_crashes_on_invalid_input(write_rfc, run_cli):
    code = "import os\ndef f(x): return os.abort() if x.dtype == bool else 3 * x"
    write_rfc("numpy.f", EXAMPLE.format(PLAIN), code, 'oracle = "2 * x"')
    out = run_cli("verify", "--law", "crash", "--law", "oracle")[1]
    assert 0 < out.index("fails `oracle`") < out.index("fails `crash`")


def test_a_plug_in_adds_a_law_and_a_kind(write, run_cli, monkeypatch):
    write("rfckit.toml", 'package = "numpy"')
    write("own.py", COUNTER)
    write("acme_laws.py", PLUG_IN)
    points = {"rfckit.laws": [("rising", "acme_laws")]}
    monkeypatch.setattr("rfckit.verify.registry.entry_points", lambda group: points.get(group, []))
    law_names.cache_clear()
    try:
        status, out, err = run_cli(
            "verify", "--module", "own.Stuck", "--module", "own.Sound", "--law", "rising", "--lang", "zh"
        )
    finally:
        law_names.cache_clear()
    assert (status, "它没有递增" in out) == (1, True), err + out
    assert [line.split()[::3] for line in out.splitlines() if line.startswith("own.") and "cpu  " in line] == [
        ["own.Stuck", "失败"],
        ["own.Sound", "通过"],
    ]
