"""``salgui run``."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from salgui.cli.options import PluginOption, PresetOption, SetOption, pipeline_from
from salgui.cli.terminal import complain, note, progress
from salgui.errors import SalguiError, unknown

if TYPE_CHECKING:
    from salgui.engine.pipeline import Pipeline
    from salgui.engine.result import Result

    Save = Callable[[Result, Path], None]


def command(
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE...", help="Images, folders of images, or videos.")
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE_OR_FOLDER",
            help="A .png, .tif, .npy or .mat file for one image; a folder for any number.",
        ),
    ],
    preset: PresetOption = None,
    settings: SetOption = None,
    plugins: PluginOption = None,
    file_type: Annotated[
        str | None,
        typer.Option("--format", metavar="TYPE", help="The files' type in a folder, such as npy."),
    ] = None,
    layer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Save this layer's raw maps instead, as .npz or .mat."),
    ] = None,
    figure: Annotated[
        str | None,
        typer.Option(
            metavar="VIEW",
            help="Save a figure instead, as .png, .svg or .pdf: result, overview, or a layer.",
        ),
    ] = None,
    channel: Annotated[
        str | None, typer.Option(metavar="NAME", help="In a layer's figure, only this channel.")
    ] = None,
    map_label: Annotated[
        str | None,
        typer.Option("--map", metavar="LABEL", help="In a layer's figure, only this map."),
    ] = None,
) -> None:
    """Run a model on images or videos and save the results."""
    from salgui.files.batch import listed

    pipeline = pipeline_from(preset, settings, plugins)
    suffixes, save = _saver(layer, figure, channel, map_label)
    targets = _targets(listed(images), output, file_type, suffixes, pipeline.name)
    failed = _run_images(targets, pipeline, save)
    if len(targets) > 1:
        note(f"Saved {len(targets) - failed} of {len(targets)} results in {output}")
    raise typer.Exit(1 if failed else 0)


def _saver(
    layer: str | None, figure: str | None, channel: str | None, map_label: str | None
) -> "tuple[tuple[str, ...], Save]":
    """The file types on offer, the usual one first, and what writes them."""
    from salgui.files import figures, plates, results
    from salgui.stage import SLOTS

    if figure is not None:
        if layer is not None:
            raise SalguiError("give --layer or --figure, not both")
        plates.check_view(figure, channel or map_label)
        return figures.FIGURE_SUFFIXES, lambda result, path: plates.save_view(
            result, path, figure, channel=channel, map=map_label
        )
    if channel or map_label:
        raise SalguiError("--channel and --map need a layer's figure, such as --figure l3")
    if layer is None:
        return results.RESULT_SUFFIXES, results.save_result
    if layer.casefold() not in SLOTS:
        raise unknown("layer", layer, SLOTS)
    return results.LAYER_SUFFIXES, lambda result, path: results.save_layer(result, layer, path)


def _targets(
    sources: list[Path], output: str, file_type: str | None, suffixes: tuple[str, ...], name: str
) -> dict[Path, Path]:
    """Each source's output file."""
    from salgui.files.atomic import refuse_inputs, suffix_among
    from salgui.files.batch import output_paths

    path = Path(output)
    suffix = "." + (file_type or suffixes[0]).lstrip(".").casefold()
    if suffix not in suffixes:
        raise unknown("format", file_type, (each[1:] for each in suffixes))
    looks_like_file = re.fullmatch(r"\.[a-z][a-z]\w{1,2}", path.suffix.casefold())
    if path.is_dir() or output.endswith(("/", os.sep)) or not looks_like_file:
        if path.exists() and not path.is_dir():
            raise SalguiError(f"{path} is not a folder")
        tag = "-".join(re.findall(r"\w+", name))[:40] or "result"
        return dict(zip(sources, output_paths(sources, path, suffix, tag), strict=True))
    if len(sources) > 1:
        raise SalguiError(f"{len(sources)} inputs cannot go into one file; give -o a folder")
    refuse_inputs(path, sources)
    if suffix_among(path, suffixes)[:4] != suffix[:4] and file_type:
        raise SalguiError(f"--format {file_type} does not match {path}")
    return {sources[0]: path}


def _run_images(targets: dict[Path, Path], pipeline: "Pipeline", save: "Save") -> int:
    """Returns how many failed."""
    from salgui.files.batch import run_each

    outcomes: list[SalguiError | None] = []
    with progress(pipeline.name, len(targets)) as report:

        def ended(problem: SalguiError | None) -> None:
            outcomes.append(problem)
            report(len(outcomes), None)
            if problem:
                complain(str(problem))

        run_each(list(targets), pipeline, lambda path, result: save(result, targets[path]), ended)
    return len(outcomes) - outcomes.count(None)
