"""The base classes of all stages, and what a stage is given when it runs."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

from salgui.maps import RESULT, Array, Key, Maps, Plane
from salgui.parameters import Settings
from salgui.picture import Picture
from salgui.traits import SALIENCY, SIGNED, Trait

Item = TypeVar("Item")
Out = TypeVar("Out")

SLOTS = {
    "colour": "Colour",
    "l1": "Filter (L1)",
    "l2": "Contrast (L2)",
    "l3": "Normalise (L3)",
    "l4": "Weight (L4)",
    "l5": "Code (L5)",
    "readout": "Read-out",
    "finish": "Finish",
}
"""Each slot's name and title, in running order."""


class Each(Protocol):
    def __call__(self, function: Callable[[Item], Out], items: Iterable[Item], /) -> list[Out]:
        """Like ``list(map(...))``, but spread over threads and cancellable between items."""


@dataclass(frozen=True)
class Context:
    """Everything above a stage. All of it is covered by the stage's cache key."""

    picture: Picture
    """At the working size."""
    stages: Mapping[str, "Stage"]
    layers: Mapping[str, Maps]
    each: Each

    def per_plane(
        self, maps: Maps, function: Callable[[Key, Array], Array], *, signed: bool = False
    ) -> Maps:
        """Give each plane new values on the same grid."""

        def one(key: Key) -> Plane:
            return maps[key].with_values(function(key, maps[key].values))

        return maps.with_planes(dict(zip(maps, self.each(one, maps), strict=True)), signed=signed)


class Stage(Settings):
    """One choice for one slot. Its fields are its parameters; its docstring is shown to users."""

    slot: ClassVar[str]
    kind: ClassVar[str]
    """Its name in presets and ``--set``. A class without one of its own is only a base."""
    title: ClassVar[str] = ""
    equation: ClassVar[str] = ""
    """In matplotlib's mathtext, without dollar signs; one equation a line."""
    source: ClassVar[str] = ""
    order: ClassVar[int] = 100
    """Place in the dropdown. A slot that must change moves to the first choice that fits."""
    needs: ClassVar[tuple[Trait, ...]] = ()
    provides: ClassVar[tuple[Trait, ...]] = ()
    passes_on: ClassVar[tuple[Trait, ...]] = ()
    """Traits that would end here, but that its output has whenever its input does."""
    keeps_layout: ClassVar[bool] = True
    """Whether its output has the keys and grids of its input."""

    def __call__(self, maps: Maps, context: Context) -> Maps:
        """A pure function of its arguments. A colour stage gets no planes, only the picture."""
        raise NotImplementedError(f"{type(self).__name__} must define __call__(maps, context)")

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def refusal(cls, traits: frozenset[Trait]) -> str | None:
        """Why it cannot take maps with these traits; None if it can."""
        return next((f"needs {need.lacking}" for need in cls.needs if need not in traits), None)

    @classmethod
    def traits_after(cls, traits: frozenset[Trait]) -> frozenset[Trait]:
        lasting = ("pipeline", "layout") if cls.keeps_layout else ("pipeline",)
        kept = (trait for trait in traits if trait.of in lasting or trait in cls.passes_on)
        return frozenset((*kept, *cls.provides))

    def fingerprint(self) -> object:
        """Its part of a cache key. A stage that reads a file adds that file's state."""
        return type(self), self.model_dump_json()

    def files_read(self) -> list[Path]:
        """What it reads from disk, which no output may replace."""
        return []

    def footprints(self, key: Key, plane: Plane) -> dict[str, Plane]:
        """The named kernels or windows behind one of its planes, as `Plane.centred`.

        An L1 stage names its kernel ``filter``; an L2 stage has ``centre`` and ``surround``.
        """
        return {}


class Pointwise(Stage):
    """A stage that maps each value on its own. The window draws its curve."""

    def response(self, key: Key, values: Array) -> Array:
        """The float32 output for a 2-D array of one plane's values."""
        raise NotImplementedError(f"{type(self).__name__} must define response(key, values)")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        return context.per_plane(maps, self.response, signed=SIGNED in self.provides)


class ReadOut(Stage):
    """Combines maps into `RESULT`, at any resolution, beside any ingredients worth a look.

    One that provides ``PERCEIVED`` gives `RESULT` alone for a grey image, or channels ``red``,
    ``green`` and ``blue``, at the working size.
    """

    slot = "readout"
    provides: ClassVar[tuple[Trait, ...]] = (SALIENCY,)
    keeps_layout = False
    output_title: ClassVar[str] = "Saliency"
    """What captions call the result."""
    apportioning: ClassVar[str] = (
        "This read-out is not a sum, so its value is shared out in proportion to the size of "
        "each map's value at this point."
    )
    """Tells users how `contributions` shares the value out."""

    def contributions(
        self, maps: Maps, output: Maps, context: Context, x: float, y: float
    ) -> dict[Key, float]:
        """Each input map's part of the output at a point. The parts add up to that value."""
        total = output[RESULT].at(x, y) if RESULT in output else 0.0
        return shared_out(total, {key: abs(plane.at(x, y)) for key, plane in maps.items()})


def shared_out(total: float, sizes: Mapping[Item, float]) -> dict[Item, float]:
    """Parts of a total in proportion to the sizes, or equal ones if those are all zero."""
    whole = sum(sizes.values())
    return {
        name: total * (size / whole if whole else 1 / len(sizes)) for name, size in sizes.items()
    }
