"""The sRGB transfer curve (IEC 61966-2-1)."""

import cv2
import numpy as np

from salgui.maps import Array

_KNEE = 0.04045


def decoded(values: Array) -> Array:
    """Linear light in float32, from sRGB as bytes or as floats from 0 to 1."""
    if values.dtype == np.uint8:
        return cv2.LUT(values, _BYTE_TO_LINEAR)
    curved = cv2.pow((np.maximum(values, _KNEE) + 0.055) / 1.055, 2.4)
    return np.where(values <= _KNEE, values / 12.92, curved).astype(np.float32, copy=False)


def encoded(linear: Array) -> Array:
    """sRGB from linear light. Values outside 0 to 1 are not clipped."""
    curved = 1.055 * cv2.pow(np.maximum(linear, _KNEE / 12.92), 1 / 2.4) - 0.055
    return np.asarray(np.minimum(curved, 12.92 * linear))


_BYTE_TO_LINEAR = decoded(np.arange(256)[None] / 255)
