"""The sRGB transfer curve (IEC 61966-2-1)."""

import cv2
import numpy as np

from salgui.maps import Array


def decoded(values: Array) -> Array:
    """Linear light in float32, from sRGB as bytes or as floats from 0 to 1."""
    if values.dtype == np.uint8:
        return cv2.LUT(values, _BYTE_TO_LINEAR)
    curved = _power((np.maximum(values, 0.04045) + 0.055) / 1.055, 2.4)
    return np.where(values <= 0.04045, values / 12.92, curved).astype(np.float32, copy=False)


def encoded(linear: Array) -> Array:
    """sRGB from linear light. Values outside 0 to 1 are not clipped."""
    curved = 1.055 * _power(np.maximum(linear, 0.0031308), 1 / 2.4) - 0.055
    return np.where(linear <= 0.0031308, 12.92 * linear, curved)


def _power(base: Array, exponent: float) -> Array:
    # NumPy vectorises these two on more processors than it does a power.
    return np.asarray(np.exp(exponent * np.log(base)))


_BYTE_TO_LINEAR = decoded(np.arange(256) / 255)
