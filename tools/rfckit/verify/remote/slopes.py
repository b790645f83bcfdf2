"""Holds one tensor's gradient to finite differences, and tells a kink from a fault."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rfckit.reasons import because
from rfckit.verify.remote.inputs.domain import Projection, is_square, symmetrised
from rfckit.verify.remote.literals import contrast
from rfckit.verify.remote.script import Output, Script
from rfckit.verify.remote.verdicts import Discard
from rfckit.workers.remote.numerics.closeness import Tolerance
from rfckit.workers.remote.numerics.slopes import Differences, Slope, random_direction

_MOST_ELEMENTS = 64  # whose slope is taken one by one


def direction_of(differences: Differences, names: Iterable[str], seed: int) -> dict[str, np.ndarray]:
    return {name: random_direction(differences.point[name], seed + index) for index, name in enumerate(names)}


def assert_slopes(
    script: Script,
    differences: Differences,
    name: str,
    found: Output | None,
    position: int,
    *,
    may_be_outside: bool = False,
) -> None:
    """`found` is `gradients[position]`. It passes if it predicts the slope in one random direction.

    If it does not, and there is no kink nearby, its elements are compared one by one, to name the wrong ones.
    """
    data = differences.point[name]
    direction = random_direction(data, 0)
    if _holds_along(script, found, direction, differences.rough_slope({name: direction})):
        return
    # Among three equal values a median is flat for each alone, yet has a kink. Only its neighbourhood shows that.
    for seed in (1, 2, 3):
        here = _smooth(differences.slope(along := direction_of(differences, [name], seed)))
        there = _smooth(differences.nearby(direction_of(differences, [name], seed + 3)).slope(along))
        if abs(here.value - there.value) > 20 * (here.error + there.error):
            raise Discard(because("not-smooth"))
    projections = _matrix_projections(differences, name)
    for projected in [direction, *(project(direction) for project in projections)]:
        if _holds_along(script, found, projected, _smooth(differences.slope({name: projected}))):
            return
    # Off the diagonal, conventions differ on how the gradient of a symmetric matrix is shared out.
    has_slope = np.isfinite(data) & (np.eye(data.shape[-1], dtype=bool) if projections else True)
    _assert_elements(script, differences, name, found, position, has_slope, may_be_outside=may_be_outside)
    raise Discard(because("not-smooth"))


def _smooth(slope: Slope) -> Slope:
    if not slope.is_smooth:
        raise Discard(because("not-smooth"))
    return slope


def _holds_along(script: Script, found: Output | None, direction: np.ndarray, slope: Slope) -> bool:
    """If the gradient predicts the slope in this direction, that is asserted."""
    terms = np.where(direction == 0, 0, found.data * direction) if found else np.zeros(1)
    allowed = slope.error + 1e-6 * np.abs(terms).sum()
    if not (np.isfinite(allowed) and abs(terms.sum() - slope.value) <= allowed):
        return False
    if found:
        script.run(f"slope = np.nansum({found.source} * {script.constant(direction)})")
        script.check(f"abs(slope - {slope.value!r}) <= {2 * allowed:.2g}", "value", because("differs"), "slope")
    script.has_judged = True
    return True


def _matrix_projections(differences: Differences, name: str) -> list[Projection]:
    """How a direction may be restricted if the matrix is symmetric, or if the API reads only one of its triangles."""
    if not is_square(data := differences.point[name]) or data.shape[-1] < 2:
        return []
    ones = np.ones(data.shape)
    for half in (np.tril, np.triu):
        if (unread := differences.slope({name: ones - half(ones)})).is_smooth and unread.value == 0:
            return [symmetrised, half] if differences.slope({name: half(ones)}) != unread else []
    return [symmetrised] if np.array_equal(symmetrised(data), data) else []


def _assert_elements(
    script: Script,
    differences: Differences,
    name: str,
    found: Output | None,
    position: int,
    has_slope: np.ndarray,
    *,
    may_be_outside: bool,
) -> None:
    shape = has_slope.shape
    got = found.data.ravel() if found else np.zeros(has_slope.size)
    slopes = {}
    for index in sorted(map(int, np.argsort(np.isfinite(got), kind="stable")[:_MOST_ELEMENTS])):
        unit = (np.arange(got.size) == index).reshape(shape).astype(float)
        if has_slope.flat[index] and (slope := differences.slope({name: unit})).is_smooth:
            slopes[index] = slope
    indices, tolerance = list(slopes), Tolerance(0, 2.2 * max((slope.error for slope in slopes.values()), default=0))
    expected = np.array([float(f"{slope.value:.6g}") for slope in slopes.values()])
    if may_be_outside and not expected.any() and np.isnan(got[indices]).any():
        raise Discard(because("constant-here"))
    expected = expected.reshape(shape) if len(indices) == got.size else expected
    if not found:
        if (wrong := np.abs(expected) > tolerance.atol).any():
            reason = because("no-gradient", name=name, expected=contrast(expected, expected, wrong)[1])
            script.check(f"gradients[{position}] is not None", "missing", reason, "'no gradient'")
        return
    if len(indices) < got.size:
        found = found._replace(source=f"{found.source}.ravel()[{indices}]", data=got[indices])
    (wanted,) = script.assign("expected", f"{script.constant(expected)}  # by finite differences")
    script.assert_close(found, wanted, tolerance, because("gradient-of", name=name), because("finite-differences"))
