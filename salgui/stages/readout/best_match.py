"""The read-out of HMAX."""

import numpy as np

from salgui.maps import RESULT, Key, Maps, Plane
from salgui.ops.pooling import magnitude
from salgui.stage import Context, ReadOut


def credit_to_largest(sizes: dict[Key, float], total: float) -> dict[Key, float]:
    """The contributions to a maximum."""
    winner = max(sizes, key=sizes.__getitem__, default=None)
    return {key: total if key == winner else 0.0 for key in sizes}


class BestMatch(ReadOut):
    """Keeps the largest of all maps at each point.

    After the prototypes, it is bright where the vocabulary has a word for what is there.
    """

    kind = "best-match"
    title = "Best match (maximum)"
    equation = r"S(x, y) = \max_i |M_i(x, y)|"
    source = "The maximum of thesis eq. 2.14, taken over prototypes and bands but not over place"
    apportioning = "This read-out is a maximum, so the largest map at this point has all of it."

    def __call__(self, maps: Maps, context: Context) -> Maps:
        if not maps:
            return Maps({RESULT: Plane(np.zeros((1, 1)))}, maps.shape)
        # The maps of large patches stop short of the border; the grid must not.
        step = min(min(plane.step) for plane in maps.values())
        cells = [max(1, round(side / max(step, 1))) for side in maps.shape]
        floor = Plane.covering(np.zeros(cells, np.float32), maps.shape)
        best = floor.values
        for plane in maps.values():
            best = np.maximum(best, magnitude(plane, maps.signed).on_grid_of(floor))
        return Maps({RESULT: floor.with_values(best)}, maps.shape)

    def contributions(
        self, maps: Maps, output: Maps, context: Context, x: float, y: float
    ) -> dict[Key, float]:
        sizes = {key: abs(plane.at(x, y)) for key, plane in maps.items()}
        return credit_to_largest(sizes, output[RESULT].at(x, y))
