"""``salgui presets``."""

from typing import TYPE_CHECKING, Annotated

import typer

from salgui.cli.options import PluginOption, SetOption, load_plugins, pipeline_from

if TYPE_CHECKING:
    from collections.abc import Iterable

    from salgui.parameters import Parameter


def command(
    preset: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME_OR_FILE", help="Print this preset in full, as a preset file holds it."
        ),
    ] = None,
    stages: Annotated[
        bool, typer.Option("--stages", help="List every stage and parameter that --set takes.")
    ] = False,
    settings: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """List the presets, print one, or list the stages."""
    from salgui.files.presets import load_preset, preset_names, preset_text

    load_plugins(plugins)
    if stages:
        _print_stages()
    elif preset is not None or settings:
        print(preset_text(pipeline_from(preset, settings)), end="")
    else:
        width = max(map(len, preset_names()))
        for name in preset_names():
            print(f"{name:{width}}  {load_preset(name).description}")


def _print_stages() -> None:
    from salgui.engine.pipeline import Options
    from salgui.engine.registry import stages_for
    from salgui.stage import SLOTS

    print("The whole pipeline")
    _print_parameters("", Options.parameters().values())
    for slot, title in SLOTS.items():
        print(f"\n{title}")
        for stage in stages_for(slot):
            print(f"  {f'{slot}={stage.kind}':30}{stage.title}")
            _print_parameters(f"{slot}.", stage.parameters().values())


def _print_parameters(prefix: str, parameters: "Iterable[Parameter]") -> None:
    for each in parameters:
        default = "" if each.default == () else each.default
        default = str(default).lower() if each.type is bool else default
        allowed = f" ({f'{each.allowed} {each.unit}'.strip()})" if each.allowed else ""
        print(f"    {f'{prefix}{each.name}={default}':27} {each.help}{allowed}")
