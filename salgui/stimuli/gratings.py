"""Gratings, for finding what a filter or a model is tuned to."""

from typing import Literal

import cv2
import numpy as np

from salgui.maps import Array
from salgui.parameters import parameter
from salgui.picture import Picture
from salgui.stimuli.base import Display, Stimulus

# The two colour directions keep R + G + B constant.
_DIRECTIONS = {"intensity": (1, 1, 1), "red-green": (1, -1, 0), "blue-yellow": (-0.5, -0.5, 1)}


class _Striped(Stimulus):
    group = "Gratings"
    preset = "sim"

    channel: Literal["intensity", "red-green", "blue-yellow"] = parameter(
        "intensity", help="What changes from stripe to stripe."
    )
    size: int = parameter(512, 64, 2048, unit="px", help="The side of the display.")

    def _axes(self) -> tuple[Array, Array]:
        """x as a row and y as a column, from the middle."""
        steps = np.arange(self.size, dtype=np.float32) - (self.size - 1) / 2
        return steps[None], steps[:, None]

    def _wave(self, period: float, orientation: float, phase: float = 0.0) -> Array:
        x, y = self._axes()
        angle, frequency = np.radians(orientation), 2 * np.pi / period
        across = x * float(frequency * np.sin(angle)) + y * float(frequency * np.cos(angle))
        return np.asarray(np.cos(across + float(np.radians(phase))))

    def _picture(self, modulation: Array) -> Picture:
        """From -1 to 1 around mid grey."""
        planes = [0.5 + 0.5 * weight * modulation for weight in _DIRECTIONS[self.channel]]
        return Picture(cv2.merge(planes), self.title.lower())


class Grating(_Striped):
    """Parallel stripes.

    Change their period and orientation, and watch the response move through the grid of maps.
    An envelope turns the grating into a Gabor patch.
    """

    kind = "grating"
    title = "Grating or Gabor patch"

    period: float = parameter(32.0, 3, 256, unit="px", log=True, help="The width of one cycle.")
    orientation: float = parameter(
        90.0, 0, 180, unit="°", help="Of the stripes, anticlockwise from horizontal."
    )
    contrast: float = parameter(0.8, 0, 1, help="Michelson contrast of the pixel values.")
    phase: float = parameter(0.0, 0, 360, unit="°", help="0 puts a crest in the middle.")
    waveform: Literal["sine", "square"] = parameter("sine", help="The profile across the stripes.")
    envelope: float = parameter(
        0.0, 0, 256, unit="px", help="σ of a Gaussian window; 0 fills the display."
    )

    def draw(self) -> Display:
        wave = self._wave(self.period, self.orientation, self.phase)
        if self.waveform == "square":
            # Edges one pixel wide, so that oblique ones show no steps.
            wave = np.clip(wave * max(1, self.period / np.pi), -1, 1)
        if self.envelope:
            x, y = (np.exp(-0.5 * (axis / max(self.envelope, 0.1)) ** 2) for axis in self._axes())
            wave = wave * x * y
        return Display(self._picture(self.contrast * wave))


class SurroundedGrating(_Striped):
    """A disc of stripes inside other stripes.

    A surround like the disc suppresses it. Turn the surround, or change its period or contrast,
    and the disc stands out.
    """

    kind = "surrounded-grating"
    title = "Grating in a surround"

    period: float = parameter(16.0, 3, 128, unit="px", log=True, help="One cycle in the disc.")
    orientation: float = parameter(
        90.0, 0, 180, unit="°", help="Of the disc's stripes, anticlockwise from horizontal."
    )
    contrast: float = parameter(0.6, 0, 1, help="Michelson contrast in the disc.")
    radius: float = parameter(48.0, 4, 256, unit="px", help="Of the disc.")
    turn: float = parameter(90.0, 0, 90, unit="°", help="The surround's angle to the disc.")
    period_ratio: float = parameter(
        1.0, 0.5, 4, log=True, help="The surround's period over the disc's."
    )
    surround_contrast: float = parameter(
        0.6, 0, 1, label="outer contrast", help="Michelson contrast around the disc."
    )

    def draw(self) -> Display:
        x, y = self._axes()
        disc = x * x + y * y <= self.radius**2
        inner = self.contrast * self._wave(self.period, self.orientation)
        outer = self._wave(self.period * self.period_ratio, self.orientation + self.turn)
        picture = self._picture(np.where(disc, inner, self.surround_contrast * outer))
        return Display(picture, {"target": disc})


class SensitivityChart(_Striped):
    """Stripes that get finer to the right and fainter to the top (Campbell and Robson's chart).

    The outline of the stripes that you can see is your own contrast sensitivity function.
    """

    kind = "sensitivity-chart"
    title = "Contrast sensitivity chart"

    coarsest: float = parameter(128.0, 16, 512, unit="px", log=True, help="The period at the left.")
    finest: float = parameter(3.0, 2, 15, unit="px", log=True, help="The period at the right.")
    faintest: float = parameter(0.004, 0.001, 1, log=True, help="The contrast at the top.")

    def draw(self) -> Display:
        periods = np.geomspace(self.coarsest, self.finest, self.size)
        wave = np.sin(2 * np.pi * np.cumsum(1 / periods)).astype(np.float32)
        contrasts = np.geomspace(self.faintest, 1, self.size, dtype=np.float32)
        return Display(self._picture(np.outer(contrasts, wave)))
