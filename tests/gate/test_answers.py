"""The branch's calls are made in the base too."""

import pytest

FUNCTION = '''

def {name}(x, axis=-1, flip=False, scale=1.0):
    """
    Args:
        x (ndarray): {described}

    >>> y = {name}(np.array([3.0, 1.0, 2.0]))
    """
    {body}
'''
SETTINGS = 'package = "mylib"\nmodules = ["mylib"]\n'
SCALED = "return (-x if flip else x) * scale"


def library(bodies, side, described="The numbers."):
    functions = (FUNCTION.format(name=name, body=pair[side], described=described) for name, pair in bodies.items())
    return {"mylib/__init__.py": "import numpy as np\n" + "".join(functions)}


def guarded(condition, message="no"):
    return SCALED, f"if {condition}:\n        raise ValueError({message!r})\n    {SCALED}"


@pytest.fixture
def judge(repo, check, monkeypatch):
    """The exit status, and the notices by API and rule, for functions that each have an old and a new body."""
    monkeypatch.setattr("rfckit.verify.row.law_names", lambda: ("forms", "counterpart"))

    def run(bodies, settings="", **docstring):
        repo.start({"rfckit.toml": SETTINGS + settings} | library(bodies, 0, **docstring))
        repo.commit(library(bodies, 1, **docstring))
        report = check("--verify", "--jobs", "1")
        return report["status"], {(each["subject"][6:], each["rule"][6:]): each for each in report["notices"]}

    return run


def severities(notices):
    return {key: notice["severity"] for key, notice in notices.items()}


def test_a_call_that_worked_and_now_raises_fails_unless_that_is_intended(judge, repo, check):
    bodies = {
        "typo": (SCALED, "return (np.negtive(x) if flip else x) * scale"),
        "rows": ("return x - x.mean(axis, keepdims=True)", "return x - x.mean(axis) + 0 * x.mean(axis, keepdims=True)"),
        "flag": guarded("flip"),
        "rank": guarded("x.ndim > 1", "x must be 1-D"),
    }
    status, notices = judge(bodies)
    errors = {key for key, severity in severities(notices).items() if severity == "error"}
    assert (status, errors) == (1, {(name, "call-refused") for name in bodies})
    detail = notices["typo", "call-refused"]["detail"]
    assert detail.startswith("mylib.typo(x, flip=True) with x = float64 [2.0]: the base accepts it")
    assert "AttributeError" in detail
    repo.git("commit", "--allow-empty", "--message", "Intended-change: mylib/__init__.py: fewer options")
    assert check("--verify", "--jobs", "1")["status"] == 0


def test_a_new_check_of_doubtful_input_is_only_shown(judge):
    conditions = {
        "finite": "not np.isfinite(x).all()",
        "filled": "not x.size",
        "positive": "(x < 0).any()",
        "bounded": "not 0 < scale <= 1",
        "double": "x.dtype != 'float64'",
        "stated_rank": "x.ndim != 1",
    }
    bodies = {name: guarded(condition, "wrong shape or values") for name, condition in conditions.items()}
    status, notices = judge(bodies, described="A 1-D signal.")
    assert (status, severities(notices)) == (0, {(name, "call-refused"): "hint" for name in bodies})


def test_a_changed_result_is_shown_but_rounding_and_chance_are_not(judge, repo, run_cli):
    bodies = {
        "changed": (SCALED, SCALED.replace("*", "/")),
        "rounded": ("return x / 3 * scale", "return np.exp(np.log(1 / 3)).item() * (x * scale)"),
        "noisy": ("return x + np.random.rand(*x.shape)", "return x + np.random.rand(2, *x.shape)[1]"),
        "noisy_if_asked": ("return x + flip * np.random.rand()", "return x + flip * np.random.rand(2)[1]"),
    }
    status, notices = judge(bodies)
    assert (status, severities(notices)) == (1, {("changed", "result-changed"): "warning"})
    options = ("--verify", "--fail-on", "error", "--format", "markdown")
    status, summary, _ = run_cli("check", "--base", "main", *options, cwd=repo.root)
    assert status == 0
    assert "Results changed: `mylib.changed`" in summary
    assert "scale=0.5) with x = float64 [2.258, 0.9312, 1.539]: the base gives [1.129, " in summary


def test_a_result_may_come_to_agree_with_the_counterpart_but_not_cease_to(judge):
    bodies = {
        "median": ("return np.median(x, axis)", "return np.quantile(x, 0.5, axis, method='lower')"),
        "max": ("return np.abs(x).max(axis)", "return x.max(axis)"),
    }
    status, notices = judge(bodies, '[profile]\nmirrors.mylib = ["numpy"]\n')
    changed = {name: severity for (name, rule), severity in severities(notices).items() if rule == "result-changed"}
    assert (status, changed) == (1, {"median": "error", "max": "warning"})
    assert notices["median", "result-changed"]["detail"].endswith("only the base agrees with numpy.median")


def test_a_result_keeps_its_keys_and_attributes_and_a_call_its_effect(judge):
    held = "import collections, types\n    return "
    fields = held + "types.SimpleNamespace(low=x.min(), high=x.max())"
    bodies = {
        "key": ("return {'low': x.min(), 'high': x.max()}", "return {'min': x.min(), 'high': x.max()}"),
        "attribute": (fields, fields.replace("low", "least")),
        "double_": ("x *= 2\n    return x", "return x * 2"),
        "value": (fields, fields.replace("x.max()", "abs(x).max()")),
        "doubtful": (SCALED, SCALED.replace("scale", "abs(scale)")),
        "retyped": (fields, held + "collections.namedtuple('Range', 'low high')(x.min(), x.max())"),
        "extended": ("return {'low': x.min(), 'high': x.max()}", "return dict(high=x.max(), all=[x], low=x.min())"),
    }
    _, notices = judge(bodies, '[verify.conventions]\nin-place-suffix = "_"\n')
    expected = dict.fromkeys(["key", "attribute", "double_"], "error")
    expected |= {"value": "warning", "retyped": "warning", "doubtful": "hint"}
    assert severities(notices) == {(name, "result-changed"): severity for name, severity in expected.items()}
    assert notices["key", "result-changed"]["detail"].endswith("only the base gives result['low']")
    assert notices["double_", "result-changed"]["detail"].endswith("only the base writes to x")


LAYERS = '''import paddle


class Centre(paddle.nn.Layer):
    """
    >>> y = Centre()(paddle.to_tensor([3.0, 1.0, 2.0]))
    """

    def __init__(self):
        super().__init__()
        self.register_buffer("mean", paddle.zeros([1]))

    def forward(self, x):
        if self.training:
            self.mean = (self.mean + x.mean()) / 2
            return x + paddle.rand([1])
        return x - self.mean
'''


@pytest.mark.paddle
def test_a_layer_with_a_state_is_compared_in_eval_but_its_noise_is_not(repo, check, monkeypatch):
    monkeypatch.setattr("rfckit.verify.row.law_names", lambda: ("forms",))
    repo.start({"rfckit.toml": SETTINGS, "mylib/__init__.py": LAYERS})
    repo.commit({"mylib/__init__.py": LAYERS.replace("x - self", "x + self").replace("x + paddle", "x - paddle")})
    (notice,) = check("--verify", "--jobs", "1")["notices"]
    assert (notice["rule"], "in eval()" in notice["detail"]) == ("check-result-changed", True)


@pytest.mark.usefixtures("two_laws")
def test_the_base_states_nothing_of_a_new_api(repo, check):
    """Only the branch's settings know of the fault, so a run under the base's would find it."""
    repo.start({"rfckit.toml": SETTINGS, "mylib/__init__.py": ""})
    known = '[verify.api."mylib.fresh"]\nknown-failures.forms = "works in place"\n'
    repo.commit({"rfckit.toml": SETTINGS + known} | library({"fresh": ["x += 1\n    return x"]}, 0))
    report = check("--verify", "--fail-on", "error")
    assert (report["status"], [each["rule"] for each in report["notices"]]) == (0, ["check-settings-changed"])
