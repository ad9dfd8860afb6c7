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

    def nearest(self, stacks: Sequence[Array], each: Each) -> tuple[list[Array], Array, Array]:
        """Each patch's least distance to a prototype; each prototype's, and to which patch.

        Each stack is orientations × rows × columns, and `fits`. A patch is indexed by its top
        left cell, and named by its stack, row and column. The stacks go through the products
        together, as small ones alone are slow.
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

        def least(batch: slice) -> tuple[Array, Array, Array]:
            products = self._gains @ windows[:, tops[batch]].transpose(0, 2, 1)
            products[0, : self.count] += _PIECE * self._norms
            distances = self._inverse @ products.reshape(2 * _FREQUENCIES, -1)
            distances = distances.reshape(self._valid, self.count, -1)
            distances += energy[..., batch]
            line = distances.min(axis=0).argmin(axis=1)
            along = distances[:, everyone, line]
            place = (batch.start + line) * self._valid + along.argmin(axis=0)
            return distances.min(axis=1).T, along.min(axis=0), place

        everyone = np.arange(self.count)
        step = -(-len(tops) // -(-len(tops) * self.count // _BATCH))
        batches = each(least, [slice(top, top + step) for top in range(0, len(tops), step)])
        by_patch, by_prototype, places = zip(*batches, strict=True)
        best = np.argmin(by_prototype, axis=0), everyone
        starts = np.cumsum([0, *(e.size for e in energies)])
        flat = np.split(np.maximum(np.concatenate(by_patch), 0).ravel(), starts[1:-1])
        maps = [
            np.hstack(part.reshape(-1, e.shape[2], self._valid))[:, : s.shape[2] - self.size + 1]
            for part, e, s in zip(flat, energies, stacks, strict=True)
        ]
        place = np.array(places)[best]
        stack = np.searchsorted(starts, place, "right") - 1
        line, offset = np.divmod(place - starts[stack], self._valid)
        piece, row = np.divmod(line, np.array([len(each_map) for each_map in maps])[stack])
        patches = np.column_stack([stack, row, piece * self._valid + offset])
        return maps, np.maximum(np.array(by_prototype)[best], 0), patches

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
