"""The laws that need a framework: gradients, static mode, devices, and the other forms of a function."""

import sys

import pytest

from rfckit.workers.model import Unavailable
from rfckit.workers.sim import sim_environment
from rfckit.workers.worker import Worker

pytestmark = pytest.mark.paddle

X = "paddle.to_tensor([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0]])"
LOSS = "paddle.nn.functional.gap_loss"
LAYER = """
def gap_loss(input, label, margin=1.0):
    return (input - label - margin).square()

class GapLoss(paddle.nn.Layer):
    def __init__(self, margin=1.0):
        super().__init__()
        self.margin = margin

    def forward(self, input, label):
        return gap_loss(input, label{})
"""


def verdict(hold, body, law, **request):
    result = hold("paddle.f", f"def f(x, y, scale=1.0):\n    {body}", f"paddle.f({X}, {X} + 1)", law, **request)[law]
    return result.status, result.reason


@pytest.mark.parametrize(
    ("law", "body", "words"),
    [
        ("gradient", "return x + x.detach() + y", "the gradient of x gives [1.0], and finite differences [2.0]"),
        ("gradient", "return x * y.detach()", "y gets no gradient"),
        ("gradient", "return (x * y).detach()", "x gets no gradient"),
        ("gradient", "return x * scale + (x * (1 - scale)).detach() + y", "scale="),
        ("gradient", "return paddle.where(x > 0, x.sqrt(), y)", "[nan]"),
        ("gradient", "return x * y if y.stop_gradient == x.stop_gradient else x * y.detach()", "gradient of y:"),
        ("static", "return x * y if x.numpy().sum() > 0 else y", "static mode raises"),
        ("static", "return x * y * (1 if paddle.in_dynamic_mode() else 1.001)", "static mode gives"),
    ],
)
def test_a_planted_fault_is_found(hold, law, body, words):
    status, reason = verdict(hold, body, law)
    assert status == "failed"
    assert words in reason


@pytest.mark.parametrize(
    "body",
    [
        "return (x - y).abs() * scale",
        "return paddle.median(x) + paddle.max(y)",
        "return x.floor() + y",
    ],
)
def test_kinks_ties_and_steps_are_no_faults_of_the_gradient(hold, body):
    assert verdict(hold, body, "gradient") == ("passed", None)


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        ("self.gain", ""),
        ("self.gain.detach()", "gets no gradient"),
        ("(self.gain + self.gain.detach())", "the gradient of gain gives"),
    ],
)
def test_the_parameters_of_a_layer_need_their_gradients(hold, gain, words):
    source = f"""
    class Gain(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.gain = self.create_parameter([1])

        def forward(self, x):
            return x * {gain}
    """
    result = hold("paddle.nn.Gain", source, f"paddle.nn.Gain()({X})", "gradient")["gradient"]
    assert result.status == ("failed" if words else "passed")
    assert words in (result.reason or "")


@pytest.mark.parametrize(("promised", "status"), [(False, "passed"), (True, "failed")])
def test_a_nan_at_a_kink_is_a_fault_where_finite_gradients_are_promised(hold, promised, status):
    assert verdict(hold, "return (x * x).sqrt() + y", "gradient", finite_gradients=promised)[0] == status


def test_a_result_that_is_returned_twice_is_differentiated_once(hold):
    assert verdict(hold, "return (state := x * y), state", "gradient") == ("passed", None)


def test_a_random_result_that_repeats_once_is_still_random(hold):
    source = "calls = iter(range(10**6))\ndef f(x): return x * (next(calls) % 4 == 3)"
    result = hold("paddle.f", source, f"paddle.f({X})", "static")["static"]
    assert (result.status, result.why.code) == ("skipped", "random")


def test_a_shipped_object_that_is_no_layer_owes_no_static_mode(hold):
    result = hold("paddle.nn.ClipGradByValue", None, (), "static")["static"]
    assert (result.status, result.why.code) == ("skipped", "no-layer")


def test_a_negative_axis_that_shipped_code_refuses_by_its_number_is_a_remark(hold):
    result = hold("paddle.nn.functional.maxout", None, (), "shape")["shape"]
    assert not result.faults
    assert any("axis=-3" in remark.reason for remark in result.remarks)


def test_a_fault_of_static_mode_hides_no_wrong_result_on_the_same_input(hold):
    source = "def f(x): return x + 1 if x.ndim else x + int(x.numpy() * 0 + 2)"
    results = hold("paddle.f", source, f"paddle.f({X})", "static", "oracle", oracle="x + 1")
    assert [results[law].status for law in ("static", "oracle")] == ["failed", "failed"]


def test_a_dtype_without_a_kernel_is_a_remark_in_shipped_code(hold):
    result = hold("paddle.mm", None, (), "dtype")["dtype"]
    assert not result.faults
    assert any(" int8 is not available on cpu" in remark.reason for remark in result.remarks)


def test_a_label_needs_no_gradient(hold):
    source = "def f(x, label): return x * label.detach()"
    assert hold("paddle.f", source, f"paddle.f({X}, {X})", "gradient")["gradient"].status == "passed"


def test_a_matrix_of_which_one_triangle_is_read_may_have_a_symmetric_gradient(hold):
    example = "paddle.f(paddle.to_tensor([[4.0, 1.0], [2.0, 3.0]]))"
    result = hold("paddle.f", "def f(x): return paddle.linalg.cholesky(x)", example, "gradient")["gradient"]
    assert result.status == "passed", result.reason


def test_a_death_in_backward_is_reported_once(hold):
    source = """
    import os

    def f(x):
        out = x * 2
        if not out.stop_gradient and x.ndim == 0:
            out.register_hook(lambda gradient: os.abort())
        return out + 1
    """
    both = hold("paddle.f", source, f"paddle.f({X})", "crash", "gradient")
    assert (len(both["crash"].faults), both["gradient"].status) == (1, "skipped")
    assert "`crash` reports" in both["gradient"].reason
    assert hold("paddle.f", source, f"paddle.f({X})", "gradient")["gradient"].status == "failed"


def test_static_mode_passes_and_is_not_asked_of_an_api_that_is_dynamic_only(hold):
    assert verdict(hold, "return x * y * scale", "static") == ("passed", None)
    body = '"""This API is ONLY available in Dygraph mode."""\n    return x * float(y.sum())'
    assert verdict(hold, body, "static") == ("skipped", "it says that it is for dynamic mode only")


def test_half_precision_without_a_kernel_is_a_remark(hold):
    source, dtypes = "def f(x): return paddle.lgamma(x)", ["float16", "float32"]
    result = hold("paddle.f", source, f"paddle.f({X})", "dtype", dtypes=dtypes)["dtype"]
    assert (result.status, len(result.remarks)) == ("passed", 1)
    assert result.remarks[0].reason.endswith("float16 is not available on cpu")


def test_a_missing_kernel_is_a_fault_where_half_precision_is_promised_everywhere(hold):
    status, reason = verdict(hold, "return paddle.lgamma(x) + y", "dtype", dtypes=["float16"], half_everywhere=True)
    assert (status, "float16 is promised" in reason) == ("failed", True)


@pytest.mark.parametrize(("passed_on", "status"), [(", self.margin", "passed"), ("", "failed")])
def test_the_layer_must_agree_with_the_function(hold, passed_on, status):
    proposed = [LOSS, "paddle.nn.GapLoss"]
    result = hold(LOSS, LAYER.format(passed_on), f"{LOSS}({X}, {X})", "forms", proposed=proposed)["forms"]
    assert result.status == status


@pytest.mark.parametrize(("body", "status"), [("x.scale_(2.0)", "passed"), ("x * 2", "failed")])
def test_the_in_place_form_must_leave_the_result_in_its_input(hold, body, status):
    source = f"def f(x): return x * 2\ndef f_(x): return {body}"
    assert (
        hold("paddle.f", source, f"paddle.f({X})", "forms", proposed=["paddle.f", "paddle.f_"])["forms"].status
        == status
    )


def test_a_layer_with_parameters_is_held_to_the_laws(hold):
    source = """
    class Gate(paddle.nn.Layer):
        def __init__(self, size):
            super().__init__()
            self.weight = self.create_parameter([size])

        def forward(self, x):
            return x * paddle.nn.functional.sigmoid(self.weight)
    """
    results = hold("paddle.nn.Gate", source, f"paddle.nn.Gate(3)({X})", "gradient", "precision", "static")
    assert {result.status for result in results.values()} == {"passed"}


def test_a_method_takes_the_calls_of_its_function(hold):
    assert hold("paddle.Tensor.frac", None, [], "forms")["forms"].status == "passed"


def test_a_block_is_copied_into_its_reproducer_with_the_imports_that_it_assumes(hold, exit_status):
    source = "def f(x: Tensor) -> Tensor:\n    return add(x, x.detach())"
    script = hold("paddle.f", source, f"paddle.f({X})", "gradient", block=True)["gradient"].reproducer
    assert "from paddle import add" in script
    assert exit_status(script) != 0
    assert exit_status(script.replace("x.detach()", "x")) == 0


def test_a_device_must_agree_with_the_cpu_and_keep_the_result(hold, worker_for):
    cpu = worker_for("paddle").device
    try:
        sim = cpu._replace(name="sim", place="sim:0", environment=sim_environment(cpu))
    except Unavailable as absent:
        pytest.skip(str(absent))
    with Worker(sim) as worker:
        assert verdict(hold, "return x + y", "device", worker=worker) == ("passed", None)
        assert "the result is on Place(cpu)" in verdict(hold, "return (x + y).cpu()", "device", worker=worker)[1]
        assert "sim:0 gives" in verdict(hold, "return x + y + x.place.is_cpu_place()", "device", worker=worker)[1]


def test_static_mode_s_own_rounding_of_a_number_is_a_remark(hold):
    result = hold("paddle.f", "def f(x, factor): return x * factor", f"paddle.f({X}, 1 / 3)", "static")["static"]
    assert (result.status, [remark.why.details["fault"].code for remark in result.remarks]) == (
        "passed",
        ["rounded-to-float32"],
    )


def test_a_gradient_that_changes_between_runs_is_a_fault(hold):
    source = """
    class Stale(paddle.autograd.PyLayer):
        forward = staticmethod(lambda context, x: x * 2)
        backward = staticmethod(lambda context, gradient: paddle.empty(gradient.shape, gradient.dtype))

    def f(x): return Stale.apply(x)
    """
    result = hold("paddle.f", source, f"paddle.f({X})", "gradient")["gradient"]
    assert any("changes from run to run" in fault.reason for fault in result.faults)


def test_a_tiny_gradient_is_judged_at_its_own_scale(hold):
    assert verdict(hold, "return (x + x.detach() + y) * 1e-12", "gradient")[0] == "failed"


@pytest.mark.parametrize(("column", "status"), [("blank % 3", "passed"), ("0", "failed")])
def test_a_reserved_class_is_varied_and_stays_out_of_the_labels(hold, column, status):
    source = f"def f(x, labels, blank=0): return x.flatten()[:1] * ({column} + 9 * int((labels == blank).any()) + 1)"
    example = f"paddle.f({X}, paddle.to_tensor([1, 2, 1, 2, 2]))"
    oracle = "x.ravel()[:1] * (blank % 3 + 1) if labels is not None else None"
    result = hold("paddle.f", source, example, "oracle", oracle=oracle)["oracle"]
    assert result.status == status, result.reason
    assert status == "passed" or "blank=" in result.reason


@pytest.mark.parametrize(
    ("name", "words", "status"),
    [
        ("x", "Updates `x` in place.", "passed"),
        ("x", "It will decrement the data of :attr:`x`.", "passed"),
        ("x", "It never updates `x` in place.", "failed"),
        ("x", "Updates `y` in place.", "failed"),
        ("params_grads", "Lowers them.", "passed"),
    ],
)
def test_a_tensor_may_be_written_to_if_its_name_or_the_docstring_says_so(hold, name, words, status):
    source = f"def f({name}, y):\n    {words!r}\n    return {name}.scale_(1.0, -1.0) + y"
    assert hold("paddle.f", source, f"paddle.f({X}, {X})", "forms")["forms"].status == status


@pytest.mark.skipif(sys.platform != "linux", reason="Paddle prints no native frames elsewhere")
def test_a_crash_names_the_operator_that_the_reference_has_called(hold):
    source = """
    def f(x):
        if x.shape == [] and x.stop_gradient:
            left = paddle.to_tensor([[2.0]], stop_gradient=False)
            paddle.linalg.solve(left, paddle.ones([1, 1])).backward()
        return x + 0
    """
    result = hold("paddle.f", source, f"paddle.f({X})", "crash")["crash"]
    assert result.status == "failed"
    assert result.reason.endswith("crashed with SIGSEGV, inside the framework's operator `solve_grad`")
