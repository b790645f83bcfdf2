"""Measures `rfckit html` on the corpus's RFCs against stock Sphinx and MyST, and checks what it built.

The baseline has pydata-sphinx-theme, no sidebar, no toctree and no search. Each side has its default number of
processes: one for Sphinx, and one for each core for rfckit. So each limit is on the ratio of CPU time, which
depends least on the cores and on the load. The cold build has nothing cached but the index of the API.
Needs `os.wait4`, so not Windows.

Example:
  python tools/benchmarks/site.py --corpus ../shared/corpus --ten-times
"""

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from _timing import Cost, time_command

EDITED = "APIs/20230925_api_design_for_CosineAnnealingWarmRestarts.md"
# Ratios of CPU time. Each leaves a margin above the figure in docs/figures.md, so that noise fails none.
COLD_LIMIT, REBUILD_LIMIT, TEN_TIMES_LIMIT = 0.85, 0.2, 13
STOCK_CONF = """
extensions = ["myst_parser"]
html_theme = "pydata_sphinx_theme"
html_sidebars = {"**": []}

def setup(app):
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
"""


def measure(*arguments: str | Path) -> Cost:
    return time_command([sys.executable, "-m", *arguments], worst_status=0).cost


def verdict(right: bool, claim: str) -> bool:
    print(f"{'ok    ' if right else 'MISSED'} {claim}", flush=True)
    return right


def compare(name: str, cost: Cost, base_name: str, base: Cost, limit: float) -> bool:
    ratio, wall = cost.cpu / base.cpu, cost.wall / base.wall
    claim = f"{name} {cost}: {ratio:.2f} times {base_name} by CPU (limit: {limit:g}), {wall:.2f} by the clock"
    return verdict(ratio <= limit, claim)


def stock_build(rfcs: Path) -> Cost:
    source = copy(rfcs, Path("stock"))
    (source / "conf.py").write_text(STOCK_CONF, "utf-8")
    (source / "index.md").write_text("# RFCs\n", "utf-8")
    return measure("sphinx", "-q", "-b", "html", source, "stock-site")


def rebuild(source: Path, site: Path, number: int) -> Cost:
    sentence = f"第{number}次修改。"
    with (source / EDITED).open("a", encoding="utf-8") as file:
        file.write(f"\n{sentence}\n")
    cost = measure("rfckit", "html", source, site)
    if sentence not in (site / EDITED).with_suffix(".html").read_text("utf-8"):
        sys.exit("the rebuild did not publish the edit")
    return cost


def copy(source: Path, target: Path) -> Path:
    """Writable, whatever the corpus is."""
    for file in (file for file in source.rglob("*") if file.is_file()):
        (target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target / file.relative_to(source))
    return target


class Page(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.anchors: set[str | None] = {""}
        self.addresses: list[str] = []
        self.formulas = self.unrendered = 0
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.anchors |= {values.get("id"), values.get("name")}
        self.addresses += filter(None, (values.get("href"), values.get("src")))
        self.formulas += tag == "math"
        self.unrendered += values.get("class") == "rfc-tex"


def check_site(site: Path) -> list[bool]:
    pages = {file.resolve(): Page(file) for file in site.rglob("*.html")}
    links, dead = 0, []
    for file, page in pages.items():
        for address in (parts for parts in map(urlsplit, page.addresses) if not parts.scheme and not parts.netloc):
            links += 1
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            if not target.is_file() or (target in pages and unquote(address.fragment) not in pages[target].anchors):
                dead.append(f"{file.name}: {unquote(address.geturl())}")
    rendered = sum(page.formulas for page in pages.values())
    formulas = rendered + sum(page.unrendered for page in pages.values())
    return [
        verdict(not dead, f"{links} internal links on {len(pages)} pages, dead: {dead or 'none'}"),
        verdict(rendered >= 0.98 * formulas > 0, f"{rendered} of {formulas} formulas render (target: 98%)"),
    ]


def ten_times(rfcs: Path, cold: Cost) -> list[bool]:
    for number in range(10):
        copy(rfcs, Path("tenfold", f"copy{number}"))
    cost = measure("rfckit", "html", "tenfold", "tenfold-site")
    linear = compare("ten times the corpus", cost, "the cold build", cold, TEN_TIMES_LIMIT)
    return [linear, verdict(cost.megabytes < 2000, f"{cost.megabytes:.0f} MB at ten times (target: under 2000)")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--ten-times", action="store_true", help="also build ten copies of the corpus, in minutes")
    options = parser.parse_args()
    rfcs = options.corpus.resolve() / "rfcs"
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["RFCKIT_CACHE_DIR"] = str(Path(scratch, "cache"))
        source, site = copy(rfcs, Path("rfcs")), Path("site")
        measure("rfckit", "index", "index.json")  # the API is indexed once for each version, not for each build
        stock = stock_build(rfcs)
        print(f"       stock Sphinx and MyST {stock}", flush=True)
        cold = measure("rfckit", "html", source, site)
        rights = [compare("cold build", cold, "stock", stock, COLD_LIMIT), *check_site(site)]
        again = sorted(rebuild(source, site, number) for number in range(5))[2]
        rights.append(compare("rebuild after one edit", again, "the cold build", cold, REBUILD_LIMIT))
        rights += ten_times(rfcs, cold) if options.ten_times else []
    return 0 if all(rights) else 1


if __name__ == "__main__":
    sys.exit(main())
