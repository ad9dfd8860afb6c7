"""Workspaces: everything that the window shows, as TOML tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from salgui.errors import SalguiError
from salgui.files.atomic import write_text
from salgui.files.documents import document_text, naming, parse_document, read_text

VERSION = 1
WORKSPACE_SUFFIX = ".salgui"

Tables = Mapping[str, Mapping[str, Any]]


def save_workspace(tables: Tables, path: Path) -> None:
    """An image in or under the file's folder is named from there, so that the folder can move."""
    folder, image = path.resolve().parent, _image_path(tables)
    if image is not None and image.is_relative_to(folder):
        tables = _with_image_path(tables, image.relative_to(folder))
    write_text(path, document_text(tables, "workspace", VERSION), [image])


def load_workspace(path: Path) -> Tables:
    with naming(path):
        tables = parse_document(read_text(path), "workspace", VERSION)
        for name, table in tables.items():
            if not isinstance(table, dict):
                raise SalguiError(f"{name[:40]!r} must be a table")
    image = _image_path(tables)
    return tables if image is None else _with_image_path(tables, path.resolve().parent / image)


def _image_path(tables: Tables) -> Path | None:
    named = tables.get("image", {}).get("path")
    return Path(named) if isinstance(named, str) and named else None


def _with_image_path(tables: Tables, path: Path) -> Tables:
    return {**tables, "image": {**tables["image"], "path": path.as_posix()}}
