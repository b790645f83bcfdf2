"""What `+REQUIRES(...)` may ask for, and whether it is there."""

import importlib.util
import os
import sys
from collections.abc import Collection

from rapidfuzz.distance import OSA

from rfckit.spelling import is_typing_slip

# Capabilities that some machine has. Another name may be a project's own, so only one close to these is refused.
_USUAL = (
    *("CPU", "GPU", "XPU", "SIM", "CUSTOM_DEVICE", "DISTRIBUTED"),
    *("NPU", "IPU", "TPU", "MLU", "HPU", "DCU", "GCU", "MPS", "CUDA", "CUDNN", "ROCM"),
)
_PLATFORMS = ("linux", "darwin", "win32", "cygwin", "freebsd", "posix", "nt", "cpython", "pypy", "py2", "py3")
_USUAL_MODULES = ("numpy", "scipy", "matplotlib", "pandas", "sklearn", "paddle", "torch", "tensorflow")


def is_met(requirement: str, capabilities: Collection[str]) -> bool:
    kind, _, name = requirement.partition(":")
    if kind.lower() == "module":
        package = name.partition(".")[0]  # finding a submodule would import its package
        return package.isidentifier() and importlib.util.find_spec(package) is not None
    if kind.lower() == "env":
        return name.upper() in capabilities
    return requirement.lower() in (sys.platform, os.name, sys.implementation.name, "py3")


def why_malformed(requirement: str, capabilities: Collection[str]) -> str:
    """Why a requirement that is not met could be met nowhere, or "". It would skip its example for ever."""
    kind, _, name = requirement.partition(":")
    if requirement.lower() in _PLATFORMS or requirement.startswith("--"):
        return ""
    if kind.lower() not in ("env", "module") or not name:
        return f"unknown requirement `{requirement}`; write `env:NAME` or `module:NAME`"
    if kind.lower() == "module":
        meant = next(
            (each for each in _USUAL_MODULES if name.lower() == each != name or is_typing_slip(name, each)), ""
        )
    else:
        meant = "" if name.upper() in _USUAL else _nearest(name.upper(), [*_USUAL, *sorted(capabilities)])
    return f"unknown requirement `{requirement}`; did you mean `{kind}:{meant}`?" if meant else ""


def _nearest(name: str, known: list[str]) -> str:
    nearest = min(known, key=lambda each: OSA.distance(name, each))
    return nearest if OSA.distance(name, nearest) <= 1 + len(nearest) // 8 else ""
