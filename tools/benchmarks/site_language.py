"""Looks for English of ours on a built Chinese site. Exit status 1 means that there is some.

A phrase is two or more English words in a page's text, title, label or placeholder. The search page is also read in
Chromium, after a query with results and one with none. A phrase is the authors' if their documents hold it, and else
ours if any two neighbouring words of it stand in rfckit's source. Two kinds are counted apart: the rest, such as a
framework's exceptions, and the sample documents on a rule's page, which are the rule's input and are in English.

Example:
  rfckit html rfcs site --lang zh --doctest-report doctest.json --verify-report verify.json
  python tools/benchmarks/site_language.py rfcs site
"""

import argparse
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

import rfckit

_WORD = r"(?<![\w./-])[A-Za-z][a-z']*(?![\w(/=-]|\.\w)"
_PHRASE = re.compile(rf"{_WORD}(?: +{_WORD})+")
_ATTRIBUTES = ("title", "aria-label", "placeholder", "alt")
# Code, commands, and Python's own words in a traceback or a syntax error.
_NOT_PROSE = re.compile(
    r"^\s*(?:import|from|assert|for|with|def|if|raise|return|except) .*"
    r"|\brfckit (?:verify|doctest|bench|lint|names|new)\b"
    r"|^Traceback .*|^\s*File \".*|\b\w+(?:Error|Exception): .*|expected an indented block.*|unterminated string.*",
    re.MULTILINE,
)


def word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall("[a-z]+", text.lower())))


def pairs_in(files: Iterable[Path]) -> set[tuple[str, str]]:
    return {pair for file in files for pair in word_pairs(file.read_text("utf-8", "replace"))}


def phrases_in(texts: Iterable[str]) -> list[str]:
    return [phrase for text in texts for phrase in _PHRASE.findall(_NOT_PROSE.sub("", text))]


def texts_of(soup: BeautifulSoup) -> Iterator[str]:
    for hidden in soup.select("script, style, math"):
        hidden.decompose()
    for block in soup.select("pre"):  # its words are split among the tags that colour them
        block.replace_with(block.get_text())
    yield from soup.strings
    yield from (str(tag[name]) for name in _ATTRIBUTES for tag in soup.select(f"[{name}]"))


def search_texts(site: Path) -> Iterator[str]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**", lambda route: route.fulfill(path=site / unquote(urlsplit(route.request.url).path[1:])))
        for query in ("api", "qqqqqqqq"):
            page.goto("http://localhost/search.html")  # answered by the route, so no server is needed
            page.fill("main input", query)
            page.press("main input", "Enter")
            page.wait_for_selector(f"[role=status]:has-text('{query}')")
            yield page.inner_text("main [role=status]")
            yield from page.locator("main button").all_text_contents()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="the folder of RFCs")
    parser.add_argument("site", type=Path)
    parser.add_argument("--verbose", action="store_true", help="also print the phrases that are neither's")
    options = parser.parse_args()
    package = Path(rfckit.__file__).parent
    ours = pairs_in(file for file in package.rglob("*") if file.suffix in (".py", ".toml", ".html", ".js", ".md"))
    documents = [file for file in options.source.rglob("*") if file.suffix in (".md", ".rst", ".py")]
    all_authors = pairs_in(documents)
    pages = sorted(options.site.rglob("*.html"))
    english: dict[str, list[Path]] = defaultdict(list)
    others, samples = set[str](), set[str]()
    for page in pages:
        name = page.relative_to(options.site)
        own = [file for file in documents if file.relative_to(options.source).with_suffix(".html") == name]
        authors = pairs_in(own) if own else all_authors
        soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
        if name.parts[0] == "_rules":
            samples.update(phrases_in(block.extract().get_text() for block in soup.select("pre")))
        texts = [*texts_of(soup), *(search_texts(options.site) if name == Path("search.html") else ())]
        for phrase in phrases_in(texts):
            if (new := word_pairs(phrase) - authors) & ours:
                english[phrase].append(name)
            elif new:
                others.add(phrase)
    for phrase, found in english.items():
        print(f"{found[0]} ({len(found)}): {phrase}")
    print(*sorted(others) * options.verbose, sep="\n")
    print(f"{len(pages)} pages hold {len(english)} English phrases of ours.")
    print(f"Not counted: {len(samples)} in the rules' sample documents, and {len(others)} from elsewhere.")
    return int(bool(english) or not pages)


if __name__ == "__main__":
    sys.exit(main())
