"""A link is dead for lint exactly when it is dead on GitHub, and on the site."""

import contextlib
import html
import io
import posixpath
import random
import unicodedata
from urllib.parse import quote, unquote, urlsplit

import cmarkgfm
import pytest
from bs4 import BeautifulSoup
from cmarkgfm.cmark import Options

from rfckit.cli.main import main
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.project import load_project

WORDS = [
    "Goals",
    "goals",
    "概述",
    "一、",
    "1.",
    "a_b",
    "`x.<y>`",
    "*very*",
    "~~old~~",
    "[see](https://a.example)",
    "&amp;",
]
WORDS += [
    "(v2)",
    "x²",
    "é",
    "😀",
    "—",
    "{#id}",
    "<b>bold</b>",
    "C++",
    "",
    "\\#",
    "![icon](https://a.example/i.png)",
    "-1",
]
HEADINGS = ["## {}", "### {} ##", "x {}\n---", "> ## {}", "- ## {}", "```\n## {}\n```", "<!--\n## {}\n-->", "##{}"]
PAGES = ["a.md", "Big.md", "sub/b.md", "sub/图 片.md"]
FORMS = ["[{text}](<{address}>)", "[{text}]({encoded})", '<a href="{encoded}">{text}</a>', "[{text}][{text}]"]
WRAPPERS = ["{}", "{}", "- {}", "> {}", "| h |\n|-|\n| {} |", "`{}`", "<!-- {} -->", "~~{}~~"]


def github_slug(text, taken):
    """As github-slugger, whose table lists what is dropped."""
    dropped = ("No", "Pe", "Pf", "Pi", "Ps", "Po", "Pd", "S", "C", "Z")
    kept = (each for each in text.lower() if each in " -" or not unicodedata.category(each).startswith(dropped))
    slug = base = "".join(kept).replace(" ", "-")
    while slug in taken:
        taken[base] += 1
        slug = f"{base}-{taken[base]}"
    taken[slug] = 0
    return slug


def on_github(text):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    return BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(text, options), "html.parser")


def github_anchors(text):
    page, taken = on_github(text), {}
    named = [tag["name"].lower() for tag in page.select("a[name]")]
    return [github_slug(heading.get_text(), taken) for heading in page.select("h1, h2, h3")] + named


def body(rng):
    headings = [rng.choice(HEADINGS).format(" ".join(rng.choices(WORDS, k=rng.randint(1, 3)))) for _ in range(6)]
    blocks = [*headings, rng.choice(headings), '<a name="Mark"></a> Noted[^n].', "<h2>In  HTML</h2>", "[^n]: Kahan"]
    return "# Title\n\n" + "\n\n".join(blocks) + "\n\n"


def link(rng, label, origin, bodies):
    page = rng.choice(PAGES)
    path = posixpath.relpath(page, posixpath.dirname(origin) or ".") if page != origin else ""
    path = rng.choice([path] * 6 + [path.swapcase(), path.replace("/", "\\"), f"gone/{path}", f"./{path}" * bool(path)])
    anchor = rng.choice(github_anchors(bodies[rng.choice([page, page, rng.choice(PAGES)])]))
    anchor = rng.choice(
        [anchor] * 3 + [anchor.upper(), anchor + "-1", anchor.strip("-"), anchor.replace("--", "-"), "id"]
    )
    address = f"{path}#{anchor}" if not path or rng.random() < 0.8 else path
    encoded = quote(address, safe="/#")
    written = rng.choice(FORMS).format(text=label, address=address.replace("\\", "\\\\"), encoded=html.escape(encoded))
    return f"[{label}]: {encoded}\n\n" + rng.choice(WRAPPERS).format(written)


def repository(seed):
    rng = random.Random(seed)
    bodies = {page: body(rng) for page in PAGES}
    return {
        page: bodies[page] + "\n\n".join(link(rng, f"L{number}x", page, bodies) for number in range(15)) + "\n"
        for page in PAGES
    }


def dead_on_github(files):
    for origin, text in files.items():
        for tag in on_github(text).select("a[href]"):
            if tag.text.startswith("L"):
                address = urlsplit(tag["href"])
                path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(address.path)))
                page, anchor = path if address.path else origin, unquote(address.fragment).lower()
                if page not in files or (anchor and anchor not in github_anchors(files[page])):
                    yield origin, tag.text


def dead_for_lint(files, folder, catalogue, tree):
    linter = Linter(load_project(start=folder), catalogue, tree)
    for name, text in files.items():
        for finding in linter.lint(Source(folder / name, text)):
            if finding.rule == "markup-link-dead":
                yield name, text[: finding.span.start].rpartition("\n\n[")[2].partition("]")[0]


def write(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


class WindowsTree(DiskTree):
    """A disk that ignores letter case and takes a backslash for a slash."""

    def __init__(self, root):
        self.paths = {str(path).lower(): path for path in root.rglob("*")}

    def real(self, path):
        return self.paths.get(str(path).replace("\\", "/").lower(), path)

    def exists(self, path):
        return super().exists(self.real(path))

    def read(self, path):
        return super().read(self.real(path))


@pytest.mark.parametrize("seed", range(12))
def test_lint_agrees_with_github(seed, tmp_path, catalogue):
    write(files := repository(seed), tmp_path)
    tree = WindowsTree(tmp_path) if seed % 2 else DiskTree()
    dead = set(dead_on_github(files))
    assert 0 < len(dead) < 45
    assert set(dead_for_lint(files, tmp_path, catalogue, tree)) == dead


def test_lint_agrees_with_the_built_site(tmp_path, catalogue):
    repositories = {f"r{seed}": repository(seed) for seed in range(100, 103)}
    for name, files in repositories.items():
        write(files, tmp_path / "rfcs" / name)
    with contextlib.chdir(tmp_path), contextlib.redirect_stdout(io.StringIO()):
        main(["html", "rfcs", "out"])
    pages = {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in (tmp_path / "out").glob("r1*/**/*.html")
    }

    def is_alive(tag, origin):
        address = urlsplit(tag.get("href", "missing"))
        page = pages.get((origin.parent / unquote(address.path)).resolve() if address.path else origin)
        anchor = unquote(address.fragment)
        return page and (not anchor or page.find(id=anchor) or page.find("a", {"name": anchor}))

    for name, files in repositories.items():
        built = {
            page: next(
                path for path in pages if f"/{name}/" in str(path) and path.stem[0] == page.rpartition("/")[2][0]
            )
            for page in files
        }
        tags = ((page, tag) for page, path in built.items() for tag in pages[path].select("article a"))
        dead = {
            (page, tag.text)
            for page, tag in tags
            if tag.text in files[page] and tag.text.startswith("L") and not is_alive(tag, built[page])
        }
        assert set(dead_for_lint(files, tmp_path / "rfcs" / name, catalogue, DiskTree())) == dead


@pytest.fixture
def dead(lint_text, tmp_path):
    write({"sub/README.md": "# Read me\n", "sub/A b.png": "", "code.py": "x = 1\ny = 2\n"}, tmp_path)
    return lambda text, name="rfc.md": [each for each in lint_text(text, name) if each.rule == "markup-link-dead"]


@pytest.mark.parametrize(
    "text",
    [
        "See [the design][desgin].\n\n[design]: https://example.org\n",
        "See [the design][design].\n",
        "![the plot][plot]\n",
        "One[^1] and two[^2].\n\n[^1]: Note\n",
        "[a](code.py#L3)\n",
        "[a](sub#readme-not)\n",
        "![a](file:///C:/a.png)\n",
        "[a](#label)\n\n<![x y]>\n",
    ],
)
def test_reported(dead, text):
    assert len(dead(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "x[i][j], `a`[0][1], [1][2], [Bug fix][CUDA], [N][C][H], int[][] and [^a-z] or [^0].\n",
        "[The Design][THE  design], [the design][] and \\[not a][link]\n\n[the design]: https://example.org\n",
        "[a](code.py#L1-L2) [b](sub#read-me) [c](sub/README.md?plain=1#L1) [d](gone/../code.py) [e](sub/)\n",
        "(label)=\n## Heading\n\n[a](#label) [b](attrs.define) [c](other-label)\n",
    ],
)
def test_not_reported(dead, text):
    assert dead(text) == []


@pytest.mark.parametrize(
    ("written", "fixed"),
    [("![a](<sub\\a B.png>)", "![a](<sub/A b.png>)"), ('<img src="SUB/a%20b.png">', '<img src="sub/A%20b.png">')],
)
def test_a_path_that_only_windows_finds_is_mended(dead, written, fixed):
    (finding,) = dead(written)
    assert (finding.fix.safe, finding.source.edited(finding.fix.edits).text) == (True, fixed)


def test_an_rfc_in_rest_is_checked_for_files_but_not_for_built_pages(dead):
    text = ":Status: Draft\n\n`a <code.py>`__ `b <gone.py>`__ `c <../api.html>`__\n\n.. image:: gone.png\n"
    assert [finding.found for finding in dead(text, "rfc.rst")] == ["gone.py", "gone.png"]
