"""Turns a script of `verify`, which is written to show a fault, into a test that is written to be read."""

import re

from rfckit.verify.model import KeptCase

_ASSERTIONS = {
    r"assert (\S+\.shape) == (\S+\.shape) and (np\.allclose.*)": r"assert \1 == \2, \1\nassert \3",
    r"assert np\.allclose\((.*), 0\.0, 0\.0, equal_nan=True\)(?:, \(.*)?": r"np.testing.assert_array_equal(\1)",
    r"assert np\.allclose\((.*), equal_nan=True\)(?:, \(.*)?": r"np.testing.assert_allclose(\1)",
    r"assert (\S+) == (\([\d, ]*\)|[\w.()\[\]]+), \1": r"self.assertEqual(\1, \2)",
}
# An assignment that is made again before anything reads it.
_UNREAD = re.compile(r"(?m)^(\w+) = (?:paddle\.to_tensor\(|\[None).*\n(?=(?:(?!.*\b\1\b).*\n)*\1 = (?!.*\b\1\b))")


def tidied(code: str, *, has_table: bool = False) -> str:
    """A script may end by comparing the results with a list of those of its first run, which a table does better."""
    if has_table and "assert" in (own := code.rpartition("\nexpected = [np.")[0]):
        code = own
    for assertion, plain in _ASSERTIONS.items():
        code = re.sub(f"(?m)^{assertion}$", plain, code)
    return _UNREAD.sub("", code)


def integrates(case: KeptCase) -> bool:
    """Whether it integrates a density, which takes many lines."""
    return "= quadrature(" in case.code


def statistical_test(case: KeptCase) -> tuple[str, str] | None:
    """Its name and code, if it tests what a distribution draws. A function of the test file does the statistics."""
    setup = re.match(r"(?s).*?^it = [^\n]*", case.code, re.MULTILINE)
    if case.name.startswith("rsample_has_gradients"):
        return "rsample_has_gradients", case.code
    if not setup or "it.log_prob(" not in case.code:
        return None
    if case.name.startswith("samples_follow_density") and integrates(case):
        samplers = dict.fromkeys(re.findall(r"\bit\.r?sample\b", case.code))
        return "samples", setup[0] + "".join(f"\ncheck_samples({sampler}, it.log_prob)" for sampler in samplers)
    if divergences := re.findall(r"(?m)^got = (.*kl_divergence\(.*)", case.code):
        return "kl_divergence", setup[0] + "".join(f"\ncheck_divergence({each}, it, other)" for each in divergences)
    return None
