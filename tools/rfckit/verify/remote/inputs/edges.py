"""The numbers at the edges of a declared domain."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any


def edges(domain: Mapping[str, Any], *, is_count: bool) -> Iterator[tuple[float, float]]:
    """Each declared bound, with a number just beyond it."""
    for bound, outwards in (("low", -1), ("high", 1)):
        if math.isfinite(edge := domain.get(bound, math.nan)):
            yield (int(edge), int(edge) + outwards) if is_count and edge == int(edge) else (edge, edge + outwards / 8)
