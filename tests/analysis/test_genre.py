import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.project import load_project


@pytest.mark.parametrize(
    ("name", "text", "genre"),
    [
        ("20240101_template.md", "# A\n", "rfc"),
        ("api_design_template.md", "# A\n", "template"),
        ("设计模板.md", "# A\n", "template"),
        ("README.md", "# A\n", "manual"),
        ("guide.rst", "Guide\n=====\n\nText.\n", "manual"),
        ("abs_cn.rst", "abs\n---\n\n.. py:function:: paddle.abs(x)\n", "api_page"),
        ("module.py", "", "docstrings"),
        ("config.yml", "", "config"),
    ],
)
def test_genre(tmp_path, name, text, genre):
    assert Analysis(Source(tmp_path / name, text), load_project(start=tmp_path), DiskTree()).genre == genre
