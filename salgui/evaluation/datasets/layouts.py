"""The folder layouts of public datasets."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from salgui.errors import SalguiError
from salgui.evaluation.datasets.collecting import Collector
from salgui.evaluation.datasets.folders import images_among
from salgui.evaluation.datasets.model import Dataset, Fixations
from salgui.evaluation.datasets.options import ImportOptions


def toronto(folder: Path, files: Sequence[Path], options: ImportOptions) -> Dataset | None:
    """``origfixdata.mat`` holds a mask for each of ``1.jpg``, ``2.jpg`` and so on."""
    source = _named(files, "origfixdata.mat")
    if source is None:
        return None
    numbered = [p for p in images_among(files) if p.stem.isdecimal() and source.parent in p.parents]
    collector = Collector(_first_folder(numbered, source), options)
    by_number = {int(path.stem): path for path in collector.images}
    with _variable(source, "white") as masks:
        for number, mask in enumerate(masks.ravel(), 1):
            _add_mask(collector, by_number.get(number), mask)
    return collector.dataset(folder, "Toronto", [source])


def osie(folder: Path, files: Sequence[Path], options: ImportOptions) -> Dataset | None:
    """``eye/fixations.mat`` holds each observer's scanpath, counting pixels from 1."""
    source = _named(files, "fixations.mat")
    if source is None:
        return None
    with _variable(source, "fixations") as cells:
        records = {str(r["img"].item()).lower(): r["subjects"] for r in map(_struct, cells.ravel())}
        named = [path for path in images_among(files) if path.name.lower() in records]
        home = _first_folder(named, source)[0].parent
        collector = Collector([p for p in images_among(files) if p.parent == home], options)
        by_name = {path.name.lower(): path for path in collector.images}
        for name, subjects in records.items():
            fixations = _osie_fixations([_struct(cell) for cell in subjects.ravel()])
            if shape := collector.shape_of(by_name.get(name), len(fixations)):
                collector.add(by_name[name], shape, fixations)
    return collector.dataset(folder, "OSIE", [source])


LAYOUTS = (toronto, osie)


def _osie_fixations(subjects: Sequence[Any]) -> Fixations:
    def joined(field: str) -> NDArray[np.float64]:
        return np.concatenate([np.empty(0), *(subject[field].ravel() for subject in subjects)])

    counts = np.array([subject["fix_x"].size for subject in subjects], int)
    observers = np.array([f"s{number:02}" for number in range(1, len(counts) + 1)], str)
    order = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    x, y = joined("fix_x") - 1, joined("fix_y") - 1
    return Fixations(x, y, np.repeat(observers, counts), order, joined("fix_duration"))


def _add_mask(collector: Collector, path: Path | None, mask: NDArray[Any]) -> None:
    # Scanning booleans in the order that they lie in memory is many times faster than nonzero.
    order: Any = "F" if mask.flags.f_contiguous else "C"
    y, x = np.unravel_index(np.flatnonzero(mask.ravel(order) != 0), mask.shape, order)
    shape = collector.shape_of(path, len(x))
    if path is None or shape is None:
        return
    if shape == mask.shape:
        collector.add(path, shape, Fixations(x.astype(float), y.astype(float)))
    else:
        sizes = f"{shape[1]}x{shape[0]}, but its fixation map is {mask.shape[1]}x{mask.shape[0]}"
        collector.refuse(path, f"{path}: the image is {sizes}", len(x))


def _named(files: Sequence[Path], name: str) -> Path | None:
    return next((path for path in files if path.name.lower() == name), None)


def _first_folder(images: Sequence[Path], source: Path) -> list[Path]:
    """The images of one folder: the stimuli's own if it is there, not a folder of results."""
    if not images:
        raise SalguiError(f"found {source} but not its images; choose the folder that holds both")
    usual = ("original image set", "images", "stimuli")
    home = min(images, key=lambda path: path.parent.name.lower() not in usual).parent
    return [path for path in images if path.parent == home]


def _struct(cell: Any) -> Any:
    return cell.ravel()[0] if isinstance(cell, np.ndarray) else cell


@contextmanager
def _variable(path: Path, name: str) -> Iterator[Any]:
    """One variable of a MATLAB file; a file that is not laid out as expected gives one line."""
    from scipy.io import loadmat

    try:
        yield loadmat(path, variable_names=[name])[name]
    except SalguiError:
        raise
    except Exception as error:  # scipy raises a dozen kinds for a damaged file
        problem = f"damaged, or not a MATLAB file (version 7 or older) with the variable {name!r}"
        raise SalguiError(f"{path}: {problem}") from error
