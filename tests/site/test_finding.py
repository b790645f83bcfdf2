"""Search and filters find what people type, in a browser. One build and one tab serve every test."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def rfc(api, author, parameters, text=""):
    head = f"# {api}\n\n| API name | {api} |\n|-|-|\n| Author | {author} |\n"
    return f"{head}\n{text}\n\n## Naming and parameters\n\nThe API is `{api}({parameters})`.\n"


def pep(number, text):
    return f"PEP: {number}\nTitle: Number {number}\nAuthor: Ed\nStatus: Final\n\n{text}\n"


FILES = {
    "rfcs/APIs/20230925_linear.md": rfc("paddle.optimizer.lr.LinearLR", "安(ann)", "steps", "让学习率线性变化。"),
    "rfcs/APIs/histogram.md": rfc("paddle.histogramdd", "ann, bo", "x, bins", "计算多维输入的直方图。"),
    "rfcs/APIs/transpose.md": rfc("paddle.sparse.transpose", "Ann, joanna", "x, perm", "稀疏张量需要转置。"),
    "rfcs/APIs/distance.md": rfc("paddle.nn.functional.pairwise_distance", "joanna", "x, y, swap", "As ann says."),
    "rfcs/APIs/cummax.md": rfc("paddle.cummax", "bo", "x, axis, dtype, name", "[gone](gone.md)"),
    "rfcs/APIs/permute.md": rfc("paddle.permute", "bo", "x, leaning_rate", "swap, swap: perm, perm. 线性学习，效率。"),
    "rfcs/APIs/sgn.md": rfc("paddle.Tensor.sgn", "cy", "x, name=None", "Not `x.cummax(axis=1)`, nor PEP 8 or PEP 8."),
    "rfcs/APIs/lkj.md": rfc("paddle.distribution.LKJCholesky", "cy", "dim, concentration=1.0, sample_method='onion'"),
    "rfcs/pep-0008.rst": pep(8, "Style."),
    "rfcs/pep-0080.rst": pep(80, "As PEP 8 says, and PEP 8 again, and pep-0008."),
}


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once(FILES)


def test_search_finds_first_what_was_meant(site, visit):
    page = visit(site, "search.html")
    for first, queries in {
        "paddle.optimizer.lr.LinearLR": ["线性学习率", "20230925_linear.md", "rfcs\\APIs\\20230925_linear.md:3:1"],
        "paddle.histogramdd": ["多维直方图", "多维的直方图"],
        "paddle.sparse.transpose": ["稀疏转置", "perm"],
        "paddle.nn.functional.pairwise_distance": ["swap", "F.pairwise_distance", "y = F.pairwise_distance(a, b)"],
        "paddle.cummax": ["x.cummax(axis=1)", "cummax.md"],
        "Number 8": ["PEP 8", "PEP-8", "pep-0008", "pep8", "#8"],
        "param-misspelt": ["[param-misspelt]"],
        None: ["稀疏直方图", '"稀疏转置"', "EIP 8"],
    }.items():
        for query in queries:
            page.get_by_role("searchbox").fill(query)
            page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_contain_text(f"“{query}”")
            assert next(iter(page.locator(".rfc-search li a").all_inner_texts()), None) == first, query


def test_an_authors_filter_gives_exactly_their_rfcs_and_they_can_be_sorted(site, visit):
    page = visit(site, "index.html")
    titles = page.locator("tr[data-area]:visible td[data-column=title] > a")
    hers = ["paddle.histogramdd", "paddle.optimizer.lr.LinearLR", "paddle.sparse.transpose"]
    for signed in ("安(ann)", "ann", "Ann", "安"):
        page.get_by_label("Filter").fill(signed)
        assert sorted(titles.all_inner_texts()) == hers, signed
    page.get_by_role("link", name="安(ann)").click()
    expect(page.locator(".rfc-group:visible")).to_have_count(1)
    page.get_by_role("button", name="Title").dblclick()
    expect(titles).to_have_text(hers[::-1])


def test_a_comparison_says_why_it_ends_as_it_does(site, visit):
    page = visit(site, "APIs/sgn.html")
    expect(page.locator(".rfc-pair pre")).to_have_text(["sgn( name=None, )"] * 2)
    expect(page.locator(".rfc-comparison")).to_contain_text("x is the object that the method is called on")
    for name, status, why in (
        ("cummax", "shipped", "are no difference"),
        ("lkj", "shipped with differences", "is a difference"),
    ):
        page.goto(f"{page.url.rpartition('/')[0]}/{name}.html")
        expect(page.locator(".rfc-comparison .rfc-badge")).to_have_text(status)
        expect(page.locator(".rfc-comparison")).to_contain_text(why)


def test_a_site_without_a_package_has_no_apis_and_a_feed_of_its_own(publish_once, visit):
    ours, theirs = (publish_once({"rfckit.toml": 'package = ""', f"rfcs/20240101_{name}.md": "# A"}) for name in "ab")
    page = visit(ours, "index.html")
    assert page.locator(".site-bar a").all_inner_texts() == ["RFCs"]
    assert page.locator(".rfc-tabs a").all_inner_texts() == ["By date", "By area", "By author"]
    assert not (ours.folder / "by-api.html").exists()
    assert len({(site.folder / "feed.xml").read_text().partition("</id>")[0] for site in (ours, theirs)}) == 2
