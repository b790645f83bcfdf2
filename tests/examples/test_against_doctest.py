"""What the standard library's doctest fails, we fail, on generated sessions and on mutations of them."""

import doctest
import random
import re

import pytest

pytestmark = pytest.mark.usefixtures("configure")
TRACEBACK = ["Traceback (most recent call last):", "  ..."]
# Each statement with its output. None of them prints without output written under it, which the manual tolerates.
STATEMENTS = [
    (["x = {n}"], []),
    (["{n} + 1"], ["{m}"]),
    (["print('word{n}')"], ["word{n}"]),
    (["'text{n}'"], ["'text{n}'"]),
    (["[{n}, 'a', None]"], ["[{n}, 'a', None]"]),
    (["{n} > 0"], ["True"]),
    (["{n}.5"], ["{n}.5"]),
    (["None"], []),
    (["print('shown') or {n}"], ["shown", "{n}"]),
    (["{n}; {m}"], ["{n}", "{m}"]),
    (["for i in ({n}, {m}):", "    i", ""], ["{n}", "{m}"]),
    (["dict(a={n},", "     b={m})"], ["{{'a': {n}, 'b': {m}}}"]),
    (["raise ValueError('bad {n}')"], [*TRACEBACK, "ValueError: bad {n}"]),
    (["{{}}[{n}]"], [*TRACEBACK, "KeyError: {n}"]),
    (["1 +"], [*TRACEBACK, "SyntaxError: invalid syntax"]),
    (["class Bad:", "    __repr__ = lambda self: str({n})"], []),
]


def session(chance):
    """A list of (typed rows, rows of output)."""
    statements = []
    for code, output in chance.sample(STATEMENTS, 3):
        n = chance.randint(1, 98)
        typed = [f"{'...' if row else '>>>'} {text.format(n=n, m=n + 1)}".rstrip() for row, text in enumerate(code)]
        statements.append((typed, [row.format(n=n, m=n + 1) for row in output]))
    return statements


MUTATIONS = [
    lambda typed, output: (typed, [re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), row) for row in output]),
    lambda typed, output: (typed, ["None"]),
    lambda typed, output: (typed, [*output, "None"]),
    lambda typed, output: (typed, [*output, "extra"]),
    lambda typed, output: (typed, ["extra", *output]),
    lambda typed, output: (typed, output[1:] or ["0"]),
    lambda typed, output: (typed, output[:-1] or ["0"]),
    lambda typed, output: (typed, output[::-1]),
    lambda typed, output: (typed, ["", "0", *output]),
    lambda typed, output: (typed, [row.replace("'", "") for row in output]),
    lambda typed, output: (typed, [f"'{row}'" for row in output]),
    lambda typed, output: (typed, [row.swapcase() for row in output]),
    lambda typed, output: (typed, [row.replace("ValueError", "TypeError").replace("Key", "Lookup") for row in output]),
    lambda typed, output: (typed, [*TRACEBACK, "ValueError: bad"]),
    lambda typed, output: ([typed[0].replace(">>> ", ">>>"), *typed[1:]], output),
    lambda typed, output: ([typed[0].replace(">>> ", ">>>  "), *typed[1:]], output),
    lambda typed, output: ([row.replace("... ", "...", 1).replace("...    ", "...") for row in typed], output),
    lambda typed, output: ([f"{typed[0]}  # doctest: +ELIPSIS", *typed[1:]], output),
    lambda typed, output: ([*typed, ">>> 1 / 0"], output),
    lambda typed, output: ([">>> type('Bad', (), dict(__repr__=lambda self: 1 / 0))()", *typed], output),
]


def text_of(statements):
    return "\n".join(row for typed, output in statements for row in (*typed, *output))


def doctest_passes(text):
    try:
        test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, "session", None, 0)
    except ValueError:
        return False
    return not doctest.DocTestRunner(verbose=False).run(test, out=lambda _: None).failed


def test_we_pass_the_generated_sessions_and_fail_each_mutation_that_doctest_fails(verdicts):
    chance = random.Random(0)
    right = [text_of(session(chance)) for _ in range(20)]
    mutants = []
    for mutate in MUTATIONS * 12:
        statements, at = session(chance), chance.randrange(3)
        statements[at] = mutate(*statements[at])
        mutants.append(text_of(statements))
    wrong = [text for text in mutants if not doctest_passes(text)]
    assert all(map(doctest_passes, right))
    assert len(wrong) > 150
    assert verdicts(*right) == ["passed"] * len(right)
    assert [text for text, verdict in zip(wrong, verdicts(*wrong), strict=True) if "failed" not in verdict] == []
