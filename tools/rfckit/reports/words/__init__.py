"""Gives a `Reason` its words. The TOML files beside this one have an English and a Chinese sentence for each code."""

import re
import tomllib
from functools import cache, reduce
from pathlib import Path

from rfckit.findings import Language, Text
from rfckit.reasons import Reason, because

_GAP = re.compile(r"\{(\w+)\}")
_CHINESE, _LATIN = re.compile("[\u4e00-\u9fff]"), re.compile("[!-~]")


@cache
def templates() -> dict[str, Text]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {code: Text(*pair) for file in files for code, pair in tomllib.loads(file.read_text("utf-8")).items()}


def words(reason: Reason | str) -> Text:
    return Text(said(reason, "en"), said(reason, "zh"))


def said(reason: Reason | str, language: Language) -> str:
    """A string is text that has no translation, such as a name or an exception's message."""
    if isinstance(reason, str):
        return reason
    details = {name: said(value, language) for name, value in reason.details.items()}
    if reason.code not in templates():  # in a report that another release has saved
        return " ".join([reason.code, *details.values()])
    sentence = ""
    for index, piece in enumerate(_GAP.split(templates()[reason.code].in_language(language))):
        text = details.get(piece, "") if index % 2 else piece
        sentence += " " * (language == "zh" and _needs_space(sentence[-1:], text[:1])) + text
    return sentence


def joined(*reasons: Reason) -> Reason | None:
    return reduce(lambda first, second: because("both", first=first, second=second), reasons) if reasons else None


def _needs_space(left: str, right: str) -> bool:
    """Chinese is set apart from Latin letters and numbers, whichever of them fills a gap."""
    return any(_CHINESE.match(one) and _LATIN.match(other) for one, other in ((left, right), (right, left)))
