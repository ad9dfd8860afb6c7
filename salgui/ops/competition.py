"""Competition within a map: a lone peak is promoted and a crowd of equal peaks is suppressed."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from salgui.maps import Array, Shape
from salgui.ops.weighing import gaussian_weights

# A map whose values all lie below this holds only rounding noise.
_ROUNDING = 1e-5
# Lateral connections are so wide that a finer grid than this adds nothing.
_LATERAL_CELLS = 96


def normalise(values: Array, compete: Callable[[Array], Array], floor: float) -> Array:
    """Stretch a map to a peak of 1, taking the peak to be at least ``floor``, and let it compete.

    The positive and negative halves of a signed map compete apart and are then added.
    """
    low, high, _, _ = cv2.minMaxLoc(values)
    if max(high, -low) < _ROUNDING:
        return np.zeros_like(values)
    scale = 1 / max(high, -low, floor)
    stretched = values * scale
    if low >= 0:
        return compete(stretched)
    on = cv2.max(stretched, 0.0)
    return cv2.add(compete(on), compete(on - stretched))


def promote_peaks(values: Array, threshold: float = 0.1) -> Array:
    """Multiply by (1 - m̄ / M)², for the maximum M and the mean m̄ of the other local maxima.

    Maxima below ``threshold`` of M do not count.
    """
    highest = cv2.minMaxLoc(values)[1]
    if highest <= 0:
        return values
    tilted = cv2.scaleAdd(_tilt(values.shape), highest, values)
    peaks = values[(tilted >= cv2.dilate(tilted, None)) & (values > threshold * highest)]
    if len(peaks) < 2:
        return values
    others = (float(peaks.sum()) / highest - 1) / (len(peaks) - 1)
    return values * (1 - others) ** 2


def iterate(
    values: Array,
    rounds: int = 3,
    excitation: float = 0.25,
    inhibition: float = 2.25,
    near: float = 0.02,
    far: float = 0.25,
    bias: float = 0.02,
) -> Array:
    """Rounds of self-excitation and surround inhibition; widths are shares of the longer side."""
    rows, columns = values.shape
    shrink = -(-max(rows, columns) // _LATERAL_CELLS)
    shape = -(-rows // shrink), -(-columns // shrink)
    (down_near, across_near), (down_far, across_far) = _blurs(shape, near), _blurs(shape, far)
    for _ in range(rounds):
        small = values
        if shrink > 1:
            small = cv2.resize(values, shape[::-1], interpolation=cv2.INTER_AREA)
        excited, inhibited = down_near @ small @ across_near, down_far @ small @ across_far
        offset = -bias * cv2.minMaxLoc(values)[1]
        lateral = cv2.addWeighted(excited, excitation, inhibited, -inhibition, offset)
        if shrink > 1:
            lateral = cv2.resize(lateral, (columns, rows))
        values = np.maximum(values + lateral, 0)
    return values


@lru_cache(32)
def _blurs(shape: Shape, width: float) -> tuple[Array, Array]:
    """A blur down and across, cut at half the shorter side and rescaled at the borders."""
    matrices = []
    for side in shape:
        cells = np.arange(side)
        within = np.abs(cells[:, None] - cells) <= min(shape) // 2
        weights = gaussian_weights(side, width * max(shape)) * within
        matrices.append(weights / weights.sum(axis=1, keepdims=True))
    return matrices[0], np.ascontiguousarray(matrices[1].T)


@lru_cache(16)
def _tilt(shape: Shape) -> Array:
    """A slope just above rounding, so that a flat top counts as one maximum."""
    down, across = (np.arange(side, dtype=np.float32) for side in shape)
    return np.add.outer(down * 1.1e-6, across * 0.7e-6)
