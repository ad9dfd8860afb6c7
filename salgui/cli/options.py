"""The options that commands share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from salgui.cli.terminal import note

if TYPE_CHECKING:
    from salgui.engine.pipeline import Pipeline

_PRESET_HELP = "A built-in preset (see `salgui presets`), a preset file or an exported PNG."

PresetOption = Annotated[
    str | None, typer.Option("--preset", "-p", metavar="NAME_OR_FILE", help=_PRESET_HELP)
]
PresetsOption = Annotated[
    list[str] | None,
    typer.Option("--preset", "-p", metavar="NAME_OR_FILE", help=f"{_PRESET_HELP} Repeatable."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Change a stage or a parameter, such as l3=sigmoid or l3.alpha=0.5. Repeatable.",
    ),
]
PluginOption = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="Run a Python file that defines more stages. Repeatable."
    ),
]


def load_plugins(plugins: Iterable[str] | None) -> None:
    from salgui.engine.plugins import load_plugin

    for path in plugins or ():
        load_plugin(path)


def pipeline_from(
    preset: str | None, settings: list[str] | None = None, plugins: list[str] | None = None
) -> "Pipeline":
    """The pipeline that the options ask for. Says which lower layers had to move."""
    from salgui.files.presets import load_preset

    load_plugins(plugins)
    base = load_preset("sim" if preset is None else preset)
    pipeline = base.with_settings(settings) if settings else base
    for move in base.moves_to(pipeline, settings or ()):
        note(move)
    return pipeline
