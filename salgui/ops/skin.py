"""How close a hue is to that of skin (Walther & Koch 2006)."""

import cv2
import numpy as np

from salgui.maps import Array

_MEANS = 0.4349, 0.3020
_DEVIATIONS = 0.0534, 0.0243
_CORRELATION = 0.585


def skin_likelihood(r: Array, g: Array, b: Array) -> Array:
    """A Gaussian of peak 1 in (r, g) / (r + g + b), from float32 planes."""
    total = r + g
    total += b
    total += 1e-9
    u, v = (
        cv2.addWeighted(part / total, 1 / deviation, total, 0, -mean / deviation)
        for part, mean, deviation in zip((r, g), _MEANS, _DEVIATIONS, strict=True)
    )
    # What is left of v once u is known is independent of u.
    spread = (1 - _CORRELATION**2) ** 0.5
    cv2.addWeighted(v, 1 / spread, u, -_CORRELATION / spread, 0, v)
    u *= u
    v *= v
    u += v
    u *= -0.5
    # Values near zero would be denormal numbers, which slow every later filter.
    return np.asarray(np.exp(np.maximum(u, -30, out=u), out=u))
