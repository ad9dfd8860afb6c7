"""The colour channels of Itti, Koch and Niebur, and Walther and Koch's simpler ones."""

import cv2
import numpy as np

from salgui.maps import Array, Key, Maps, Plane
from salgui.ops.skin import skin_likelihood
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import POSITIVE, UNIT


class BroadlyTuned(Stage):
    """Intensity, and broadly tuned red, green, blue and yellow, set against each other in pairs.

    The colours are divided by intensity, so that they carry hue alone. They are zero in dark
    places, where hue is hard to see.
    """

    slot = "colour"
    kind = "rgby"
    title = "Intensity, R−G and B−Y"
    equation = (
        r"I = (r+g+b)/3"
        "\n"
        r"R = [r-(g+b)/2]_+ / 3I \quad G = [g-(r+b)/2]_+ / 3I"
        "\n"
        r"B = [b-(r+g)/2]_+ / 3I \quad Y = [\min(r,g)-b]_+ / 3I"
    )
    source = "Itti, Koch & Niebur, IEEE TPAMI 1998"
    order = 10

    darkness: float = parameter(
        0.1, 0, 1, label="dark limit", help="No hue is seen below this share of the top intensity."
    )

    def channels(self, red: Array, green: Array, blue: Array, yellow: Array) -> dict[str, Array]:
        return {"red-green": red - green, "blue-yellow": blue - yellow}

    def __call__(self, maps: Maps, context: Context) -> Maps:
        pixels = context.picture.pixels
        whole = pixels.dtype == np.uint8
        # Sums of bytes are exact in 16 bits, and twice as quick as floats.
        r, g, b = (part.astype(np.int16) if whole else part for part in cv2.split(pixels))
        total = r + g + b
        doubled = [3 * r - total, 3 * g - total, 3 * b - total, 2 * (np.minimum(r, g) - b)]
        hues = self.channels(*(cv2.threshold(c, 0, 0, cv2.THRESH_TOZERO, c)[1] for c in doubled))
        intensity = total.astype(np.float32)
        dark = intensity <= self.darkness * float(total.max())
        divisor = 2 * intensity
        np.copyto(divisor, np.inf, where=dark)
        intensity /= 3 * 255 if whole else 3
        planes = {Key(name): Plane(hue / divisor) for name, hue in hues.items()}
        signed = POSITIVE not in self.provides
        return maps.with_planes({Key("intensity"): Plane(intensity)} | planes, signed=signed)


class BroadlyTunedApart(BroadlyTuned):
    """Intensity, and broadly tuned red, green, blue and yellow, each in a channel of its own."""

    kind = "rgby-apart"
    title = "Intensity, R, G, B and Y"
    order = 11
    provides = (POSITIVE, UNIT)

    def channels(self, red: Array, green: Array, blue: Array, yellow: Array) -> dict[str, Array]:
        return {"red": red, "green": green, "blue": blue, "yellow": yellow}


class MaxOpponent(Stage):
    """Intensity, and two opponent colours divided by the strongest of red, green and blue.

    A further channel measures how close each hue is to that of skin, which draws the model to
    faces and hands. Hues are zero in dark places.
    """

    slot = "colour"
    kind = "max-opponent"
    title = "Opponent colours and skin"
    equation = r"RG = \frac{r-g}{\max(r,g,b)} \quad BY = \frac{b-\min(r,g)}{\max(r,g,b)}"
    source = "Walther & Koch, Neural Networks 2006"
    order = 12

    skin: bool = parameter(True, label="skin channel", help="Add a channel for the hue of skin.")
    darkness: float = parameter(
        0.1, 0.01, 1, label="dark limit", help="No hue is seen where r, g and b are all below this."
    )

    def __call__(self, maps: Maps, context: Context) -> Maps:
        r, g, b = cv2.split(context.picture.floats())
        divisor = np.maximum(np.maximum(r, g), b)
        dark = divisor < self.darkness
        np.copyto(divisor, np.inf, where=dark)
        channels = {
            "intensity": (r + g + b) / 3,
            "red-green": (r - g) / divisor,
            "blue-yellow": (b - np.minimum(r, g)) / divisor,
        }
        if self.skin:
            channels["skin"] = skin_likelihood(r, g, b) * ~dark
        return maps.with_planes({Key(n): Plane(c) for n, c in channels.items()}, signed=True)
