"""The law `counterpart` and `rfckit compare`, on a small package that follows NumPy and SciPy."""

import json
import re
import subprocess
import sys

import pytest

from rfckit.verify.notes import TOPICS
from rfckit.verify.remote.cases import EXTREME
from rfckit.verify.remote.inputs import values
from rfckit.verify.remote.peers.blame import ORDINARY

SETTINGS = 'package = "own"\n[profile.mirrors]\nown = ["numpy", "scipy.special"]\n'
X = "np.array([[1.0, -2.0, 4.0], [3.0, 7.0, -5.0]], 'float32')"
API = '''
import numpy as np
def {name}({parameters}):
    """
    >>> import numpy as np
    >>> {name}({arguments})
    """
    return {body}
'''
RFC = """
# own.{name}

## Prior art

NumPy has `numpy.{cited}`.

## Design

`own.{name}({parameters})`

<!-- rfckit: reference -->
```python
import numpy as np
def {name}({parameters}):
    return {body}
```

```python
>>> import numpy as np
>>> own.{name}({arguments})
```
"""


@pytest.fixture
def compare(run_cli):
    def compare(*arguments):
        status, out, _ = run_cli("compare", *arguments, "--format", "json")
        return status, *json.loads(out)["comparisons"]

    return compare


@pytest.fixture
def shipped(write, compare):
    def shipped(name, body, *more, parameters="x", arguments=X, settings=""):
        write("rfckit.toml", SETTINGS + settings)
        write("own.py", API.format(name=name, parameters=parameters, arguments=arguments, body=body))
        return compare(f"own.{name}", *more)

    return shipped


@pytest.fixture
def proposed(write, compare):
    def proposed(body, block="", name="cumsum", cited="cumsum", parameters="x, axis=None", arguments=X):
        write("rfckit.toml", SETTINGS)
        write("own.py", "def other(x): return x")
        text = RFC.format(name=name, cited=cited, parameters=parameters, arguments=arguments, body=body)
        return compare(write("rfc.md", text + f"\n<!-- rfckit: verify -->\n```toml\n{block}\n```\n" * bool(block)))

    return proposed


def test_the_namesake_is_found_and_its_parameters_are_paired(shipped):
    status, found = shipped("sum", "np.sum(x, axis, keepdims=keepdim)", parameters="x, axis=None, keepdim=False")
    assert (status, found["counterpart"], found["origin"], found["status"]) == (0, "numpy.sum", "namesake", "passed")
    assert found["pairs"] == {"x": "a", "axis": "axis", "keepdim": "keepdims"}
    assert found["cases"] > 50


@pytest.mark.parametrize(
    ("name", "body", "evidence"),
    [
        ("expm1", "np.where(x < -50, 0, np.expm1(x)).astype(x.dtype)", "so does scipy.special.expm1"),
        ("absolute", "np.where(x > 0, x, np.where(x < 0, -x, 0)).astype(x.dtype)", "it has lost the nan"),
        ("tanh", "np.where(np.isinf(x), np.nan, np.tanh(x)).astype(x.dtype)", "tends to the counterpart's"),
        ("tanh", "np.where(abs(x) < 1e3, np.sinh(x) / np.cosh(x), np.tanh(x)).astype(x.dtype)", "in float64"),
        ("negative", "-x + np.where(np.isnan(x).any(), np.nan, 0).astype(x.dtype)", "which has spread"),
    ],
    ids=["a second library", "a lost nan", "its limit", "more digits", "a nan that spreads"],
)
def test_a_shipped_api_has_a_fault_where_independent_evidence_sides_with_the_counterpart(
    shipped, tmp_path, name, body, evidence
):
    status, found = shipped(name, body)
    fault = found["faults"][0]
    assert (status, evidence in fault["reason"]) == (1, True), fault["reason"]
    assert "scipy" not in fault["reproducer"]
    assert (
        b"AssertionError"
        in subprocess.run([sys.executable, "-c", fault["reproducer"]], cwd=tmp_path, capture_output=True).stderr
    )


def test_without_evidence_it_is_a_remark_that_is_told_once_and_hides_no_fault(shipped):
    design = "np.where(x == 0, 1, np.sign(x)).astype(x.dtype)"
    status, found = shipped("sign", design)
    assert (status, found["faults"], len(found["remarks"])) == (0, [], 1)
    status, found = shipped("sign", f"np.where(np.isinf(x), np.nan, {design}).astype(x.dtype)")
    assert (status, len(found["faults"]), len(found["remarks"])) == (1, 1, 1)


@pytest.mark.parametrize(
    ("name", "body"),
    [("tanh", "np.tanh(x) * ((2 * x + 1e-9) / (2 * x + 1e-9)) ** np.isfinite(x)"), ("negative", "0 * x.sum() - x")],
    ids=["an overflow only at the largest number", "an inf that meets other elements"],
)
def test_what_hardly_any_formula_survives_is_only_a_remark(shipped, name, body):
    _, found = shipped(name, body)
    extreme = re.compile(r"with x = float32 \[[^:]*(inf|e\+38)[^:]*: it gives")
    assert any(extreme.search(remark["reason"]) for remark in found["remarks"]), found["remarks"]
    assert not any(
        extreme.search(fault["reason"]) and "nan" not in extreme.search(fault["reason"])[0] for fault in found["faults"]
    ), found["faults"]


def test_the_index_of_a_tie_is_no_disagreement(shipped):
    _, found = shipped("argmax", "np.array(x.size - 1 - np.argmax(x.ravel()[::-1]))")
    assert (found["status"], found["faults"], found["remarks"]) == ("passed", [], [])


def test_a_namesake_that_is_another_thing_is_a_skip_and_one_line_corrects_it(shipped):
    status, found = shipped("square", "np.sqrt(abs(x))")
    assert (status, found["status"], found["faults"], found["remarks"]) == (2, "skipped", [], [])
    assert "no example confirms that it follows numpy.square" in found["reason"]
    for more, settings in ((["--with", "np.sqrt"], ""), ([], '[verify.api."own.square"]\ncounterpart = "numpy.sqrt"')):
        status, found = shipped("square", "np.sqrt(x)", *more, settings=settings)
        assert (status, found["counterpart"], found["origin"]) == (0, "numpy.sqrt", "stated")


def test_a_flag_with_the_opposite_meaning_is_found_by_running(shipped):
    _, found = shipped("sum", "np.sum(x, keepdims=not flat)", parameters="x, flat=True", settings="")
    assert (found["status"], found["pairs"]["flat"], found["remarks"]) == ("passed", "keepdims", [])
    _, found = shipped(
        "sum",
        "np.sum(x, keepdims=not flat)",
        parameters="x, flat=True",
        settings='[verify.api."own.sum"]\npairs.flat = "not keepdims"',
    )
    assert (found["pairs"]["flat"], found["remarks"]) == ("keepdims", [])


def test_a_flag_may_stand_for_a_number_of_theirs(proposed):
    _, found = proposed("np.var(x, ddof=int(unbiased))", name="var", cited="var", parameters="x, unbiased=False")
    assert (found["status"], found["pairs"]) == ("passed", {"x": "a", "unbiased": "ddof"})


def test_pairs_that_fit_neither_side_are_an_error(write, run_cli, shipped):
    shipped("sum", "np.sum(x)")
    write("rfckit.toml", SETTINGS + '[verify.api."own.sum"]\npairs.x = "nothing"')
    status, _, err = run_cli("compare", "own.sum")
    assert (status, "`pairs` must pair some of (x)" in err) == (2, True)


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("np.cumsum(x, axis) + 1", "values"),
        ("np.cumsum(x, 1 if axis == -2 else axis)", "axis"),
    ],
)
def test_a_reference_fails_until_its_rfc_states_the_difference(proposed, body, key):
    status, found = proposed(body)
    assert (status, found["origin"]) == (1, "prior art")
    assert f'`differences.{key} = "the reason"`' in found["faults"][0]["reason"]
    assert proposed(body, f'differences.{key} = "on purpose"')[1]["faults"] == []


def test_a_misspelt_difference_is_an_error_that_names_its_file(write, run_cli):
    rfc = RFC.format(name="cumsum", cited="cumsum", parameters="x, axis=None", arguments=X, body="np.cumsum(x, axis)")
    block = '<!-- rfckit: verify -->\n```toml\ndifferences = { axis-default = "a", nan = "b", valeus = "c" }\n```\n'
    write("a.md", f"{rfc}\n{block}")
    write("own.py", "class Scale:\n    def __init__(self, by): ...\n    def apply(self, x, mode=0): ...")
    write("rfckit.toml", SETTINGS + '[verify.api."own.Scale"]\ndifferences = { by = "a", mode = "b", bi = "c" }')
    status, _, err = run_cli("verify", "a.md", "--module", "own.Scale", "--jobs", "1", "--no-cache")
    assert (status, "a.md: own.cumsum: `differences` names `valeus`" in err) == (2, True)
    assert "rfckit.toml: own.Scale: `differences` names `bi`" in err


def test_each_kind_of_input_can_be_stated_as_a_difference():
    families = {*ORDINARY, *EXTREME, *(family for family, *_ in (*values._FLOAT_EDITS, *values._INTEGER_EDITS))}
    assert {family.replace(" ", "-") for family in families} <= set(TOPICS)


def test_a_right_reference_passes_and_one_that_follows_none_is_not_compared(proposed):
    assert proposed("np.cumsum(x, axis)")[1]["status"] == "passed"
    assert proposed("x + 1", "counterpart = false")[1]["reason"] == "it is stated to have no counterpart"


def test_compatible_names_what_is_missing_until_it_is_there(shipped, run_cli):
    status, found = shipped("trace", "np.trace(x, offset)", "--compatible", parameters="x, offset=0")
    failing = {form["form"] for form in found["forms"] if form["problem"]}
    assert (status, found["compatible"], {"their keywords", "out=", "their parameter axis1"} <= failing) == (
        1,
        False,
        True,
    )
    assert (
        "To mend: accept `a` → `x`; add `axis1`, `axis2`, `dtype`; add the keyword `out`"
        in run_cli("compare", "own.trace", "--compatible")[1]
    )
    whole = "a, offset=0, axis1=0, axis2=1, dtype=None, out=None"
    status, found = shipped("trace", "np.trace(a, offset, axis1, axis2, dtype, out)", "--compatible", parameters=whole)
    assert (status, found["compatible"]) == (0, True)


def test_an_out_that_is_not_written_is_not_compatible(shipped):
    _, found = shipped(
        "cumsum", "np.cumsum(a, axis, dtype)", "--compatible", parameters="a, axis=None, dtype=None, out=None"
    )
    assert [form["form"] for form in found["forms"] if form["problem"]] == ["out="]


def test_markdown_is_a_section_for_an_rfc_in_either_language(shipped, run_cli):
    shipped("sum", "np.sum(x, axis)", parameters="x, axis=None")
    out = run_cli("compare", "own.sum", "--format", "markdown", "--lang", "zh")[1]
    assert out.startswith("### own.sum 与 numpy.sum 的对比（同名 API）\n\n| `own.sum` | `numpy.sum` | 差异 |\n")
    assert "\n| `x` | `a` | 名称 |\n" in out


def test_a_run_without_pytorch_says_how_to_get_it(write, run_cli, shipped):
    shipped("sum", "np.sum(x)")
    write(
        "rfckit.toml",
        SETTINGS.replace('["numpy"', '["torch", "numpy"') + '[bench.interpreters]\ntorch = "absent/python"',
    )
    status, out, _ = run_cli("verify", "--module", "own.sum", "--law", "counterpart")
    assert (status, "compared with: numpy.sum(a=x)" in out, "`pip install torch`" in out) == (0, True, True)
    assert run_cli("compare", "own.sum", "--compatible")[0] == 2


def test_a_fault_that_a_reference_inherits_from_the_shipped_api_is_a_remark(write, compare, shipped):
    body = "np.where(np.isinf(x), np.nan, np.tanh(x)).astype(x.dtype)"
    shipped("tanh", body)
    status, found = compare(
        write("rfc.md", RFC.format(name="tanh", cited="tanh", parameters="x", arguments=X, body=body))
    )
    assert (status, "the shipped API has this fault too" in found["remarks"][0]["reason"]) == (0, True)


def test_another_default_fails_a_reference_until_it_is_stated_and_is_never_compatible(proposed, run_cli):
    api = {
        "body": "np.var(x, ddof=ddof)",
        "name": "var",
        "cited": "var",
        "parameters": "x, ddof=1",
        "arguments": f"{X}, 2",
    }
    assert "`differences.ddof-default = " in proposed(**api)[1]["faults"][0]["reason"]
    status, found = proposed(block='differences.ddof-default = "unbiased"', **api)
    assert (status, found["differences"]) == (0, {"ddof-default": "unbiased"})
    assert "take the counterpart's default for `ddof`" in run_cli("compare", "rfc.md", "--compatible")[1]


def test_a_stated_difference_of_one_parameter_excuses_nothing_else(proposed):
    api = {"name": "var", "cited": "var", "parameters": "x, axis=None", "arguments": f"{X}, axis=1"}
    assert proposed("np.std(x, axis)", 'differences.axis = "another meaning"', **api)[0] == 1


def test_a_wrong_branch_for_two_options_together_is_found(proposed):
    body = "np.var(x, ddof=0 if keepdims else ddof, keepdims=keepdims)"
    assert proposed(body, name="var", cited="var", parameters="x, ddof=0, keepdims=False")[0] == 1


def test_a_parameter_that_was_not_compared_is_named(proposed):
    _, found = proposed("np.var(x, ddof=2 * dof)", name="var", cited="var", parameters="x, dof=0")
    assert found["status"] == "failed" or "dof was not compared" in found["reason"]


def test_a_counterpart_that_does_not_exist_is_an_error(shipped, run_cli):
    shipped("sum", "np.sum(x)")
    status, out, err = run_cli("compare", "own.sum", "--with", "numpy.summ")
    assert (status, out, "the counterpart numpy.summ does not exist" in err) == (2, "", True)


def test_a_number_where_the_function_is_undefined_is_only_a_remark(shipped):
    status, found = shipped(
        "log1p", "np.where(x < -1, -np.inf, np.log1p(x)).astype(x.dtype)", arguments="np.array([0.5, 2.0])"
    )
    assert (status, found["faults"], bool(found["remarks"])) == (0, [], True)


@pytest.mark.parametrize(
    ("name", "parameters", "body", "advice"),
    [
        (
            "cumsum",
            "a, axis=None, dtype=None, out=None",
            "np.cumsum(a, axis, dtype, out).copy()",
            "return `out` itself",
        ),
        (
            "cumsum",
            "a, axis=None, dtype=None, out=None",
            "np.cumsum(a, axis, dtype)",
            "write the result to `out`, and return it",
        ),
        ("flip", "x=None, dim=0, *, m=None", "np.flip(x if m is None else m, dim)", "accept `axis` → `dim`;"),
        ("flip", "m, axis=None", "np.flip(m)", "make `own.flip(m, "),
        ("modf", "x, **more", "np.modf(x)[0]", "return as many results as numpy.modf, which gives 2"),
    ],
)
def test_the_advice_names_only_what_fails(shipped, run_cli, name, parameters, body, advice):
    shipped(name, body, parameters=parameters)
    steps = run_cli("compare", f"own.{name}", "--compatible")[1].partition("To mend: ")[2]
    assert steps.startswith(advice)


@pytest.mark.parametrize(
    ("body", "status"),
    [("np.tanh(x)", "passed"), ("np.where(abs(x) < 0.5, x, np.tanh(x))", "failed"), ("x * np.tanh(x)", "skipped")],
)
def test_a_cited_api_that_the_package_has_too_is_followed_if_the_examples_agree(write, verify, body, status):
    write("rfckit.toml", SETTINGS)
    write("own.py", "def tanh(x): return x")
    rfc = write("rfc.md", RFC.format(name="squash", cited="tanh", parameters="x", arguments=X, body=body))
    assert verify(rfc)["counterpart"]["status"] == status


def test_of_several_cited_apis_the_author_is_asked_to_choose(write, verify):
    write("rfckit.toml", SETTINGS)
    write("own.py", "def other(x): return x")
    text = RFC.format(name="squash", cited="tanh` and `numpy.sin", parameters="x", arguments=X, body="np.tanh(x)")
    assert 'write `counterpart = "numpy.tanh"`' in verify(write("rfc.md", text))["counterpart"]["reason"]
