"""The rules as Markdown, made from their docstrings."""

import re
import tomllib
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rfckit.findings import Language, Text
from rfckit.rules.registry import Rule

_FIXTURE = re.compile(r"^(~{3,})(\w+) (bad|good|file)(?: (\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_KINDS = {"markdown": "Markdown", "rest": "reST", "python": "Python", "yaml": "YAML"}
_SEVERITIES = {"error": Text("error", "错误"), "warning": Text("warning", "警告"), "hint": Text("hint", "提示")}
_ROLES = {
    "bad": Text("Reported", "会报告"),
    "good": Text("Not reported", "不会报告"),
    "file": Text("Beside it", "同目录下的文件"),
}


class Fixture(NamedTuple):
    language: str
    role: str  # "bad", "good", or "file" for one that lies beside both
    file_name: str | None
    text: str


def fixtures(rule: Rule) -> list[Fixture]:
    return [Fixture(match[2], match[3], match[4], match[5]) for match in _FIXTURE.finditer(rule.documentation)]


def rule_summary(rule: Rule, language: Language) -> str:
    return _chinese()[rule.name][0] if language == "zh" and rule.name in _chinese() else rule.summary


def rule_page(rule: Rule, language: Language = "en") -> str:
    """A plug-in's rule has only the words of its docstring."""
    details = rule.documentation.partition("\n")[2]
    if language == "zh" and rule.name in _chinese():
        details = (
            "\n" + "\n\n".join([_chinese()[rule.name][1], *(match[0] for match in _FIXTURE.finditer(details))]).lstrip()
        )
    kinds, severity = ", ".join(_KINDS[kind] for kind in rule.kinds), _SEVERITIES[rule.severity]
    reads = Text(kinds, kinds) if kinds else Text("the description of a pull request", "PR 的描述")
    facts = Text(
        f"Severity: {severity.en}. Reads: {reads.en}.",
        f"级别：{severity.zh}。检查对象：{reads.zh}。",
    )
    details = _FIXTURE.sub(partial(_labelled, language), details)
    return f"# {rule.name}\n\n{rule_summary(rule, language)}\n\n{facts.in_language(language)}\n{details}\n"


def _labelled(language: Language, fixture: re.Match[str]) -> str:
    fence, syntax, role, file_name, text = fixture.groups()
    where = Text(f", in `{file_name}`:", f"，位于 `{file_name}`：") if file_name else Text(":", "：")
    return f"{_ROLES[role].in_language(language)}{where.in_language(language)}\n\n{fence}{syntax}\n{text}{fence}"


@cache
def _chinese() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("manual_zh.toml").read_text("utf-8"))
