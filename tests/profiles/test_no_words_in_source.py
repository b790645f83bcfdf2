"""Words that documents are read by belong in the vocabulary, where a project can extend them."""

import ast
import re
from pathlib import Path

import rfckit

# Two characters around a hyphen are a range that stands for the whole script, as is its first or last character alone.
WHOLE_SCRIPT = re.compile("[\u3400\u4e00]-[\u9fa5\u9fff]|^[\u4e00\u9fff]$")
MESSAGES = ("Text", "localized", "_tell", "RfckitError", "Unavailable", "NotInstalled")
IDEOGRAPH = re.compile("[\u4e00-\u9fff]")


def lines_with_chinese_words(code):
    """Apart from docstrings, and messages: the arguments of `Text` and of our errors."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = [node for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)]
    messages = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MESSAGES]
    allowed = {inner for node in (*docstrings, *messages) for inner in ast.walk(node)}
    strings = [node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return [
        node.lineno for node in strings if node not in allowed and IDEOGRAPH.search(WHOLE_SCRIPT.sub("", node.value))
    ]


def test_the_search_tells_words_from_messages():
    code = '"""参数"""\nText("x", f"缺少{x}")\nre.compile("[一-鿿]")\nre.compile("参数|args")\nf"{x}默认"'
    assert sorted(lines_with_chinese_words(code)) == [4, 5]


def test_no_chinese_word_is_left_in_the_source():
    package = Path(rfckit.__file__).parent
    sources = {file.relative_to(package).as_posix(): file.read_text("utf-8") for file in package.rglob("*.py")}
    suspects = {name: code for name, code in sources.items() if not code.isascii()}
    assert [f"{name}:{line}" for name, code in suspects.items() for line in lines_with_chinese_words(code)] == []
