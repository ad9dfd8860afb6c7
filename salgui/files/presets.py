"""Presets: pipelines stored as TOML."""

from functools import cache
from pathlib import Path

from salgui.engine.pipeline import Pipeline
from salgui.errors import unknown
from salgui.files.atomic import write_text
from salgui.files.documents import document_text, naming, parse_document, read_text

VERSION = 1
_BUILT_IN = Path(__file__).parents[1] / "presets"
# The order of the manual's first table; any others follow by name.
_FIRST = (
    *("sim", "asim", "sim-gt", "learned", "learned-centre", "itti-koch", "walther-koch", "gbvs"),
    *("ciwam", "biwam", "hmax", "malik-perona", "sfc", "centre"),
)

PresetLike = str | Path | Pipeline


@cache
def preset_names() -> tuple[str, ...]:
    """The built-in presets."""
    found = {path.stem for path in _BUILT_IN.glob("*.toml")}
    return (*(name for name in _FIRST if name in found), *sorted(found.difference(_FIRST)))


def load_preset(preset: PresetLike) -> Pipeline:
    """A pipeline from a built-in name or a file."""
    if isinstance(preset, Pipeline):
        return preset
    if isinstance(preset, str) and preset.strip().casefold() in preset_names():
        return _built_in(preset.strip().casefold())
    path = Path(preset)
    with naming(path):
        if path.suffix or path.is_file():
            return parse_preset(read_text(path), path.stem)
    raise unknown("preset", preset, (*preset_names(), "or a .toml file"))


def save_preset(pipeline: Pipeline, path: str | Path) -> None:
    """Write every setting, named after the file."""
    about = {"name": Path(path).stem, "description": ""}
    write_text(path, document_text(pipeline.to_dict() | about, "preset", VERSION))


def parse_preset(text: str, name: str = "custom") -> Pipeline:
    data = parse_document(text, "preset", VERSION)
    named = any(entry.casefold() == "name" for entry in data)
    return Pipeline.from_dict(data if named else {"name": name} | data)


def preset_text(pipeline: Pipeline) -> str:
    return document_text(pipeline.to_dict(), "preset", VERSION)


@cache
def _built_in(name: str) -> Pipeline:
    return load_preset(_BUILT_IN / f"{name}.toml")
