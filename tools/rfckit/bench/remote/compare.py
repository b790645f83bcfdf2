"""Holds an implementation's arrays to the reference's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rfckit.bench.remote.slopes import compare_slopes
from rfckit.workers.remote.numerics.closeness import Tolerance, are_integers, mismatches, widened
from rfckit.workers.remote.numerics.slopes import Arrays

GRADIENT, SLOPES = "gradient of ", "slopes of "  # before an input's name


class Agreement(NamedTuple):
    diff: float | None  # the largest absolute difference, where a finite number states it
    problem: str = ""


def compare_all(found: Arrays, wanted: Arrays, rtol: float, atol: float, *, random: bool) -> Agreement:
    """`wanted` may have gradients that `found` lacks. The first problem is told: later ones tend to follow from it."""
    counts = [sum(name.startswith("output") for name in arrays) for arrays in (found, wanted)]
    if counts[0] != counts[1]:
        return Agreement(None, f"gives {counts[0]} output{'s' * (counts[0] != 1)}, and the reference {counts[1]}")
    verdicts = [_compare(name, found[name], wanted[name], rtol, atol, random) for name in found if name in wanted]
    diffs = [verdict.diff for verdict in verdicts if verdict.diff is not None]
    problem = next((verdict.problem for verdict in verdicts if verdict.problem), "")
    return Agreement(max(diffs, default=0.0) if len(diffs) == len(verdicts) else None, problem)


def compare_dtypes(found: np.ndarray, wanted: np.ndarray) -> str:
    """The first output of another dtype, or "". Python's own numbers have the dtype "", which fits any."""
    for index in range(min(len(found), len(wanted))):
        if found[index] and wanted[index] and found[index] != wanted[index]:
            name = f"output {index}" if len(found) > 1 else "output"
            return f"{name} has dtype {found[index]}, and the reference's {wanted[index]}"
    return ""


def compare_with_slopes(found: Arrays, wanted: Arrays, seed: int, rtol: float) -> dict[str, str]:
    """For each gradient that one side has and the other side's finite differences can judge: its problem, or ""."""
    problems = {}
    for whose, gradients, slopes in (("", found, wanted), ("the reference's ", wanted, found)):
        for key in gradients:
            if key.startswith(GRADIENT) and SLOPES + (name := key.removeprefix(GRADIENT)) in slopes:
                problem = compare_slopes(name, gradients[key], slopes[SLOPES + name], seed, rtol)
                if problem is not None:
                    problems[key] = problem and f"{whose}{key} {problem}"
    return problems


def _compare(name: str, found: np.ndarray, wanted: np.ndarray, rtol: float, atol: float, random: bool) -> Agreement:
    if found.shape != wanted.shape:
        return Agreement(None, f"{name} has shape {list(found.shape)}, and the reference's {list(wanted.shape)}")
    verdict = _compare_values(name, found, wanted, rtol, atol)
    return Agreement(verdict.diff) if random else verdict


def _compare_values(name: str, found: np.ndarray, wanted: np.ndarray, rtol: float, atol: float) -> Agreement:
    def element(badness: np.ndarray) -> str:
        index = np.unravel_index(np.argmax(badness), found.shape)
        where = f"[{', '.join(map(str, index))}]" if index else ""
        return f"{name}{where} is {found[index]!s}, and the reference's {wanted[index]!s}"

    def share(wrong: np.ndarray) -> str:
        return f"{np.count_nonzero(wrong)} of {found.size} elements"

    ours, theirs = widened(found), widened(wanted)
    if (misplaced := np.isnan(ours) != np.isnan(theirs)).any():
        return Agreement(None, f"{element(misplaced)}; the nan pattern differs in {share(misplaced)}")
    same = (found == wanted) | np.isnan(theirs)
    with np.errstate(all="ignore"):
        distance = np.where(same, 0, np.abs(ours - theirs))
        if (infinite := ~np.isfinite(distance)).any():
            return Agreement(None, f"{element(infinite)}; {share(infinite)} differ without bound")
        diff = float(distance.max(initial=0))
        if not (beyond := mismatches(found, wanted, Tolerance(rtol, atol))).any():
            return Agreement(diff)
        if are_integers(found, wanted):
            return Agreement(diff, f"{element(distance + beyond)}; {share(beyond)} differ")
        excess = np.where(same, 0, distance / (atol + rtol * np.abs(theirs)))
    worst = np.where(np.isinf(excess), distance, 0) if np.isinf(excess).any() else excess
    return Agreement(diff, f"{element(worst)}; {share(beyond)} are beyond rtol {rtol:g} and atol {atol:g}")
