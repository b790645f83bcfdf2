"""Finds a pull request's description and templates, and runs the `pr-` rules on them."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from rfckit.analysis.analysis import Analysis
from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Document
from rfckit.documents.source import Source, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.findings import Finding
from rfckit.gate.change import BaseTree, Change
from rfckit.linting.linter import Linter
from rfckit.rules.pr.description import DescriptionContext
from rfckit.rules.registry import all_rules


class _PullRequest(msgspec.Struct):
    body: str | None = None


class _Event(msgspec.Struct):
    pull_request: _PullRequest | None = None


def read_description(file: Path | None) -> Source | None:
    """From `file`, else from the GitHub event. None if there is no pull request, as on a push or at a desk."""
    if file:
        return read_source(file)
    if not (event_file := os.environ.get("GITHUB_EVENT_PATH")):
        return None
    try:
        request = msgspec.json.decode(Path(event_file).read_bytes(), type=_Event).pull_request
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise RfckitError(
            f"{event_file}: not a GitHub event ({error}); unset GITHUB_EVENT_PATH",
            f"{event_file}: 不是 GitHub 事件（{error}）；请清除 GITHUB_EVENT_PATH",
        ) from None
    return Source(Path("pull-request-description"), request.body or "") if request else None


def check_description(linter: Linter, change: Change, description: Source) -> list[Finding]:
    analysis = Analysis(description, linter.project, linter.tree)
    context = DescriptionContext(analysis, linter.catalogue, tuple(_templates(change)))
    return linter.check(context, [rule for rule in all_rules().values() if rule.family == "pr"])


def _templates(change: Change) -> Iterator[Document]:
    """Where GitHub looks for them, in any case of letters. It filled the form from the base's."""
    homes = [change.root / name for name in ("", ".github", "docs")]
    entries = [path for home in homes for path in home.glob("*") if path.stem.lower() == "pull_request_template"]
    files = [file for entry in entries for file in (entry.glob("*") if entry.is_dir() else [entry])]
    for file in files:
        for tree in (BaseTree(change), DiskTree()) if file in change.files else (DiskTree(),):
            with contextlib.suppress(RfckitError):  # then it cannot be what the description was made from
                yield read_markdown(tree.read(file))
