"""``salgui compare``."""

from pathlib import Path
from typing import Annotated

import typer

from salgui.cli.options import PluginOption, SetOption, pipeline_from


def command(
    image: Annotated[Path, typer.Argument(help="The picture.")],
    a: Annotated[str, typer.Argument(help="Pipeline A: a preset's name or file.")],
    b: Annotated[str, typer.Argument(help="Pipeline B, which --set changes.")],
    settings: SetOption = None,
    layer: Annotated[str, typer.Option(help="output, or a layer such as l3.")] = "output",
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Save a figure: .png, .svg or .pdf.")
    ] = None,
    plugins: PluginOption = None,
) -> None:
    """List the settings in which two pipelines differ, and draw their results side by side."""
    from salgui.engine.comparison import differing_settings
    from salgui.files.comparisons import comparison_figure
    from salgui.files.figures import save_figure
    from salgui.files.images import read_picture
    from salgui.files.presets import png_text_of
    from salgui.files.sheets import csv_text
    from salgui.library import run

    first, second = pipeline_from(a, None, plugins), pipeline_from(b, settings)
    picture = read_picture(image)
    if output is not None:
        figure = comparison_figure(run(picture, first), run(picture, second), layer.casefold())
        save_figure(figure, output, (image, Path(a), Path(b)), png_text_of(second))
    typer.echo(csv_text(("setting", "a", "b"), differing_settings(first, second)), nl=False)
