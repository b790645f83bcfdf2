"""Messages in English and Chinese, and the language in which this process shows errors and notices."""

from typing import Literal, NamedTuple

Language = Literal["en", "zh"]
_current: Language = "en"


def set_language(language: Language) -> None:
    """A command calls this once. Reports do not depend on it: they take their language as an argument."""
    global _current
    _current = language


def current_language() -> Language:
    return _current


class Text(NamedTuple):
    """A message in both languages, written side by side so that neither can be forgotten."""

    en: str
    zh: str

    def in_language(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def localized(self) -> str:
        """In the language of this process."""
        return self.in_language(_current)


def localized(english: str, chinese: str) -> str:
    """A notice that is shown at once, and so is needed only in the language of this process."""
    return Text(english, chinese).localized()


def counted(count: int, noun: Text) -> Text:
    """Such as "2 files"."""
    plural = noun if count == 1 else noun._replace(en=f"{noun.en}s")
    return Text(f"{count} {plural.en}", f"{count} 个{plural.zh}")
