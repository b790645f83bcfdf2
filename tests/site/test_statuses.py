"""What became of a proposal, for the linter and the site alike."""

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.shipping import shipping_of
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.project import load_project

DIFFERS = "shipped with differences"


def rfc(name, parameters, title="design", text=""):
    signature = "" if parameters is None else f"The API is `{name}({parameters})`."
    return f"# {name} {title}\n\n| API name | {name} |\n|-|-|\n\n{text}\n\n## Naming and parameters\n\n{signature}\n"


@pytest.fixture
def shipping(tmp_path, catalogue):
    project = load_project(start=tmp_path)
    return lambda text: shipping_of(Analysis(Source(tmp_path / "rfc.md", text), project, DiskTree()), catalogue)


@pytest.mark.parametrize(
    ("name", "parameters", "released"),
    [
        ("paddle.distribution.poisson", "rate", "paddle.distribution.Poisson"),
        ("paddle.nn.FractionalMaxPool2d", None, "paddle.nn.FractionalMaxPool2D"),
        ("paddle.nn.functional.logsoftmax", "x", "paddle.nn.functional.log_softmax"),
        ("paddle.incubate.sparse.reshape", None, "paddle.sparse.reshape"),
        ("paddle.cholesky_inverse", "x, upper=False", "paddle.linalg.cholesky_inverse"),
        ("paddle.pca_lowrank", "x, q=None", "paddle.linalg.pca_lowrank"),
        ("paddle.utils.data.BatchSampler", None, "paddle.io.BatchSampler"),
        ("paddle.Layer.astype", "dtype", "paddle.nn.Layer.astype"),
        ("paddle.sparse.concat", "x, axis=0", None),
        ("paddle.sparse.index_select", "x, index, axis=0", None),
        ("paddle.masked.log_softmax", "x, axis", None),
        ("paddle.cholesky_inverse", "width, height", None),
        ("paddle.det", "input", "paddle.linalg.det"),
        ("paddle.signal.median", "x, window, name=None", None),
        ("paddle.audio.roll", "x, seconds, name=None", None),
        ("paddle.geometric.flatten", "graph, name=None", None),
        ("paddle.distribution.Linear", "low, high", None),
        ("paddle.nanmedian_", "x, axis=None", None),
        ("paddle.Tensor.cosine_similarity", "x2, axis=1", None),
    ],
)
def test_an_api_is_found_under_another_module_or_case_only_on_evidence(shipping, name, parameters, released):
    [found] = shipping(rfc(name, parameters))
    assert (found.released_as, found.status) == (released, DIFFERS if released else "proposed")
    assert not released or found.differences[0].message.en == f"`{name}` was released as `{released}`"


def test_an_alias_that_is_proposed_has_not_shipped_as_the_name_that_it_stands_for(shipping):
    [found] = shipping(rfc("paddle.nn.Prelu", None, text="Add it as an alias of `paddle.nn.PReLU`."))
    assert found.status == "proposed"


@pytest.mark.parametrize(
    ("name", "parameters", "gap"),
    [
        ("paddle.signal", None, "not callable"),
        ("paddle.sgn", None, "unstated"),
        ("paddle.scatter_", "x, index, updates, axis=0", "unreadable"),
    ],
)
def test_what_exists_and_was_not_compared_says_why(shipping, name, parameters, gap):
    [found] = shipping(rfc(name, parameters))
    assert (found.status, found.compared, found.gap) == ("shipped", False, gap)


@pytest.mark.parametrize(
    ("title", "text", "status"),
    [
        ("API 增强设计文档", "", "proposed"),
        ("design", "为已有的 `paddle.sgn` 增加功能。", "proposed"),
        ("design", "We propose a new keyword for `paddle.sgn`.", "proposed"),
        ("design", "目前 `paddle.sgn` 还没有实现。", DIFFERS),
        ("design", "", DIFFERS),
    ],
)
def test_a_change_to_an_existing_api_is_proposed_until_it_is_made(shipping, title, text, status):
    assert shipping(rfc("paddle.sgn", "x, skipna=False, name=None", title, text))[0].status == status
    assert shipping(rfc("paddle.sgn", "x, name=None", title, text))[0].status == "shipped"


def test_a_change_that_only_an_example_shows_is_proposed_too(shipping):
    example = "We add a new keyword to `paddle.sgn`:\n\n```python\nimport paddle\npaddle.sgn(1, skipna=True)\n```"
    assert shipping(rfc("paddle.sgn", None) + example)[0].status == "proposed"


@pytest.mark.parametrize(
    ("name", "parameters", "said"),
    [
        ("paddle.block_diag", "*inputs, name=None", ["with `inputs` in place of `*inputs`"]),
        ("paddle.distribution.StudentT", "df, loc=0.0, scale, name=None", ["with no default for `loc`"]),
        ("paddle.Tensor.sgn", "x, name=None", []),
        ("paddle.nanmean", "x, keepdim=True, ...", ["with `keepdim=False`"]),
        (
            "paddle.nanquantile",
            "x, q, axis=None, keepdim=False, name=None",
            ["without `name`", "with more parameters: interpolation"],
        ),
    ],
)
def test_the_differences_are_those_of_the_signatures(shipping, name, parameters, said):
    [found] = shipping(rfc(name, parameters))
    assert [each.message.en.partition("released ")[2] for each in found.differences] == said
