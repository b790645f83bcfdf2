"""Holds the English and the Chinese of every `Text(...)` and every error in the source in step."""

import ast
import re
from pathlib import Path

import pytest

import rfckit

PACKAGE = Path(rfckit.__file__).parent
CHINESE = re.compile("[\u4e00-\u9fff]")
ENGLISH = re.compile(r"\b[A-Za-z][a-z]+\b")
MESSAGES = ("Text", "localized", "_tell", "RfckitError", "Unavailable", "NotInstalled")
QUOTED = re.compile("`[^`]*`")


def placeholders(node):
    """The values that a message takes in. `kind.en` in one language is `kind.zh` in the other, and `, ` is `、`."""
    found = [ast.unparse(part.value) for part in ast.walk(node) if isinstance(part, ast.FormattedValue)]
    return {re.sub(r"\.(en|zh)\b", "", value).replace("、", ", ") for value in found}


def words(node):
    """What the message itself says, apart from quoted names."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return QUOTED.sub("", "".join(str(part.value) for part in parts if isinstance(part, ast.Constant)))


def faults(call):
    english, chinese = [*call.args, *(keyword.value for keyword in call.keywords)]
    if placeholders(english) != placeholders(chinese):
        yield "the placeholders differ"
    if ENGLISH.search(words(english)) and not CHINESE.search(words(chinese)):
        yield "the Chinese is not Chinese"
    if CHINESE.search(words(english)) and not ENGLISH.search(words(english)):
        yield "the English is not English"
    for node, other in ((english, "zh"), (chinese, "en")):
        if any(isinstance(part, ast.Attribute) and part.attr == other for part in ast.walk(node)):
            yield f"`.{other}` stands in the other language"


def texts(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func) in MESSAGES and len(call.args) + len(call.keywords) == 2]


def test_every_message_is_in_both_languages():
    calls = [(file, call) for file in sorted(PACKAGE.rglob("*.py")) for call in texts(file.read_text("utf-8"))]
    assert len(calls) > 100
    assert [f"{file.relative_to(PACKAGE)}:{call.lineno}: {why}" for file, call in calls for why in faults(call)] == []


def errors_in_one_language(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    errors = (call for call in calls if ast.unparse(call.func) in MESSAGES and len(call.args) == 1)
    return [call.lineno for call in errors if not isinstance(call.args[0], ast.Starred)]


def test_every_error_is_in_both_languages():
    assert errors_in_one_language('RfckitError(*text)\nRfckitError("no file")\nRfckitError("a", "甲")') == [2]
    sources = {file: file.read_text("utf-8") for file in sorted(PACKAGE.rglob("*.py"))}
    suspects = {file: source for file, source in sources.items() if any(f"{name}(" in source for name in MESSAGES[1:])}
    assert [f"{file}:{line}" for file, source in suspects.items() for line in errors_in_one_language(source)] == []


@pytest.mark.parametrize(
    "source",
    [
        'Text(f"{a} is not {b}", f"{a} 不对")',
        'Text("no such file", "no such file")',
        'Text("no such file", "")',
        'Text("没有文件", "没有文件")',
        'Text(f"no {kind.en}", f"没有{kind.en}")',
    ],
)
def test_a_slip_is_caught(source):
    assert list(faults(*texts(source)))
