"""Finding images and other files below a dataset's folder."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from salgui.errors import SalguiError

MAX_FILES = 200_000
MAX_DEPTH = 4
_IMAGE_SUFFIXES = {
    *(".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif"),
    *(".heic", ".heif", ".ppm", ".pgm"),
}


def files_below(folder: Path) -> list[Path]:
    """Every file down to `MAX_DEPTH` folders deep, but for hidden ones and programs' litter."""
    found: list[Path] = []
    for root, folders, names in os.walk(folder, followlinks=True):
        here = Path(root)
        too_deep = len(here.parts) - len(folder.parts) >= MAX_DEPTH
        folders[:] = [] if too_deep else sorted(filter(_is_visible, folders))
        found += [here / name for name in sorted(filter(_is_visible, names), key=natural_order)]
        if len(found) > MAX_FILES:
            raise SalguiError(f"{folder} holds over {MAX_FILES:,} files; choose the dataset's own")
    return found


def images_among(files: Iterable[Path]) -> list[Path]:
    return [path for path in files if path.suffix.lower() in _IMAGE_SUFFIXES]


def natural_order(name: str) -> list[str]:
    """A sort key that puts 2.jpg before 10.jpg."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))
