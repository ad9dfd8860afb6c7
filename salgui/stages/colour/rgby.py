"""The colour channels of Itti, Koch and Niebur."""

import cv2
import numpy as np

from salgui.maps import Key, Maps, Plane
from salgui.parameters import parameter
from salgui.stage import Context, Stage


class BroadlyTuned(Stage):
    """Intensity, and broadly tuned red, green, blue and yellow set against each other in pairs.

    The colours are divided by intensity, so that they carry hue alone. They are zero in dark
    places, where hue is hard to see.
    """

    slot = "colour"
    kind = "rgby"
    title = "Intensity and R G B Y"
    equation = "\n".join(
        (
            r"I = (r+g+b)/3",
            r"R = [r-(g+b)/2]_+ / I,\quad G = [g-(r+b)/2]_+ / I",
            r"B = [b-(r+g)/2]_+ / I,\quad Y = [(r+g)/2-|r-g|/2-b]_+ / I",
        )
    )
    source = "Itti, Koch & Niebur 1998"
    keeps_layout = False

    darkness: float = parameter(
        0.1, 0, 1, label="dark limit", help="No hue is seen below this share of the top intensity."
    )

    def __call__(self, maps: Maps, context: Context) -> Maps:
        pixels = context.picture.pixels
        whole = pixels.dtype == np.uint8
        # Sums of bytes are exact in 16 bits, and twice as quick as floats.
        r, g, b = (part.astype(np.int16) if whole else part for part in cv2.split(pixels))
        total = r + g + b
        red, green, blue = (np.maximum(3 * part - total, 0) for part in (r, g, b))
        yellow = 2 * np.maximum(np.minimum(r, g) - b, 0)
        lit = total > self.darkness * float(total.max())
        intensity = total.astype(np.float32)
        per_intensity = np.divide(1.5, intensity, out=np.zeros_like(intensity), where=lit)
        intensity /= 3 * 255 if whole else 3
        channels = {
            "intensity": intensity,
            "red-green": (red - green) * per_intensity,
            "blue-yellow": (blue - yellow) * per_intensity,
        }
        planes = {Key(name): Plane(values) for name, values in channels.items()}
        return maps.with_planes(planes, signed=True)
