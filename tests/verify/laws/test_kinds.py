"""The law `behaviour`, on small implementations with one planted fault each, and on the same without it."""

import math

import numpy as np
import pytest

from rfckit.verify.remote.laws.behaviour.distribution import expectation, quadrature

RAYLEIGH = """
class Rayleigh(paddle.distribution.Distribution):
    def __init__(self, scale):
        self.scale = scale
        super().__init__(scale.shape)
    @property
    def mean(self):
        return {mean}
    @property
    def variance(self):
        return {variance}
    def entropy(self):
        return {entropy}
    def sample(self, shape=()):
        return {sample}
    def rsample(self, shape=()):
        noise = paddle.randn([2, *shape, *self.scale.shape], self.scale.dtype).square().sum(0).sqrt()
        return {rsample}
    def log_prob(self, value):
        return {log_prob}
    def cdf(self, value):
        return {cdf}
    def icdf(self, value):
        return {icdf}
    def kl_divergence(self, other):
        ratio = (self.scale / other.scale) ** 2
        return {divergence}
"""
RIGHT = {
    "mean": "self.scale * (np.pi / 2) ** 0.5",
    "variance": "self.scale**2 * (2 - np.pi / 2)",
    "entropy": "1 + paddle.log(self.scale / 2**0.5) + np.euler_gamma / 2",
    "sample": "self.rsample(shape).detach()",
    "rsample": "self.scale * noise",
    "log_prob": "paddle.log(value / self.scale**2) - value**2 / (2 * self.scale**2)",
    "cdf": "-paddle.expm1(-(value**2) / (2 * self.scale**2))",
    "icdf": "self.scale * paddle.sqrt(-2 * paddle.log1p(-value))",
    "divergence": "ratio - 1 - ratio.log()",
}
USE = "paddle.distribution.Rayleigh(paddle.to_tensor([1.0])).log_prob(paddle.to_tensor([0.5]))"
UNIFORM = "paddle.rand([*shape, *self.batch_shape], self.scale.dtype)"


def reasons(cell):
    assert cell.error is None
    return "\n".join(fault.reason for fault in cell.faults)


def remarks(cell):
    assert cell.error is None and not cell.faults
    return "\n".join(remark.reason for remark in cell.remarks)


@pytest.fixture
def rayleigh(hold):
    def run(law="behaviour", changes=(), **notes):
        return hold("paddle.distribution.Rayleigh", RAYLEIGH.format(**RIGHT | dict(changes)), USE, law, **notes)[law]

    return run


@pytest.mark.paddle
def test_a_right_distribution_passes_every_check(rayleigh):
    cell = rayleigh()
    assert (cell.status, cell.cases, cell.discarded) == ("passed", 18, 0)  # six checks on three instances


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("changes", "told"),
    [
        # Samples outside the support, with a wrong mean; then four members that contradict each other.
        ({"mean": "self.scale * 2", "sample": f"-self.scale * {UNIFORM}"}, ["draws, its density gives [0.0]"]),
        (
            {"mean": "-7 * self.scale", "sample": UNIFORM, "log_prob": "value * self.scale", "cdf": "5 - value"},
            ["draws, its density gives [1.7"],
        ),
        (
            {"variance": "self.scale * (2 - np.pi / 2)", "cdf": "1 - paddle.exp(-value)", "divergence": "ratio.log()"},
            ["variance gives", "cdf gives", "kl_divergence(other) gives"],
        ),
        (
            {"entropy": "self.scale.log() + 1", "icdf": "self.scale * value", "rsample": "self.scale.detach() * noise"},
            ["entropy() gives", "result of icdf", "from rsample to scale"],
        ),
        ({"rsample": "self.scale * noise * 1.08", "mean": "self.scale * 1.3"}, ["share of draws", "mean gives"]),
        (
            {
                "entropy": "self.scal",
                "mean": "(-self.scale).log()",
                "rsample": "(self.scale * 0 + self.scale.detach()) * noise",
            },
            ["entropy raises AttributeError", "mean gives [nan]", "from rsample to scale"],
        ),
    ],
)
def test_members_that_contradict_the_density_fail(rayleigh, changes, told):
    cell = rayleigh(changes=changes)
    assert len(cell.faults) == len(told) and all(words in reasons(cell) for words in told), reasons(cell)


@pytest.mark.paddle
def test_samples_are_independent_and_obey_the_seed(hold):
    shared = "self.scale * paddle.to_tensor(np.random.rayleigh(size=[*shape, 1]), self.scale.dtype)"
    source, use = RAYLEIGH.format(**RIGHT | {"sample": shared}), USE.replace("[1.0]", "[1.0, 2.0]")
    cells = hold("paddle.distribution.Rayleigh", source, use, "behaviour", "seed")
    assert "same noise" in reasons(cells["behaviour"]) and "same seed" in reasons(cells["seed"])


@pytest.mark.paddle
def test_both_reported_faults_of_categorical_are_found(hold):
    found = reasons(hold("paddle.distribution.Categorical", None, [], "behaviour")["behaviour"])
    assert "share of draws by sample" in found and "entropy() gives" in found


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("oracle", "told"),
    [
        ("np.log(value / scale**2) - value**2 / (2 * scale**2)", ""),  # not for `cdf`, which no example uses
        ({"mean": "scale * 1.25"}, "and the oracle"),
        ({"mean": "scale * (np.pi / 2) ** 0.5", "logprob": "value"}, "no example uses the member logprob"),
        ({"mean": "scale * (np.pi / 2) ** 0.5", "variance": "sigma"}, "the oracle can judge no case"),
    ],
)
def test_an_oracle_for_each_member(rayleigh, oracle, told):
    domain = {"low": 0.1, "high": 10}
    cell = rayleigh("oracle", oracle=oracle, domain={"scale": domain, "value": domain})
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell), reasons(cell)


@pytest.mark.parametrize("seed", range(3))
def test_estimates_hold_the_true_values_and_leave_heavy_tails_out(seed):
    random = np.random.default_rng(seed)
    points, widths = quadrature(random.gamma(0.3, size=50_000))
    masses = points**-0.7 * np.exp(-points) / math.gamma(0.3) * widths
    mean, allowed = expectation(points, masses)
    assert abs(masses.sum() - 1) < 0.005 and abs(mean - 0.3) < allowed < 0.03
    points, widths = quadrature(random.geometric(0.2, 50_000))
    assert abs((0.2 * 0.8 ** (points - 1) * widths).sum() - 1) < 0.005
    assert expectation(random.standard_t(2.05, 50_000) ** 2, np.ones(1))[1] == np.inf


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("weights", "rate", "told"),
    [
        ("[-1:]", "self.get_lr()", ""),
        ("[-1:]", "-self.get_lr()", "convex loss"),
        ("[-1:]", "0.01", "another learning_rate"),
        ("", "self.get_lr()", "first parameter has no gradient"),
    ],
)
def test_an_optimizer_descends_at_its_rate(hold, weights, rate, told):
    source = f"""
    class Sign(paddle.optimizer.SGD):
        def step(self):
            for weight in self._parameter_list{weights}:
                weight.set_value(weight - {rate} * weight.grad.sign())
    """
    example = "paddle.optimizer.Sign(0.1, paddle.nn.Linear(1, 1).parameters())"
    cell = hold("paddle.optimizer.Sign", source, example, "behaviour")["behaviour"]
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell)


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("rate", "told"), [("max(left, 0)", ""), ("left", "becomes -1"), ("abs(1 / left)", "ZeroDivisionError")]
)
def test_a_rate_stays_usable_in_a_long_run(hold, rate, told):
    source = f"""
    class Ramp(paddle.optimizer.lr.LRScheduler):
        def get_lr(self):
            left = 200 - self.last_epoch
            return {rate}
    """
    cell = hold("paddle.optimizer.lr.Ramp", source, "paddle.optimizer.lr.Ramp(0.5)", "behaviour")["behaviour"]
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell)


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("api", "told"),
    [
        ("optimizer.Adam", "second copy of the model"),
        ("optimizer.SGD", ""),
        ("optimizer.lr.LinearWarmup", "loading its own state warns"),
        ("sparse.matmul", "csr × csr"),
    ],
)
def test_remarks_on_shipped_apis(hold, api, told):
    found = remarks(hold(f"paddle.{api}", None, [], "behaviour")["behaviour"])
    assert told in found if told else not found


SPARSE = """
def tanh(x):
    x = x if x.is_sparse_coo() else {csr}
    return paddle.sparse.unary.tanh({coo})
"""


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("coo", "csr", "told"),
    [
        ("x", "paddle.sparse.neg(x)", "and paddle.tanh"),
        ("x.detach()", "x", "gets no gradient"),
        ("x", "x.misspelt", "csr raises AttributeError"),
        ("paddle.sparse.add(x, paddle.sparse.subtract(x, x.detach()))", "1 / 0", "the gradient of x gives"),
    ],
)
def test_a_sparse_function_is_held_to_its_dense_namesake(hold, coo, csr, told):
    source = f"original = paddle.sparse.tanh\n{SPARSE}".replace("paddle.sparse.unary.tanh", "original")
    example = "paddle.sparse.tanh(paddle.to_tensor([[0.0, 0.5], [1.0, 0.0]]).to_sparse_coo(2))"
    assert told in reasons(
        hold("paddle.sparse.tanh", source.format(coo=coo, csr=csr), example, "behaviour")["behaviour"]
    )


FLIP = """
def mirror(img):
    if isinstance(img, paddle.Tensor):
        return img.flip({tensor})
    return np.flip(img, {array}) if isinstance(img, np.ndarray) else img.transpose(0)
"""


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("tensor", "array", "told"),
    [(2, 1, ""), (1, 1, "as a float32 tensor"), (2, 0, "as an array"), (2, "img.axis", "AttributeError")],
)
def test_the_forms_of_an_image_agree(hold, tensor, array, told):
    example = "from PIL import Image\npaddle.vision.transforms.mirror(Image.new('RGB', (300, 200)))"
    source = FLIP.format(tensor=tensor, array=array)
    cell = hold("paddle.vision.transforms.mirror", source, example, "behaviour")["behaviour"]
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell)


METRIC = """
class Mean(paddle.metric.Metric):
    total = count = 0
    def update(self, values):
        self.total, self.count = {update}
    def reset(self):
        {reset} = 0
    def accumulate(self):
        return self.total / self.count
    def name(self):
        return "mean"
"""
SUMS = "self.total + values.sum(), self.count + len(values)"


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("update", "reset", "told"),
    [
        (SUMS, "self.total = self.count", ""),
        ("self.total + values.mean(), self.count + 1", "self.total = self.count", "in two parts"),
        (SUMS, "self.total", "after reset"),
        (SUMS, "self.totals[0]", "AttributeError"),
    ],
)
def test_batches_add_up_and_reset_resets(hold, update, reset, told):
    example = "paddle.metric.Mean().update(np.array([1.0, 2.0, 6.0]))"
    cell = hold("paddle.metric.Mean", METRIC.format(update=update, reset=reset), example, "behaviour")["behaviour"]
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell)


INITIALIZER = """
class Noise(paddle.nn.initializer.Initializer):
    def forward(self, var, block=None):
        ({values})._share_underline_tensor_to(var)
"""


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("values", "told"),
    [
        ("paddle.rand(var.shape, var.dtype)", ""),
        ("paddle.rand(var.shape)", "gives float32"),
        ("paddle.rand(var.shape[::-1], var.dtype)", "gives the shape"),
        ("paddle.to_tensor(np.random.rand(*var.shape), var.dtype)", "with one seed"),
        ("paddle.randn(var.shape, var.dtype).sqrt()", "holds a nan"),
    ],
)
def test_an_initializer_keeps_shape_dtype_and_seed(hold, values, told):
    api = "paddle.nn.initializer.Noise"
    cell = hold(api, INITIALIZER.format(values=values), f"{api}()", "behaviour")["behaviour"]
    assert cell.status == ("failed" if told else "passed") and told in reasons(cell)


@pytest.mark.paddle
def test_an_initializer_may_refuse_some_ranks(hold):
    source = INITIALIZER.format(values="paddle.eye(*var.shape, dtype=var.dtype)").replace(
        "None):", "None):\n        assert len(var.shape) == 2, 'the weight must be a matrix'"
    )
    cells = hold("paddle.nn.initializer.Noise", source, "paddle.nn.initializer.Noise()", "crash", "behaviour")
    assert {cell.status for cell in cells.values()} == {"passed"}
