"""The wavelet of the induction models."""

from collections.abc import Mapping
from dataclasses import dataclass

from salgui.maps import Array, Key, Maps, Plane, Shape
from salgui.ops.wavelet import ORIENTATIONS, decompose, recompose, scales_that_fit
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import INVERTIBLE, SCALES, SIGNED


@dataclass(frozen=True)
class _Inverse:
    residuals: Mapping[str, Plane]
    shape: Shape
    scales: int

    def invert(self, planes: Mapping[Key, Plane], residual: Array) -> Array:
        levels = [
            [plane.values for key, plane in planes.items() if key.scale == scale]
            for scale in range(1, self.scales + 1)
        ]
        return recompose(levels, residual, self.shape)


class Wavelet(Stage):
    """Splits each channel into octaves of detail, halving the resolution each time.

    The horizontal plane holds change from left to right, so it answers to upright edges.
    """

    slot = "l1"
    kind = "wavelet"
    title = "Wavelet pyramid (GM)"
    equation = r"WT(I_c) = \{w_{s,o}\},\quad s = 1 \ldots n,\quad o = h, v, d"
    source = "Otazu, Vanrell & Parraga 2008; thesis eq. 2.1"
    order = 0
    provides = (SIGNED, SCALES, INVERTIBLE)
    keeps_layout = False

    scales: int = parameter(7, 1, 9, help="Octaves of detail; those that do not fit are dropped.")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        scales = scales_that_fit(maps.shape, self.scales)
        parts = context.each(lambda p: decompose(p.sampled(maps.shape), scales), maps.values())
        planes, residuals = {}, {}
        for key, (levels, residual) in zip(maps, parts, strict=True):
            residuals[key.channel] = Plane(residual, (2.0**scales,) * 2)
            for level, details in enumerate(levels):
                for name, values in zip(ORIENTATIONS, details, strict=True):
                    planes[Key(key.channel, level + 1, name)] = Plane(values, (2.0**level,) * 2)
        return Maps(planes, maps.shape, True, _Inverse(residuals, maps.shape, scales))
