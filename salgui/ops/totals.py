"""Adding up planes in few passes over memory."""

from collections.abc import Sequence

import numpy as np

from salgui.maps import Array
from salgui.ops.buffers import frozen, zeros
from salgui.ops.compiled import compiled

_SHARES = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (1.0, 1.0, 0.0), (1.0, 1.0, 1.0)


def as_three(planes: Sequence[Array], total: Array) -> tuple[tuple[float, ...], list[Array]]:
    """Up to three planes as exactly three, for a compiled loop; stand-ins have a share of 0."""
    three = [frozen(plane) for plane in planes or [zeros(total.shape)]]
    if any(len(plane) < len(total) or plane.shape[1] < total.shape[1] for plane in three):
        raise ValueError("a map is smaller than the grid that it is added to")
    return _SHARES[len(planes)], (3 * three)[:3]


def add_planes(total: Array, planes: Sequence[Array], *, sizes: bool = False) -> None:
    """Add to ``total`` the corner of each plane that it covers; with ``sizes``, without signs."""
    for first in range(0, len(planes), 3):
        (_, b, c), three = as_three(planes[first : first + 3], total)
        _add(total, b, c, sizes, *three)


@compiled
def _add(
    total: Array, j: float, k: float, sizes: bool, first: Array, second: Array, third: Array
) -> None:
    b, c = np.float32(j), np.float32(k)
    for y in range(len(total)):
        row, p, q, r = total[y], first[y], second[y], third[y]
        if sizes:
            for x in range(row.size):
                row[x] += abs(p[x]) + b * abs(q[x]) + c * abs(r[x])
        else:
            for x in range(row.size):
                row[x] += p[x] + b * q[x] + c * r[x]
