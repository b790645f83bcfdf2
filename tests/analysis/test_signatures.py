import pytest

from rfckit.analysis.entries import read_entry
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.signatures.values import same_value


def excerpt(text):
    return Excerpt(text, (0,), (0,))


def written(signature):
    return " ".join(each.stars + each.name + (f"={each.default}" if each.default else "") for each in signature.params)


@pytest.mark.parametrize(
    ("text", "params"),
    [
        ("API设计为`paddle.f(x, axis=None)`", "x axis=None"),
        ("paddle.f（x，axis=-1）", "x axis=-1"),
        ("paddle.f(x: Union[int, list], mode: str = 'a,b') -> Tensor", "x mode='a,b'"),
        ("paddle.f(\n  x: N-D Tensor，数据类型为 float32、int32\n  y: Tensor  # the other\n)", "x y"),
        ("paddle.f(axis=None keepdim=False)", "axis=None keepdim=False"),
        ("paddle.nn.F(reduction(str,可选)，name(str，可选))", "reduction name"),
        ("`paddle.f`(*x*, *upper=False*)", "x upper=False"),
        ("def f(self, x, /, *args, lims=(0.1, 0.2), **kwargs):", "x *args lims=(0.1, 0.2) **kwargs"),
        (r"paddle.f(\*inputs, keep\_dim)", "*inputs keep_dim"),
    ],
)
def test_signatures_as_people_write_them(text, params):
    assert [written(each) for each in read_signatures(excerpt(text))] == [params]


def test_several_on_a_line():
    signatures = read_signatures(excerpt("`paddle.f(x, y)`及`Tensor.f(y, ...)`"))
    assert [(each.name.text, each.partial) for each in signatures] == [("paddle.f", False), ("Tensor.f", True)]


@pytest.mark.parametrize(
    "text", ["paddle.f([1, 2])", "paddle.f(x + 1)", "paddle.f(x.shape)", "paddle.f(None)", "paddle.f(x"]
)
def test_a_call_with_values_is_no_signature(text):
    assert list(read_signatures(excerpt(text))) == []


@pytest.mark.parametrize(
    ("text", "names", "default"),
    [
        ("**axis** (int, 可选) - 维度。默认值为 -1。", ["axis"], "-1"),
        ("`mode (str)`: Default: 'mean'.", ["mode"], "'mean'"),
        ("x、y：输入", ["x", "y"], None),
        ("参数 `rate` 为速率，默认 1e-3", ["rate"], "1e-3"),
        ("q (int) – 默认为 min(6, m)", ["q"], None),
        ("p: 默认为 1，GPU 上默认为 2", ["p"], None),
        ("无", [], None),
        ("Tensor 返回结果", [], None),
        ("`paddle.f(x)` 是函数", [], None),
    ],
)
def test_list_items(text, names, default):
    entries = read_entry(excerpt(text), Vocabulary())
    assert [each.name.text for each in entries] == names
    assert all((each.default and each.default.text) == default for each in entries)


def test_values_are_compared_by_meaning():
    assert all(
        same_value(*pair)
        for pair in [("1e-3", "0.001"), ("'mean'", "“mean”"), ("paddle.int64", "'int64'"), ("1/8", "2")]
    )
    assert not any(same_value(*pair) for pair in [("0.01", "0.001"), ("True", "False"), ("'sum'", "add")])
