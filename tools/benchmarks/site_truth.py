"""Holds the site of the corpus's RFCs to the installed Paddle, and measures its search in Chromium.

Statuses and differences are read from the built pages, and judged by importing Paddle and `inspect.signature`. Nothing
of rfckit's own index or diff is used. With `--words`, it instead publishes every document of the corpus, and looks on
each page for the words that cmark-gfm or docutils renders.

Example:
  python tools/benchmarks/site_truth.py --corpus ../shared/corpus
"""

import argparse
import ast
import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from _site_words import judge
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import sync_playwright

Parameters = dict[str, str | None]  # each default as source, by the name with its stars
# A Chinese page tells its differences in Chinese.
_IN_ENGLISH = {
    "发布时名为": "was released as",
    "代替了": "in place of",
    "没有参数": " without",
    "没有默认值": " no default ",
    "增加了参数：": " more parameters: ",
    "的参数顺序不同：": " another order: ",
}
_SEARCH = """async (queries) => {
  const main = document.querySelector("main");
  const [input, status, more] = ["input", "[role=status]", "button"].map((name) => main.querySelector(name));
  const found = [];
  for (const [query, wanted] of queries) {
    input.value = query;
    input.form.requestSubmit();
    while (!status.textContent.endsWith(`“${query}”`)) await new Promise((resolve) => setTimeout(resolve));
    const rank = () => [...document.querySelectorAll("main li a")].findIndex((link) => wanted.includes(link.pathname));
    while (rank() < 0 && !more.hidden) more.click();
    found.push([rank(), parseInt(status.textContent) || 0]);
  }
  return found;
}"""


def installed(dotted: str) -> Any:
    """What the name is in the installed package, or None."""
    root, *parts = dotted.split(".")
    found: Any = importlib.import_module(root)
    for part in parts:
        found = getattr(found, part, None)
    return found


def real_parameters(dotted: str) -> Parameters | None:
    try:
        parameters = list(inspect.signature(installed(dotted)).parameters.values())
    except (TypeError, ValueError):
        return None
    if inspect.isclass(installed(dotted.rpartition(".")[0])) and parameters[0].kind != parameters[0].VAR_POSITIONAL:
        del parameters[0]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return {
        next((mark for kind, mark in stars.items() if kind == each.kind), "") + each.name: (
            None if each.default is each.empty else repr(each.default)
        )
        for each in parameters
    }


def shown_parameters(side: Tag) -> Parameters | None:
    if side.pre is None:
        return None
    pieces = (line.strip().removesuffix(",").partition("=") for line in side.pre.text.split("\n")[1:-1])
    return {name: default or None for name, _, default in pieces if name not in ("*", "/", "...")}


def surely_differ(one: str | None, other: str | None) -> bool:
    """Whether two defaults are literals of different values."""
    try:
        values = [ast.literal_eval(each or "?") for each in (one, other)]
    except (SyntaxError, ValueError):
        return False
    first, second = (tuple(each) if isinstance(each, list) else each for each in values)
    return bool(first != second)


def is_true(said: str, proposed: Parameters, real: Parameters) -> bool:
    """Whether one of the page's sentences on a difference holds."""
    names = re.findall("`([^`]+)`", said)[1:]
    ours, theirs = ({name.lstrip("*"): default for name, default in side.items()} for side in (proposed, real))
    listed = said.rpartition(": ")[2].split(", ")
    if " in place of " in said:
        new, old = (name.removeprefix("*, ").removesuffix(", /").partition("=")[0] for name in names)
        return new in real and old in proposed and (old not in real or "*, " in said or ", /" in said)
    if " without " in said:
        return names[0] in ours and names[0] not in theirs
    if " no default " in said:
        return theirs[names[0]] is None
    if " more parameters" in said:
        return all(name in theirs and name not in ours for name in listed)
    if " another order" in said:
        return listed == [name for name in theirs if name in ours] != [name for name in ours if name in theirs]
    name, _, default = names[0].partition("=")
    return theirs[name] is not None and not surely_differ(theirs[name], default) and ours.get(name) != default


def untold(told: str, proposed: Parameters, real: Parameters) -> Iterator[str]:
    """The differences that the page does not name."""
    has_defaults = any(proposed.values())
    for name in proposed.keys() | real.keys():
        one_sided = name not in proposed or name not in real
        gained = has_defaults and not one_sided and (proposed[name] is None) != (real[name] is None)
        differs = one_sided or gained or surely_differ(proposed[name], real[name])
        if differs and not re.search(rf"(?a)\b{name.lstrip('*')}\b", told):
            yield f"says nothing of `{name}`"
    is_in_order = [name for name in proposed if name in real] == [name for name in real if name in proposed]
    if not is_in_order and "another order" not in told:
        yield "says nothing of the order"


def faults_of(section: Tag) -> Iterator[str]:
    """What is false in the comparison of one API."""
    name, label = (section.select(selector)[0].text for selector in ("h3 code", ".rfc-badge"))
    released = next((each.text.removeprefix("shipped as ") for each in section.select("h3 small")), name)
    proposed, shown = map(shown_parameters, section.select(".rfc-pair > div"))
    is_pending = "does not show the change" in section.text
    if (installed(released) is None) != (label == "proposed" and not is_pending):
        yield f"is called {label}"
    if released != name and callable(installed(name)):
        yield "exists under its own name too"
    real = real_parameters(released) if installed(released) else None
    if shown is not None and list(shown) != list(real or ()):
        yield f"is shown with {list(shown)}"
    if proposed is None or real is None or "Nothing was compared" in section.text:
        if label == "shipped":
            yield "is called shipped, and nothing was compared"
        return
    receiver = next(iter(proposed), None)
    required = [[each for each, default in side.items() if default is None] for side in (proposed, real)]
    is_method = inspect.isclass(installed(released.rpartition(".")[0]))
    if is_method and receiver and receiver not in real and len(required[0]) > len(required[1]):
        del proposed[receiver]
    if is_pending:
        yield from ["has all that is proposed"] if proposed.keys() <= real.keys() else []
        return
    said = [re.sub("</?code>", "`", each.decode_contents()) for each in section.select("li")]
    said = [re.sub("|".join(_IN_ENGLISH), lambda words: _IN_ENGLISH[words[0]], each) for each in said]
    yield from (f"false: {each}" for each in said if " released as " not in each and not is_true(each, proposed, real))
    if "Only the parameters" not in section.text:
        yield from untold(" ".join(re.sub("^`.*?`", "", each) for each in said), proposed, real)
    if (label == "shipped") == bool(said):
        yield f"is called {label}"


def verdict(right: bool, claim: str) -> bool:
    print(f"{'ok    ' if right else 'MISSED'} {claim}", flush=True)
    return right


def check_statuses(site: Path, rfcs: list[dict[str, Any]]) -> list[bool]:
    pages = (BeautifulSoup((site / unquote(rfc["url"])).read_bytes(), "html.parser") for rfc in rfcs if rfc["apis"])
    sections = [section for page in pages for section in page.select(".rfc-comparison")]
    faults = [f"{section.select('code')[0].text} {fault}" for section in sections for fault in faults_of(section)]
    differences = sum(len(section.select("li")) for section in sections)
    claim = f"{len(sections)} statuses and {differences} differences, false: {faults or 'none'}"
    return [verdict(bool(sections) and not faults, claim)]


def search_results(site: Path, wanted: dict[str, list[str]]) -> dict[str, tuple[int, int]]:
    """For each query, the place of the first of its `wanted` pages (-1 if none is found), and the number of results."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("history.replaceState = () => {}")  # Chromium limits how often it may be called
        # No server, since `make accuracy` gives us not even a loopback interface.
        page.route("**", lambda route: route.fulfill(path=site / unquote(urlsplit(route.request.url).path[1:])))
        page.goto("http://localhost/search.html")
        found = page.evaluate(_SEARCH, list(map(list, wanted.items())))
    return {query: (rank, count) for query, (rank, count) in zip(wanted, found, strict=True)}


def check_search(site: Path, rfcs: list[dict[str, Any]]) -> list[bool]:
    """Where several RFCs propose one name, any of them counts. Prefixes are tried for each RFC's first name."""
    full, short, prefixes = (defaultdict[str, list[str]](list) for _ in range(3))
    for rfc, name in ((each, api["name"]) for each in rfcs for api in each["apis"]):
        full[name].append(f"/{rfc['url']}")
        short[name.rpartition(".")[2]].append(f"/{rfc['url']}")
    for name in (rfc["apis"][0]["name"] for rfc in rfcs if rfc["apis"]):
        for typed in (name, name.rpartition(".")[2]):
            prefixes |= {typed[:end]: full[name] for end in range(1, len(typed)) if typed[:end] not in prefixes}
    found = search_results(site, prefixes | short | full)
    rights = []
    for kind, names, target in (("full", full, 0.99), ("short", short, 0.97)):
        missed = [name for name in names if found[name][0] != 0]
        claim = f"the proposing RFC is first for {len(names) - len(missed)} of {len(names)} {kind} names"
        rights.append(
            verdict(len(missed) <= (1 - target) * len(names), f"{claim} (target: {target:.0%}); not for {missed}")
        )
    lost = [prefix for prefix in prefixes if found[prefix][0] < 0]
    grown = [query for query, (_, count) in found.items() if query[:-1] in found and count > found[query[:-1]][1]]
    rights.append(verdict(not lost, f"{len(prefixes)} prefixes, of which these miss their RFC: {lost or 'none'}"))
    return [*rights, verdict(not grown, f"one more letter finds more for: {grown or 'none'}")]


def check_parameters(site: Path, rfcs: list[dict[str, Any]], key: Path) -> list[bool]:
    """Which RFC proposes a parameter comes from the corpus's model-labelled key, and not from what rfckit read."""
    urls, proposers = {f"rfcs/{rfc['path']}": f"/{rfc['url']}" for rfc in rfcs}, defaultdict[str, set[str]](set)
    for labelled in map(json.loads, key.read_text("utf-8").splitlines()):
        for name in (name for signature in labelled["proposes"] for name in signature["params"] or ()):
            proposers[name.lstrip("*")].add(urls[labelled["path"]])
    wanted = {name: list(urls) for name, urls in proposers.items() if len(urls) == 1}
    missed = [name for name, (rank, _) in search_results(site, wanted).items() if rank != 0]
    claim = (
        f"the proposing RFC is first for {len(wanted) - len(missed)} of {len(wanted)} parameters that only one proposes"
    )
    return [verdict(len(missed) <= 0.1 * len(wanted) > 0, f"{claim} (target: 90%); not for {missed}")]


def check_words(corpus: Path, site: Path, rfcs: list[dict[str, Any]]) -> list[bool]:
    words, faults = 0, []
    for rfc in rfcs:
        file = corpus / rfc["path"]
        found = judge(file.read_text("utf-8"), file.suffix, (site / unquote(rfc["url"])).read_text("utf-8"))
        words += found.words
        faults += [f"{rfc['path']}: {passage[:60]!r}" for passage in [*found.lost, *found.moved][:1]]
    claim = f"{words:,} words on {len(rfcs):,} pages, of which {len(faults)} lose or move some: {faults or 'none'}"
    return [verdict(bool(words) and not faults, claim)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--site", type=Path, metavar="FOLDER", help="build here, and keep the site")
    parser.add_argument("--words", action="store_true", help="judge the text of every document, in minutes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = (options.site or Path(scratch, "site")).resolve()
        source = options.corpus.resolve() / ("" if options.words else "rfcs")
        command = [sys.executable, "-m", "rfckit", "html", source, site]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        rfcs = json.loads((site / "api/rfcs.json").read_bytes())["rfcs"]
        if options.words:
            return 0 if all(check_words(source, site, rfcs)) else 1
        rights = [*check_statuses(site, rfcs), *check_search(site, rfcs)]
        rights += check_parameters(site, rfcs, options.corpus / "labels/merged.jsonl")
        return 0 if all(rights) else 1


if __name__ == "__main__":
    sys.exit(main())
