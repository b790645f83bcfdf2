"""The checkers of the other tools whose `style` examples may follow. SciPy's evaluates the output, so it runs here."""

from __future__ import annotations

import doctest
import re

from rfckit.examples.remote.protocol import Event, Statement


class ForeignChecker:
    """Raises `ImportError` if the style's tool is not installed."""

    def __init__(self, style: str) -> None:
        self._checker = doctest.OutputChecker()
        self._unchecked: set[str] = set()  # a statement with one of these words may print anything
        if style == "scipy":
            import scipy_doctest

            config = scipy_doctest.DTConfig()
            self._checker, self._unchecked = scipy_doctest.DTChecker(config), {*config.stopwords, *config.rndm_markers}

    def accepts(self, step: Statement, event: Event) -> bool:
        """Whether the standard library's runner would pass the step, given this checker."""
        names = () if "EXACT" in step["flags"] else step["flags"]
        flags = sum(doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in names)
        if event.error:
            expected = doctest.DocTestParser._EXCEPTION_RE.match(f"{step['want']}\n")  # type: ignore[attr-defined]
            if expected is None:
                return False
            want, got = expected["msg"].rstrip("\n"), event.error.summary
            by_type = bool(flags & doctest.IGNORE_EXCEPTION_DETAIL) and self._check(_type(want), _type(got), flags)
            return by_type or self._check(want, got, flags)
        if step["want"] is None or any(word in step["code"] for word in self._unchecked):
            return True
        got = event.printed + ("" if event.value is None else f"{event.value}\n")
        return self._check(step["want"], got, flags)

    def _check(self, want: str, got: str, flags: int) -> bool:
        want, got = (text + "\n" * (text[-1:] not in ("", "\n")) for text in (want, got))
        try:
            return bool(self._checker.check_output(want, got, flags))
        except Exception:  # SciPy's fails on some output that it cannot evaluate
            return False


def _type(summary: str) -> str:
    return re.split(r"[:\n]", summary)[0].rpartition(".")[2]
