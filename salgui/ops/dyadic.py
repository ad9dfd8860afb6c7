"""Dyadic Gaussian pyramids of planes, and moving between their levels."""

import math
from functools import lru_cache

import cv2
import numpy as np

from salgui.maps import Array, Plane, Shape

# Keeping even samples favours the top left by half a cell, which only a long side hides.
_LONG_SIDE = 200


def halved(plane: Plane) -> Plane:
    """The next level: blurred by [1 4 6 4 1] / 16, with half as many cells a side."""
    rows, columns = plane.values.shape
    if min(rows, columns) >= _LONG_SIDE:
        return Plane(
            cv2.pyrDown(plane.values), (2 * plane.step[0], 2 * plane.step[1]), plane.origin
        )
    blurred = cv2.GaussianBlur(plane.values, (5, 5), 0, borderType=cv2.BORDER_REFLECT)
    small = cv2.resize(blurred, ((columns + 1) // 2, (rows + 1) // 2))
    left, top, width, height = plane.extent
    step = width / small.shape[1], height / small.shape[0]
    return Plane(small, step, (left + step[0] / 2, top + step[1] / 2))


def dyadic_pyramid(plane: Plane, levels: int) -> list[Plane]:
    """The plane and its halvings, ending early at a single cell."""
    pyramid = [plane]
    while len(pyramid) < levels and pyramid[-1].values.size > 1:
        pyramid.append(halved(pyramid[-1]))
    return pyramid


@lru_cache(16)
def level_grid(shape: Shape, level: int) -> Plane:
    """Zeros that tile an image, with as many cells as a pyramid has at this level."""
    cells = math.ceil(shape[0] / 2**level), math.ceil(shape[1] / 2**level)
    return Plane.covering(np.zeros(cells, np.float32), shape)


def reduced_to(plane: Plane, grid: Plane) -> Array:
    """A plane's values on another grid, halved first if it is finer so that nothing aliases."""
    while (
        plane.values.size > 1
        and min(g / p for g, p in zip(grid.step, plane.step, strict=True)) > 1.5
    ):
        plane = halved(plane)
    return plane.on_grid_of(grid)


def pyramid_kernel(scale: int) -> Plane:
    """The Gaussian that all the blurs down to a scale add up to."""
    sigma = math.sqrt(max(4 ** (scale - 1) - 1, 0.25) / 3)
    row = cv2.getGaussianKernel(33, 4.0, cv2.CV_32F)
    return Plane.centred(row * row.T, sigma / 4)
