"""The multi-resolution wavelet of the induction models (thesis eq. 2.1).

Its low-pass filter is ``[1 4 6 4 1] / 16``, the one of `cv2.pyrDown` and `cv2.pyrUp`.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from salgui.maps import Array, Shape

ORIENTATIONS = ("horizontal", "vertical", "diagonal")
"""The axis along which a plane's values change: ``horizontal`` responds to upright edges."""
MARGIN = 36
"""The cells that a plane keeps past the image: 32 for SIM's windows, the rest for the inverse."""

_LOW_PASS = np.array([1, 4, 6, 4, 1], np.float32) / 16
_ONE = np.ones(1, np.float32)
# A cell of a plane depends on this many further cells of its approximation.
_REACH = 4


def scales_that_fit(shape: Shape, wanted: int) -> int:
    return min(wanted, min(shape).bit_length() - 1)


def decompose(image: Array, scales: int) -> tuple[list[Array], Array]:
    """Each scale's three planes, stacked, finest first; and the residual."""
    rows, columns = (_domain(side, image.shape, scales) for side in image.shape)
    approximation = cv2.copyMakeBorder(
        image, 0, rows - image.shape[0], 0, columns - image.shape[1], cv2.BORDER_REFLECT_101
    )
    levels = []
    for level in range(scales):
        coarser = cv2.pyrDown(approximation)
        rows, columns = (
            2 * ((((side - 1) >> level) + MARGIN + _REACH) // 2) for side in image.shape
        )
        near = approximation[:rows, :columns]
        levels.append(_details(near, coarser[: rows // 2, : columns // 2]))
        approximation = coarser
    return levels, approximation


def recompose(levels: Sequence[Sequence[Array]], residual: Array, shape: Shape) -> Array:
    """The image from each scale's planes, finest first, however many each scale has."""
    image = residual
    for level, planes in reversed(list(enumerate(levels))):
        rows, columns = (((side - 1) >> level) + (3 if level else 1) for side in shape)
        image = cv2.pyrUp(image[: rows // 2 + 2, : columns // 2 + 2])[:rows, :columns]
        for plane in planes:
            image += plane[:rows, :columns]
    return image


def _domain(side: int, shape: tuple[int, ...], scales: int) -> int:
    """The authors mirror to a power-of-two square; this is the part that can reach the image."""
    square = 1 << (max(shape) - 1).bit_length()
    return min(square, ((side >> scales) + (MARGIN + _REACH) // 2 + 2) << scales)


def _details(approximation: Array, coarser: Array) -> Array:
    even_rows = cv2.sepFilter2D(approximation, -1, _ONE, _LOW_PASS)
    even_rows[1::2] = 0
    projected = cv2.sepFilter2D(even_rows, -1, _ONE, 2 * _LOW_PASS)
    rest = approximation - projected
    vertical = cv2.sepFilter2D(rest, -1, _LOW_PASS, _ONE)
    return np.stack([projected - cv2.pyrUp(coarser), vertical, rest - vertical])


def gaussian_pyramid(image: Array, levels: int) -> list[Array]:
    """The image and its halvings. Cell ``i`` of level ``n``, from 0, lies on pixel ``2ⁿ i``."""
    pyramid = [image][:levels]
    while len(pyramid) < levels:
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    return pyramid
