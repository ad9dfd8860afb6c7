"""HMAX's S2 and C2 units."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import field_validator

from salgui.maps import Array, Key, Maps, Plane
from salgui.ops.matching import Matcher, single_threaded_products
from salgui.ops.vocabulary import Band, Prototype, Vocabulary, bands_of, read_vocabulary
from salgui.parameters import parameter
from salgui.stage import Context, Each, Stage
from salgui.stages.l3.c1 import POOLED
from salgui.traits import POSITIVE, SCALES, UNIT, Trait

MATCHED = Trait("the matches of prototypes (S2, C2)")
BUILT_IN_VOCABULARY = Path(__file__).with_name("vocabulary.npz")


class Place(NamedTuple):
    """Where a prototype matches best. Lengths are in working pixels."""

    c2: float
    key: Key
    """The S2 map of its size and of the band that it matches in."""
    x: float
    y: float
    side: float
    patch: Array
    """The cells that it matches."""


Matches = tuple[dict[Key, Plane], list[Place]]


@lru_cache(2)
def _vocabulary(path: Path, state: object) -> Vocabulary:
    return read_vocabulary(path)


class Prototypes(Stage):
    """Compares every patch of the maps with a vocabulary of patches cut from other pictures.

    Each map shows the best match (S2) among the prototypes of one size, in one band. Each
    prototype's best match anywhere (C2) makes a vector that describes the whole picture.
    """

    slot = "l5"
    kind = "prototypes"
    title = "Prototypes (S2, C2)"
    equation = (
        r"S2_{P,b}(x, y) = \exp(-\beta\, \Vert C1_b(x, y) - P \Vert^2)"
        "\n"
        r"C2_P = \max_{b,x,y}\, S2_{P,b}(x, y)"
    )
    source = "Serre, Wolf, Bileschi, Riesenhuber & Poggio 2007; thesis eq. 2.12-2.14"
    needs = (POOLED,)
    provides = (POSITIVE, UNIT, SCALES, MATCHED)
    keeps_layout = False

    beta: float = parameter(
        0.25, 0.01, 100, label="sharpness β", log=True, help="How fast a match fades with distance."
    )
    vocabulary: str = parameter(
        "", help="A file from `salgui vocabulary`; empty for the one cut from the sample pictures."
    )

    @field_validator("vocabulary")
    @classmethod
    def _absolute(cls, path: str) -> str:
        # A saved preset must find the file from any folder.
        return str(Path(path).expanduser().absolute()) if path else ""

    @property
    def path(self) -> Path:
        return Path(self.vocabulary or BUILT_IN_VOCABULARY)

    def fingerprint(self) -> object:
        return super().fingerprint(), self._file_state()

    def _file_state(self) -> object:
        with suppress(OSError, ValueError):
            status = self.path.stat()
            return status.st_mtime_ns, status.st_size, status.st_ino
        return None

    def words(self) -> Vocabulary:
        return _vocabulary(self.path, self._file_state())

    def s2(self, distances: Array) -> Array:
        return np.exp(-self.beta * distances)

    def __call__(self, maps: Maps, context: Context) -> Maps:
        """The extras are ``c2`` and ``places``. A prototype that fits nowhere has 0 and none."""
        words = self.words()
        bands = bands_of(maps, words.orientations)
        with single_threaded_products():
            found = context.each(lambda m: self._match(m, bands, context.each), words.matchers)
        c2 = np.zeros(len(words.prototypes), np.float32)
        for numbers, (_, places) in zip(words.matchers.values(), found, strict=True):
            c2[numbers] = [place.c2 for place in places] or 0
        c2.flags.writeable = False
        planes = {key: plane for s2, _ in found for key, plane in s2.items()}
        extras = {"c2": c2, "places": [place for _, places in found for place in places]}
        return Maps(planes, maps.shape, extras=extras)

    def matches(self, prototype: Prototype, maps: Maps, each: Each) -> Matches:
        """One prototype's S2 maps over this stage's input, and its best place if it fits."""
        bands = bands_of(maps, len(prototype.patch))
        with single_threaded_products():
            return self._match(Matcher(prototype.patch[None]), bands, each)

    def _match(self, matcher: Matcher, bands: list[Band], each: Each) -> Matches:
        size, bands = matcher.size, [band for band in bands if matcher.fits(band.stack)]
        if not bands:
            return {}, []
        by_patch, least, patches = matcher.nearest([band.stack for band in bands], each)
        keys = [Key("match", band.scale, variant=f"{size}×{size}") for band in bands]
        planes = [band.patches(self.s2(d), size) for band, d in zip(bands, by_patch, strict=True)]
        places = []
        for c2, (index, row, column) in zip(self.s2(least).tolist(), patches.tolist(), strict=True):
            band = bands[index]
            x, y = band.middle(row, column, size)
            patch = band.stack[:, row : row + size, column : column + size]
            places.append(Place(c2, keys[index], x, y, (size + 1) * band.grid.step[0], patch))
        return dict(zip(keys, planes, strict=True)), places
