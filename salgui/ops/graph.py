"""The two Markov chains of graph-based visual saliency, solved without iterating.

Both chains are reversible, so a cell's share of the equilibrium is in closed form. Results have a
mean of 1, and widths are σ as a share of the map's mean side.
"""

import cv2
import numpy as np

from salgui.maps import Array
from salgui.ops.blur import gaussian_blur
from salgui.ops.weighing import gaussian_weights

_LEVELS = np.arange(16, dtype=np.float32)[:, None, None]
_ROUNDING = 1e-5
_FEW_CELLS = 128


def activation(values: Array, width: float = 0.15) -> Array:
    """The equilibrium for edge weights |Mi - Mj| F(i, j): each cell's total weight.

    The total is found for 16 values of Mi, by separable sums, and interpolated between them.
    """
    low, high, _, _ = cv2.minMaxLoc(values)
    if high - low < _ROUNDING * max(1, high, -low):
        return np.zeros_like(values)
    distances = np.abs((values - low) * ((len(_LEVELS) - 1) / (high - low)) - _LEVELS)
    nearness = np.maximum(1 - distances, 0)
    return _unit_mean(np.einsum("kyx,kyx->yx", _nearby_sum(distances, width), nearness))


def concentration(values: Array, width: float = 0.06) -> Array:
    """The equilibrium for edge weights Aj F(i, j), which is Ai times the nearby sum of A."""
    if max(values.shape) > _FEW_CELLS:
        sigma = width * sum(values.shape) / 2
        return _unit_mean(values * gaussian_blur(values, sigma, cv2.BORDER_CONSTANT))
    return _unit_mean(values * _nearby_sum(values, width))


def _nearby_sum(values: Array, width: float) -> Array:
    """Σj F(i, j) values[j], for a map or a stack of maps."""
    rows, columns = values.shape[-2:]
    sigma = width * (rows + columns) / 2
    return np.asarray(gaussian_weights(rows, sigma) @ values @ gaussian_weights(columns, sigma))


def _unit_mean(values: Array) -> Array:
    mean = cv2.mean(values)[0]
    return values / mean if mean > 1e-30 else np.zeros_like(values)
