"""The colour channels of graph-based visual saliency."""

import cv2
import numpy as np

from salgui.maps import Key, Maps, Plane
from salgui.picture import unit_floats
from salgui.stage import Context, Stage

_GAMMA = 1.6
_BYTE_TO_LIGHT = ((np.arange(256) / 255) ** _GAMMA).astype(np.float32)
_AXES = {
    "dkl-luminance": (0.4134, 1.3425, 0.2604),
    "red-green": (0.6334, -0.3702, -0.2656),
    "blue-yellow": (-0.1708, -0.5278, 0.6956),
}


class Dkl(Stage):
    """Intensity, and the three axes along which cells of the thalamus code colour.

    The axes of Derrington, Krauskopf and Lennie are luminance, red-green and blue-yellow.
    """

    slot = "colour"
    kind = "dkl"
    title = "Thalamic axes (DKL)"
    equation = r"I = \max(r,g,b) \quad (L, RG, BY) = A\,(r,g,b)^{1.6}"
    source = "Derrington, Krauskopf & Lennie 1984, as in Harel, Koch & Perona, NIPS 2006"
    order = 13

    def __call__(self, maps: Maps, context: Context) -> Maps:
        parts = cv2.split(context.picture.pixels)
        intensity = np.maximum(np.maximum(parts[0], parts[1]), parts[2])
        if intensity.dtype == np.uint8:
            r, g, b = (cv2.LUT(part, _BYTE_TO_LIGHT) for part in parts)
        else:
            r, g, b = (part**_GAMMA for part in parts)
        planes = {Key("intensity"): Plane(unit_floats(intensity))}
        for name, (of_red, of_green, of_blue) in _AXES.items():
            axis = cv2.addWeighted(r, of_red, g, of_green, 0)
            planes[Key(name)] = Plane(cv2.scaleAdd(b, of_blue, axis, axis))
        return maps.with_planes(planes, signed=True)
