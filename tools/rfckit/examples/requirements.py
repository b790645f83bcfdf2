"""What `+REQUIRES(...)` may ask for, and whether it is there."""

import os
import re
import sys
from collections.abc import Collection

from rapidfuzz.distance import OSA

from rfckit.examples.model import Example
from rfckit.reasons import Reason, because
from rfckit.spelling import is_typing_slip

# An unknown name may be a project's own capability, so it is an error only if it resembles one of these.
_KNOWN_CAPABILITIES = (
    *("CPU", "GPU", "XPU", "SIM", "CUSTOM_DEVICE", "DISTRIBUTED"),
    *("NPU", "IPU", "TPU", "MLU", "HPU", "DCU", "GCU", "MPS", "CUDA", "CUDNN", "ROCM"),
)
_MODULE = re.compile(r"""\bmodule\s*:[\s'"]*(\w+)""", re.IGNORECASE)
_PLATFORMS = ("linux", "darwin", "win32", "cygwin", "freebsd", "posix", "nt", "cpython", "pypy", "py2", "py3")
_KNOWN_MODULES = ("numpy", "scipy", "matplotlib", "pandas", "sklearn", "paddle", "torch", "tensorflow")


def module_conditions(example: Example) -> list[str]:
    """`module: NAME` for each package that it requires. Only the device's own interpreter knows if that is there."""
    code = f"{example.directive.options.get('options', '')} {example.code.text}"
    return [f"module: {name}" for name in _MODULE.findall(code)] if "REQUIRES" in code.upper() else []


def is_met(requirement: str, capabilities: Collection[str]) -> bool:
    kind, _, name = requirement.partition(":")
    if kind.lower() == "module":
        return f"module: {name.partition('.')[0]}" in capabilities
    if kind.lower() == "env":
        return name.upper() in capabilities
    return requirement.lower() in (sys.platform, os.name, sys.implementation.name, "py3")


def why_malformed(requirement: str, capabilities: Collection[str]) -> Reason | None:
    """Reports an unmet requirement that looks misspelt, since it would skip its example on every machine."""
    kind, _, name = requirement.partition(":")
    if requirement.lower() in _PLATFORMS or requirement.startswith("--"):
        return None
    if kind.lower() not in ("env", "module") or not name:
        return because("unknown-requirement", requirement=requirement)
    if kind.lower() == "module":
        close = (usual for usual in _KNOWN_MODULES if name.lower() == usual != name or is_typing_slip(name, usual))
        meant = next(close, "")
    else:
        meant = (
            ""
            if name.upper() in _KNOWN_CAPABILITIES
            else _nearest(name.upper(), [*_KNOWN_CAPABILITIES, *sorted(capabilities)])
        )
    return because("nearly-a-requirement", requirement=requirement, meant=f"{kind}:{meant}") if meant else None


def _nearest(name: str, known: list[str]) -> str:
    nearest = min(known, key=lambda candidate: OSA.distance(name, candidate))
    return nearest if OSA.distance(name, nearest) <= 1 + len(nearest) // 8 else ""
