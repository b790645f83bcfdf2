"""Holds an implementation's arrays to the reference's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rfckit.bench.remote.slopes import compare_slopes
from rfckit.reasons import Reason, because
from rfckit.workers.remote.numerics.closeness import Tolerance, are_integers, mismatches, widened
from rfckit.workers.remote.numerics.slopes import Arrays

GRADIENT, SLOPES = "gradient of ", "slopes of "  # before an input's name


class Agreement(NamedTuple):
    diff: float | None  # the largest absolute difference, where a finite number states it
    problem: Reason | None = None


def compare_all(found: Arrays, wanted: Arrays, rtol: float, atol: float, *, random: bool) -> Agreement:
    """`wanted` may have gradients that `found` lacks. The first problem is told: later ones tend to follow from it."""
    counts = [sum(name.startswith("output") for name in arrays) for arrays in (found, wanted)]
    if counts[0] != counts[1]:
        code = "bench-one-output" if counts[0] == 1 else "bench-outputs"
        return Agreement(None, because(code, found=counts[0], wanted=counts[1]))
    verdicts = [_compare(name, found[name], wanted[name], rtol, atol, random) for name in found if name in wanted]
    diffs = [verdict.diff for verdict in verdicts if verdict.diff is not None]
    problem = next((verdict.problem for verdict in verdicts if verdict.problem), None)
    return Agreement(max(diffs, default=0.0) if len(diffs) == len(verdicts) else None, problem)


def compare_dtypes(found: np.ndarray, wanted: np.ndarray) -> list[Reason]:
    """The first output of another dtype, if any. Python's own numbers have the dtype "", which fits any."""
    for index in range(min(len(found), len(wanted))):
        if found[index] and wanted[index] and found[index] != wanted[index]:
            name = f"output {index}" if len(found) > 1 else "output"
            return [because("bench-dtype", name=_described(name), found=found[index], wanted=wanted[index])]
    return []


def compare_with_slopes(found: Arrays, wanted: Arrays, seed: int, rtol: float) -> dict[str, list[Reason]]:
    """The problems of each gradient that one side has, and that the other side's finite differences can judge."""
    problems = {}
    for gradients, slopes in ((found, wanted), (wanted, found)):
        for key in gradients:
            if key.startswith(GRADIENT) and SLOPES + (name := key.removeprefix(GRADIENT)) in slopes:
                own = compare_slopes(name, gradients[key], slopes[SLOPES + name], seed, rtol)
                if own is not None:
                    problems[key] = (
                        own
                        if gradients is found
                        else [because("bench-of-reference", problem=problem) for problem in own]
                    )
    return problems


def _described(key: str) -> Reason:
    """The words for the key of an array: `output`, `output 1` or `gradient of x`."""
    if key.startswith(GRADIENT):
        return because("bench-gradient", name=key.removeprefix(GRADIENT))
    return because("bench-output", number=key.removeprefix("output"))


def _compare(name: str, found: np.ndarray, wanted: np.ndarray, rtol: float, atol: float, random: bool) -> Agreement:
    if found.shape != wanted.shape:
        return Agreement(
            None, because("bench-shape", name=_described(name), found=list(found.shape), wanted=list(wanted.shape))
        )
    verdict = _compare_values(name, found, wanted, rtol, atol)
    return Agreement(verdict.diff) if random else verdict


def _compare_values(name: str, found: np.ndarray, wanted: np.ndarray, rtol: float, atol: float) -> Agreement:
    def problem(code: str, wrong: np.ndarray, badness: np.ndarray, **details: str) -> Reason:
        """Shows the worst element, and counts the wrong ones."""
        index = np.unravel_index(np.argmax(badness), found.shape)
        where = f"[{', '.join(map(str, index))}]" if index else ""
        worst = because("bench-element", name=_described(name), index=where, found=found[index], wanted=wanted[index])
        return because(code, worst=worst, count=np.count_nonzero(wrong), size=found.size, **details)

    ours, theirs = widened(found), widened(wanted)
    if (misplaced := np.isnan(ours) != np.isnan(theirs)).any():
        return Agreement(None, problem("bench-nan-pattern", misplaced, misplaced))
    same = (found == wanted) | np.isnan(theirs)
    with np.errstate(all="ignore"):
        distance = np.where(same, 0, np.abs(ours - theirs))
        if (infinite := ~np.isfinite(distance)).any():
            return Agreement(None, problem("bench-unbounded", infinite, infinite))
        diff = float(distance.max(initial=0))
        if not (beyond := mismatches(found, wanted, Tolerance(rtol, atol))).any():
            return Agreement(diff)
        if are_integers(found, wanted):
            return Agreement(diff, problem("bench-unequal", beyond, distance + beyond))
        excess = np.where(same, 0, distance / (atol + rtol * np.abs(theirs)))
    worst = np.where(np.isinf(excess), distance, 0) if np.isinf(excess).any() else excess
    return Agreement(diff, problem("bench-beyond-tolerance", beyond, worst, rtol=f"{rtol:g}", atol=f"{atol:g}"))
