"""The search index. Pagefind builds it from a plain copy of each page, in shards, so an edit rebuilds only one."""

import hashlib
import html
import re
import shutil
import subprocess
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pagefind_bin import get_executable

from rfckit.errors import RfckitError
from rfckit.site.folder import stamps_of

SHARDS = 8
# Chinese has no spaces, so each character is indexed as a word and a query is a phrase; so is each part of a name such
# as paddle.nan_to_num. static/rfckit-search.js cuts queries alike, and takes the seams out of excerpts.
_CUT = re.compile(r"[\u3400-\u9fff](?=\S)|[^\w\s](?=\w)|\w(?=[\u3400-\u9fff])")
_SEAM = "\u2060 "
_UNDERSCORE = "\u2017"  # stands for `_`, which Pagefind takes for a letter
_UNUSED = ("pagefind-*ui.*", "pagefind-highlight.js")


def shard_of(docname: str) -> int:
    return int(_key(docname), 16) % SHARDS


def note_page(workshop: Path, docname: str, url: str, title: str, byline: str, text: str) -> None:
    """Saves the plain copy of a page that Pagefind will index. `url` is from the site's root."""
    facts = {"url": url, "heading": title, "byline": byline}
    head = "".join(f'<meta data-pagefind-meta="{k}[content]" content="{html.escape(v)}">' for k, v in facts.items())
    copy = f'<html><head>{head}</head><body><h1 data-pagefind-weight="10">{_cut(title)}</h1><p>{_cut(text)}</p></body>'
    file = workshop / str(shard_of(docname)) / f"{_key(docname)}.html"
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.is_file() or file.read_bytes() != copy.encode():
        file.write_bytes(copy.encode())


def build_index(workshop: Path, output: Path, docnames: Collection[str]) -> None:
    keys = {_key(docname) for docname in docnames}
    for file in workshop.glob("*/*.html"):
        if file.stem not in keys:
            file.unlink()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda shard: _build_shard(workshop / str(shard), output / str(shard)), range(SHARDS)))


def _build_shard(copies: Path, output: Path) -> None:
    executable = get_executable()
    pages = list(copies.glob("*.html"))
    state, marker = stamps_of([*pages, executable]), output / "state.txt"
    if marker.is_file() and marker.read_text("ascii") == state:
        return
    shutil.rmtree(output, ignore_errors=True)
    if not pages:
        return
    # Run from the copies: Pagefind obeys a pagefind.toml in its working directory. `und` has no stemmer.
    command = [executable, "--site", ".", "--output-path", output, "--force-language", "und", "--silent"]
    done = subprocess.run(command, cwd=copies, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise RfckitError(f"Pagefind could not build the search index: {done.stderr.strip() or done.stdout.strip()}")
    for unused in [file for pattern in _UNUSED for file in output.glob(pattern)]:
        unused.unlink()
    marker.write_text(state, "ascii")


def _cut(text: str) -> str:
    return html.escape(_CUT.sub(rf"\g<0>{_SEAM}", text.replace("_", _UNDERSCORE)), quote=False)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
