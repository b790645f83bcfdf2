from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rfckit.reports.findings.markdown import render
from rfckit.reports.markup import plain, prose

GITHUB = MarkdownIt("gfm-like")
GITHUB.linkify.set({"fuzzy_link": False})  # of bare domains, GitHub links only those that start with `www.`
PIECES = [*"`*_[]()<>&|~\\!#-+=.:@ a1中", "``", "<b>", "&amp;", "https://a.com", "www.a.com", "a@b.com", "![a](b)"]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).map(str.strip).filter(bool)


def inline_tokens(markdown):
    opening, inline, _ = GITHUB.parse(markdown)
    assert opening.type == "paragraph_open"
    return inline.children


@settings(derandomize=True, deadline=None, max_examples=300)
@given(HOSTILE.filter(lambda text: "##[" not in text and not text.startswith("::")))
def test_text_stays_text(text):
    [token] = inline_tokens(plain(text))
    assert (token.type, token.content.replace("\u2060", "")) == ("text", text)
    assert {token.type for token in inline_tokens(prose(text))} <= {"text", "code_inline"}


def test_names_stay_readable_and_nobody_is_notified():
    assert prose("`__init__` of a_b.md, `::`") == "`__init__` of a_b.md, `::`"
    shown = GITHUB.renderInline(prose("@octocat #12 GH-3 :smile: www.a.com"))
    assert not any(trigger in shown for trigger in ("@octocat", "#12", "GH-3", ":smile:", "www."))


def test_findings_and_the_device_matrix(finding, report, examples):
    page = GITHUB.render(render(report(finding(message="<img src=x> `<b>`"), examples=examples), "en"))
    assert "line 2: &lt;img src=x&gt; <code>&lt;b&gt;</code>" in page
    assert "<th>Example</th>\n<th>cpu</th>\n<th>sim</th>" in page
    assert "<td>a|b.md:3</td>\n<td>✅ passed</td>\n<td>❌ failed</td>" in page
    assert "<td>a|b.md:9</td>\n<td>skipped: a | sketch</td>\n<td></td>" in page
    assert "&lt;b&gt;x&lt;/b&gt;\n</code></pre>" in page
    assert "Examples: 1 passed, 1 failed, 1 skipped." in page


def test_a_summary_fits_in_a_mebibyte(finding, report):
    page = render(report(*[finding(message="长" * 2000)] * 200), "en")
    assert 1_000_000 < len(page.encode()) <= 2**20
    assert "Found 200 errors." in page
    assert page.endswith("the log has it.")
