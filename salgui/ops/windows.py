"""Centre-surround contrast (thesis eq. 2.2): mean energy in a centre over that around it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from salgui.maps import Array
from salgui.ops.doog import turned

Direction = tuple[int, int]
"""One step along a line, in rows and columns."""

# Added to the surround, so that a flat region has no contrast instead of 0 / 0.
_FLOOR = 1e-6


def line_contrast(values: Array, directions: Sequence[Direction], centre: int, flank: int) -> Array:
    """Contrast in lines that cross at each cell: an odd ``centre`` between two flanks."""
    reach = centre // 2 + flank
    energy = cv2.copyMakeBorder(values * values, reach, reach + 2, reach, reach, cv2.BORDER_REFLECT)
    rows, columns = values.shape
    inside = np.s_[reach : reach + rows, reach : reach + columns]

    def sums(length: int) -> Array:
        total = np.zeros(values.shape, np.float32)
        for down, right in directions:
            if not down:
                total += cv2.boxFilter(energy, -1, (length, 1), normalize=False)[inside]
                continue
            width = energy.shape[1] + down * right
            sheared = np.resize(energy, (energy.size // width + 1, width))
            summed = cv2.boxFilter(sheared, -1, (1, length), normalize=False)
            total += summed.ravel()[: energy.size].reshape(energy.shape)[inside]
        return total

    near, repeats = sums(centre), len(directions) - 1
    around = np.maximum(sums(2 * reach + 1) - near, 0) / (2 * flank * len(directions))
    near = np.maximum(near - repeats * energy[inside], 0) / (centre * len(directions) - repeats)
    return np.asarray(near / (around + _FLOOR))


def ellipse(length: float, width: float, angle: float) -> Array:
    """A float32 mask of odd sides, whose long axis lies at ``angle`` degrees."""
    radius = int(length / 2)
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    along, across = turned(x, y, angle)
    return (np.hypot(along / length, across / width) <= 0.5 + 1e-9).astype(np.float32)


def ellipse_contrast(
    values: Array, length: float, width: float, angle: float, surround: float
) -> Array:
    """Contrast in an ellipse, against the rest of one that is ``surround`` times as large."""
    energy, inner = values * values, ellipse(length, width, angle)
    near = cv2.filter2D(energy, -1, inner / inner.sum(), borderType=cv2.BORDER_REFLECT)
    factor = max(1, int(math.sqrt(length * width) * surround / 16))
    size = [-(-side // factor) for side in values.shape[::-1]]
    ring = ellipse(length * surround / factor, width * surround / factor, angle)
    hole = ellipse(length / factor, width / factor, angle)
    ring -= np.pad(hole, (len(ring) - len(hole)) // 2)
    small = cv2.resize(energy, size, interpolation=cv2.INTER_AREA)
    around = cv2.filter2D(small, -1, ring / max(ring.sum(), 1), borderType=cv2.BORDER_REFLECT)
    around = cv2.resize(np.maximum(around, 0), values.shape[::-1])
    return np.asarray(np.maximum(near, 0) / (around + _FLOOR))
