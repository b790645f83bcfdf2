"""What is read from an RFC, before anything runs."""

from pathlib import Path

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.project import load_project
from rfckit.reports.laws import law_pages, law_summary
from rfckit.verify.model import Promises
from rfckit.verify.registry import law_names
from rfckit.verify.targets import targets_of

ROOT = Path(__file__).parents[2]


def targets(path):
    return targets_of(Analysis(read_source(path), load_project(start=path.parent), DiskTree()))


def test_a_method_and_an_in_place_form_share_their_function_s_row(write_rfc):
    path = write_rfc("paddle.Tensor.f, paddle.f, paddle.f_, paddle.Tensor.f_, paddle.Tensor.g, paddle.h_", settings="")
    assert sorted(each.api for each in targets(path)) == ["paddle.Tensor.g", "paddle.f", "paddle.h_"]


def test_promises_come_from_the_parameter_list_and_the_own_examples(write_rfc):
    body = """
        `paddle.f(x, mode="sum", name=None)`

        - x (Tensor)：支持float32、fp64和int64。GPU 额外支持 float16。不支持 bool。
        - mode (str)：可选 'sum' 或 'mean'。

        该 API 仅支持动态图。

        ```python
        >>> x = paddle.ones([2])
        ```

        <!-- rfckit: continue -->
        ```python
        >>> paddle.f(x)
        2
        ```

        ```python
        import torch
        torch.f(torch.ones(2))
        ```

        <!-- rfckit: skip -->
        ```python
        paddle.f(1)
        ```
    """
    (target,) = targets(write_rfc("paddle.f", body, settings=""))
    examples = [each.split() for each in target.promises.examples]
    assert examples == [["x", "=", "paddle.ones([2])", "paddle.f(x)"]]
    assert target.promises == Promises(
        target.promises.examples,
        dtypes=("float32", "int64"),
        choices={"mode": ("sum", "mean")},
        dynamic_only=True,
        defaults={"mode": "'sum'", "name": "None"},
        types={"x": "Tensor", "mode": "str"},
    )


@pytest.mark.parametrize(
    ("code", "is_draft"),
    [
        ("def f(x):\n    return x", True),
        ("class f:\n    def forward(self, x):\n        return x", True),
        ("def f(x):\n    pass", False),
        ('def f(x):\n    """Doubles."""', False),
        ("def f(x):\n    ...\n    return x", False),
        ("def f(x):\n    check(x)", False),
        ("def g(x):\n    return x", False),
        ("class f:\n    def __init__(self):\n        self.a = 1", False),
        ("import torch\ndef f(x):\n    return torch.abs(x)", False),
    ],
)
def test_only_a_complete_definition_is_a_draft(write_rfc, code, is_draft):
    assert targets(write_rfc("numpy.f", f"```python\n{code}\n```"))[0].is_draft == is_draft


def test_a_draft_brings_its_helpers_and_no_other_statement(write_rfc):
    blocks = ["TWO = 2\ndef g(x):\n    return TWO * x\ndef h(): return 1", "def f(x):\n    return g(x)\nprint(f(1))"]
    (target,) = targets(write_rfc("numpy.f", "\n\n".join(f"```python\n{each}\n```" for each in blocks)))
    assert [part.text.strip() for part in target.parts] == [
        "TWO = 2\ndef g(x):\n    return TWO * x",
        "def f(x):\n    return g(x)",
    ]


def test_the_settings_lie_over_the_block(write_rfc):
    block = 'oracle = "1"\ndomain.x.low = 0\n[api."numpy.g"]\noracle = "2"'
    settings = 'package = "numpy"\n[verify.api."numpy.f"]\noracle = "3"\ndomain.y.high = 1'
    f, g = (each.notes for each in targets(write_rfc("numpy.f, numpy.g", block=block, settings=settings)))
    assert (f.oracle, list(f.domain), g.oracle, g.domain) == ("3", ["x", "y"], "2", {})


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("oracle = ", "not valid TOML"),
        ('oracel = "x"', "did you mean `oracle`"),
        ('oracle = "x +"', "`oracle` is not valid Python"),
        ('examples = ["f("]', "`examples` is not valid Python"),
        ("domain.x = { low = 2, high = 1 }", "must be below"),
        ('known-failures.gradients = "why"', "`gradients` is no law"),
        ('known-failures.gradient = " "', "known-failures"),
        ('[api."numpy.other"]\noracle = "x"', "does not propose `numpy.other`"),
    ],
)
def test_a_wrong_block_is_named(write_rfc, block, message):
    with pytest.raises(RfckitError, match=rf"rfc\.md:12: verify block: .*{message}"):
        targets(write_rfc("numpy.f", block=block))


@pytest.mark.parametrize(
    ("line", "message"),
    [("labls = []", "unknown setting"), ('labels = "y"', "must be a list"), ('ordered = ["("]', ".* no regular")],
)
def test_a_wrong_convention_is_named(write_rfc, line, message):
    with pytest.raises(RfckitError, match=rf"rfckit\.toml: verify\.conventions\.\w+: {message}"):
        targets(write_rfc("numpy.f", settings=f'package = "numpy"\n[verify.conventions]\n{line}'))


def test_the_digest_follows_what_decides_a_verdict_and_nothing_else(write_rfc):
    def digest(body="", code="def f(x): return x", block='oracle = "x"'):
        return targets(write_rfc("numpy.f", body, code, block))[0].digest

    assert digest() == digest("More prose.")
    others = [digest(code="def f(x): return -x"), digest(block='oracle = "-x"'), digest("```python\nnumpy.f(1)\n```")]
    assert len({digest(), *others}) == 4


def test_a_file_saved_on_windows_reads_the_same(write_rfc):
    path = write_rfc("numpy.f", "```python\ndef f(x):\n    return x\n```", block='oracle = "x"')
    clean = targets(path)[0].digest
    path.write_bytes(("\ufeff" + path.read_text().replace("\n", "\r\n")).encode())
    assert targets(path)[0].digest == clean


def test_our_own_rfcs_declare_an_oracle_for_each_api():
    found = [each for path in sorted((ROOT / "rfcs" / "APIs").glob("*.md")) for each in targets(path)]
    assert len(found) == 4
    assert all(each.notes.oracle and each.parts for each in found)


def test_the_manual_has_a_row_and_a_page_for_each_law():
    manual, pages = (ROOT / "docs" / "verify.md").read_text("utf-8"), law_pages()
    for name in law_names():
        assert f"\n| `{name}` | " in manual
        assert f"### {name}\n\n" in pages
        assert law_summary(name, "zh")


@pytest.mark.parametrize(
    "second", ["@inplace_apis_in_dygraph_only\ndef f(x):\n    return x", "def f(x):\n    return ops.f_(x)"]
)
def test_a_second_definition_that_is_meant_as_the_in_place_form_is_not_the_api(write_rfc, second):
    (target,) = targets(write_rfc("numpy.f", f"```python\ndef f(x):\n    return x * 2\n{second}\n```"))
    assert [part.text.strip() for part in target.parts] == ["def f(x):\n    return x * 2"]


@pytest.mark.parametrize("entry", ["输入。别名 `input`。", "The input. Alias: `input`.", "Alias: `x`. Alias: `input`."])
def test_an_rfc_promises_the_aliases_that_it_lists(write_rfc, entry):
    (target,) = targets(
        write_rfc("paddle.f", f"`paddle.f(x, y)`\n\n- x (Tensor): {entry}\n- y (Tensor): other", settings="")
    )
    assert target.promises.aliases == {"x": ("input",)}
