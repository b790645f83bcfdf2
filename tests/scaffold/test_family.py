import ast
import random
import sys
from unittest import mock

import cmarkgfm
import pytest
from bs4 import BeautifulSoup

from rfckit.profiles import load_profile
from rfckit.scaffold.family import plan_family
from rfckit.scaffold.reference import reference_module

PADDLE = load_profile("paddle")


@pytest.mark.parametrize(
    ("subject", "others"),
    [
        ("paddle.foo", ["paddle.Tensor.foo"]),
        ("paddle.linalg.foo", ["paddle.Tensor.foo"]),
        ("paddle.foo(shape, dtype=None)", []),
        ("paddle.nn.functional.foo", []),
        ("paddle.sparse.foo", []),
        ("paddle.sparse.abs", []),
        ("paddle.abs", ["paddle.Tensor.abs"]),
        ("paddle.nn.FooPool2D", ["paddle.nn.functional.foo_pool2d"]),
        ("paddle.nn.RNNTFooLoss", ["paddle.nn.functional.rnnt_foo_loss"]),
        ("paddle.nn.FReLU", ["paddle.nn.functional.frelu"]),
        ("paddle.nn.ReLU", ["paddle.nn.functional.relu"]),
        ("paddle.nn.Sequential", []),
        ("paddle.distribution.Foo", []),
        ("paddle.nn.RMSNorm(normalized_shape, epsilon=1e-6)", []),
    ],
)
def test_what_comes_with_an_api(catalogue, subject, others):
    assert [each.name for each in plan_family(subject, PADDLE, catalogue).members[1:]] == others


@pytest.mark.paddle
def test_the_stubs_of_a_family_work_once_its_one_formula_is_written(run_cli, tmp_path, catalogue):
    cases = [
        (
            ["paddle.foo(x, alpha=2.0, name=None)", "--inplace"],
            "x * x * alpha",
            "x = paddle.to_tensor([1.0, 3.0], stop_gradient=False); y = x + 0; assert y.foo_(3.0) is y"
            "; y.sum().backward()"
            "; assert (y.tolist(), x.grad.tolist(), x.foo().tolist()) == ([3, 27], [6, 18], [2, 18])",
        ),
        (
            ["paddle.nn.FooLoss(margin=1.0, name=None)"],
            "input - label + margin",
            "layer = paddle.nn.FooLoss(5.0); assert isinstance(layer, paddle.nn.Layer)"
            "; assert layer(3, 1) == paddle.nn.functional.foo_loss(3, 1, 5.0) == 7",
        ),
        (
            ["paddle.optimizer.lr.FooDecay(learning_rate, gamma, last_epoch=-1, verbose=False)"],
            "self.base_lr * self.gamma**self.last_epoch",
            "each = paddle.optimizer.lr.FooDecay(1.0, 0.5); each.step(); assert each() == 0.5",
        ),
        (
            ["paddle.distribution.Gap(low, high)"],
            "self.high - self.low",
            "foo = paddle.distribution.Gap(1, paddle.ones([2]) * 3); assert foo.batch_shape == (2,)"
            "; assert foo.mean.tolist() == foo.sample().tolist() == [2, 2]",
        ),
        (
            ["paddle.optimizer.Cut(shrink=0.5)"],
            "param_and_grad[0].scale_(self._shrink)",
            "w = paddle.nn.PReLU(init=4.0).parameters(); w[0].sum().backward()"
            "; paddle.optimizer.Cut(parameters=w).step(); assert w[0].item() == 2",
        ),
        (["paddle.vision.transforms.Flip"], "-image", "assert paddle.vision.transforms.Flip()(1) == -1"),
        (
            ["paddle.nn.Relu6(name=None)"],
            "",
            "assert paddle.nn.Relu6()(paddle.full([1], 9.0)).item() == 6",
        ),
        (["paddle.cumsum"], "", "assert paddle.ones([2]).cumsum(axis=0).tolist() == [1, 2]"),
        (["paddle.nn.Softshrink"], "", "assert paddle.nn.Softshrink(0.25)(paddle.ones([1])).item() == 0.75"),
        (["paddle.optimizer.lr.StepDecay"], "", "assert paddle.optimizer.lr.StepDecay(0.5, 2)() == 0.5"),
    ]
    for arguments, formula, check in cases:
        rfc, reference = (tmp_path / name for name in run_cli("new", *arguments)[1].split())
        reference.write_text(reference.read_text().replace("raise NotImplementedError(", f"return {formula}  # "))
        rfc.write_text(rfc.read_text("utf-8") + f"\n```python\n>>> import paddle\n>>> {check}\n```\n", "utf-8")
    status, out, _ = run_cli("doctest", "--update", "--jobs", "1")
    assert (status, "20 passed" in out) == (0, True), out


def test_an_existing_api_is_said_to_exist_and_starts_from_its_real_signature(run_cli, tmp_path, catalogue):
    _, out, err = run_cli("new", "paddle.nanmean")
    text = (tmp_path / out.split()[0]).read_text("utf-8")
    assert "already has `paddle.nanmean`" in err
    assert "already has `paddle.nanmean`" in text
    assert "paddle.nanmean(x, axis=None, keepdim=False, name=None)" in text


def test_the_reference_of_any_existing_api_is_python_with_docstrings(catalogue):
    public = sorted(name for name, api in catalogue.index.apis.items() if api.public and catalogue.find(name))
    for name in random.Random(0).sample(public, 300):
        tree = ast.parse(code := reference_module(plan_family(name, PADDLE, catalogue), "zh"))
        compile(code, name, "exec")
        assert all(ast.get_docstring(node) for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef))


def test_what_the_author_types_stays_text(run_cli, tmp_path, catalogue):
    author = "<b>林</b> *mei* _a_b_ | \\"
    _, out, _ = run_cli("new", "paddle.foo(x, mark='`*a*`')", "--author", author)
    page = BeautifulSoup(
        cmarkgfm.github_flavored_markdown_to_html((tmp_path / out.split()[0]).read_text("utf-8")), "html.parser"
    )
    assert author in [cell.get_text() for cell in page("td")]
    assert "paddle.foo(x, mark='`*a*`')" in [code.get_text() for code in page("code")]
    assert "full-width" in run_cli("new", "paddle.bar（x）")[2]


def test_a_project_without_a_package_gets_a_design_and_no_demand_for_paddles_rows(run_cli, tmp_path):
    (tmp_path / "rfckit.toml").write_text('package = ""')
    (name,) = run_cli("new", "widgets")[1].split()
    assert "template-todo" in run_cli("lint", name)[1]
    assert "`package`" in run_cli("new", "widgets", "--template", "api")[2]
    (tmp_path / "b.md").write_text(
        "# B\n\n| Author | Mei |\n|---|---|\n| Created | 2026-01-02 |\n| File | b.md |\n| Base | 1 |\n"
    )
    assert "template-" not in run_cli("lint", "b.md")[1]


@pytest.mark.parametrize(
    ("subject", "call"),
    [
        ("paddle.abs(x, name=None, *, bits=None)", "abs(1, bits=2)"),
        ("paddle.abs(x, scale)", "abs(1, 2)"),
        ("paddle.nn.ReLU(name=None, slope=0.0)", "ReLU(slope=1)"),
        ("paddle.nn.RMSNorm(normalized_shape, affine=True)", "RMSNorm(2, False)"),
    ],
)
def test_a_parameter_that_a_stub_does_not_use_yet_raises(catalogue, monkeypatch, subject, call):
    paddle = mock.Mock(nn=mock.Mock(Layer=object, ReLU=mock.Mock))
    monkeypatch.setitem(sys.modules, "paddle", paddle)
    exec(reference_module(plan_family(subject, PADDLE, catalogue), "en"), module := {})
    with pytest.raises(NotImplementedError, match="not used yet"):
        eval(call, module)


def test_a_new_layer_passes_its_option_under_the_name_that_the_shipped_function_has(catalogue):
    code = reference_module(plan_family("paddle.nn.RMSNorm(normalized_shape, epsilon=1e-6)", PADDLE, catalogue), "en")
    assert "rms_norm(input, normalized_shape=self._normalized_shape, eps=self._epsilon)" in code
