"""Regular expressions that are compiled on first use. Linting one RFC imports over a hundred that it does not use."""

import re
from typing import Any, cast


def lazy_pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    """What `re.compile` gives, but only for its methods and attributes: the functions of `re` do not accept it."""
    return cast("re.Pattern[str]", _LazyPattern(text, flags))


class _LazyPattern:
    def __init__(self, text: str, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self._text, self._flags), name))  # so it is asked only once
        return found
