"""The job of `execute`, for the style `scipy`. A worker imports a job's module once, and so scipy_doctest too."""

import contextlib

from rfckit.examples.remote.execute import run

__all__ = ["run"]

with contextlib.suppress(Exception):  # the job imports it again, and reports what goes wrong
    import scipy_doctest  # noqa: F401
