"""The sheet of units that lies over the image, and the priority map that weights its input."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from salgui.attention.settings import Dab
from salgui.errors import SalguiError
from salgui.maps import Array, Plane, Shape

_UNITS = 3000
# What each unit of gain above 1 adds, so that a boost also works where the saliency is zero.
_LIFT = 0.2


@dataclass(frozen=True, eq=False)
class Sheet:
    """One unit for each square cell of the working image, standing for the cell's strongest pixel.

    The arrays have the sheet's rows and columns.
    """

    saliency: Array
    """With a maximum of 1, unless it is zero everywhere."""
    x: Array
    y: Array
    cell: int
    """In working pixels."""
    image_shape: Shape

    @classmethod
    def over(cls, saliency: Array) -> "Sheet":
        height, width = saliency.shape
        cell = math.ceil(math.sqrt(saliency.size / _UNITS))
        rows, columns = -(-height // cell), -(-width // cell)
        padded = np.full((rows * cell, columns * cell), -1, np.float32)
        padded[:height, :width] = saliency
        cells = padded.reshape(rows, cell, columns, cell).swapaxes(1, 2).reshape(rows, columns, -1)
        best = cells.argmax(axis=2)
        peaks = np.take_along_axis(cells, best[..., None], axis=2)[..., 0]
        row, column = np.indices((rows, columns))
        x, y = column * cell + best % cell, row * cell + best // cell
        peaks /= peaks.max() or 1
        return cls(peaks, x.astype(np.float32), y.astype(np.float32), cell, (height, width))

    def place(self, unit: int) -> tuple[float, float]:
        """The x and y of a unit, counted row by row."""
        return float(self.x.flat[unit]), float(self.y.flat[unit])

    def squared_distances(self, unit: int) -> Array:
        x, y = self.place(unit)
        return (self.x - x) ** 2 + (self.y - y) ** 2

    def plane(self, values: Array) -> Plane:
        """One value for each unit, laid over the working image."""
        return Plane.of_blocks(values, self.cell)


def priority_map(shape: Shape, painted: Iterable[Dab], gains: ArrayLike | None = None) -> Array:
    """The gain at each pixel: ``gains``, stretched over the image, under the painted discs."""
    priority = np.ones(shape, np.float32) if gains is None else _checked_gains(gains, shape)
    for dab in painted:
        centre = round(dab.x * shape[1] - 0.5), round(dab.y * shape[0] - 0.5)
        cv2.circle(priority, centre, round(dab.radius * min(shape)), dab.gain, cv2.FILLED)
    return priority


def prioritised(saliency: Array, priority: Array) -> Array:
    """``S' = P S + 0.2 max(P - 1, 0)``."""
    weighted: Array = saliency * priority + _LIFT * np.maximum(priority - 1, 0)
    return weighted


def _checked_gains(gains: ArrayLike, shape: Shape) -> Array:
    try:
        values = np.asarray(gains, np.float32)
    except (TypeError, ValueError):
        values = np.empty(0, np.float32)
    if not (values.ndim == 2 and values.size and values.min() >= 0 and values.max() <= 1000):
        raise SalguiError(
            "the priority map must be a 2-D array of gains from 0 to 1000: 0 masks, 1 changes "
            "nothing and more boosts"
        )
    return cv2.resize(values, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
