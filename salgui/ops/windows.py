"""Centre-surround contrast (thesis eq. 2.2): mean energy in a centre over that around it.

A window's sum is a difference of running totals. They are float64, since in float32 a strong
edge would leave a trail of rounding across the flat regions after it.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from salgui.maps import Array
from salgui.ops.buffers import frozen
from salgui.ops.compiled import compiled
from salgui.ops.doog import turned
from salgui.ops.mirror import bordered

Direction = tuple[int, int]
"""One step along a line, in rows (0 or 1) and columns."""

# Added to the surround, so that a flat region has no contrast instead of 0 / 0.
_FLOOR = 1e-6
# A surround this many blocks across is as good as one measured cell by cell.
_BLOCKS_ACROSS = 16


class Lines(NamedTuple):
    """One line, or two that cross: a centre of odd length between two flanks."""

    directions: tuple[Direction, ...]
    centre: int
    flank: int

    def masks(self) -> tuple[Array, Array]:
        """The centre and the surround."""
        reach = self.centre // 2 + self.flank
        along = np.arange(-reach, reach + 1)
        centre, surround = np.zeros((2, along.size, along.size), np.float32)
        for down, right in self.directions:
            cells = reach + down * along, reach + right * along
            centre[cells] = np.abs(along) <= self.centre // 2
            surround[cells] = np.abs(along) > self.centre // 2
        return centre, surround

    def contrast(self, values: Array, out: Array) -> None:
        reach = self.centre // 2 + self.flank
        rows = bordered(values.shape[0], reach * max(down for down, _ in self.directions))
        columns = bordered(values.shape[1], reach)
        _line_contrast(values, rows, columns, np.array(self.directions), self.centre // 2, out)


class Ellipses(NamedTuple):
    """An ellipse along ``angle`` degrees, inside one that is ``surround`` times as large."""

    length: float
    width: float
    angle: float
    surround: float

    def masks(self, block: int = 1) -> tuple[Array, Array]:
        """The centre and the surround, on a grid of blocks of cells."""
        length, width = self.length / block, self.width / block
        reach = int(length * self.surround / 2)
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
        along, across = turned(x, y, self.angle)
        radius = 2 * np.hypot(along / length, across / width) - 1e-9
        centre, surround = radius <= 1, (radius > 1) & (radius <= self.surround)
        return centre.astype(np.float32), surround.astype(np.float32)

    def contrast(self, values: Array, out: Array) -> None:
        block, centre, surround = _ellipse_runs(self)
        blocks = block_rms(values, block)
        around = np.empty(blocks.shape, np.float32)
        _mean_energy(blocks, surround, np.ones_like(around[:1]), 1, around)
        around = cv2.resize(around, (block * around.shape[1], around.shape[0]))
        _mean_energy(values, centre, around + _FLOOR, block, out)


def block_rms(values: Array, block: int) -> Array:
    """The root mean square of each square block; those at the far edges may be smaller."""
    out = np.empty([-(-side // block) for side in values.shape], np.float32)
    _block_rms(values, block, out)
    return frozen(out)


@lru_cache(64)
def _ellipse_runs(ellipses: Ellipses) -> tuple[int, Array, Array]:
    across = math.sqrt(ellipses.length * ellipses.width) * ellipses.surround
    block = max(1, int(across / _BLOCKS_ACROSS))
    return block, _runs(ellipses.masks()[0]), _runs(ellipses.masks(block)[1])


def _runs(mask: Array) -> Array:
    """A mask's upright runs, from its middle: column, row before the first, and last row."""
    column, row = np.nonzero(np.diff(mask.T, prepend=0, append=0))
    return np.stack([column[::2], row[::2] - 1, row[1::2] - 1], axis=1) - len(mask) // 2


def _mean_energy(values: Array, runs: Array, divisor: Array, block: int, out: Array) -> None:
    reach = int(np.abs(runs).max())
    rows, columns = (bordered(side, reach) for side in values.shape)
    _run_means(values, rows, columns, runs, divisor, block, out)


@compiled
def _line_contrast(
    values: Array, rows: Array, columns: Array, directions: Array, half: int, out: Array
) -> None:
    width = values.shape[1]
    reach, reach_down = (columns.size - width) // 2, (rows.size - len(values)) // 2
    lines = len(directions)
    # For each line, the last rows of running totals, with a column of zeros on either side.
    depth, pitch = 2 * reach_down + 2, columns.size + 2
    totals = np.zeros(lines * depth * pitch)
    energy = np.empty(columns.size, np.float32)
    per_near = np.float32(1 / (2 * half * lines + 1))
    per_far = np.float32(1 / (2 * (reach - half) * lines))

    def start(line: int, y: int, x: int, steps: int) -> np.uint64:
        y, x = y + steps * directions[line, 0], x + steps * directions[line, 1]
        return np.uint64((line * depth + (y + depth) % depth) * pitch + x + 1)

    for y in range(rows.size):
        row = values[rows[y]]
        for x in range(np.uint64(width)):
            energy[np.uint64(reach) + x] = row[x] * row[x]
        for side in range(reach):
            energy[side] = energy[reach + columns[side]]
            energy[-1 - side] = energy[reach + columns[-1 - side]]
        for line in range(lines):
            here, before = start(line, y, 0, 0), start(line, y, 0, -1)
            if directions[line, 0]:
                for x in range(np.uint64(energy.size)):
                    totals[here + x] = totals[before + x] + energy[x]
            else:
                total = 0.0
                for x in range(np.uint64(energy.size)):
                    total += energy[x]
                    totals[here + x] = total
        if y < 2 * reach_down:
            continue
        middle = y - reach_down
        row, ratio = values[middle - reach_down], out[middle - reach_down]
        a, b = start(0, middle, reach, -reach - 1), start(0, middle, reach, -half - 1)
        c, d = start(0, middle, reach, half), start(0, middle, reach, reach)
        if lines == 1:
            for x in range(np.uint64(width)):
                near = np.float32(totals[c + x] - totals[b + x])
                far = np.float32(totals[d + x] - totals[c + x] + totals[b + x] - totals[a + x])
                ratio[x] = abs(near) * per_near / (abs(far) * per_far + np.float32(_FLOOR))
            continue
        e, f = start(1, middle, reach, -reach - 1), start(1, middle, reach, -half - 1)
        g, h = start(1, middle, reach, half), start(1, middle, reach, reach)
        for x in range(np.uint64(width)):
            inner = totals[c + x] - totals[b + x] + totals[g + x] - totals[f + x]
            far = np.float32(totals[d + x] - totals[a + x] + totals[h + x] - totals[e + x] - inner)
            near = np.float32(inner) - row[x] * row[x]
            ratio[x] = abs(near) * per_near / (abs(far) * per_far + np.float32(_FLOOR))


@compiled
def _run_means(
    values: Array, rows: Array, columns: Array, runs: Array, divisor: Array, block: int, out: Array
) -> None:
    """The mean square over a mask's runs, over a divisor that has one row per ``block`` rows."""
    width = np.uint64(values.shape[1])
    reach = (columns.size - values.shape[1]) // 2
    depth, pitch = 2 * reach + 1, columns.size
    totals, window = np.zeros((depth + 1) * pitch), np.empty(values.shape[1])
    cells = 0
    for run in range(len(runs)):
        cells += runs[run, 2] - runs[run, 1]

    def start(y: int, x: int) -> np.uint64:
        return np.uint64((y + depth) % depth * pitch + x)

    def ends(run: int, y: int) -> tuple[np.uint64, np.uint64]:
        column, first, last = runs[run] if run < len(runs) else runs[0]
        last = last if run < len(runs) else first
        return start(y + first, reach + column), start(y + last, reach + column)

    for y in range(rows.size):
        row, here, before = values[rows[y]], start(y, reach), start(y - 1, reach)
        for x in range(width):
            totals[here + x] = totals[before + x] + row[x] * row[x]
        left = (y % depth) * pitch
        for side in range(reach):
            totals[left + side] = totals[left + reach + columns[side]]
            totals[left + pitch - 1 - side] = totals[left + reach + columns[-1 - side]]
        if y < 2 * reach:
            continue
        window[:] = 0
        for run in range(0, len(runs), 3):
            a, b = ends(run, y - reach)
            c, d = ends(run + 1, y - reach)
            e, f = ends(run + 2, y - reach)
            for x in range(width):
                window[x] += (
                    (totals[b + x] - totals[a + x])
                    + (totals[d + x] - totals[c + x])
                    + (totals[f + x] - totals[e + x])
                )
        place = min(max((y - 2 * reach + 0.5) / block - 0.5, 0.0), len(divisor) - 1.0)
        upper, lower = divisor[int(place)], divisor[min(int(place) + 1, len(divisor) - 1)]
        below, above = np.float32(cells * (place % 1)), np.float32(cells * (1 - place % 1))
        mean = out[y - 2 * reach]
        for x in range(width):
            mean[x] = abs(np.float32(window[x])) / (above * upper[x] + below * lower[x])


@compiled
def _block_rms(values: Array, block: int, out: Array) -> None:
    height, width = values.shape
    strip = np.empty(width, np.float32)
    for y in range(out.shape[0]):
        top, bottom = y * block, min((y + 1) * block, height)
        strip[:] = 0
        for line in range(top, bottom):
            row = values[line]
            for x in range(width):
                strip[x] += row[x] * row[x]
        rms = out[y]
        rms[:] = 0
        for phase in range(min(block, width)):
            for x in range((width - phase + block - 1) // block):
                rms[x] += strip[np.uint64(x * block + phase)]
        rms[-1] *= block / (width - (rms.size - 1) * block)
        for x in range(rms.size):
            rms[x] = np.sqrt(rms[x] / np.float32(block * (bottom - top)))
