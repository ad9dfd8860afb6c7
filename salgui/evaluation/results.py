"""What an evaluation gives: means with errors, each image's scores, curves and differences."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salgui.errors import SalguiError
from salgui.evaluation.metrics import ALL_METRICS
from salgui.maps import Array


class Estimate(NamedTuple):
    """NaN stands for what the data cannot give, such as the error of one image."""

    mean: float
    se: float

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        known = values[~np.isnan(values)]
        mean = known.mean() if len(known) else math.nan
        se = known.std(ddof=1) / math.sqrt(len(known)) if len(known) > 1 else math.nan
        return cls(float(mean), float(se))

    def __str__(self) -> str:
        if math.isnan(self.mean):
            return "–"
        return f"{self.mean:z.3f}" + ("" if math.isnan(self.se) else f" ±{self.se:.3f}")

    def to_dict(self) -> dict[str, float | None]:
        return {"mean": plain(self.mean), "se": plain(self.se)}


class Difference(NamedTuple):
    """The mean of per-image differences, with its 95% confidence interval (Student's t)."""

    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        if math.isnan(self.mean):
            return "–"
        interval = "" if math.isnan(self.low) else f" [{self.low:+z.3f}, {self.high:+z.3f}]"
        return f"{self.mean:+z.3f}{interval}"


class Curve(NamedTuple):
    x: Array
    y: Array


def plain(value: float) -> float | None:
    """A number for JSON or CSV, which have no NaN."""
    return None if math.isnan(value) else float(value)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Each mapping is keyed by row: the models, then the centre baseline and the ceiling."""

    dataset: str
    models: tuple[str, ...]
    metrics: tuple[str, ...]
    images: tuple[str, ...]
    """Those that every model could be scored on."""
    scores: Mapping[str, Mapping[str, Estimate]]
    per_image: Mapping[str, Mapping[str, Array]]
    """The metrics that one image has, in the order of ``images``."""
    roc: Mapping[str, Curve]
    """Behind AROC, if that or KL was asked for."""
    recall: Mapping[str, Curve]
    """Behind WARP, if that was asked for."""
    problems: tuple[str, ...] = ()
    """A line for each image that was left out."""
    resumed: int = 0
    """How many images an interrupted run had already scored."""

    def __repr__(self) -> str:
        return f"<Evaluation of {', '.join(self.models)} on {len(self.images)} images>"

    @property
    def references(self) -> tuple[str, ...]:
        return tuple(row for row in self.scores if row not in self.models)

    @property
    def paired_metrics(self) -> tuple[str, ...]:
        return tuple(name for name in self.metrics if not ALL_METRICS[name].pooled)

    def to_dict(self, *, references: bool = False) -> dict[str, dict[str, dict[str, float | None]]]:
        """``{model: {metric: {"mean": ..., "se": ...}}}``, as ``--json`` prints it."""
        return {
            row: {name: estimate.to_dict() for name, estimate in self.scores[row].items()}
            for row in (self.scores if references else self.models)
        }

    def difference(self, row: str, other: str, metric: str) -> Difference:
        """``row`` less ``other``, image by image."""
        from scipy.special import stdtrit

        each = self._of_images(row, metric) - self._of_images(other, metric)
        mean, se = Estimate.of(each)
        reach = float(stdtrit(max(np.isfinite(each).sum() - 1, 1), 0.975)) * se
        return Difference(mean, mean - reach, mean + reach)

    def ranking(self, row: str, metric: str) -> list[tuple[str, float]]:
        """The images and their scores, from best to worst."""
        scored = zip(self.images, self._of_images(row, metric).tolist(), strict=True)
        known = [(image, score) for image, score in scored if not math.isnan(score)]
        return sorted(known, key=lambda pair: pair[1], reverse=ALL_METRICS[metric].higher_is_better)

    def _of_images(self, row: str, metric: str) -> Array:
        if metric not in self.paired_metrics:
            raise SalguiError(
                f"only these have a value per image: {', '.join(self.paired_metrics)}"
            )
        return self.per_image[row][metric]
