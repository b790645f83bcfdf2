"""The job of `execute` for the style `scipy`. Its slow imports are here, so a worker does them once before it forks."""

import contextlib

from rfckit.examples.remote.execute import run

__all__ = ["run"]

with contextlib.suppress(Exception):  # the job imports it again, and reports what goes wrong
    import scipy_doctest  # noqa: F401
with contextlib.suppress(Exception):  # scipy_doctest also loads it, if it is there, before any example
    import matplotlib.pyplot  # noqa: F401
