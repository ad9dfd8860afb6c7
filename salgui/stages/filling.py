"""Writing a whole layer into one block of memory, on all cores."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from salgui.maps import Array, Key, Maps, Plane, Shape
from salgui.ops.buffers import empties, frozen
from salgui.stage import Context, Pointwise
from salgui.traits import SIGNED

Name = TypeVar("Name")

# Threads that share out less work than this only queue for Python's lock.
_SMALL_CELLS = 2**16
_BAND_CELLS = 2**16


def filled(
    context: Context, shapes: Mapping[Name, tuple[int, ...]], fill: Callable[[Name, Array], object]
) -> dict[Name, Array]:
    """Arrays of these shapes, each written by ``fill(name, out)``."""
    arrays = dict(zip(shapes, empties(shapes.values()), strict=True))
    by_size = sorted(arrays, key=lambda name: -arrays[name].size)
    small = [name for name in by_size if arrays[name].size < _SMALL_CELLS]
    large = [[name] for name in by_size[: len(by_size) - len(small)]]
    context.each(lambda names: [fill(name, arrays[name]) for name in names], [small, *large])
    return arrays


def refilled(
    context: Context, maps: Maps, fill: Callable[[Key, Plane, Array], object], signed: bool = False
) -> Maps:
    """The next layer on the same grids, each plane written by ``fill(key, plane, out)``."""
    shapes = {key: plane.values.shape for key, plane in maps.items()}
    arrays = filled(context, shapes, lambda key, out: fill(key, maps[key], out))
    return maps.with_planes(
        {key: maps[key].with_values(arrays[key]) for key in maps}, signed=signed
    )


def bands(shape: Shape) -> list[slice]:
    """Runs of rows short enough that a formula's intermediate arrays stay in the cache."""
    rows = max(1, _BAND_CELLS // shape[1])
    return [slice(top, top + rows) for top in range(0, shape[0], rows)]


class InPlace(Pointwise):
    """A pointwise stage that writes its values where it is told to."""

    def fill(self, key: Key, values: Array, out: Array) -> None:
        raise NotImplementedError

    def response(self, key: Key, values: Array) -> Array:
        out = np.empty(values.shape, np.float32)
        self.fill(key, frozen(values), out)
        return out

    def __call__(self, maps: Maps, context: Context) -> Maps:
        def fill(key: Key, plane: Plane, out: Array) -> None:
            self.fill(key, frozen(plane.values), out)

        return refilled(context, maps, fill, SIGNED in self.provides)
