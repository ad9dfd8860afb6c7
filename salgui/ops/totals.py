"""Adding up planes in few passes over memory."""

from collections.abc import Sequence

import numpy as np

from salgui.maps import Array
from salgui.ops.buffers import frozen
from salgui.ops.compiled import compiled


def add_planes(total: Array, planes: Sequence[Array], *, sizes: bool = False) -> None:
    """Add to ``total`` the corner of each plane that it covers; with ``sizes``, without signs."""
    if any(p.shape[0] < total.shape[0] or p.shape[1] < total.shape[1] for p in planes):
        raise ValueError("a map is smaller than the grid that it is added to")
    for first in range(0, len(planes), 3):
        three = [frozen(plane) for plane in planes[first : first + 3]]
        _add(total, len(three), sizes, *(3 * three)[:3])


@compiled
def _add(total: Array, count: int, sizes: bool, first: Array, second: Array, third: Array) -> None:
    b, c = np.float32(count > 1), np.float32(count > 2)
    for y in range(len(total)):
        row, p, q, r = total[y], first[y], second[y], third[y]
        if sizes:
            for x in range(row.size):
                row[x] += abs(p[x]) + b * abs(q[x]) + c * abs(r[x])
        else:
            for x in range(row.size):
                row[x] += p[x] + b * q[x] + c * r[x]
