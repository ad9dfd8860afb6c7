"""Opening folders of images with human fixations."""

from pathlib import Path

from salgui.errors import SalguiError
from salgui.evaluation.datasets.folders import files_below
from salgui.evaluation.datasets.layouts import LAYOUTS
from salgui.evaluation.datasets.model import Dataset, Fixations, Item
from salgui.evaluation.datasets.options import ImportOptions

__all__ = ["Dataset", "Fixations", "ImportOptions", "Item", "open_dataset"]


def open_dataset(folder: str | Path, options: ImportOptions | None = None) -> Dataset:
    """Open a public dataset's folder, or a folder of images with a fixation table."""
    folder, options = Path(folder).absolute(), options or ImportOptions()
    files = files_below(folder)
    for layout in LAYOUTS:
        if (dataset := layout(folder, files, options)) is not None:
            return dataset
    raise SalguiError(f"{folder}: no dataset here")
