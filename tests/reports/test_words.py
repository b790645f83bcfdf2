import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import msgspec

import rfckit
from rfckit.reasons import Reason, because, in_own_words
from rfckit.reports.words import said, templates, words

PACKAGE = Path(rfckit.__file__).parent


def gaps(template):
    return set(re.findall(r"\{(\w+)\}", template))


def calls_of_because():
    for file in PACKAGE.rglob("*.py"):
        text = file.read_text("utf-8")
        for node in ast.walk(ast.parse(text)) if "because(" in text else ():
            is_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "because"
            if is_call and isinstance(node.args[0], ast.Constant):
                yield file.name, node.args[0].value, {keyword.arg for keyword in node.keywords}


def test_every_reason_has_words_with_a_gap_for_each_detail():
    calls = list(calls_of_because())
    assert calls
    for file, code, details in calls:
        assert code in templates(), (file, code)
        assert None in details or details == gaps(templates()[code].en) | gaps(templates()[code].zh), (file, code)


def test_all_words_are_in_both_languages_with_the_same_gaps():
    for code, text in templates().items():
        if code != "own-words":
            assert gaps(text.en) == gaps(text.zh), code
            has_sentence = re.search(r"[a-z]+ [a-z]+", re.sub(r"\{\w+\}|`.*?`", "", text.en))
            assert not has_sentence or re.search("[\u4e00-\u9fff]", text.zh), code


def test_no_code_is_in_two_files():
    files = (PACKAGE / "reports" / "words").glob("*.toml")
    assert set(Counter(code for file in files for code in tomllib.loads(file.read_text("utf-8"))).values()) == {1}


def test_a_detail_stays_text():
    assert words(in_own_words("{chinese}", "{0} {")) == ("{chinese}", "{0} {")


def test_a_reason_survives_json_and_one_of_another_release_is_still_shown():
    reason = because("from-the-future", inner=in_own_words("odd", "奇怪"), count=2)
    assert msgspec.json.decode(msgspec.json.encode(reason), type=Reason) == reason
    assert said(reason, "zh") == "from-the-future 奇怪 2"
