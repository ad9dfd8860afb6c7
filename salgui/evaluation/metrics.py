"""Saliency metrics as functions of plain arrays.

The rank metrics take histograms over the 256 `levels` of a map, on the last axis: ``own`` at the
image's fixations, ``other`` at other images' fixations and ``area`` over every pixel.
`salgui.evaluation.truth.Truth` builds all of these from a map and a list of fixations.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from salgui.errors import unknown
from salgui.maps import Array

LEVELS = 256
_KL_BINS = 16
# MATLAB's eps, with which the MIT benchmark keeps its logarithms finite.
_EPS = 2.0**-52


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    help: str
    higher_is_better: bool = True
    pooled: bool = False
    """Computed over a whole dataset, so that one image has no value."""

    @property
    def heading(self) -> str:
        return f"{self.title} {'↑' if self.higher_is_better else '↓'}"

    @property
    def explained(self) -> str:
        return f"{self.help} {'Higher' if self.higher_is_better else 'Lower'} is better."


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "kl",
            "KL",
            "How far the map's values at fixations differ from those at another image's, in bits.",
            pooled=True,
        ),
        Metric(
            "aroc",
            "AROC",
            "Area under the ROC of fixations against another image's, pooled over the dataset.",
            pooled=True,
        ),
        Metric("warp", "WARP", "Area under weighted recall against area. It rewards centre bias."),
        Metric("sauc", "sAUC", "Area under the ROC of fixations against all other images'."),
        Metric("auc_judd", "AUC-Judd", "Area under the ROC of fixations against all other pixels."),
        Metric("nss", "NSS", "The mean value at fixations, in standard deviations of the map."),
        Metric("cc", "CC", "Correlation with the fixation density."),
        Metric("similarity", "Similarity", "The mass that the map shares with the density."),
        Metric(
            "kl_density",
            "Density KL",
            "Divergence of the map from the fixation density, in nats.",
            higher_is_better=False,
        ),
        Metric("info_gain", "Info gain", "Bits per fixation gained over the centre baseline."),
    )
}
"""The metrics of a map."""
SCANPATH_METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "string_edit",
            "String edit",
            "How far the scanpath visits the same cells of a 5×5 grid, in order, as an observer's.",
        ),
        Metric(
            "dtw",
            "DTW",
            "Pixels per fixation between the scanpath and an observer's, by dynamic time warping.",
            higher_is_better=False,
        ),
    )
}
"""The metrics of a map's winner-take-all scanpath, which need the order of the fixations."""
ALL_METRICS = METRICS | SCANPATH_METRICS


def metrics_named(names: Iterable[str]) -> tuple[str, ...]:
    """The metrics' own names, from names or titles in any letter case."""

    def plain(text: str) -> str:
        return text.strip().casefold().replace("-", "_").replace(" ", "_")

    spelled = {plain(text): m.name for m in ALL_METRICS.values() for text in (m.name, m.title)}
    found = []
    for name in [names] if isinstance(names, str) else names:
        if plain(name) not in spelled:
            raise unknown("metric", name, ALL_METRICS)
        found.append(spelled[plain(name)])
    return tuple(dict.fromkeys(found))


def levels(stretched: Array) -> Array:
    """A map from 0 to 1, cut into 256 levels."""
    return cv2.convertScaleAbs(stretched, alpha=LEVELS - 1)


def histogram(values: Array, weights: Array | None = None) -> Array:
    """Counts of the levels at some points, or over a whole map."""
    if values.ndim == 2:
        return cv2.calcHist([values], [0], None, [LEVELS], [0, LEVELS]).ravel().astype(float)
    return np.bincount(values, weights, LEVELS)


def share_above(counts: Array) -> Array:
    """The share above each threshold as it falls: 257 values from 0 to 1.

    Of fixations this is the true positive rate (thesis eq. 4.2), of pixels the area (eq. 4.3).
    """
    above = np.insert(np.cumsum(counts[..., ::-1], axis=-1, dtype=float), 0, 0, axis=-1)
    return np.asarray(above / above[..., -1:])


def aroc(own: Array, other: Array) -> Array:
    """Area under the ROC; ties count half. Higher is better.

    With one image's fixations against those of all other images, this is the shuffled AUC.
    """
    return np.asarray(np.trapezoid(share_above(own), share_above(other)))


def kl(own: Array, other: Array) -> Array:
    """Thesis eq. 4.1, in bits over 16 bins, skipping empty ones. Higher is better."""

    def shares(counts: Array) -> Array:
        binned = counts.reshape(*counts.shape[:-1], _KL_BINS, -1).sum(-1)
        return np.asarray(binned / binned.sum(-1, keepdims=True))

    p, q = np.broadcast_arrays(shares(other), shares(own))
    ratio = np.divide(p, q, out=np.ones(p.shape), where=(p > 0) & (q > 0))
    return np.asarray((p * np.log2(ratio)).sum(-1))


def warp(weighted: Array, area: Array) -> float:
    """Area under recall against area, with fixations weighted by density. Higher is better."""
    return float(aroc(weighted, area))


def auc_judd(own: Array, area: Array) -> float:
    """Area under the ROC against unfixated pixels, as Judd draws it. Higher is better."""
    unfixated = np.maximum(area - own, 0)
    if not unfixated.any():
        return 0.5
    # Her curve joins the fixations' points by straight lines, which adds a triangle to each step.
    above_lowest = unfixated[np.flatnonzero(own)[0] + 1 :].sum() / unfixated.sum()
    return float(aroc(own, unfixated) + above_lowest / (2 * own.sum()))


def nss(values: Array, mean: float, deviation: float) -> float:
    """Normalised scanpath saliency, from a map's values at fixations and its `moments`.

    0 for a flat map. Higher is better.
    """
    return float((values.mean() - mean) / deviation) if deviation else 0.0


def cc(saliency: Array, density: Array) -> float:
    """Pearson's correlation; 0 for a flat map. Higher is better."""
    (mean, deviation), (its_mean, its_deviation) = moments(saliency), moments(density)
    if not deviation or not its_deviation:
        return 0.0
    return (_mean(saliency * density) - mean * its_mean) / (deviation * its_deviation)


def similarity(saliency: Array, density: Array) -> float:
    """The intersection of two `distribution` maps. Higher is better."""
    return _mean(np.minimum(saliency, density))


def kl_density(density: Array, density_logs: Array, saliency_logs: Array) -> float:
    """The MIT benchmark's divergence, from a `distribution` and two `logs`. Lower is better."""
    terms = density_logs - saliency_logs
    terms *= density
    return _mean(terms)


def info_gain(saliency: Array, baseline: Array, pixels: int) -> float:
    """Bits per fixation, from two `distribution` maps' values at fixations. Higher is better."""
    ours, theirs = (
        np.log2(_EPS + values.astype(float) / pixels) for values in (saliency, baseline)
    )
    return float((ours - theirs).mean())


def moments(values: Array) -> tuple[float, float]:
    """The mean and the standard deviation, which is 0 where it is only rounding."""
    mean, deviation = (float(moment[0, 0]) for moment in cv2.meanStdDev(values))
    return mean, deviation if deviation > 1e-6 * abs(mean) else 0.0


def distribution(values: Array) -> Array:
    """A map scaled to a mean of 1. One that is all zero is uniform."""
    mean = _mean(values)
    return values * np.float32(1 / mean) if mean > 1e-30 else np.ones(values.shape, np.float32)


def logs(distribution: Array) -> Array:
    raised = distribution + np.float32(_EPS * distribution.size)
    return cv2.log(raised, raised)


def _mean(values: Array) -> float:
    return float(cv2.mean(values)[0])
