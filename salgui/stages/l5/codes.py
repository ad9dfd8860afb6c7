"""Visual codes (thesis section 3.3.1): which bin of contrast each place falls in, at each scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from salgui.maps import Array, Key, Maps
from salgui.parameters import parameter
from salgui.stage import Context, Pointwise, Stage
from salgui.stages.l4.tables import bin_middles
from salgui.traits import Trait


@dataclass(frozen=True)
class Bins:
    """Equal bins of z."""

    count: int
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def over(cls, maps: Maps, count: int) -> "Bins":
        """From 0 to 1, or as much further as maps that were not normalised reach."""
        lows = (float(plane.values.min()) for plane in maps.values())
        highs = (float(plane.values.max()) for plane in maps.values())
        return cls(count, min([0.0, *lows]), max([1.0, *highs]))

    def delta(self, z: Array) -> Array:
        """Eq. 3.5 and 3.6: the place of the single 1 in each value's vector."""
        scaled = (z - self.low) * (self.count / (self.high - self.low))
        return np.asarray(np.minimum(scaled.astype(np.intp), self.count - 1))

    def middles(self) -> Array:
        return self.low + (self.high - self.low) * bin_middles(self.count)

    def shares(self, words: Array) -> Array:
        """How often each bin occurs, as a share of the image."""
        return np.bincount(words.ravel(), minlength=self.count) / words.size


@dataclass(frozen=True, eq=False)
class Descriptor:
    """A whole image as counts of its visual words. Where things were is lost."""

    bins: Bins
    shares: Mapping[Key, Array]
    """For each map, the share of the image in each bin."""

    @classmethod
    def of(cls, z: Maps, bins: int) -> "Descriptor":
        cut = Bins.over(z, bins)
        return cls(cut, {key: cut.shares(cut.delta(z[key].visible(z.shape))) for key in z})

    def by_scale(self, channel: str | None = None) -> dict[int, Array]:
        """The thesis's Z-S histogram: the mean over orientations, and over channels or of one."""
        scales: dict[int, list[Array]] = {}
        for key, row in self.shares.items():
            if channel in (None, key.channel):
                scales.setdefault(key.scale, []).append(row)
        return {scale: np.mean(scales[scale], axis=0) for scale in sorted(scales)}

    @property
    def vector(self) -> Array:
        """`by_scale` in one row, finest scale first."""
        return np.ravel(list(self.by_scale().values())).astype(np.float32)


class VisualCodes(Stage):
    """Turns each contrast into a word: the bin that it falls in, at its scale.

    Each word takes the weight that L4 gives to the middle of its bin. Counting the words over
    the whole image gives a descriptor that no longer knows where anything was.
    """

    slot = "l5"
    kind = "codes"
    title = "Visual codes (z-bins)"
    equation = (
        r"\vec{v} = (\delta_1(z), \ldots, \delta_{Z_n \times S_n}(z))"
        "\n"
        r"\alpha = \sum_i A_i\,v_i"
    )
    source = "Thesis eq. 3.5-3.7"
    order = 1

    bins: int = parameter(20, 2, 100, help="The number of words at each scale.")

    @classmethod
    def traits_after(cls, traits: frozenset[Trait]) -> frozenset[Trait]:
        return traits

    def __call__(self, maps: Maps, context: Context) -> Maps:
        weighting = context.stages["l4"]
        # Weights that are no function of z alone cannot be tabled, so their output is binned.
        z = context.layers["l3" if isinstance(weighting, Pointwise) else "l4"]
        cut = Bins.over(z, self.bins)
        shares = dict.fromkeys(maps, np.empty(0))

        def coded(key: Key, _: Array) -> Array:
            words = cut.delta(z[key].values)
            rows, columns = z[key].visible(z.shape).shape
            shares[key] = cut.shares(words[:rows, :columns])
            weights = cut.middles()[None]
            if isinstance(weighting, Pointwise):
                weights = weighting.response(key, weights)
            return np.asarray(weights.take(words))

        output = context.per_plane(maps, coded, signed=maps.signed)
        return replace(output, extras={"code": Descriptor(cut, shares).vector})
