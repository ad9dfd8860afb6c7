"""Saving the scanpath from the window."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from salgui.attention.settings import Attention
from salgui.gui.cells import Cell
from salgui.gui.dialogs import ask_save
from salgui.gui.widgets.controls import add_action
from salgui.gui.window import Window
from salgui.gui.writing import Writer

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


class ScanpathExporter:
    def __init__(self, window: Window, settings: Cell[Attention]) -> None:
        self._window, self._settings = window, settings
        self.writer = Writer(window, "Saving")

    def fill(self, menu: QMenu) -> None:
        for text, tip, filters in _KINDS:
            add_action(menu, text, tip, partial(self._ask, text, filters))

    def _ask(self, text: str, filters: str) -> None:
        name = f"{Path(self._window.state.picture.name).stem}-scanpath"
        ask_save(self._window, text.replace("&", "").rstrip("…"), filters, name, self._save)

    def _save(self, path: Path) -> None:
        state, settings = self._window.state, self._settings.value
        picture, pipeline = state.picture, state.pipeline.value

        def save() -> None:
            from salgui.attention.scanpath import attend

            attend(state.engine.run(picture, pipeline), settings).save(path)

        self.writer.submit(save, f"Saved {path}")
