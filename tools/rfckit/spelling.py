"""How names are spelt: their parts, and whether one is a slip of the keys away from another."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_DIGITS = re.compile(r"\d+")


def words_of(name: str) -> list[str]:
    """`max_pool2d` and `MaxPool2D` are both max, pool, d."""
    return [word.lower() for word in _WORDS.findall(name)]


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def module_of(name: str) -> str:
    """Empty for a bare name."""
    return name.rpartition(".")[0]


@lru_cache(maxsize=8192)  # precedent asks it of each API in the index, for each document
def key_of(name: str) -> str:
    """What a layer, its function, its method and their in-place forms have in common."""
    return last_part(name).replace("_", "").lower()


def is_class_name(name: str) -> bool:
    return last_part(name)[:1].isupper()


@lru_cache(maxsize=8192)  # a document has the same word many times
def slips(one: str, other: str) -> int | None:
    """How many letters were dropped, added, changed or swapped; None if too many for names of this length.

    Short names are all close to each other, and `beta1` is no slip for `beta2`.
    """
    longest = max(len(one), len(other))
    allowed = 0 if longest < 4 else 1 if longest < 9 else 2
    first, second = one.lower(), other.lower()
    if first == second:
        return 0
    if abs(len(first) - len(second)) > allowed or len(set(first) ^ set(second)) > 2 * allowed:
        return None
    from rapidfuzz.distance import OSA  # slow to import, and many documents have no two names that are this close

    distance = OSA.distance(first, second, score_cutoff=allowed)
    if distance > allowed or _DIGITS.sub("", one).lower() == _DIGITS.sub("", other).lower():
        return None
    return distance


def is_typing_slip(name: str, right: str) -> bool:
    """A letter dropped, added or swapped inside the name. One changed, or one more at an end, is often a sibling."""
    shorter, longer = sorted((name, right), key=len)
    if len(shorter) == len(longer):
        return slips(name, right) == 1 and sorted(name) == sorted(right)
    return slips(name, right) == 1 and not longer.startswith(shorter) and not longer.endswith(shorter)


def drops_letter(name: str, right: str) -> bool:
    """The commonest slip: `temerature`."""
    return len(name) < len(right) and is_typing_slip(name, right)


def differs_by_word(name: str, other: str) -> bool:
    """Two slips seldom make a word, as from `num_heads` to `num_threads`."""
    new_words = set(words_of(name)).difference(words_of(other))
    return "_" in other and slips(name, other) == 2 and all(map(is_english, new_words))


_AMERICAN = (  # the dictionary has only these spellings
    (r"(?<=..[^f])our(?=s?$|ed$|ing$|hood)", "or"),
    (r"(?<=..[iy])s(?=e[drs]?$|ing$|ation)", "z"),
    (r"(?<=..[tb])re(?=s?$)", "er"),
    (r"(?<=..e)ll(?=ed$|ing$)", "l"),
)


@lru_cache(maxsize=4096)
def is_english(word: str) -> bool:
    """Whether `word` is in an English dictionary, so that `trail` is not taken for a slip for `trial`."""
    spellings = (word.lower(), *(re.sub(british, american, word.lower()) for british, american in _AMERICAN))
    return word.isalpha() and any(f'"{each}":'.encode() in _dictionary() for each in set(spellings))


@cache
def _dictionary() -> bytes:
    """pyspellchecker's English words, as the keys of JSON text. Its own loader takes as long as linting twenty RFCs."""
    import gzip
    import pkgutil

    return gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz") or b"")


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is the smallest slip for, the earliest of equals. A change of case counts."""
    nearby = (each for each in candidates if each != word and abs(len(each) - len(word)) <= 2)
    distances = {each: distance for each in nearby if (distance := slips(word, each)) is not None}
    return min(distances, key=distances.__getitem__, default=None)
