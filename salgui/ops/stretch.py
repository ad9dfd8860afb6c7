"""Stretching a map to the range 0 to 1."""

import cv2
import numpy as np

from salgui.maps import Array

# A spread below this share of the values' size is float32 rounding, not signal.
_ROUNDING = 2e-5
_NOTHING = 1e-20


def stretch(values: Array, out: Array | None = None) -> Array:
    """From 0 to 1 in float32; all zero if the map is flat."""
    low, high, _, _ = cv2.minMaxLoc(values)
    if high - low <= max(_ROUNDING * max(abs(low), abs(high)), _NOTHING):
        return np.zeros(values.shape, np.float32)
    stretched: Array = np.subtract(values, low, out=out, dtype=np.float32)
    stretched /= np.float32(high) - np.float32(low)
    return stretched
