"""Stages for asking whether image borders explain the gain that the thesis reports for its sigmoid.

salgui sweep toronto --plugin borders.py -p doog --set l1=doog-border --vary l1.border
"""

from typing import Literal

import cv2
import numpy as np

import salgui
from salgui.maps import RESULT
from salgui.ops.stretch import stretch
from salgui.ops.wavelet import gaussian_pyramid, scales_that_fit
from salgui.stages.l1.doog import Doog
from salgui.stages.l2.centre_surround import Elliptical
from salgui.traits import SALIENCY

Border = Literal["mirror", "wrap", "zero"]
MODES = {"mirror": "reflect", "wrap": "wrap", "zero": "constant"}
HELP = "What lies beyond the edge. Filtering by FFT wraps around, or meets zeros if it pads."


class DoogWithBorder(Doog):
    """The DOOG filters, with a choice of what they see beyond the edge."""

    kind = "doog-border"
    title = "DOOG, chosen border"

    border: Border = salgui.parameter("wrap", help=HELP)

    def __call__(self, maps, context):
        planes = dict(super().__call__(maps, context))
        scales = scales_that_fit(maps.shape, self.scales)
        levels = {k.channel: gaussian_pyramid(maps[k].sampled(maps.shape), scales) for k in maps}
        for key, plane in planes.items():
            kernel = self.footprints(key, plane)["filter"].values
            reach = max(kernel.shape)
            padded = np.pad(levels[key.channel][key.scale - 1], reach, MODES[self.border])
            response = cv2.filter2D(padded, -1, kernel)[reach:-reach, reach:-reach]
            planes[key] = plane.with_values(response.copy())
        return maps.with_planes(planes, signed=True)


class EllipsesWithBorder(Elliptical):
    """The elliptical windows, with a choice of what they see beyond the edge."""

    kind = "elliptical-border"
    title = "Ellipses, chosen border"

    border: Border = salgui.parameter("wrap", help=HELP)

    def __call__(self, maps, context):
        reach = round(self.centre * self.surround / 2)
        padded = context.per_plane(
            maps, lambda _, values: np.pad(values, reach, MODES[self.border])
        )
        contrasts = super().__call__(padded, context)
        return context.per_plane(contrasts, lambda _, r: r[reach:-reach, reach:-reach].copy())


class Fade(salgui.Stage):
    """Fades the map linearly to zero at the image's edges."""

    slot = "finish"
    kind = "fade"
    title = "Border fall-off"
    needs = (SALIENCY,)
    provides = (SALIENCY,)

    width: float = salgui.parameter(10, 0, 50, unit="%", help="Of each side.")

    def __call__(self, maps, context):
        down, across = (
            np.minimum(
                (0.5 - abs((np.arange(side) + 0.5) / side - 0.5)) / (self.width / 100 + 1e-9), 1
            )
            for side in maps.shape
        )
        faded = stretch(maps[RESULT].sampled(maps.shape)) * np.outer(down, across)
        return maps.with_planes({RESULT: salgui.Plane(faded)})
