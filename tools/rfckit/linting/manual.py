"""The rules as Markdown, made from their docstrings."""

import re
from typing import NamedTuple

from rfckit.rules.registry import Rule

_FIXTURE = re.compile(r"^(~{3,})(\w+) (bad|good|file)(?: (\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_KINDS = {"markdown": "Markdown", "rest": "reST", "python": "Python", "yaml": "YAML"}


class Fixture(NamedTuple):
    language: str
    role: str  # "bad", "good", or "file" for one that lies beside both
    file_name: str | None
    text: str


def fixtures(rule: Rule) -> list[Fixture]:
    return [Fixture(match[2], match[3], match[4], match[5]) for match in _FIXTURE.finditer(rule.documentation)]


def rule_page(rule: Rule) -> str:
    reads = ", ".join(_KINDS[kind] for kind in rule.kinds) or "the description of a pull request"
    summary, _, details = _FIXTURE.sub(_labelled, rule.documentation).partition("\n")
    return f"# {rule.name}\n\n{summary}\n\nSeverity: {rule.severity}. Reads: {reads}.\n{details}\n"


def _labelled(fixture: re.Match[str]) -> str:
    fence, language, role, file_name, text = fixture.groups()
    label = {"bad": "Reported", "good": "Not reported", "file": "Beside it"}[role]
    label += f", in `{file_name}`" if file_name else ""
    return f"{label}:\n\n{fence}{language}\n{text}{fence}"
