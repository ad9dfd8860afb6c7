"""Many inputs at once: finding them, naming their outputs, and sharing the cores."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from salgui.engine.engine import Engine
from salgui.engine.pipeline import Pipeline
from salgui.engine.result import Result
from salgui.engine.threads import CORES, Spread
from salgui.errors import SalguiError
from salgui.files.images import image_shape, images_in, read_picture

# Images in work together hold no more pixels than this, unless one alone does.
_PIXELS_AT_ONCE = 100_000_000


def listed(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the images in the folders named, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        inside = images_in(path) if path.is_dir() else [path]
        if not inside:
            raise SalguiError(f"{path}: there are no images in this folder")
        for each in inside:
            found.setdefault(os.path.abspath(each), each)  # noqa: PTH100
    return list(found.values())


def output_paths(
    suffixes: Mapping[Path, str], folder: Path, tag: str, spared: Iterable[Path] = ()
) -> list[Path]:
    """For each source, a file with its suffix that is no source, output or ``spared`` file.

    It has the source's name. Sources that share a name get their type or their folder's name
    as well. An output that lies beside its source gets ``tag``, to spare the files there.
    """
    sources, here = list(suffixes), folder.resolve()
    parents = [source.parent.resolve() for source in sources]
    stems = Counter(source.stem.casefold() for source in sources)
    siblings = Counter(zip(parents, (source.stem.casefold() for source in sources), strict=True))
    taken = set(map(_identity, [*sources, *spared]))
    outputs = []
    for source, parent in zip(sources, parents, strict=True):
        beside = siblings[parent, source.stem.casefold()]
        parts = (
            parent.name if stems[source.stem.casefold()] > beside else "",
            source.stem,
            source.suffix[1:] if beside > 1 else "",
            tag if parent == here else "",
        )
        stem = "_".join(part for part in parts if part)
        name, number = stem + suffixes[source], 1
        while _identity(folder / name) in taken:
            number += 1
            name = f"{stem}_{number}{suffixes[source]}"
        taken.add(_identity(folder / name))
        outputs.append(folder / name)
    return outputs


def run_each(
    sources: Sequence[Path],
    pipeline: Pipeline,
    use: Callable[[Path, Result], None],
    ended: Callable[[SalguiError | None], None],
) -> None:
    """Run each image and hand its result to ``use``, on several threads.

    An image that fails does not stop the others. ``ended`` hears of each, one at a time.
    """
    workers = min(CORES, len(sources), max(1, _PIXELS_AT_ONCE // _most_pixels(sources)))
    engine = Engine(cache_bytes=0, threads=CORES // max(workers, 1))
    cancel, reporting = threading.Event(), threading.Lock()

    def one(source: Path) -> None:
        problem = None
        try:
            use(source, engine.run(read_picture(source), pipeline, cancel))
        except SalguiError as error:
            problem = about(source, error)
        except BaseException:
            cancel.set()
            raise
        with reporting:
            ended(problem)

    Spread(workers, cancel)(one, sources)


def about(source: Path, error: SalguiError) -> SalguiError:
    """The error, beginning with the name of the input that it befell."""
    return error if str(error).startswith(f"{source}: ") else SalguiError(f"{source}: {error}")


def _identity(path: Path) -> str:
    """Links are followed, and letter case is ignored as some disks ignore it."""
    return os.path.realpath(path).casefold()


def _most_pixels(sources: Sequence[Path]) -> int:
    """The size of the image with the largest file, which is near enough the largest."""
    with suppress(SalguiError, ValueError):
        files = filter(Path.is_file, sources)
        height, width = image_shape(max(files, key=lambda path: path.stat().st_size))
        return height * width
    return 1
