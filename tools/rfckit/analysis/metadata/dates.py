"""Reads a date, in the forms in which authors write one."""

import datetime
import re

from rfckit.patterns import lazy_pattern
from rfckit.profiles.vocabulary import Vocabulary

_BREAK = r"\s*(?:[-/.－／．]|<metadata.date-unit>)\s*"
_NUMERIC = rf"(?<!\d)(\d{{4}})(?:{_BREAK}(\d\d?){_BREAK}(\d\d?)|(\d\d)(\d\d))(?!\d)"
_YEAR_LAST = lazy_pattern(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = lazy_pattern(rf"\b(?:{_DAY}[- ]([a-z]{{3,9}})|([a-z]{{3,9}})\.? {_DAY}),?[- ](\d{{4}})\b", re.IGNORECASE)


def parse_date(text: str, vocabulary: Vocabulary) -> datetime.date | None:
    """The date in `text`: 2023-09-25, 2023/9/25, 2023年9月25日, 20230925, 25-Sep-2023 or September 25, 2023."""
    try:
        if numeric := vocabulary.regex(_NUMERIC).search(text):
            return datetime.date(*(int(part) for part in numeric.groups() if part))
        if (year_last := _YEAR_LAST.search(text)) and not is_ambiguous(text):
            return datetime.date(int(year_last[3]), *sorted(map(int, year_last.group(1, 2))))
        if worded := _IN_WORDS.search(text):
            name, months = (worded[2] or worded[3]).lower(), vocabulary.words("metadata.months")
            month = next((place % 12 + 1 for place, each in enumerate(months) if each.lower().startswith(name)), 0)
            return datetime.date(int(worded[5]), month, int(worded[1] or worded[4]))
    except ValueError:
        pass
    return None


def date_in_name(name: str, vocabulary: Vocabulary) -> datetime.date | None:
    """The date that a file's name starts with."""
    return parse_date(name[:11], vocabulary) if name[:4].isdigit() else None


def is_ambiguous(text: str) -> bool:
    """Whether either of two numbers could be the month, as in `02/03/2024`."""
    match = _YEAR_LAST.search(text)
    numbers = set(map(int, match.group(1, 2))) if match else set()
    return len(numbers) == 2 and numbers <= set(range(1, 13))
