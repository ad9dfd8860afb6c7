"""``salgui stimulus``."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from salgui.cli.options import output_option
from salgui.cli.terminal import print_parameters
from salgui.errors import SalguiError


def command(
    kind: Annotated[
        str | None, typer.Argument(metavar="KIND", help="The display; without one, all are listed.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change a parameter. Repeatable."),
    ] = None,
    output: Annotated[
        Path | None,
        output_option("A .png, .tif, .npy or .mat file; without one, the parameters are listed."),
    ] = None,
) -> None:
    """Draw a generated display to a file, or list the displays."""
    from salgui.files.results import save_array
    from salgui.parameters import plain_name
    from salgui.stimuli.base import stimulus_class, stimulus_classes

    if output is None and not settings and kind is None:
        for name, each in stimulus_classes().items():
            print(f"{name:26}{each.group}: {each.title} (best with {each.preset})")
        return
    chosen = stimulus_class((kind or "").strip().casefold())
    if output is not None:
        pairs = (setting.partition("=")[::2] for setting in settings or ())
        values = {plain_name(name): value for name, value in pairs}
        save_array(chosen.parse(values).draw().picture.pixels, output)
    elif settings:
        raise SalguiError("name the file to write with -o FILE")
    else:
        print(f"{chosen.title} (best with {chosen.preset})")
        declared = chosen.parameters().values()
        print_parameters(
            "", (each if each.allowed else replace(each, default=()) for each in declared)
        )
