"""The Gaussian and Gabor pyramids of the Itti-Koch model."""

import numpy as np

from salgui.maps import Key, Maps, degrees
from salgui.ops.dyadic import dyadic_pyramid
from salgui.ops.gabor_bank import GaborBank
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import SCALES, SIGNED


class Pyramids(Stage):
    """Blurs and halves each channel again and again: level 0 (scale 1) is the image itself."""

    slot = "l1"
    kind = "pyramids"
    title = "Gaussian, Gabor pyramids"
    source = "Itti, Koch & Niebur 1998"
    provides = (SCALES, SIGNED)
    keeps_layout = False

    levels: int = parameter(9, 1, 12, help="The number of levels in each pyramid.")
    orientations: int = parameter(4, 0, 8, help="The number of evenly spaced Gabor angles.")
    period: float = parameter(7.0, 3, 12, unit="cells", help="The period of the Gabor's stripes.")
    sigma: float = parameter(2.33, 1, 6, unit="cells", label="σ", help="The Gabor's envelope.")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        bank = GaborBank(self.orientations, self.period, self.sigma, self.sigma, 4)
        planes = {}
        for key, plane in maps.items():
            for scale, level in enumerate(dyadic_pyramid(plane, self.levels), 1):
                planes[key._replace(scale=scale)] = level
        for key, level in list(planes.items()):
            if key.channel == "intensity" and key.scale > 2:
                for angle, response in zip(bank.angles, bank.responses(level.values), strict=True):
                    oriented = Key("orientation", key.scale, degrees(angle))
                    planes[oriented] = level.with_values(np.abs(response))
        return maps.with_planes(planes, signed=True)
