"""The two saliency read-outs of the thesis."""

import numpy as np

from salgui.maps import RESULT, Array, Key, Maps, Plane
from salgui.stage import Context, ReadOut
from salgui.traits import INVERTIBLE, POSITIVE


class InverseNorm(ReadOut):
    """Puts the weights through the inverse transform, as if they were wavelet coefficients.

    Each channel is scaled to a mean of 1, and the channels are joined as the sides of a vector.
    """

    kind = "inverse"
    title = "Inverse, Euclidean (EN)"
    equation = r"S_c = WT^{-1}(\alpha_c) \quad S = \sqrt{\sum_c (S_c / \langle S_c \rangle)^2}"
    source = "Murray, Vanrell, Otazu & Parraga, CVPR 2011; thesis eq. 3.2-3.3"
    order = 0
    needs = (INVERTIBLE, POSITIVE)

    def __call__(self, maps: Maps, context: Context) -> Maps:
        def inverted(channel: str) -> Array:
            assert maps.transform is not None
            ones = np.ones_like(maps.transform.residuals[channel].values)
            image = maps.transform.invert(maps.of_channel(channel), ones)
            return np.asarray(image / image.mean())

        channels = dict(zip(maps.channels, context.each(inverted, maps.channels), strict=True))
        norm = np.sqrt(sum((c * c for c in channels.values()), np.zeros(maps.shape, np.float32)))
        planes = {RESULT: Plane(norm)} | {Key(name): Plane(c) for name, c in channels.items()}
        return Maps(planes, maps.shape)


class OneNorm(ReadOut):
    """Adds up every map: all channels, scales and orientations count alike."""

    kind = "sum"
    title = "Sum of all maps (1N)"
    equation = r"S = \sum_c \sum_s \sum_o |\alpha_{c,s,o}|"
    source = "Thesis eq. 3.7"
    order = 1
    apportioning = "This read-out is a sum, so each part is exactly that map's value at this point."

    def __call__(self, maps: Maps, context: Context) -> Maps:
        grids: dict[object, list[Plane]] = {}
        for plane in maps.values():
            grids.setdefault((plane.values.shape, plane.step, plane.origin), []).append(plane)

        def added(planes: list[Plane]) -> Array:
            total = sum(np.abs(plane.values) for plane in planes)
            return planes[0].with_values(total).sampled(maps.shape)

        total = sum(context.each(added, grids.values()), np.zeros(maps.shape, np.float32))
        return Maps({RESULT: Plane(total)}, maps.shape)
