"""The inputs that no example has, and the laws that they feed: each on wrong code, and on the same code mended."""

import pytest

from rfckit.project import load_project
from rfckit.verify.conventions import load_conventions
from rfckit.verify.remote.docstrings import listed_aliases

X = "np.array([[1.0, -2.0, 3.0], [0.5, 4.0, -6.0]], 'float32')"
TENSOR = "paddle.to_tensor([[1.0, -2.0, 3.0], [0.5, 4.0, -6.0]])"

# The law, source with a gap, a wrong and a right filling, the arguments, what is declared, and words of the report.
FAULTS = {
    "near zero": ("oracle", "def f(x): return {}", "np.exp(x) - 1", "np.expm1(x)", X, {"oracle": "np.expm1(x)"}, "e-0"),
    "long integers": (
        "oracle",
        "def f(x, y): return {}",
        "np.ceil(x.astype('f') / y.astype('f')).astype(x.dtype)",
        "-(-x // y)",
        "np.array([7, 8, 9]), np.array([2, 3, 4])",
        {"oracle": "-(-x // y)", "dtypes": ("int32", "int64"), "domain": {"y": {"low": 1}}},
        "x = int64 [10737418",
    ),
    "optional tensor": (
        "oracle",
        "def f(x, weight=None): return x * {}",
        "1",
        "(1 if weight is None else weight)",
        X,
        {"oracle": "x * (1 if weight is None else weight)"},
        "weight=weight",
    ),
    "threshold": (
        "oracle",
        "def f(x, edge=0.625): return np.where(x {} edge, x, 0)",
        ">=",
        ">",
        X,
        {"oracle": "np.where(x > edge, x, 0)"},
        "[0.625]",
    ),
    "imaginary part": (
        "oracle",
        "def f(x): return x * {}",
        "x",
        "x.conj()",
        X,
        {"oracle": "x * x.conj()", "dtypes": ("float32", "complex64")},
        "complex64",
    ),
    "large": (
        "oracle",
        "def f(x): return np.atleast_1d(x)[..., :{}].sum()",
        512,
        None,
        X,
        {"oracle": "x.sum()"},
        "shape=[",
    ),
    "five axes": ("oracle", "def f(x): return x * (x.ndim < {})", 5, 9, X, {"oracle": "+x"}, "[[[[["),
    "out": (
        "forms",
        "def f(x, *, out=None): return np.negative(x, out={})",
        "None",
        "out",
        X,
        {},
        "after the call, out gives",
    ),
    "alias of the RFC": (
        "forms",
        "def f(x=None, {}=None): return -(input if x is None else x)",
        "data",
        "input",
        X,
        {"aliases": {"x": ("input",)}},
        "f(input=x) raises",
    ),
    "alias of the docstring": (
        "forms",
        'def f(x, scale=1, factor=None):\n    """\n    scale (int): Alias: ``factor``.\n    """\n    return x * {}',
        "scale",
        "(scale if factor is None else factor)",
        f"{X}, scale=2",
        {},
        "factor=",
    ),
    "keyword": (
        "forms",
        "import functools\ndef g(x): return -x\n@functools.wraps(g)\ndef f({0}): return g({0})\nf.__qualname__ = 'f'",
        "*args",
        "x",
        X,
        {},
        "f(x=x) raises",
    ),
    "seed": (
        "seed",
        "def f(x): return x + {}.random(x.shape)",
        "np.random.default_rng()",
        "np.random",
        X,
        {},
        "same seed",
    ),
    "axis": (
        "refusal",
        "def f(x, axis=0): return x.cumsum({})",
        "axis % max(x.ndim, 1)",
        "axis",
        X,
        {},
        "it accepts that axis",
    ),
    "axis in a list": (
        "refusal",
        "def f(x, axis): return np.flip(x, [{} for one in axis])",
        "one % max(x.ndim, 1)",
        "one",
        f"{X}, [1]",
        {},
        "it accepts that axis",
    ),
    "permutation": (
        "refusal",
        "def f(x, axes): return x.transpose({})",
        "np.argsort(np.argsort(axes))",
        "axes",
        f"{X}, [1, 0]",
        {},
        "does not list each axis once",
    ),
    "negative length": (
        "refusal",
        "def f(shape): return np.ones({})",
        "np.abs(shape)",
        "shape",
        "[2, 3]",
        {},
        "below -1",
    ),
    "shape that does not fit": (
        "refusal",
        "def f(x, shape):\n    if min(shape) < 0: raise ValueError('negative')\n    return x.reshape({})",
        "-1, *shape[1:]",
        "shape",
        f"{X}, [3, 2]",
        {},
        "and shape [4, ",
    ),
}
REMARKS = {
    "plain index": (
        "refusal",
        "def f(x, indices): return x.take(indices, mode={!r})",
        "clip",
        "raise",
        f"{X}, [1]",
        "far",
    ),
    "limit": ("precision", "def f(x): return {}", "(x + x) / 2", "x / 2 + x / 2", X, "float32 can hold"),
    "nan of an option": (
        "precision",
        "def f(x, exact=False): return np.where(x > 0, x, {} if exact else 1).astype(x.dtype)",
        "np.nan",
        "2",
        X,
        "exact=True",
    ),
    "warning": ("crash", "import warnings\ndef f(x): return {} or -x", "warnings.warn('odd')", "None", X, "warns: odd"),
    "far index": (
        "refusal",
        "def f(x, indices): return x.take(indices, mode={!r})",
        "clip",
        "raise",
        f"{X}, np.array([0, 1])",
        "far outside",
    ),
    "index with an option": (
        "refusal",
        "def f(rows, table, fast=False): return table.take(rows, 0, mode={!r} if fast else 'raise')",
        "wrap",
        "raise",
        f"np.array([0, 1]), {X}",
        "refuses without that fast",
    ),
}


@pytest.mark.parametrize(("law", "source", "wrong", "right", "given", "said", "words"), FAULTS.values(), ids=FAULTS)
def test_wrong_code_fails_and_mended_code_passes(hold, law, source, wrong, right, given, said, words):
    failed, passed = (
        hold("numpy.f", source.format(part), f"np.f({given})", law, **said)[law] for part in (wrong, right)
    )
    assert (failed.mark, passed.mark, passed.remarks) == ("failed", "passed", ())
    assert words in failed.reason


@pytest.mark.parametrize(("law", "source", "odd", "right", "given", "words"), REMARKS.values(), ids=REMARKS)
def test_what_may_be_meant_is_a_remark(hold, law, source, odd, right, given, words):
    remarked, passed = (hold("numpy.f", source.format(part), f"np.f({given})", law)[law] for part in (odd, right))
    assert (remarked.faults, passed.mark, passed.remarks) == ((), "passed", ())
    assert words in remarked.remarks[0].reason


def test_a_nan_where_the_function_is_undefined_is_no_remark(hold):
    cell = hold("numpy.f", "def f(x, y): return x / y", f"np.f({X}, {X} + 9)", "precision")["precision"]
    assert (cell.mark, cell.remarks) == ("passed", ())


def test_an_overflow_that_is_a_fault_is_no_remark_too(hold):
    cell = hold("numpy.f", "def f(x): return np.log1p(np.exp(x))", f"np.f({X})", "precision")["precision"]
    assert (cell.mark, cell.remarks) == ("failed", ())


def test_a_large_input_is_written_as_its_recipe(hold, exit_status):
    source = "def f(x): return x.sum() + (x.size > 2000 and len(np.unique(x)) == x.size)"
    cell = hold("numpy.f", source, f"np.f({X})", "oracle", oracle="x.sum()")["oracle"]
    assert "permutation(" in cell.reproducer
    assert len(cell.reproducer) < 1000
    assert exit_status(cell.reproducer) != 0


def test_annotations_give_a_call_where_no_example_does(hold):
    source = "def f(x: 'Tensor', power: int): return x ** (power + 1)"
    cell = hold("numpy.f", source, [], "oracle", oracle="x**power")["oracle"]
    assert cell.mark == "failed"


def test_a_sibling_gives_a_call(hold):
    source = "def pick(x, rows): return x[rows]\ndef pick_twice(x, rows): return x[rows] * 3"
    said = {"oracle": "x[rows] * 2", "proposed": ["numpy.pick_twice", "numpy.pick"]}
    assert hold("numpy.pick_twice", source, f"np.pick({X}, np.array([1]))", "oracle", **said)["oracle"].mark == "failed"


def test_a_call_of_a_sibling_that_is_refused_is_no_fault(hold):
    source = "def pick(x, rows): return x[rows]\ndef pick_none(x, rows): raise ValueError"
    said = {"proposed": ["numpy.pick_none", "numpy.pick"]}
    cell = hold("numpy.pick_none", source, f"np.pick({X}, np.array([1]))", "crash", **said)["crash"]
    assert (cell.status, cell.reason) == ("skipped", "no example calls it")


@pytest.mark.parametrize(("sign", "mark"), [("", "passed"), ("-", "failed")])
def test_the_examples_of_the_counterpart_give_a_call(hold, sign, mark):
    source = f"def spin(values, shift): return np.roll(values, {sign}shift)"
    said = {"counterpart": "numpy.roll", "pairs": {"values": "a"}}
    assert hold("numpy.spin", source, [], "counterpart", **said)["counterpart"].mark == mark


@pytest.mark.paddle
def test_a_layer_takes_the_call_of_its_function(hold):
    source = """
    def stretch(x, factor): return x * factor
    class Stretch(paddle.nn.Layer):
        def __init__(self, factor):
            super().__init__()
            self.factor = factor
        def forward(self, input): return input + self.factor
    """
    function = "paddle.nn.functional.stretch"
    said = {"oracle": "input * factor", "proposed": ["paddle.nn.Stretch", function]}
    assert hold("paddle.nn.Stretch", source, f"{function}({TENSOR}, 3.0)", "oracle", **said)["oracle"].mark == "failed"


@pytest.mark.parametrize(
    ("entry", "docstring", "aliases"),
    [
        ("x (Tensor): The input. alias: ``input``.", "", ("input",)),
        (
            "",
            "The name ``input`` can be used as an alias for ``x``, and ``dim`` can be used as an alias for ``xs``",
            ("input",),
        ),
        ("x (Tensor)：输入。别名：``input``。", "", ("input",)),
        ("x (bool): antialias: `on`", "", ()),
    ],
)
def test_aliases_are_read(entry, docstring, aliases):
    assert listed_aliases("x", entry, load_conventions(load_project()).alias, docstring) == aliases


LAYER = """
class Own(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.weight = self.create_parameter([1])

    def forward(self, x):
        return {}
"""


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("law", "wrong", "right", "words"),
    [
        ("seed", "x + paddle.randn(x.shape)", "x + paddle.randn(x.shape) if self.training else x", "after eval()"),
        ("static", "x / 2 if x.sum() > 1000 else x", "paddle.where(x.sum() > 1000, x / 2, x)", "to_static raises"),
        ("shape", "x - x.mean()", "x - x.mean(-1, keepdim=True)", "the first row"),
    ],
)
def test_a_layer(hold, law, wrong, right, words):
    found, passed = (
        hold("paddle.nn.Own", LAYER.format(body), f"paddle.nn.Own()({TENSOR})", law)[law] for body in (wrong, right)
    )
    assert words in (found.remarks if law == "shape" else found.faults)[0].reason
    assert (passed.mark, passed.remarks) == ("passed", ()), passed.reason


SQUARE = """
class Square(paddle.autograd.PyLayer):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x * x

    @staticmethod
    def backward(context, gradient):
        (x,) = context.saved_tensor()
        return 2 * gradient * {}

def f(x):
    return Square.apply(x)
"""


@pytest.mark.paddle
@pytest.mark.parametrize(("factor", "words"), [("x", "complex"), ("x.conj().detach()", "differentiated again")])
def test_a_complex_gradient_and_a_second_derivative(hold, factor, words):
    cell = hold("paddle.f", SQUARE.format(factor), f"paddle.f({TENSOR})", "gradient", dtypes=("float64", "complex128"))
    assert [words in fault.reason for fault in cell["gradient"].faults] == [True]


@pytest.mark.paddle
def test_no_second_derivative_is_due_at_a_kink(hold):
    cell = hold("paddle.f", "def f(x): return x.abs()", "paddle.f(paddle.zeros([2], 'float64'))", "gradient")
    assert cell["gradient"].mark == "passed"


@pytest.mark.paddle
@pytest.mark.parametrize(("default", "is_fault"), [("", True), ("=1.0", False)])
def test_a_tensor_that_stands_for_a_number_may_lack_its_gradient(hold, default, is_fault):
    source = f"def f(x, factor{default}): return x * paddle.to_tensor(factor).detach()"
    cell = hold("paddle.f", source, "paddle.f(paddle.rand([1]), paddle.rand([1]))", "gradient")["gradient"]
    assert "factor gets no gradient" in (cell.faults if is_fault else cell.remarks)[0].reason
    assert bool(cell.faults) == is_fault


@pytest.mark.paddle
def test_a_length_that_static_mode_does_not_know(hold):
    source = "def f(x): return x / x.shape[0] if x.ndim else x"
    cell = hold("paddle.f", source, f"paddle.f({TENSOR})", "static")["static"]
    assert "with the length of x unknown" in cell.faults[0].reason


@pytest.mark.paddle
def test_a_call_in_place_may_not_write_outside_its_view(hold):
    source = """
    def f(x):
        return -x

    def f_(x):
        if not x.is_contiguous():
            x.as_strided([2], [1]).scale_(2.0)
            x[(0,) * x.ndim] = x[(0,) * x.ndim] / 2
        x[...] = -x
        return x
    """
    cell = hold("paddle.f", source, f"paddle.f({TENSOR})", "forms", proposed=["paddle.f", "paddle.f_"])["forms"]
    assert "outside the view" in cell.reason


@pytest.mark.paddle
def test_indexing_is_an_api(hold):
    assert hold("paddle.Tensor.__getitem__", None, [], "dtype")["dtype"].cases > 10
