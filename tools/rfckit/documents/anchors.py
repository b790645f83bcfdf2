"""How GitHub names anchors, for the linter and the site alike."""

import unicodedata

from rfckit.patterns import lazy_pattern

_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")  # letters, accents, digits, numerals such as Ⅳ, and `_`
_KEPT_OTHERS = lazy_pattern("[ \u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189-]")  # Ⓐ


class Slugger:
    """Names the headings of one page in order, by the rules of github-slugger."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def slug(self, text: str) -> str:
        """The anchor for a heading's text: `1. Two  Words` gives `1-two--words`, and the next time `1-two--words-1`."""
        anchor = plain = "".join(filter(_is_kept, text.lower())).replace(" ", "-")
        while anchor in self._repeats:
            self._repeats[plain] += 1
            anchor = f"{plain}-{self._repeats[plain]}"
        self._repeats[anchor] = 0
        return anchor


def _is_kept(character: str) -> bool:
    return unicodedata.category(character).startswith(_KEPT_CATEGORIES) or bool(_KEPT_OTHERS.match(character))


def anchor_id(name: str) -> str:
    """An anchor or a link's fragment in the form in which they are compared. GitHub ignores case and its own prefix."""
    return name.lower().removeprefix("user-content-")
