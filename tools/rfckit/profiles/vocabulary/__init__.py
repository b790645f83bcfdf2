"""The words by which rfckit reads documents: headings, table labels and cue words, in every language it knows.

Each file `TOPIC.toml` in this folder holds entries, which code names as `TOPIC.ENTRY`. An entry has one key for each
language, whose value is a regular expression (a string) or literal words (a list):

    [optional]  # marks a section that an RFC may leave out
    zh = ["可选"]
    en = 'optional|if any'
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from rfckit.errors import RfckitError

_FOLDER = Path(__file__).parent
_ENTRY_NAME = re.compile(r"<([a-z][\w-]*\.[a-z][\w-]*)>")


class Vocabulary:
    """The packaged entries, with the words that a profile or a project has `added` to them, by topic and entry."""

    def __init__(self, added: Mapping[str, Mapping[str, Iterable[str]]] | None = None) -> None:
        self._added = {
            f"{topic}.{entry}": tuple(words)
            for topic, entries in (added or {}).items()
            for entry, words in entries.items()
        }
        self._compiled: dict[tuple[str, int], re.Pattern[str]] = {}

    def regex(self, template: str, flags: int = 0) -> re.Pattern[str]:
        """`template` compiled once, where each `<topic.entry>` matches any word of that entry, in any language.

        Added words are literal text. They match in any case, and with or without their spaces, because some readers
        fold case or drop spaces before they compare.
        """
        if (compiled := self._compiled.get((template, flags))) is None:
            pattern = _ENTRY_NAME.sub(lambda name: f"(?:{'|'.join(self._alternatives(name[1]))})", template)
            compiled = self._compiled[template, flags] = re.compile(pattern, flags)
        return compiled

    def words(self, name: str, language: str | None = None) -> tuple[str, ...]:
        """The literal words of the entry `name`, added ones last; or only the packaged words of one `language`."""
        values = [value for each, value in _entry(name).items() if language in (None, each)]
        if any(isinstance(value, str) for value in values):
            raise TypeError(f"the entry {name} holds a regular expression, not a list of words")
        return (*(word for value in values for word in value), *(() if language else self._added.get(name, ())))

    def _alternatives(self, name: str) -> Iterator[str]:
        for word in self._added.get(name, ()):
            yield "(?i:" + r"\s*".join(map(re.escape, word.split())) + ")"
        for value in _entry(name).values():
            yield from [value] if isinstance(value, str) else map(re.escape, value)


def entry_names() -> list[str]:
    """Every packaged entry, as `topic.entry`."""
    return [f"{file.stem}.{entry}" for file in sorted(_FOLDER.glob("*.toml")) for entry in _topic(file.stem)]


def check_entries(added: Mapping[str, Iterable[str]]) -> None:
    """Raises an error that suggests the nearest entry, if a project has `added` words to one that does not exist."""
    for name in (f"{topic}.{entry}" for topic, entries in added.items() for entry in entries):
        if name not in (known := entry_names()):
            from difflib import get_close_matches

            [close] = get_close_matches(name, known, n=1, cutoff=0)
            raise RfckitError(
                f"unknown setting `profile.vocabulary.{name}`; did you mean `{close}`?",
                f"未知的设置 `profile.vocabulary.{name}`；是否应为 `{close}`？",
            )


@cache
def _topic(topic: str) -> dict[str, dict[str, str | list[str]]]:
    return tomllib.loads((_FOLDER / f"{topic}.toml").read_text("utf-8"))


def _entry(name: str) -> dict[str, str | list[str]]:
    topic, _, entry = name.partition(".")
    return _topic(topic)[entry]
