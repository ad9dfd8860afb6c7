"""Adding up planes in few passes over memory."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from salgui.maps import Array, Plane, Shape
from salgui.ops.buffers import empty, frozen, zeros
from salgui.ops.compiled import compiled
from salgui.ops.deferred import DeferredPlane


class Term(NamedTuple):
    """``slope * values + offset``, which a sum works out as it reads the values."""

    values: Array
    slope: float = 1.0
    offset: float = 0.0

    @classmethod
    def of(cls, plane: Plane) -> "Term":
        return plane.term if isinstance(plane, TermPlane) else cls(plane.values)

    def rows(self, band: slice) -> "Term":
        return Term(self.values[band], self.slope, self.offset)

    def total(self) -> Array:
        values = frozen(self.values)
        return cv2.addWeighted(values, self.slope, values, 0, self.offset, empty(values.shape))

    def times(self, factors: Array) -> Array:
        """Its product with the corner of `frozen` factors that it covers."""
        product = empty(self.values.shape)
        _multiply(frozen(self.values), self.slope, self.offset, factors, product)
        return product


class TermPlane(DeferredPlane):
    """A straight line of another plane. Writing it out would cost as much as summing it."""

    def __init__(self, source: Plane, slope: float, offset: float) -> None:
        self.term = Term(source.values, slope, offset)
        super().__init__(source, self.term.total)


def as_three(terms: Sequence[Term], total: Array) -> tuple[Array, Array, Array, Array]:
    """Up to three terms as exactly three, for a compiled loop: their lines, then their values."""
    planes = [frozen(term.values) for term in terms] or [frozen(zeros(total.shape))]
    if any(len(plane) < len(total) or plane.shape[1] < total.shape[1] for plane in planes):
        raise ValueError("a map is smaller than the grid that it is added to")
    lines = [term[1:] for term in terms] + [(0.0, 0.0)] * (3 - len(terms))
    first, second, third = (3 * planes)[:3]
    return np.array(lines, np.float32), first, second, third


def add_terms(total: Array, terms: Sequence[Term], *, sizes: bool = False) -> None:
    """Add to ``total`` the corner of each term that it covers; with ``sizes``, without signs."""
    for first in range(0, len(terms), 3):
        _add(total, sizes, *as_three(terms[first : first + 3], total))


def euclidean_norm(planes: Sequence[Array], shape: Shape) -> Array:
    norm = zeros(shape)
    for first in range(0, len(planes), 3):
        _lengthen(norm, *as_three([Term(plane) for plane in planes[first : first + 3]], norm))
    return norm


@compiled
def _multiply(values: Array, slope: float, offset: float, factors: Array, out: Array) -> None:
    a, i = np.float32(slope), np.float32(offset)
    for y in range(len(out)):
        row, p, q = out[y], values[y], factors[y]
        for x in range(row.size):
            row[x] = (a * p[x] + i) * q[x]


@compiled
def _lengthen(norm: Array, lines: Array, first: Array, second: Array, third: Array) -> None:
    a, b, c = lines[:, 0]
    for y in range(len(norm)):
        row, p, q, r = norm[y], first[y], second[y], third[y]
        for x in range(row.size):
            row[x] = np.sqrt(row[x] ** 2 + (a * p[x]) ** 2 + (b * q[x]) ** 2 + (c * r[x]) ** 2)


@compiled
def _add(
    total: Array, sizes: bool, lines: Array, first: Array, second: Array, third: Array
) -> None:
    a, i, b, j, c, k = lines.ravel()
    for y in range(len(total)):
        row, p, q, r = total[y], first[y], second[y], third[y]
        if sizes:
            for x in range(row.size):
                row[x] += abs(a * p[x] + i) + abs(b * q[x] + j) + abs(c * r[x] + k)
        else:
            for x in range(row.size):
                row[x] += a * p[x] + b * q[x] + c * r[x] + (i + j + k)
