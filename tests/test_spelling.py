"""The shortcuts in `spelling` give what the libraries give."""

import random
import re

from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from rfckit.spelling import is_english, slips


def test_no_slip_is_missed():
    rng, counts = random.Random(0), set()
    for _ in range(5000):
        one = other = "".join(rng.choices("abcdeFG_", k=rng.randrange(1, 12)))
        for _ in range(rng.randrange(4)):
            at = rng.randrange(len(other) + 1)
            other = other[:at] + rng.choice(["", *"abfxyz"]) + other[at + rng.randrange(2) :]
        longest, distance = max(len(one), len(other)), OSA.distance(one.lower(), other.lower())
        assert slips(one, other) == (distance if distance <= (longest >= 4) + (longest >= 9) else None)
        counts.add(slips(one, other))
    assert counts == {0, 1, 2, None}


def test_english_words_are_those_of_the_spell_checker():
    known = SpellChecker(distance=1)
    words = [word for word in sorted(known) if word.isalpha()]
    chosen = [*random.Random(0).sample(words, 100), *(word for word in words if not word.isascii())]
    spellings = [each for word in chosen[:120] for each in (word, word[1:], word.title())]
    for word in (each for each in spellings if each and not re.search("our|[iy]s|re|ll", each)):  # may be British
        assert is_english(word) == (word in known), word
