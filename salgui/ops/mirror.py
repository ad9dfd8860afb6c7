"""Indices that continue a line past its ends by reflection."""

from functools import lru_cache

import numpy as np

from salgui.maps import Array


def mirrored(positions: Array, length: int, *, repeat_edge: bool = False) -> Array:
    """The cell of a line that each position, however far outside it, is a reflection of."""
    period = 2 * length if repeat_edge else max(2 * length - 2, 1)
    folded = positions % period
    return np.asarray(np.minimum(folded, period - repeat_edge - folded), np.uint32)


@lru_cache(256)
def bordered(length: int, border: int) -> Array:
    """The cells of a line with a mirrored border on each side, its edges repeated."""
    return mirrored(np.arange(-border, length + border), length, repeat_edge=True)
