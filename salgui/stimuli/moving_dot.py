"""Two frames of a film in which one dot moves."""

import cv2
import numpy as np

from salgui.maps import Array
from salgui.parameters import parameter
from salgui.picture import Picture
from salgui.stimuli.base import Display, Stimulus

_WIDTH, _HEIGHT = 640, 480
_COLUMNS, _ROWS = 6, 5
_SHIFT = 4


class MovingDot(Stimulus):
    """One dot circles among still ones. Nothing in a single frame sets it apart.

    The display carries the frame before it, so models with flicker and motion channels find it.
    """

    kind = "moving-dot"
    title = "Moving dot"
    group = "Visual search"
    preset = "itti-koch"

    dots: int = parameter(16, 1, _COLUMNS * _ROWS, help="The number of dots, with the moving one.")
    radius: float = parameter(9.0, 3, 20, unit="px", help="The size of each dot.")
    speed: float = parameter(4.0, 0, 20, unit="px", help="How far the dot moves in a frame.")
    frame: int = parameter(0, 0, 300, help="The moment shown.")
    seed: int = parameter(0, 0, 9999, help="Each seed gives another arrangement.")

    def draw(self) -> Display:
        now, before = self._centres(self.frame), self._centres(self.frame - 1)
        picture = Picture(self._painted(now), "moving dot", previous=self._painted(before))
        return Display(picture, {"target": self._painted(now[:1], 0)[..., 0] > 0})

    def _centres(self, frame: int) -> Array:
        """Each dot lies on a circle in its own cell; the first goes round."""
        random = np.random.default_rng(self.seed)
        cells = random.permutation(_COLUMNS * _ROWS)[: self.dots]
        orbit = 22
        phases = random.uniform(0, 2 * np.pi, self.dots)
        phases[0] += frame * self.speed / orbit
        middles = (np.column_stack(np.divmod(cells, _ROWS)) + 0.5) * (
            _WIDTH / _COLUMNS,
            _HEIGHT / _ROWS,
        )
        return np.asarray(middles + orbit * np.column_stack([np.cos(phases), np.sin(phases)]))

    def _painted(self, centres: Array, ground: int = 40) -> Array:
        pixels = np.full((_HEIGHT, _WIDTH, 3), ground, np.uint8)
        radius = round(self.radius * 2**_SHIFT)
        for x, y in np.round(centres * 2**_SHIFT).astype(int).tolist():
            cv2.circle(pixels, (x, y), radius, (235, 235, 235), cv2.FILLED, cv2.LINE_AA, _SHIFT)
        return pixels
