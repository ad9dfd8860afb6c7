"""Competition within a map: a lone peak is promoted and a crowd of equal peaks is suppressed."""

import cv2
import numpy as np

from salgui.maps import Array

FLOOR = 1e-4
"""A map whose peak is below this holds only rounding noise, which must not be stretched."""


def peak_weight(values: Array, threshold: float = 0.1) -> float:
    """(1 - m̄ / M)², for the maximum M and the mean m̄ of the other local maxima.

    Maxima below ``threshold`` of M do not count.
    """
    _, highest, _, _ = cv2.minMaxLoc(values)
    if highest <= 0:
        return 0.0
    neighbourhood = cv2.max(cv2.dilate(values, None), threshold * highest)
    peaks = values[values >= neighbourhood]
    if len(peaks) < 2:
        return 1.0
    return float(1 - (float(peaks.sum()) / highest - 1) / (len(peaks) - 1)) ** 2


def promote_peaks(values: Array, threshold: float = 0.1) -> Array:
    """The operator N(.) of Itti, Koch and Niebur, from 0 to 1.

    The positive and negative halves of a signed map are weighed apart and then added.
    """
    low, high, _, _ = cv2.minMaxLoc(values)
    size = max(high, -low)
    if size < FLOOR:
        return np.zeros_like(values)
    if low >= 0:
        return values * np.float32(peak_weight(values, threshold) / size)
    on, off = peak_weight(values, threshold), peak_weight(-values, threshold)
    return np.maximum(values * np.float32(on / size), values * np.float32(-off / size))
