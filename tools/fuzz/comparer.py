"""Fuzz the comparer of examples' output, and the explanation of a mismatch.

Example:
  python tools/fuzz/comparer.py --seconds 600
"""

import argparse
import random
import sys
import time
import traceback

from rfckit.examples.compare import Tolerance, first_difference
from rfckit.examples.directives import State
from rfckit.examples.mismatch import Observed, check_step
from rfckit.examples.steps import Step
from rfckit.reports.words import said

OUTPUTS = [
    "Tensor(shape=[2, 2], dtype=float32, place=Place(gpu:0), stop_gradient=True,\n [[1., -inf.],\n\n [nan, 2e-05]])",
    "[(1+2j), (-0-1.5e+30j), 1j, (nan+infj)] [1. +2.j 0.-0.j]",
    "tensor([0.1000, ..., 9.0000], device='cuda:0', grad_fn=<AddBackward0>)",
    "Traceback (most recent call last):\n  ...\nmodule.ValueError: T_0 must be positive\na note",
    "<Layer object at 0x7f3a> 学习率：0.5 3.3.1 {'a': -7}\n<BLANKLINE>",
]
PIECES = [
    *"019.eE-+j()[],:'_٣²①",
    *["...", "nan", "inf", "NaN", "İnf", "ınf", "1e999", "1e-999", "1.7e308", "place=", "Place(", "dtype="],
    *[" ", "\n", "\t", "\r", "\0", "\x1b", "\u2028", "\u0301", "\ud800", "学", "Traceback (most recent call last):\n"],
]
FLAGS = ["ELLIPSIS", "EXACT", "IGNORE_EXCEPTION_DETAIL"]
TOLERANCES = [Tolerance(0, 0), Tolerance(2e-5, 1e-8), Tolerance(0.5, 1e300)]
SLOW_SECONDS, SLOW_SECONDS_A_CHARACTER = 0.5, 20e-6  # time must grow no faster than the text


def mutated(text: str, chance: random.Random) -> str:
    for _ in range(chance.randrange(5)):
        start = chance.randint(0, len(text))
        end = min(len(text), start + chance.choice([0, 0, 1, 4, 30]))
        piece = "".join(chance.choices([*PIECES, text[start:end][:50], ""], k=chance.randint(1, 3)))
        text = text[:start] + piece * (5000 if chance.random() < 0.002 else 1) + text[end:]
    return text


def try_one(seed: int) -> None:
    chance = random.Random(seed)
    want = mutated(chance.choice([*OUTPUTS, ""]), chance)
    got = mutated(chance.choice([want, want, *OUTPUTS]), chance)
    flags = frozenset(flag for flag in FLAGS if chance.random() < 0.5)
    tolerance = chance.choice(TOLERANCES)
    started = time.process_time()
    assert first_difference(got, got, tolerance, flags) is None, "an output differs from itself"
    if difference := first_difference(want, got, tolerance, flags):
        for text, token in zip((want, got), difference, strict=True):
            assert not token.text.strip() or text.startswith(token.text, token.start), "the difference is misplaced"
    observed = chance.choice([Observed([got], None, None), Observed(["1\n", ""], got, None), Observed([""], None, got)])
    if mismatch := check_step(Step(1, "x", State(flags=flags), want), observed, tolerance):
        reason, note = said(mismatch.reason, "en"), said(mismatch.note, "en")
        assert "\n" not in reason and "^" in note, "the mismatch is not explained"
    allowed = SLOW_SECONDS + SLOW_SECONDS_A_CHARACTER * (len(want) + len(got))
    assert time.process_time() - started < allowed, "it is slow"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0, help="of the first case; each case after it adds one")
    options = parser.parse_args()
    deadline, seed = time.monotonic() + options.seconds, options.seed
    kinds: set[tuple[str, int | None]] = set()
    while time.monotonic() < deadline:
        try:
            try_one(seed)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            if (where.filename, where.lineno) not in kinds:
                kinds.add((where.filename, where.lineno))
                print(f"seed {seed}: {where.name}, line {where.lineno}: {error!r:.200}", flush=True)
        seed += 1
    print(f"{seed - options.seed} cases, {len(kinds)} kinds of crash")
    return bool(kinds)


if __name__ == "__main__":
    sys.exit(main())
