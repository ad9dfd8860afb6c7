"""Comparing a perceived image with the physical one: along a line, and over test patches."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from salgui.engine.result import Result
from salgui.errors import SalguiError
from salgui.maps import Array

Point = tuple[float, float]


class Profile(NamedTuple):
    """Both images along a line: a row per sample, and a column for grey or three for RGB."""

    distance: Array
    """From the start, in pixels of the original image."""
    physical: Array
    perceived: Array


class Patch(NamedTuple):
    """A region's mean in both images: one grey value, or red, green and blue."""

    physical: Array
    perceived: Array


def line_profile(result: Result, start: Point, end: Point) -> Profile:
    """Samples a working pixel apart, between two (x, y) points of the original image."""
    result.check_point(*start)
    result.check_point(*end)
    first, last = result.to_working(*start), result.to_working(*end)
    count = max(2, round(math.dist(first, last)) + 1)
    x, y = np.linspace(first, last, count).T
    physical, perceived = (_bilinear(image, x, y) for image in _images(result))
    distance = np.linspace(0, math.dist(start, end), count)
    return Profile(distance, physical, perceived)


def patch_means(result: Result, regions: Mapping[str, Array]) -> dict[str, Patch]:
    """The means over boolean masks of the image, such as a stimulus's. Empty ones are left out."""
    images, size = _images(result), result.picture.shape[::-1]
    channels = 1 if images[0].ndim == 2 else 3
    means = {}
    for name, region in regions.items():
        mask = cv2.resize(region.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT)
        if mask.any():
            means[name] = Patch(*(np.array(cv2.mean(image, mask))[:channels] for image in images))
    return means


def _bilinear(image: Array, x: Array, y: Array) -> Array:
    from scipy.ndimage import map_coordinates

    channels = np.moveaxis(np.atleast_3d(image), 2, 0)
    return np.column_stack([map_coordinates(c, [y, x], order=1, mode="nearest") for c in channels])


def _images(result: Result) -> tuple[Array, Array]:
    """The physical and the perceived image at the working size, both grey or both RGB."""
    if result.pipeline.gives_saliency:
        raise SalguiError("this needs a perceived image, as the presets biwam and ciwam give")
    perceived = result.working_output
    if perceived.ndim == 2:
        return next(iter(result.layers["colour"].values())).values, perceived
    return result.picture.floats(), perceived
