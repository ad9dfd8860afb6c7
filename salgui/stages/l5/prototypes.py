"""HMAX's S2 and C2 units."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import field_validator

from salgui.maps import Array, Key, Maps, Plane
from salgui.ops.matching import Matcher, single_threaded_products
from salgui.ops.vocabulary import Band, Prototype, Vocabulary, bands_of, read_vocabulary
from salgui.parameters import parameter
from salgui.stage import Context, Each, Stage
from salgui.stages.l3.c1 import POOLED
from salgui.traits import POSITIVE, SCALES, UNIT

BUILT_IN_VOCABULARY = Path(__file__).with_name("vocabulary.npz")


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
    provides = (POSITIVE, UNIT, SCALES)
    keeps_layout = False

    beta: float = parameter(
        1.0, 0.01, 100, label="sharpness β", log=True, help="How fast a match fades with distance."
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
        """``extras["c2"]`` is zero for a prototype that is larger than every band."""
        words = self.words()
        bands = bands_of(maps, words.orientations)
        with single_threaded_products():
            found = context.each(lambda m: self._match(m, bands, context.each), words.matchers)
        c2 = np.zeros(len(words.prototypes), np.float32)
        for numbers, (_, best) in zip(words.matchers.values(), found, strict=True):
            c2[numbers] = best
        c2.flags.writeable = False
        planes = {key: plane for s2, _ in found for key, plane in s2.items()}
        return Maps(planes, maps.shape, extras={"c2": c2})

    def matches(self, prototype: Prototype, maps: Maps, context: Context) -> dict[Key, Plane]:
        """One prototype's S2 map in each band of this stage's input that it fits in."""
        bands = bands_of(maps, len(prototype.patch))
        with single_threaded_products():
            return self._match(Matcher(prototype.patch[None]), bands, context.each)[0]

    def _match(
        self, matcher: Matcher, bands: list[Band], each: Each
    ) -> tuple[dict[Key, Plane], Array]:
        size, bands = matcher.size, [band for band in bands if matcher.fits(band.stack)]
        if not bands:
            return {}, np.zeros(matcher.count)
        by_patch, by_prototype = matcher.nearest([band.stack for band in bands], each)
        planes = {
            Key("match", band.scale, variant=f"{size}×{size}"): band.patches(self.s2(least), size)
            for band, least in zip(bands, by_patch, strict=True)
        }
        return planes, self.s2(by_prototype)
