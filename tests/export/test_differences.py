"""The page on the differences from PyTorch."""

import cmarkgfm
import pytest
from bs4 import BeautifulSoup

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.export.differences import differences_page
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.project import load_project
from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.results import LawResult


@pytest.mark.parametrize(
    ("theirs", "category", "rows"),
    [
        (["input", "alpha=1.0"], "仅参数名不一致", [("input", "x"), ("alpha", "alpha")]),
        (["input"], "仅 paddle 参数更多", [("input", "x"), ("-", "alpha")]),
        (["input", "alpha=2.0"], "仅参数默认值不一致", [("input", "x"), ("alpha", "alpha")]),
        (["input", "out=None", "alpha=1.0"], "torch 参数更多", [("input", "x"), ("out", "-"), ("alpha", "alpha")]),
    ],
)
def test_the_page_on_the_differences_from_pytorch(tmp_path, theirs, category, rows, sample_rfc, sample_code):
    (tmp_path / "foo.py").write_text(sample_code)
    analysis = Analysis(Source(tmp_path / "rfc.md", sample_rfc), load_project(start=tmp_path), DiskTree())
    (api,) = exported_apis(analysis, implementation_code(analysis)[0])
    ours, params = (
        (Param("x"), Param("alpha", "1.0"), Param("name", "None")),
        [Param(*text.split("=")) for text in theirs],
    )
    pairing = Pairing("torch.foo", "stated", ours, tuple(params), {row[1]: row[0] for row in rows if "-" not in row})
    cell = LawResult("rfc.md", "paddle.foo", "counterpart", "cpu", "passed", 9, None, None, "reference")
    page = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(differences_page(api, cell, pairing)), "html.parser")
    assert page.h2.get_text() == f"[ {category} ] torch.foo"
    assert [tuple(cell.get_text() for cell in row("td")[:2]) for row in page.tbody("tr")] == rows
