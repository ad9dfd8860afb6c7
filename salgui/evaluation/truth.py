"""One image's fixations, made ready to score any number of maps."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from salgui.errors import SalguiError
from salgui.evaluation import metrics
from salgui.evaluation.metrics import METRICS, histogram
from salgui.maps import Array, Shape
from salgui.ops.blur import centre_gaussian
from salgui.ops.stretch import stretch

SIGMA = 24.0
"""Of the fixation density, in pixels: about a degree in Toronto and OSIE."""
PER_IMAGE = tuple(name for name, metric in METRICS.items() if not metric.pooled)


def shares_of(points: Array, shape: Shape) -> Array:
    """(x, y) pixels as shares of an image's sides, which carry over to images of other sizes."""
    return np.asarray((np.reshape(points, (-1, 2)) + 0.5) / shape[::-1])


def cells_of(shares: Array, shape: Shape) -> Array:
    """The flat indices of the pixels at these `shares_of` an image."""
    # The nudge keeps a point that lay halfway between two pixels from changing sides.
    cells = np.minimum((shares * shape[::-1] + 1e-9).astype(np.intp), np.array(shape[::-1]) - 1)
    return np.asarray(cells[:, 1] * shape[1] + cells[:, 0])


def centre_baseline(shape: Shape) -> Array:
    """The map that knows nothing of the image: a Gaussian whose σ is a quarter of each side."""
    return stretch(centre_gaussian(shape))


class Truth:
    """Fixations as (x, y) rows on an image of this shape.

    ``others`` are the fixations of other images, as `shares_of` their own; sAUC needs them.
    """

    def __init__(
        self, points: Array, shape: Shape, others: Array | None = None, sigma: float = SIGMA
    ) -> None:
        shares = shares_of(points, shape)
        if not len(shares) or not ((shares >= 0) & (shares <= 1)).all():
            raise SalguiError("scoring needs at least one fixation, and all on the image")
        self.shape, self.sigma = shape, sigma
        self.cells = cells_of(shares, shape)
        self.other_cells = cells_of(np.empty((0, 2)) if others is None else others, shape)

    @cached_property
    def density(self) -> Array:
        """The fixations blurred by a Gaussian, with nothing beyond the image; its peak is 1."""
        height, width = self.shape
        reach = int(min(4 * self.sigma + 0.5, max(self.shape)))
        bell = np.exp(-0.5 * (np.arange(-reach, reach + 1, dtype=np.float32) / self.sigma) ** 2)
        spot = np.outer(bell, bell)
        # Fixations are so few that adding a spot for each is quicker than an exact blur.
        total = np.zeros(self.shape, np.float32)
        for cell in self.cells.tolist():
            top, left = cell // width - reach, cell % width - reach
            part = spot[max(-top, 0) : height - top, max(-left, 0) : width - left]
            total[max(top, 0) : top + len(spot), max(left, 0) : left + len(spot)] += part
        return np.asarray(total / total.max())

    @cached_property
    def baseline(self) -> Array:
        return centre_baseline(self.shape)

    def scores(self, saliency: Array, names: Iterable[str] = PER_IMAGE) -> dict[str, float]:
        """The per-image metrics of a map of the image's size. sAUC is NaN without ``others``."""
        return Reading(self, saliency).scores(names)


class Reading:
    """A map read at an image's fixations. Each part is computed when a metric first needs it."""

    def __init__(self, truth: Truth, saliency: Array) -> None:
        if saliency.shape != truth.shape:
            raise SalguiError(f"the map's shape is {saliency.shape}, the image's {truth.shape}")
        self.truth, self.saliency = truth, np.asarray(saliency, np.float32)
        self.levels = metrics.levels(self.saliency)
        self.own = histogram(self.levels.take(truth.cells))

    @cached_property
    def area(self) -> Array:
        return histogram(self.levels)

    @cached_property
    def weighted(self) -> Array:
        cells = self.truth.cells
        return histogram(self.levels.take(cells), self.truth.density.take(cells))

    @cached_property
    def other(self) -> Array:
        return histogram(self.levels.take(self.truth.other_cells))

    def scores(self, names: Iterable[str]) -> dict[str, float]:
        truth, saliency = self.truth, self.saliency
        at = np.divmod(truth.cells, truth.shape[1])
        ways: dict[str, Callable[[], float | Array]] = {
            "warp": lambda: metrics.warp(self.weighted, self.area),
            "sauc": lambda: metrics.aroc(self.own, self.other) if self.other.any() else np.nan,
            "auc_judd": lambda: metrics.auc_judd(self.own, self.area),
            "nss": lambda: metrics.nss(saliency, *at),
            "cc": lambda: metrics.cc(saliency, truth.density),
            "similarity": lambda: metrics.similarity(saliency, truth.density),
            "kl_density": lambda: metrics.kl_density(saliency, truth.density),
            "info_gain": lambda: metrics.info_gain(saliency, truth.baseline, *at),
        }
        return {name: float(ways[name]()) for name in names}
