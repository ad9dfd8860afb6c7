"""Each preset through the library, from a decoded 681×511 photograph to the full-size output."""

import salgui
from tests.benchmarks.harness import Row, median_seconds, photographs

TARGETS = {
    "sim": (4, 2),
    "asim": (12, 6),
    "ciwam": (5, 3),
    "itti-koch": (1.5, 1),
    "walther-koch": (3, 2),
    "gbvs": (2.5, 1.5),
    "malik-perona": (30, 15),
    "sim-gt": (30, 15),
    "learned": (30, 15),
}


def _read_all(pixels):
    result = salgui.run(pixels, "sim")
    return result.output, [p.values for maps in result.layers.values() for p in maps.values()]


def rows(names):
    for preset in names or TARGETS:
        seconds = median_seconds(lambda x, p=preset: salgui.run(x, p).output, photographs(61))
        yield Row(f"`{preset}`", seconds, *TARGETS.get(preset, ()))
        if preset == "sim":
            yield Row("`sim`, and every map read", median_seconds(_read_all, photographs(61)))
