"""The induction models' contrast: energy in a centre over energy in its surround."""

import math

from salgui.maps import Array, Key, Maps
from salgui.ops.windows import Direction, ellipse_contrast, line_contrast
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import POSITIVE

_ACROSS_BAR: tuple[Direction, ...] = ((1, 0), (1, 1), (0, 1), (1, -1))
"""For bars at 0°, 45°, 90° and 135°."""


def bar_angle(key: Key) -> float | None:
    """The direction of the bar that a map prefers; wavelet planes are named across it."""
    return {"horizontal": 90.0, "vertical": 0.0}.get(key.orientation, key.angle)


class CentreSurround(Stage):
    slot = "l2"
    equation = (
        r"r = \frac{\langle w^2 \rangle_{\mathrm{centre}}}"
        r"{\langle w^2 \rangle_{\mathrm{surround}} + 10^{-6}}"
    )
    provides = (POSITIVE,)

    def contrast(self, key: Key, values: Array) -> Array:
        raise NotImplementedError

    def __call__(self, maps: Maps, context: Context) -> Maps:
        return context.per_plane(maps, self.contrast)


class Rectangular(CentreSurround):
    """Compares the energy in a short strip with that in the two strips beyond its ends.

    The strips run across the map's preferred bars. A diagonal plane uses an X, and a map
    without an orientation a +.
    """

    kind = "rectangular"
    title = "Rectangles (UCS)"
    source = "Murray, Vanrell, Otazu & Parraga, CVPR 2011; thesis eq. 2.2"
    order = 0

    centre: int = parameter(
        13, 1, 41, unit="cells", help="The centre's length; an even one is rounded up."
    )
    surround: int = parameter(26, 1, 80, unit="cells", help="The length of each of the two flanks.")

    def contrast(self, key: Key, values: Array) -> Array:
        return line_contrast(values, _directions(key), self.centre | 1, self.surround)


class Elliptical(CentreSurround):
    """Compares the energy in an ellipse with that in a larger one around it.

    The ellipses lie along the map's preferred bars. A map without one direction uses discs of
    the same area.
    """

    kind = "elliptical"
    title = "Ellipses (SCS)"
    source = "Thesis section 3.2.2"
    order = 1

    centre: float = parameter(13.0, 3, 41, unit="cells", help="The length of the centre ellipse.")
    aspect: float = parameter(1.5, 1, 4, help="The ellipses' length over their width.")
    surround: float = parameter(
        7.0, 2, 12, unit="×", help="How many times longer and wider the surround is."
    )

    def contrast(self, key: Key, values: Array) -> Array:
        return ellipse_contrast(values, *self._ellipse(key), self.surround)

    def _ellipse(self, key: Key) -> tuple[float, float, float]:
        angle = bar_angle(key)
        if angle is None:
            diameter = self.centre / math.sqrt(self.aspect)
            return diameter, diameter, 0.0
        return self.centre, self.centre / self.aspect, angle


def _directions(key: Key) -> tuple[Direction, ...]:
    angle = bar_angle(key)
    if angle is not None:
        return (_ACROSS_BAR[round(angle / 45) % 4],)
    return _ACROSS_BAR[1::2] if key.orientation == "diagonal" else _ACROSS_BAR[::2]
