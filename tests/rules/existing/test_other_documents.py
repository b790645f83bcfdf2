import json

import pytest

RFC = "# paddle.spread\n\n`paddle.spread(x, axis=None, keepdim=False, name=None)`\n"
FUNCTION = '''import paddle

def spread(x, {0}=None, keepdim=False, name=None):
    """The range.

    Args:
        x (Tensor): The input.
        {0} (int): Where.
        keepdim (bool): Whether.
    """
'''


@pytest.fixture
def lint(tmp_path, run_cli):
    def run(rule, files, *paths):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        findings = json.loads(run_cli("lint", *paths, "--format=json")[1])["findings"]
        return [(finding["path"], finding["found"]) for finding in findings if finding["rule"] == rule]

    return run


def test_two_rfcs_for_one_api_each_get_one_hint(lint):
    files = {
        "20250101_api_design_for_spread.md": RFC + "\nAlso `paddle.Tensor.spread(axis=None)`.",
        "second.md": RFC,
        "sparse.md": RFC.replace("paddle.", "paddle.sparse."),
        "elsewhere/third.md": RFC,
        "broken.md": "spread " + ">" * 100,
    }
    assert [path for path, _ in lint("api-duplicate", files)] == ["20250101_api_design_for_spread.md", "second.md"]


@pytest.mark.parametrize(
    ("params", "wrong"),
    [
        ("x, axis=None, keepdim=False, name=None", []),
        ("x, dim=None, keepdim=False, name=None", ["dim"]),
        ("x, axis=None, keepdim=True, name=None", ["keepdim"]),
        ("x, keepdim=False, axis=None, name=None", ["keepdim"]),
        ("x, axis=None, name=None", ["keepdim"]),
    ],
)
def test_a_page_is_held_to_its_rfc(lint, params, wrong):
    files = {"rfcs/spread.md": RFC, "docs/spread.rst": f".. py:function:: paddle.spread({params})\n"}
    assert [found for _, found in lint("param-differs-from-rfc", files, "docs")] == wrong


def test_a_documented_function_is_held_to_its_rfc(lint):
    files = {"rfcs/spread.md": RFC, "right.py": FUNCTION.format("axis"), "wrong.py": FUNCTION.format("dim")}
    assert lint("param-differs-from-rfc", files, "right.py", "wrong.py") == [("wrong.py", "dim")]


def test_the_page_of_a_shipped_api_is_not_held_to_an_rfc(lint):
    page = ".. py:function:: paddle.nanmean(x, axis=None, keepdim=False, name=None)\n"
    files = {"nanmean.md": "# paddle.nanmean\n\n`paddle.nanmean(x, axis=0)`\n", "nanmean.rst": page}
    assert lint("param-differs-from-rfc", files) == []


def test_titles_that_only_speak_of_an_api_are_no_duplicates(lint):
    files = {"a.md": "# Snapshots for paddle.io\n", "b.md": "# A paddle.io service\n", "c.md": "# paddle.io\n"}
    assert lint("api-duplicate", files) == []
    assert len(lint("api-duplicate", {"d.md": "# Add paddle.io\n"})) == 2
