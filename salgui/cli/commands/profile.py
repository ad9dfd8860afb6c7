"""``salgui profile``."""

from pathlib import Path
from typing import Annotated

import typer

from salgui.cli.options import PluginOption, SetOption, pipeline_from


def command(
    image: Annotated[Path, typer.Argument(help="The picture.")],
    line: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(metavar="X1 Y1 X2 Y2", help="0-based pixels; by default the middle row."),
    ] = None,
    preset: Annotated[
        str, typer.Option("--preset", "-p", help="A model that gives a perceived image.")
    ] = "ciwam",
    settings: SetOption = None,
    plugins: PluginOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .png, .svg or .pdf file."),
    ] = None,
) -> None:
    """Give the physical and the perceived image along a line, as CSV or a figure."""
    from salgui.engine.perception import line_profile
    from salgui.files.profiles import profile_table, save_profile
    from salgui.files.sheets import csv_text
    from salgui.library import run

    result = run(image, pipeline_from(preset, settings, plugins))
    height, width = result.shape
    x1, y1, x2, y2 = line or (0, height // 2, width - 1, height // 2)
    profile = line_profile(result, (x1, y1), (x2, y2))
    if output is None:
        typer.echo(csv_text(*profile_table(profile)), nl=False)
    else:
        save_profile(profile, output, [image])
