"""Centre-surround contrast as the difference between a fine and a coarse scale."""

import cv2

from salgui.maps import Maps
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import SCALES, SIGNED


class AcrossScale(Stage):
    """Subtracts a coarse level, the surround, from a fine one, the centre."""

    slot = "l2"
    kind = "across-scale"
    title = "Across-scale difference"
    needs = (SCALES,)
    provides = (SCALES, SIGNED)
    keeps_layout = False

    first_centre: int = parameter(2, 0, 6, help="The finest centre level; level 2 is scale 3.")
    centres: int = parameter(3, 1, 6, help="The number of centre levels, from the first one up.")
    first_surround: int = parameter(3, 1, 6, help="Levels from a centre to its nearest surround.")
    surrounds: int = parameter(2, 1, 4, help="The number of surround levels for each centre.")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        planes = {}
        for key, centre in maps.items():
            if 0 <= key.scale - 1 - self.first_centre < self.centres:
                for gap in range(self.first_surround, self.first_surround + self.surrounds):
                    surround = maps.get(key._replace(scale=key.scale + gap))
                    if surround is not None:
                        values = centre.values - surround.on_grid_of(centre)
                        if key.channel == "orientation":
                            values = cv2.max(values, 0)
                        planes[key._replace(variant=f"surround +{gap}")] = centre.with_values(
                            values
                        )
        return maps.with_planes(planes, signed=True)
