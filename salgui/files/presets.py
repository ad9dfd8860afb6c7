"""Presets: pipelines stored as TOML, in a file of their own or inside an exported PNG."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from salgui.engine.pipeline import Pipeline
from salgui.errors import SalguiError, unknown
from salgui.files.atomic import write_text
from salgui.files.documents import document_text, naming, parse_document, read_text

VERSION = 1
_PNG_KEYWORD = "salgui-preset"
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
    """A pipeline from a built-in name, a preset file or a PNG that salgui exported."""
    if isinstance(preset, Pipeline):
        return preset
    if isinstance(preset, str) and preset.strip().casefold() in preset_names():
        return _built_in(preset.strip().casefold())
    path = Path(preset)
    with naming(path):
        if path.suffix.casefold() == ".png":
            return parse_preset(_text_in_png(path), path.stem)
        if path.suffix or path.is_file():
            return parse_preset(read_text(path), path.stem)
    raise unknown("preset", preset, (*preset_names(), "or a .toml file"))


def load_presets(presets: PresetLike | Iterable[PresetLike]) -> list[Pipeline]:
    """From one preset or several."""
    return list(map(load_preset, [presets] if isinstance(presets, PresetLike) else presets))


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


def png_text_of(pipeline: Pipeline) -> dict[str, str]:
    """The text entries with which a PNG carries its settings."""
    return {_PNG_KEYWORD: preset_text(pipeline).encode(errors="replace").decode()}


def _text_in_png(path: Path) -> str:
    from PIL.PngImagePlugin import PngImageFile

    with path.open("rb") as file:
        try:
            entries = PngImageFile(file).info
        except (SyntaxError, ValueError):
            raise SalguiError("not a PNG file, or a damaged one") from None
    if _PNG_KEYWORD not in entries:
        raise SalguiError("this PNG carries no settings; only those exported by salgui do")
    return str(entries[_PNG_KEYWORD])


@cache
def _built_in(name: str) -> Pipeline:
    return load_preset(_BUILT_IN / f"{name}.toml")
