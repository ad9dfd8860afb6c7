"""The argument and options of every command that reads a dataset."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from salgui.evaluation.datasets import ImportOptions


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Reading the dataset")


def _import_options(
    fixations: Annotated[
        Path | None,
        _option("--fixations", "FILE", "A fixation table, or a folder of them."),
    ] = None,
    drop_first: Annotated[
        int, _option("--drop-first", "N", "Drop the first N fixations of each scanpath.")
    ] = 0,
) -> "ImportOptions":
    from salgui.evaluation.datasets import ImportOptions

    return ImportOptions(fixations, drop_first)


def with_import_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading a dataset, as its ``import_options`` keyword."""
    added = inspect.signature(_import_options).parameters
    own = inspect.signature(command).parameters

    @wraps(command)
    def extended(**values: Any) -> None:
        chosen = _import_options(**{name: values.pop(name) for name in added})
        command(**values, import_options=chosen)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*own.values(), *added.values())
        if parameter.name != "import_options"
    ]
    extended.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    extended.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return extended
