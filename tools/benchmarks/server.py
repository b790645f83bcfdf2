"""Measures the language server: from sending an edit to receiving its findings, through a real server process.

The baseline is a bare parse of the same text with markdown-it-py. The documents are the corpus's largest RFC, and its
largest RFC for an API, on which every rule has work.

Example:
  python tools/benchmarks/server.py --corpus ../shared/corpus
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

LIMITS = (2.0, 5.5)  # guard against regressions: on the largest RFC, and on the largest for an API


class Client:
    """As little of a client as possible, so that the time is the server's."""

    def __init__(self) -> None:
        command = [sys.executable, "-m", "rfckit", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {"capabilities": {}}, id=1)

    def ask(self, method: str, params: object, **fields: int) -> Any:
        """Sends a message, and returns the next one from the server."""
        assert self.process.stdin and self.process.stdout
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        headers = dict(line.split(b":", 1) for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))


def measure(client: Client, file: Path, repeat: int) -> float:
    """Prints and returns the ratio of the medians. Each edit types one more character in the middle of the text."""
    uri, text = file.absolute().as_uri(), file.read_text("utf-8")
    item = {"uri": uri, "languageId": "markdown", "version": 0, "text": text}
    client.ask("textDocument/didOpen", {"textDocument": item})
    parser, middle = MarkdownIt("commonmark").enable("table"), text.index("\n", len(text) // 2)
    ours, bare = [], []
    for version in range(1, repeat + 1):
        text = f"{text[:middle]}字{text[middle:]}"
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
        start = time.perf_counter()
        answer = client.ask("textDocument/didChange", change)["params"]
        answered = time.perf_counter()
        parser.parse(text)
        ours.append(answered - start)
        bare.append(time.perf_counter() - answered)
        if answer["version"] != version or not all("code" in each for each in answer["diagnostics"]):
            sys.exit(f"{file}: the server did not check the edit: {answer}")
    edit, parse = statistics.median(ours) * 1000, statistics.median(bare) * 1000
    size = f"{file.stat().st_size // 1000} KB"
    print(f"{file.name} ({size}): edit to findings {edit:.0f} ms / parse {parse:.0f} ms = {edit / parse:.2f}")
    return edit / parse


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--repeat", type=int, default=21)
    options = parser.parse_args()
    folders = [options.corpus / "rfcs", options.corpus / "rfcs" / "APIs"]
    if not folders[1].is_dir():
        sys.exit(f"{folders[1]}: no such folder")
    client = Client()
    try:
        files = [max(folder.rglob("*.md"), key=lambda file: file.stat().st_size) for folder in folders]
        ratios = [measure(client, file, options.repeat) for file in files]
    finally:
        client.process.kill()
    print(f"limits: {LIMITS[0]} and {LIMITS[1]}")
    return int(any(ratio > limit for ratio, limit in zip(ratios, LIMITS, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
