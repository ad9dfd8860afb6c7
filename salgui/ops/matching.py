"""Squared distances between prototypes and every patch of some stacks of maps.

|x - p|² = |x|² - 2 x·p + |p|². The products x·p go through a Fourier transform along each row,
in short pieces, and are summed directly down the rows: a third of the work of the plain sum,
and all of it matrix products.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from salgui.maps import Array
from salgui.stage import Each

MAX_SIZE = 16
_PIECE = 2 * MAX_SIZE
_FREQUENCIES = _PIECE // 2 + 1
# Prototypes times rows of pieces in one step, which keeps its arrays in the processor's cache.
_BATCH = 2**14
_blas_turn = threading.Lock()


class Matcher:
    """Prototypes of one size, as prototypes × orientations × size × size."""

    def __init__(self, patches: Array) -> None:
        self.count, _, self.size, _ = patches.shape
        self._valid = _PIECE - self.size + 1
        self._norms = np.square(patches).sum(axis=(1, 2, 3))[:, None]
        gains = -2 * np.fft.rfft(patches, _PIECE).conj().transpose(3, 0, 2, 1)
        # A complex product as two real ones, for the real and the imaginary part of the result.
        real = np.stack([gains.real, -gains.imag], -1), np.stack([gains.imag, gains.real], -1)
        self._gains = np.stack(real, axis=1).reshape(_FREQUENCIES, 2 * self.count, -1)
        units = np.eye(_FREQUENCIES)[:, None] * np.array([1, 1j])[:, None]
        waves = np.fft.irfft(units).reshape(-1, _PIECE)
        self._inverse = np.ascontiguousarray(waves.T[: self._valid], np.float32)

    def fits(self, stack: Array) -> bool:
        return bool(min(stack.shape[1:]) >= self.size)

    def nearest(self, stacks: Sequence[Array], each: Each) -> tuple[list[Array], Array]:
        """For each patch, the least distance to a prototype; for each prototype, to a patch.

        Each stack is orientations × rows × columns, and `fits`. A patch is indexed by its top
        left cell. The stacks go through the products together, as small ones alone are slow.
        """
        pieces = [piece for stack in stacks for piece in self._pieces(stack)]
        spectra = (np.concatenate(pieces).reshape(-1, _PIECE) @ _forward()).view(np.complex64)
        lines = np.ascontiguousarray(spectra.T).view(np.float32)
        energies = [self._energy(stack) for stack in stacks]
        depth = self._gains.shape[2]
        windows = sliding_window_view(lines, depth, axis=1)[:, :: depth // self.size]
        # A patch's rows all lie in one piece.
        rows_left = np.concatenate([np.arange(len(piece), 0, -1) for piece in pieces])
        tops = np.flatnonzero(rows_left >= self.size)
        energy = np.concatenate([e.reshape(self._valid, 1, -1) for e in energies], axis=2)

        def least(batch: slice) -> tuple[Array, Array]:
            products = self._gains @ windows[:, tops[batch]].transpose(0, 2, 1)
            products[0, : self.count] += _PIECE * self._norms
            distances = self._inverse @ products.reshape(2 * _FREQUENCIES, -1)
            distances = distances.reshape(self._valid, self.count, -1)
            distances += energy[..., batch]
            return distances.min(axis=1), distances.min(axis=0).min(axis=1)

        step = -(-len(tops) // -(-len(tops) * self.count // _BATCH))
        found = each(least, [slice(top, top + step) for top in range(0, len(tops), step)])
        by_patch = np.maximum(np.concatenate([patches for patches, _ in found], axis=1), 0)
        parts = np.split(by_patch, np.cumsum([e[0].size for e in energies])[:-1], axis=1)
        maps = [
            part.reshape(e.shape).T.reshape(e.shape[2], -1)[:, : stack.shape[2] - self.size + 1]
            for part, e, stack in zip(parts, energies, stacks, strict=True)
        ]
        return maps, np.maximum(np.min([prototypes for _, prototypes in found], axis=0), 0)

    def _pieces(self, stack: Array) -> list[Array]:
        """Overlapping strips of columns, each rows × orientations × columns."""
        orientations, rows, columns = stack.shape
        padded = np.zeros((rows, orientations, columns + _PIECE), np.float32)
        padded[..., :columns] = stack.transpose(1, 0, 2)
        return [padded[..., x : x + _PIECE] for x in range(0, columns - self.size + 1, self._valid)]

    def _energy(self, stack: Array) -> Array:
        """|x|² as place in the piece × pieces × rows; infinite past the stack's last patch."""
        down, across = (side - self.size + 1 for side in stack.shape[1:])
        squares = np.square(stack).sum(axis=0)
        sums = cv2.boxFilter(squares, -1, (self.size,) * 2, anchor=(0, 0), normalize=False)
        energy = np.full((down, across + -across % self._valid), np.inf, np.float32)
        energy[:, :across] = sums[:down, :across]
        return energy.reshape(down, -1, self._valid).T


@cache
def _forward() -> Array:
    return np.fft.rfft(np.eye(_PIECE, dtype=np.float32)).view(np.float32)


@contextmanager
def single_threaded_products() -> Iterator[None]:
    """For work that is already spread over the cores, where BLAS's own threads only collide."""
    with _blas_turn, _blas().limit(limits=1):
        yield


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
