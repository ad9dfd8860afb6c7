"""Captioned pictures of one shape, as large as will fit, chosen by click or keys."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from salgui.gui.theme import colours
from salgui.gui.widgets.controls import described
from salgui.gui.widgets.image_view import ARROWS
from salgui.gui.widgets.painting import MIDDLE

_GAP = 6


class Thumbnails(QWidget):
    chosen = Signal(int)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, f"{tip}\nArrow keys move, Enter chooses.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.captions: list[str] = []
        self.images: dict[int, QImage] = {}
        self.current = -1
        self._aspect = 1.0
        self._columns: int | None = None

    def expect(self, captions: Sequence[str], aspect: float, columns: int | None = None) -> None:
        """Lay out empty places, of this width over height, for `put` to fill."""
        self.captions, self._aspect, self._columns = list(captions), aspect, columns
        self.images = {}
        self.update()

    def put(self, index: int, image: QImage) -> None:
        self.images[index] = image
        self.update()

    def box(self, index: int) -> QRectF:
        columns, width = self._fit()
        row, column = divmod(index, columns)
        height = width / self._aspect
        left = (self.width() - columns * (width + _GAP) + _GAP) / 2
        top = _GAP / 2 + row * (height + self.fontMetrics().height() + _GAP)
        return QRectF(left + column * (width + _GAP), top, width, height)

    def _fit(self) -> tuple[int, float]:
        count = max(len(self.captions), 1)

        def width_with(columns: int) -> float:
            height = self.height() / math.ceil(count / columns) - self.fontMetrics().height() - _GAP
            return max(1.0, min(self.width() / columns - _GAP, height * self._aspect))

        columns = self._columns or max(range(1, count + 1), key=width_with)
        return columns, width_with(columns)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, caption in enumerate(self.captions):
                box = self.box(index)
                if index in self.images:
                    painter.drawImage(box, self.images[index])
                else:
                    painter.fillRect(box, QColor(colours().line))
                is_current = index == self.current
                painter.setPen(QPen(QColor(colours().accent if is_current else colours().text), 3))
                if is_current:
                    painter.drawRect(box)
                text = metrics.elidedText(caption, Qt.TextElideMode.ElideRight, int(box.width()))
                below = QRectF(box.bottomLeft(), box.bottomRight() + QPointF(0, metrics.height()))
                painter.drawText(below, MIDDLE, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index in range(len(self.captions)):
            if self.box(index).contains(event.position()):
                self.current = index
                self.update()
                self.chosen.emit(index)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and self.captions:
            right, down = ARROWS[Qt.Key(event.key())]
            self.current = min(
                max(self.current + right + down * self._fit()[0], 0), len(self.captions) - 1
            )
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current >= 0:
            self.chosen.emit(self.current)
        else:
            super().keyPressEvent(event)
