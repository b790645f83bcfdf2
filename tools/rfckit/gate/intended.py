"""The way through for a deliberate change: a line `Intended-change: NAME: reason`, in a commit or the description."""

import re
from collections.abc import Iterable
from pathlib import Path

from rfckit.documents.source import Source, relative_path
from rfckit.findings import Text
from rfckit.gate import git
from rfckit.gate.change import Change
from rfckit.reports.findings.report import Notice

_LINE = re.compile(r"^Intended-change[:：] *`?(.+?)`?(?:: |：) *(\S.*?)\s*$", re.MULTILINE | re.IGNORECASE)


def intended_changes(change: Change, description: Source | None) -> dict[str, str]:
    """The stated reason, by the name of an API or a file."""
    log = git.try_asking(change.root, "log", "--reverse", "--format=%B", f"{change.base}..HEAD", "--") or b""
    return dict(_LINE.findall(f"{log.decode(errors='replace')}\n{description.text if description else ''}"))


def with_intent(notices: Iterable[Notice], reasons: dict[str, str], change: Change) -> list[Notice]:
    """A notice whose API or file has a reason becomes a hint. Any other says which line would do that."""

    def judged(notice: Notice) -> Notice:
        if notice.severity == "hint":
            return notice
        file = relative_path(change.place(Path(notice.path)), change.root)
        notice = notice._replace(subject=notice.subject or file)
        if reason := reasons.get(notice.subject) or reasons.get(file):
            message = notice.message
            message = Text(f"{message.en}. This is intended: {reason}", f"{message.zh}。这是有意的改动：{reason}")
            return notice._replace(severity="hint", message=message, intended=reason)
        line = f"`Intended-change: {notice.subject}: REASON`"
        message = Text(
            f"{notice.message.en}. If that is intended, add the line {line} to a commit message or the description",
            f"{notice.message.zh}。如果这是有意的，请在提交信息或 PR 描述中加上一行 {line}",
        )
        return notice._replace(message=message)

    return [judged(notice) for notice in notices]
