"""Adding feature maps into conspicuity maps, and those into saliency."""

from collections import defaultdict

import numpy as np

from salgui.maps import RESULT, Key, Maps, Plane
from salgui.ops.competition import peak_weight
from salgui.ops.conspicuity import feature_of
from salgui.ops.dyadic import level_shape, reduced_to
from salgui.parameters import parameter
from salgui.stage import Context, ReadOut


class Conspicuity(ReadOut):
    """Adds each feature's maps into a conspicuity map, and those into the saliency map."""

    kind = "conspicuity"
    title = "Conspicuity maps, summed"

    level: int = parameter(4, 0, 6, label="map level", help="The pyramid level of the sums.")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        grid = Plane.covering(np.zeros(level_shape(maps.shape, self.level)), maps.shape)
        groups = defaultdict(list)
        for key, plane in maps.items():
            groups[feature_of(key)].append(np.abs(reduced_to(plane, grid)))
        planes = {}
        for feature, members in groups.items():
            mean = sum(members) / len(members)
            planes[Key(feature)] = grid.with_values(mean * peak_weight(mean))
        planes[RESULT] = grid.with_values(sum((p.values for p in planes.values()), grid.values))
        return Maps(planes, maps.shape)
