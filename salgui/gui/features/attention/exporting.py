"""Saving the scanpath from the window."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from salgui.attention.settings import Attention
from salgui.gui.cells import Cell
from salgui.gui.dialogs import ask_save
from salgui.gui.widgets.controls import add_action
from salgui.gui.window import Window

_KINDS = (
    ("Attention as &GIF…", "The animation, in slow motion", "GIF (*.gif)"),
    ("Attention as MP&4…", "The animation, in slow motion", "MP4 (*.mp4)"),
    (
        "Scanpath figure…",
        "The scanpath and the membrane traces",
        "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)",
    ),
    ("Scanpath table…", "Each shift's place, time and feature", "CSV (*.csv)"),
)


class Exporter:
    def __init__(self, window: Window, settings: Cell[Attention]) -> None:
        self._window, self._settings = window, settings

    def fill(self, menu: QMenu) -> None:
        for text, tip, filters in _KINDS:
            add_action(menu, text, tip, partial(self._ask, text, filters))

    def _ask(self, text: str, filters: str) -> None:
        name = f"{Path(self._window.state.picture.name).stem}-scanpath"
        ask_save(self._window, text.replace("&", "").rstrip("…"), filters, name, self._save)

    def _save(self, path: Path) -> None:
        state, settings = self._window.state, self._settings.value
        picture, pipeline = state.picture, state.pipeline.value
        # A worker of its own, or a later export would take the place of one that is waiting.
        worker = state.worker(f"Saving {path.name}")

        def save(cancel: threading.Event) -> None:
            from salgui.attention.exports import save_scanpath
            from salgui.attention.scanpath import attend

            scanpath = attend(state.engine.run(picture, pipeline, cancel), settings, cancel=cancel)
            save_scanpath(scanpath, path, progress=worker.progressed.emit, cancel=cancel)

        worker.submit(save, lambda _: state.say(f"Saved {path}"))
