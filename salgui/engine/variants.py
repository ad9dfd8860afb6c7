"""Running one picture through many variants of a pipeline."""

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from salgui.engine.cache import CacheKey
from salgui.engine.engine import Engine, Kept
from salgui.engine.pipeline import Pipeline
from salgui.engine.result import Result
from salgui.engine.threads import CORES
from salgui.maps import Maps
from salgui.picture import Picture


def in_sharing_order(pipelines: Mapping[str, Pipeline]) -> list[str]:
    """Names, ordered so that pipelines with the same upper layers run one after another."""

    def layers(name: str) -> tuple[int, list[str]]:
        pipeline = pipelines[name]
        return pipeline.options.working_size, [repr(stage) for stage in pipeline.stages.values()]

    return sorted(pipelines, key=layers)


class VariantEngine(Engine):
    """Remembers the previous run only, however large. It serves one thread."""

    def __init__(self, threads: int = CORES) -> None:
        super().__init__(cache_bytes=0, threads=threads)
        self._previous: dict[Hashable, Any] = {}
        self._current: dict[Hashable, Any] = {}

    def run(
        self,
        picture: Picture,
        pipeline: Pipeline,
        cancel: threading.Event | None = None,
        until: str = "finish",
    ) -> Result:
        self._previous, self._current = self._current, {}
        return super().run(picture, pipeline, cancel, until)

    def _remembered(
        self, key: CacheKey, compute: Callable[[], Kept], unchanged: Maps | None = None
    ) -> Any:
        entry = self._previous.get(key)
        if entry is None:
            # Every layer below differs too, and its memory can be used again at once.
            self._previous.clear()
            entry = super()._remembered(key, compute, unchanged)
        self._current[key] = entry
        return entry
