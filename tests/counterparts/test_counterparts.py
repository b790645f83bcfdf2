import ast
import inspect
import random

import numpy as np
import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.prior_art import counterparts_of
from rfckit.api.builtins import _form, completed
from rfckit.api.describe import describe
from rfckit.counterparts.conventions import pair_with
from rfckit.counterparts.finding import counterpart_named, namesakes
from rfckit.counterparts.libraries import foreign_api, library
from rfckit.counterparts.pairing import alternatives, pair_parameters
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.profiles import load_profile
from rfckit.project import load_project
from rfckit.signatures.printing import printed

PADDLE = load_profile("paddle")


def params(text):
    return _form(ast.parse(f"def f({text}): pass").body[0].args)


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("torch.add", "input, other, *, alpha=1, out=None"),  # a stub
        ("torch.linalg.cond", "input, p=None, *, out=None"),  # an operator, whose docstring says `A`
        ("torch.unique", "input, sorted=True, return_inverse=False, return_counts=False, dim=None"),  # a docstring
        ("torch.Tensor.hypot", "other"),
        ("torch.distributions.normal.Normal", "loc, scale, validate_args=None"),
        ("scipy.stats.gamma", "a, loc=0, scale=1"),
        ("np.random.rand", "*args"),
    ],
)
def test_the_indexes_hold_the_signatures_of_builtins(name, signature):
    assert printed(foreign_api(name).params) == signature


def test_overloads_and_aliases_are_indexed():
    assert {"input", "input, other"} < {printed(form).partition(", *")[0] for form in foreign_api("torch.max").forms}
    assert foreign_api("torch.not_equal").alias_of == "torch.ne"


def test_the_index_of_numpy_agrees_with_numpy():
    if np.__version__ != library("numpy").index.version:
        pytest.skip("another NumPy is installed")
    functions = [name for name in np.linalg.__all__ if not inspect.isclass(getattr(np.linalg, name))]
    assert len(functions) > 20
    for name in functions:
        real = inspect.signature(getattr(np.linalg, name)).parameters
        assert [param.name for param in foreign_api(f"numpy.linalg.{name}").params] == list(real)


def test_a_docstring_stands_in_for_a_signature_that_tells_nothing():
    def blend(*args, **kwargs):
        """blend(a, *, out=None) -> Array

        .. function:: blend(a, b, weight=<no value>,
            *, out=None) -> Array
        """

    forms = completed(describe("lib.blend", blend, True), blend).forms
    assert list(map(printed, forms)) == ["a, b, weight=..., *, out=None", "a, *, out=None"]


def test_a_library_without_core_modules_is_refused(run_cli):
    status, _, err = run_cli("index", "--library", "json")
    assert status == 2 and "core-modules" in err


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("paddle.hypot", ["torch.hypot", "torch.Tensor.hypot", "numpy.hypot"]),
        ("paddle.Tensor.hypot_", ["torch.Tensor.hypot_"]),
        ("paddle.nn.Conv2DTranspose", ["torch.nn.ConvTranspose2d"]),
        ("paddle.nn.LayerDict", ["torch.nn.ModuleDict"]),
        ("paddle.optimizer.lr.ReduceOnPlateau", ["torch.optim.lr_scheduler.ReduceLROnPlateau"]),
        ("paddle.signal.stft", ["torch.stft"]),
        ("paddle.distribution.Laplace.cdf", ["torch.distributions.Laplace.cdf"]),
        ("paddle.distribution.Laplace", ["torch.distributions.Laplace", "scipy.stats.laplace"]),
        ("paddle.nn.initializer.XavierUniform", ["torch.nn.init.xavier_uniform_", "torch.nn.init.xavier_uniform"]),
        ("paddle.vision.transforms.normalize", []),
        ("paddle.nanspread", []),
    ],
)
def test_namesakes(ours, theirs):
    assert [found.name for found in namesakes(ours, PADDLE)] == theirs


@pytest.mark.parametrize(
    ("api", "survey", "first"),
    [
        ("paddle.hypot", "NumPy has `np.hypot`.", ("numpy.hypot", "prior art")),
        ("paddle.Tensor.hypot", "See `torch.hypot`.", ("torch.Tensor.hypot", "prior art")),
        ("paddle.hypot", "It can be made of `torch.sqrt`.", ("torch.hypot", "namesake")),
        ("paddle.sparse.nanspread", "NumPy has `numpy.ptp`.", ("numpy.ptp", "prior art")),
        ("paddle.nanspread", "NumPy has `numpy.ptp` and `numpy.nanmax`.", None),
        ("paddle.nanspread", "It can be made of `numpy.abs`.", None),
    ],
)
def test_prior_art_comes_before_namesakes(api, survey, first, catalogue, tmp_path):
    source = Source(tmp_path / "rfc.md", f"# {api}\n\n## Prior art\n\n{survey}\n\n## Design\n\n`{api}(x, y)`\n")
    proposal = Analysis(source, load_project(start=tmp_path), DiskTree()).proposal
    found = counterparts_of(api, catalogue, PADDLE, proposal)
    assert next(((counterpart.name, counterpart.origin) for counterpart in found), None) == first


@pytest.mark.parametrize(
    ("api", "ours", "theirs", "expected"),
    [
        ("paddle.new", "x, y, name=None", "torch.hypot", {"x": "input", "y": "other"}),
        ("paddle.new", "x, p=2, axis=None", "torch.linalg.vector_norm", {"x": "input", "p": "ord", "axis": "dim"}),
        ("paddle.new", "x, axis=None", "torch.sum", {"x": "input", "axis": "dim"}),
        ("paddle.new", "x, y", "torch.Tensor.hypot", {"x": "self", "y": "other"}),
        ("paddle.Tensor.new", "y, name=None", "numpy.hypot", {"self": "x1", "y": "x2"}),
        ("paddle.nn.New", "name=None", "torch.nn.ReLU", {}),
        ("paddle.New", "learning_rate, step_size", "torch.optim.lr_scheduler.StepLR", {"step_size": "step_size"}),
    ],
)
def test_pairing_with_a_counterpart(api, ours, theirs, expected, catalogue):
    assert pair_with(api, params(ours), counterpart_named(theirs), catalogue, PADDLE)[0].names == expected


def test_a_pairing_says_how_each_pair_was_made_and_what_is_lacking():
    ours = params("x, y, offset=0, axis=-1, keepdim=False, ranges=None, data_format='NCHW'")
    theirs = params("input, values, diagonal=0, keepdim=False, range=None, *, dim=None, inplace=False")
    pairing = pair_parameters(ours, theirs, {"input": "x"}, {"dim": ["axis"]})
    assert [pair.how for pair in pairing.pairs] == ["alias", "position", "position", "convention", "name", "spelling"]
    assert [param.name for param in (*pairing.only_ours, *pairing.only_theirs)] == ["data_format", "inplace"]


def test_crossed_names_have_the_positions_as_an_alternative():
    pairing = pair_parameters(params("x, y"), params("a, x"))
    assert pairing.names == {"x": "x", "y": "a"}
    assert {"x": "a", "y": "x"} in [other.names for other in alternatives(pairing)]


def test_no_parameter_is_paired_twice():
    generator = random.Random(0)
    forms = [form for api in library("torch").index.apis.values() for form in api.forms]
    for _ in range(200):
        pairing = pair_parameters(*generator.sample(forms, 2))
        for way in (pairing, *alternatives(pairing)):
            assert len(way.pairs) == len(way.names) == len(set(way.names.values()))
