"""What a reader does on the site, in a browser: following findings, searching, sorting and printing."""

import itertools
import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rfckit.site
from rfckit.site.authors import usual_names

expect.set_options(timeout=30_000)
WIDE = "+".join(f"x_{{{number}}}" for number in range(60))


def rfc(api, author, text="", parameters=None):
    signature = f"## Naming and parameters\n\nThe API is `{api}({parameters})`.\n\n" if parameters else ""
    return f"# {api} design\n\n| API name | {api} |\n|-|-|\n| Author | {author} |\n\n{signature}{text}\n"


FLAWED = """- x: the input
- leaning_rate: a leaning_rate

[see leaning_rate](gone.md)

```python
a = 1
print(a +)
```
"""
PRINTED = f"$${WIDE}$$\n\n- ${WIDE}$\n\n<details><summary>More</summary>Folded</details>\n\n```\n{'w' * 300}\n```\n\n"
PRINTED += f"[docs](https://example.org/a) https://example.org/文\n\n| Device | b |\n|-|-|\n| c | {'word ' * 90} |\n\n"
PRINTED += f"{'| column ' * 20}|\n{'|-' * 20}|\n\n"
FILES = {
    "rfcs/a/scatter.md": rfc("paddle.scatter", "安(ann)", "One line. 散布"),
    "rfcs/a/masked.md": rfc(
        "paddle.masked_scatter", "ann", "Unlike `paddle.scatter`, scatter, scatter. 按掩码散布" * 20
    ),
    "rfcs/a/i0.md": rfc("paddle.i0", "Ann (安), bo", "[lines](code.py#L2-L3)"),
    "rfcs/a/i0e.md": rfc("paddle.i0e", "bo", "It is `paddle.i0`, scaled: paddle.i0, paddle.i0, paddle.nan."),
    "rfcs/a/code.py": "a = 1\nb = 2\nc = 3\nd = 4\n",
    "rfcs/b/median.md": rfc("paddle.nanmedian", "cy", f"{PRINTED}| a |\n|-|\n| {'w' * 300} |"),
    "rfcs/b/flawed.md": rfc("paddle.wave", "cy", FLAWED, "x, leaning_rate"),
    "rfcs/b/moved.md": rfc("paddle.distribution.poisson", "cy", parameters="rate"),
    "rfcs/README.md": "# Read me",
} | {f"rfcs/c/{number}.md": f"# Filler {number}\n\n{'common words ' * 30}" for number in range(25)}


@pytest.fixture(scope="module")
def site(publish_once):
    return publish_once(FILES)


def test_a_status_says_what_it_rests_on(site, visit):
    page = visit(site, "b/moved.html")
    expect(page.locator(".rfc-verdicts")).to_contain_text("shipped as paddle.distribution.Poisson")
    page.goto(page.url.replace("b/moved", "a/i0"))
    expect(page.locator(".rfc-verdicts .rfc-badge").first).to_have_text("exists, not compared")
    expect(page.locator(".rfc-comparison")).to_contain_text("Nothing was compared")
    assert [site.entries()[name]["apis"] for name in ("a/i0.md", "b/moved.md")] == [
        [{"name": "paddle.i0", "status": "shipped", "shipped_as": None, "compared": False}],
        [
            {
                "name": "paddle.distribution.poisson",
                "status": "shipped with differences",
                "shipped_as": "paddle.distribution.Poisson",
                "compared": True,
            }
        ],
    ]


def test_a_finding_is_marked_where_it_stands_and_leads_to_its_rule(site, visit):
    page = visit(site, "b/flawed.html")
    assert page.locator("a.rfc-pin").count() == page.locator(".rfc-finding").count() >= 3
    assert page.locator("article pre .rfc-pin").count() == 1
    expect(page.locator("article pre")).to_have_text("a = 1\nprint(a +)\n")
    assert page.locator("article p:has-text('see leaning_rate') > .rfc-pin").count() == 1
    page.locator("article code mark:text-is('leaning_rate') + .rfc-pin").first.click()
    finding = page.locator(".rfc-finding:target")
    expect(finding).to_contain_text("learning_rate")
    rule = finding.get_by_role("link").first.inner_text()
    finding.get_by_role("link", name="line 9").click()
    expect(page.locator("article code .rfc-pin:target")).to_be_in_viewport()
    page.get_by_role("link", name=rule, exact=True).first.click()
    expect(page.locator("h1")).to_have_text(rule)
    assert found(visit(site, "search.html"), rule)[0] == rule


def found(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"“{query.strip()}”")
    return [title.removesuffix(" design") for title in page.locator(".rfc-search li a").all_inner_texts()]


def test_search_puts_the_proposing_rfc_first(site, visit):
    page = visit(site, "search.html")
    for query, first in {
        "paddle.i0": "paddle.i0",
        "i0": "paddle.i0",
        "scatter": "paddle.scatter",
        "`paddle.scatter`": "paddle.scatter",
        "paddle.scatter(x, index=f(y))": "paddle.scatter",
        "paddle.nan": "paddle.nanmedian",
        "散布": "paddle.scatter",
        "掩码 散布": "paddle.masked_scatter",
        "paddle.distribution.Poisson": "paddle.distribution.poisson",
    }.items():
        assert found(page, query)[0] == first, query


@pytest.mark.parametrize("typed", ["paddle.nanmedian(x)", 'masked_scatter "unlike paddle'])
def test_typing_more_never_finds_more(site, visit, typed):
    page = visit(site, "search.html")
    results = [set(found(page, typed[:end])) for end in range(2, len(typed) + 1)]
    assert all(later and later <= earlier for earlier, later in itertools.pairwise(results))


def test_a_network_failure_is_told_and_can_be_tried_again(site, visit):
    page = visit(site, "search.html")
    page.route("**/_search/**", lambda route: route.abort())
    page.get_by_role("searchbox").fill("i0e")
    expect(page.get_by_role("status")).to_contain_text("Search failed")
    page.unroute("**/_search/**")
    assert found(page, "i0e") == ["paddle.i0e"]


def test_show_more_and_back_keep_the_readers_place(site, visit):
    page = visit(site, "search.html?q=common")
    more, links = page.get_by_role("button", name="Show more"), page.locator(".rfc-search li a")
    more.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    more.click()
    assert (links.count(), page.evaluate("scrollY")) == (25, scrolled)
    title = links.last.inner_text()
    links.last.click()
    expect(page.locator("h1")).to_have_text(title)
    page.go_back()
    expect(page.get_by_role("link", name=title, exact=True)).to_be_in_viewport()


def test_an_index_keeps_its_sort_and_filter_in_the_address(site, visit):
    page = visit(site, "index.html")
    expect(page.locator(".rfc-index > p")).to_contain_text("32 RFCs, besides one template or guide")
    expect(page.locator("output")).to_have_text("32 of 32 RFCs")
    page.get_by_label("Area").select_option("a")
    page.get_by_role("button", name="Title").dblclick()
    titles = page.locator("tr[data-area]:visible td:first-child a")
    expected = [f"paddle.{name} design" for name in ("scatter", "masked_scatter", "i0e", "i0")]
    page.reload()
    expect(titles).to_have_text(expected)
    page.get_by_role("link", name="By author").click()
    expect(page.locator("h1")).to_have_text("RFCs by author")
    expect(titles).to_have_text(expected)
    expect(page.locator("output")).to_have_text("4 of 32 RFCs")


@pytest.mark.parametrize(("address", "signed"), [("a/scatter.html", "安(ann)"), ("index.html", "ann")])
def test_an_author_has_one_entry_and_a_link(site, visit, address, signed):
    page = visit(site, address)
    page.get_by_role("link", name=signed, exact=True).click()
    expect(page.locator("tbody:has(:target) tr[data-area]")).to_have_count(3)


def test_an_employer_joins_no_authors():
    usual = usual_names(["Ann (Acme)", "Bo (Acme)", "Bo", "Bo", "Cy Li <cy@a.example>", "cy-li"])
    assert sorted(set(usual.values())) == ["Ann (Acme)", "Bo", "Cy Li <cy@a.example>"]


def test_a_link_to_lines_shows_them(site, visit):
    page = visit(site, "a/i0.html")
    page.get_by_role("link", name="lines").click()
    expect(page.locator(":target")).to_have_text("b = 2")
    expect(page.locator(".rfc-chosen")).to_have_text(["b = 2", "c = 3"])


def test_print_loses_nothing(site, visit):
    page = visit(site, "b/median.html", viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    expect(page.get_by_text("Folded")).to_be_visible()
    rights = page.evaluate(
        "[...document.querySelectorAll('article *')].map((each) => each.getBoundingClientRect().right)"
    )
    assert max(rights) <= 700
    assert page.evaluate("[...document.querySelectorAll('article pre')].every((each) => each.scrollWidth <= 700)")
    word = page.get_by_role("columnheader", name="Device")
    assert word.bounding_box()["height"] < 40  # one line, though its neighbour wants all the room
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    after = "(links) => links.map((each) => getComputedStyle(each, '::after').content)"
    assert page.locator("article p a").evaluate_all(after) == ['" <https://example.org/a>"', "none"]


def test_print_keeps_what_is_marked_and_shows_a_filter(site, visit):
    page = visit(site, "b/flawed.html")
    page.emulate_media(media="print")
    expect(page.locator(".rfc-finding mark").first).to_have_css("print-color-adjust", "exact")
    expect(page.locator(".rfc-finding mark").first).to_have_css("font-weight", "700")
    index = page.url.replace("b/flawed", "index")
    page.goto(index)
    expect(page.locator(".rfc-filters")).to_be_hidden()
    page.goto(f"{index}?area=a")
    expect(page.locator(".rfc-filters output")).to_be_visible()


def test_the_site_can_speak_chinese(publish, visit):
    files = {
        "rfckit.toml": '[site]\nlanguage = "zh"\ntitle = "提案"',
        "rfcs/a.md": rfc("paddle.sgn", "安", "[甲](乙)", "y"),
    }
    page = visit(publish(files), "a.html")
    for address, ours in {
        "a.html": ".site-bar, .rfc-verdicts, .rfc-evidence h2, .rfc-caption, .rfc-badge, .rfc-finding > p:nth-child(2)",
        "index.html": ".rfc-index > :not(table), thead, .rfc-group, .rfc-badge",
        "shipped-failures.html": "main",
        "search.html": "main",
    }.items():
        page.goto(f"{page.url.rpartition('/')[0]}/{address}")
        words = set(re.findall("[A-Za-z]{3,}", " ".join(page.locator(ours).all_inner_texts())))
        assert words <= {"RFC", "API", "JSON", "paddle", "PADDLE", "RFCKIT", "sgn", "name", "None"}, address


def test_every_wording_of_a_template_has_its_chinese():
    folder = Path(rfckit.site.__file__).parent
    chinese = {
        key: value
        for file in folder.rglob("chinese.toml")
        for key, value in tomllib.loads(file.read_text("utf-8")).items()
    }
    texts = " ".join(file.read_text("utf-8") for file in folder.rglob("*.*") if file.suffix in (".html", ".py"))
    asked = {text for _, text in re.findall(r"""(?:\b_|say)\((["'])((?:(?!\1).)+)\1[,)]""", texts)}
    assert asked - chinese.keys() == {"English text"}  # the sample in the docstring of `render`
    assert all(set(re.findall("{.*?}", key)) == set(re.findall("{.*?}", value)) for key, value in chinese.items())
