"""Visual search displays: one target bar among distractors, drawn from a seed."""

import math
from typing import Literal, NamedTuple

import cv2
import numpy as np

from salgui.maps import Array
from salgui.parameters import parameter
from salgui.picture import Picture
from salgui.stimuli.base import Display, Stimulus

Feature = Literal["colour", "orientation", "luminance", "conjunction"]

_GROUNDS = {"dark": 0, "grey": 128}
# Of equal intensity, so that only hue tells them apart.
_RED, _GREEN = (230, 20, 20), (20, 230, 20)
_WHITE = (255, 255, 255)
_UPRIGHT = 90.0
_LARGEST_SET = 64
# Fractional bits of the corners that OpenCV draws from.
_SHIFT = 4


class _Look(NamedTuple):
    colour: tuple[int, int, int]
    angle: float


class Search(Stimulus):
    """One target bar among distractors.

    A target that differs in colour, orientation or luminance pops out however many distractors
    there are. A conjunction target, the only red upright bar among red tilted and green upright
    ones, has to be searched for.
    """

    kind = "search"
    title = "Search display"
    group = "Visual search"
    preset = "itti-koch"

    feature: Feature = parameter("colour", label="target", help="What sets the target apart.")
    set_size: int = parameter(16, 1, _LARGEST_SET, help="The number of bars, with the target.")
    ground: Literal["dark", "grey"] = parameter("dark", help="The background.")
    tilt: float = parameter(
        45.0, 0, 90, unit="°", help="The angle between tilted and upright bars."
    )
    noise: float = parameter(0.0, 0, 1, help="The share of the display that speckles cover.")
    noise_kind: Literal["white", "coloured"] = parameter(
        "white", help="White speckles have no hue; coloured ones have any, the target's too."
    )
    size: int = parameter(512, 128, 2048, unit="px", help="The side of the display.")
    seed: int = parameter(0, 0, 9999, help="Each seed gives another arrangement.")

    def draw(self) -> Display:
        random = np.random.default_rng(self.seed)
        pixels = np.full((self.size, self.size, 3), _GROUNDS[self.ground], np.uint8)
        target, items = (np.zeros(pixels.shape[:2], np.uint8) for _ in range(2))
        # Bars keep one size up to 36 items, so that set size is all that varies.
        side = max(6, math.ceil(math.sqrt(self.set_size)))
        pitch = self.size / (side + 0.5)
        cells = random.permutation(side * side)[: self.set_size]
        places = np.column_stack(np.divmod(cells, side)) + 0.75
        centres = (places + random.uniform(-0.12, 0.12, places.shape)) * pitch
        odd_one, distractors = self._looks()
        for index, centre in enumerate(centres):
            look = distractors[index % len(distractors)] if index else odd_one
            box = (tuple(centre), (0.56 * pitch, 0.16 * pitch), -look.angle)
            corners = np.round(cv2.boxPoints(box) * 2**_SHIFT).astype(np.int32)
            cv2.fillConvexPoly(pixels, corners, look.colour, cv2.LINE_AA, _SHIFT)
            cv2.fillConvexPoly(items if index else target, corners, (1,), cv2.LINE_8, _SHIFT)
        if self.noise:
            self._speckle(pixels, random)
        picture = Picture(pixels, f"{self.feature} search, {self.set_size} items")
        return Display(picture, {"target": target > 0, "distractors": items > 0})

    def _looks(self) -> tuple[_Look, list[_Look]]:
        """The target, and the kinds of distractor."""
        tilted = _UPRIGHT - self.tilt
        dim = (_GROUNDS[self.ground] + 255) // 2
        return {
            "colour": (_Look(_RED, _UPRIGHT), [_Look(_GREEN, _UPRIGHT)]),
            "orientation": (_Look(_WHITE, tilted), [_Look(_WHITE, _UPRIGHT)]),
            "luminance": (_Look(_WHITE, _UPRIGHT), [_Look((dim, dim, dim), _UPRIGHT)]),
            "conjunction": (_Look(_RED, _UPRIGHT), [_Look(_RED, tilted), _Look(_GREEN, _UPRIGHT)]),
        }[self.feature]

    def _speckle(self, pixels: Array, random: np.random.Generator) -> None:
        """Paint over a share of the display in squares a hundredth of its side."""
        cells = 100, 100
        covered = random.random(cells) < self.noise
        if self.noise_kind == "white":
            colours = random.integers(0, 256, (*cells, 1), np.uint8).repeat(3, axis=2)
        else:
            colours = random.integers(0, 256, (*cells, 3), np.uint8)
        index = np.arange(self.size) * cells[0] // self.size
        grid = np.ix_(index, index)
        np.copyto(pixels, colours[grid], where=covered[grid][..., None])
