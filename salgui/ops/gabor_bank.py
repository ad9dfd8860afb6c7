"""Complex Gabor filters, applied through the Fourier transform."""

import threading
from dataclasses import dataclass

import cv2
import numpy as np
from cachetools import LRUCache, cached

from salgui.maps import Array, Shape


@dataclass(frozen=True)
class GaborBank:
    """Even and odd filters, as real and imaginary parts, at evenly spaced angles."""

    orientations: int
    period: float
    across: float
    """σ of the envelope across the stripes."""
    along: float

    @property
    def angles(self) -> list[float]:
        """Of the preferred bar, in degrees anticlockwise from horizontal."""
        return [180 * index / self.orientations for index in range(self.orientations)]

    @property
    def radius(self) -> int:
        return int(2 * max(self.across, self.along))

    def kernel(self, angle: float) -> Array:
        """Of zero mean, scaled so that a matching grating gives its peak-to-peak contrast."""
        y, x = np.mgrid[-self.radius : self.radius + 1, -self.radius : self.radius + 1]
        sine, cosine = np.sin(np.radians(angle)), np.cos(np.radians(angle))
        across, along = x * sine + y * cosine, x * cosine - y * sine
        envelope = np.exp(-0.5 * ((across / self.across) ** 2 + (along / self.along) ** 2))
        # A square window would tune the oblique filters differently from the others.
        envelope *= np.hypot(x, y) <= self.radius + 0.5
        envelope /= envelope.sum()
        wave = envelope * np.exp(2j * np.pi * across / self.period)
        return np.asarray(4 * (wave - envelope * wave.sum()), np.complex64)

    def energies(self, values: Array) -> Array:
        """The size of the response at each angle, stacked. The border is mirrored."""
        (rows, columns), margin = values.shape, self.radius
        height, width = (_fast_size(side + 2 * margin) for side in (rows, columns))
        below, right = height - rows - margin, width - columns - margin
        # Without its offset, a flat map gives exact zeros.
        varying = values - values[0, 0]
        padded = cv2.copyMakeBorder(varying, margin, below, margin, right, cv2.BORDER_REFLECT)
        spectrum = _complex(cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT))
        responses = _gains(self, (height, width)) * spectrum
        for pairs in _pairs(responses):
            cv2.idft(pairs, pairs)
        return np.abs(responses[:, margin : margin + rows, margin : margin + columns])


@cached(LRUCache(24 * 2**20, getsizeof=lambda gains: gains.nbytes), lock=threading.Lock())
def _gains(bank: GaborBank, shape: Shape) -> Array:
    """Each filter's spectrum, with the scaling of the inverse transform folded in."""
    offsets = np.arange(-bank.radius, bank.radius + 1)
    cells = np.ix_(offsets % shape[0], offsets % shape[1])
    gains = np.zeros((bank.orientations, *shape), np.complex64)
    for gain, angle in zip(gains, bank.angles, strict=True):
        np.add.at(gain, cells, bank.kernel(angle) / gain.size)
        gain[:] = _complex(cv2.dft(_pairs(gain)))
    return gains


def _fast_size(side: int) -> int:
    return 4 * cv2.getOptimalDFTSize(-(-side // 4))


def _complex(pairs: Array) -> Array:
    return pairs.view(np.complex64)[..., 0]


def _pairs(values: Array) -> Array:
    return values[..., None].view(np.float32)
