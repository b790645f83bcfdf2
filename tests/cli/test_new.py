import datetime
import json
import re

import pytest


@pytest.fixture
def new(run_cli, tmp_path, catalogue):
    def start(*arguments):
        status, out, err = run_cli("new", "--author", "林|梅", *arguments)
        assert status == 0, err
        return [tmp_path / name for name in out.splitlines()]

    return start


@pytest.fixture
def rules_found(run_cli):
    return lambda: {finding["rule"] for finding in json.loads(run_cli("lint", "--format", "json")[1])["findings"]}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["paddle.foo"],
        ["paddle.foo(x, alpha=1.0, name=None)", "--inplace"],
        ["paddle.nn.FooBar2D"],
        ["paddle.nn.FooLoss(reduction='mean', name=None)"],
        ["paddle.cumsum"],
        ["paddle.nn.Softshrink"],
        ["paddle.nn.functional.foo_loss"],
        ["paddle.Tensor.foo"],
        ["paddle.distribution.Foo"],
        ["paddle.optimizer.Foo"],
        ["paddle.vision.transforms.Foo(level=2)"],
        ["paddle.optimizer.lr.FancyDecay"],
        ["paddle.linalg.foo(x, y, *, axis=None, name=None)"],
        ["lazy imports", "--template", "design"],
        ["paddle.tile", "--template", "performance"],
        ["模型复现", "--template", "task"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_the_only_findings_are_the_parts_left_to_write(new, rules_found, arguments, language):
    rfc, *references = new(*arguments, "--lang", language)
    assert rules_found() == {"template-todo", *["template-gap"] * len(references)}
    for file in (rfc, *references):
        file.write_text(re.sub(r"TODO(\(rfckit\))?[:： ]", "Written.", file.read_text("utf-8")), "utf-8")
    assert rules_found() == set()


def test_the_rfc_proposes_the_api_and_its_reference_defines_it(new, run_cli, tmp_path):
    (tmp_path / "rfcs/APIs").mkdir(parents=True)
    rfc, reference = new("paddle.foo(x, axis=None)")
    assert rfc == tmp_path / f"rfcs/APIs/{datetime.date.today():%Y%m%d}_api_design_for_foo.md"
    (document,) = json.loads(run_cli("show", rfc, "--format", "json")[1])["documents"]
    assert [(api["name"], api["params"]) for api in document["proposes"]] == [
        ("paddle.foo", ["x", "axis"]),
        ("paddle.Tensor.foo", ["axis"]),
    ]
    exec(re.sub(".*paddle( import Tensor)?\n", "", reference.read_text()), module := {})  # which takes seconds
    with pytest.raises(NotImplementedError):
        module["foo"](1, axis=0)


@pytest.mark.paddle
def test_the_example_fails_until_the_reference_is_written_and_its_output_filled_in(new, run_cli):
    rfc, reference = new("paddle.foo")
    reference.write_text("def foo(x, name=None):\n    return (x * 2).tolist()\n")
    assert run_cli("doctest", rfc)[0] == 1
    run_cli("doctest", "--update", rfc)
    assert ">>> print(paddle.foo(x))\n[[2.0, 4.0, 1.0], [3.0, 0.5, 6.0]]\n```" in rfc.read_text("utf-8")


def test_name_is_added_only_where_the_neighbours_take_it(new):
    assert "def foo(x: Tensor, name: str | None = None) -> Tensor:" in new("paddle.foo")[1].read_text()
    assert "name" not in new("paddle.optimizer.lr.FancyDecay")[1].read_text()


def test_nothing_is_written_over(run_cli, tmp_path, catalogue):
    (tmp_path / "foo_reference.py").write_text("mine")
    status, _, err = run_cli("new", "paddle.foo")
    assert status == 2
    assert "foo_reference.py" in err
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"foo_reference.py": "mine"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["foo"],
        ["torch.foo"],
        ["paddle.class"],
        ["paddle.foo(x, x)"],
        ["paddle.foo(x"],
        ["paddle.nn"],
        ["paddle.nn.Foo(x, name=None)"],
        ["paddle.nn.Foo", "--inplace"],
        ["topic", "--template", "design", "--inplace"],
        ["../up", "--template", "design"],
        ["paddle.foo", "--template", "apu"],
    ],
)
def test_a_bad_request_is_refused(run_cli, tmp_path, catalogue, arguments):
    assert run_cli("new", *arguments)[0] == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("table", ["", "| Author | |\n|---|---|\n| Date | the day |\n\n"])
def test_a_project_s_own_template(new, rules_found, tmp_path, table):
    (tmp_path / "rfckit.toml").write_text('templates = ["form.md"]')
    (tmp_path / "form.md").write_text(f"# Name\n\n{table}## Interface\n\nShow how it is called.\n\n## Cost\n\nMoney.")
    text = new("paddle.foo")[0].read_text("utf-8")
    assert text.startswith("# paddle.foo design document\n")
    assert text.index("## Interface") < text.index("paddle.foo(x, name=None)") < text.index("## Cost")
    assert ("| Author | 林\\|梅 |" in text) == bool(table)
    assert rules_found() == {"template-todo", "template-text-left", "template-gap"}


def test_an_own_template_with_bullets_for_a_table(new, run_cli, rules_found, tmp_path):
    (tmp_path / "rfckit.toml").write_text('templates = ["form.md"]')
    (tmp_path / "form.md").write_text("# Name\n\n- Author: who\n- Date:\n- Version: 1\n\n## Interface\n\n## Tests\n")
    text = new("paddle.foo", "--author", "Mei")[0].read_text("utf-8")
    assert f"- Author: Mei\n- Date: {datetime.date.today()}\n- Version: 1\n- API name: paddle.foo" in text
    assert not {"template-row-missing", "template-row-malformed"} & rules_found()
