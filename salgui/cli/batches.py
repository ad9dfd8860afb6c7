"""Running many images under a progress bar."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from salgui.cli.terminal import complain, progress
from salgui.errors import SalguiError

if TYPE_CHECKING:
    from salgui.engine.pipeline import Pipeline
    from salgui.engine.result import Result


def run_images(
    sources: Sequence[Path], pipeline: "Pipeline", use: "Callable[[Path, Result], None]"
) -> int:
    """Hand each result to ``use``. Reports each image that fails, and returns how many did."""
    from salgui.files.batch import run_each

    outcomes: list[SalguiError | None] = []
    with progress(pipeline.name, len(sources)) as report:

        def ended(problem: SalguiError | None) -> None:
            outcomes.append(problem)
            report(len(outcomes), len(sources))
            if problem:
                complain(str(problem))

        run_each(sources, pipeline, use, ended)
    return len(outcomes) - outcomes.count(None)
