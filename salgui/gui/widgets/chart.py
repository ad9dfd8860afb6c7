"""Small plots on linear axes, painted in the theme's colours."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from salgui.gui.theme import colours
from salgui.gui.widgets.controls import described
from salgui.gui.widgets.painting import LEFT, MIDDLE, RIGHT, number, polyline, smaller
from salgui.maps import Array

_ELIDED = Qt.TextElideMode.ElideRight


class Axis(NamedTuple):
    label: str = ""
    low: float = 0.0
    high: float = 1.0
    ticked: bool = True

    def ticks(self, most: int) -> list[float]:
        """Round values, no more than about ``most``."""
        least = (self.high - self.low) / max(most, 2)
        if not self.ticked or not least > 0:
            return []
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(n * decade for n in (1, 2, 5, 10) if n * decade >= least)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [n * step for n in range(first, last + 1)]


class Frame(NamedTuple):
    """Where a plot's values fall on the widget."""

    box: QRectF
    across: Axis
    up: Axis

    def x(self, value: float | Array) -> Array:
        share = np.subtract(value, self.across.low) / (self.across.high - self.across.low)
        return np.asarray(self.box.left() + share * self.box.width())

    def y(self, value: float | Array) -> Array:
        share = np.subtract(value, self.up.low) / (self.up.high - self.up.low)
        return np.asarray(self.box.bottom() - share * self.box.height())

    def at(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.x(x)), float(self.y(y)))


class Chart(QWidget):
    """A title, a grid and two axes. A subclass sets the axes and paints in `draw`."""

    def __init__(self, title: str, tip: str, across: Axis, up: Axis) -> None:
        super().__init__()
        described(self, title, tip)
        self.title, self.across, self.up = title, across, up
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 110)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        left = line * (0.6 + 1.6 * self.up.ticked + 0.9 * bool(self.up.label))
        box = QRectF(self.rect()).adjusted(left, 1.5 * line, -0.7 * line, -2.1 * line)
        frame = Frame(box, self.across, self.up)
        with QPainter(self) as painter:
            title = self.fontMetrics().elidedText(self.title, _ELIDED, self.width() - 8)
            painter.drawText(QRectF(4, 0, self.width(), line), LEFT, title)
            painter.setFont(smaller(self.font()))
            self._draw_axes(painter, frame, line)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, frame)

    def _draw_axes(self, painter: QPainter, frame: Frame, line: int) -> None:
        box, look = frame.box, colours()
        across = [(v, float(frame.x(v))) for v in self.across.ticks(int(box.width() / line / 3))]
        up = [(v, float(frame.y(v))) for v in self.up.ticks(int(box.height() / line / 1.8))]
        painter.setPen(QColor(look.field))
        for _, x in across:
            painter.drawLine(QPointF(x, box.top()), QPointF(x, box.bottom()))
        for _, y in up:
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
        painter.setPen(QColor(look.line))
        painter.drawRect(box)
        painter.setPen(QColor(look.faint))
        for value, x in across:
            painter.drawText(QRectF(x - 40, box.bottom() + 1, 80, line), MIDDLE, number(value))
        for value, y in up:
            painter.drawText(QRectF(0, y - line / 2, box.left() - 4, line), RIGHT, number(value))

        def write(place: QRectF, text: str) -> None:
            shown = painter.fontMetrics().elidedText(text, _ELIDED, int(place.width()))
            painter.drawText(place, MIDDLE, shown)

        write(QRectF(0, box.bottom() + line, self.width(), line), self.across.label)
        painter.rotate(-90)
        write(QRectF(-box.bottom(), 0, box.height(), line), self.up.label)
        painter.rotate(90)


class Line(NamedTuple):
    name: str
    x: Array
    y: Array
    series: int | None = None
    """Which of the theme's colours; None is grey."""
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def pen(self) -> QPen:
        return QPen(series_colour(self.series), 1.8, self.style)


def series_colour(series: int | None) -> QColor:
    look = colours()
    return QColor(look.faint if series is None else look.series[series % len(look.series)])


class LineChart(Chart):
    """Curves, with their legend at the lower right."""

    lines: Sequence[Line] = ()

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for line in self.lines:
            painter.setPen(line.pen())
            painter.drawPolyline(polyline(frame.x(line.x), frame.y(line.y)))
        metrics, box = painter.fontMetrics(), frame.box
        if len(self.lines) * metrics.height() > 0.6 * box.height():
            return  # A legend would hide the curves.
        for place, line in enumerate(reversed(self.lines), 1):
            y = box.bottom() - place * metrics.height() + metrics.height() / 2 - 3
            painter.setPen(line.pen())
            painter.drawLine(QPointF(box.right() - 24, y), QPointF(box.right() - 6, y))
            painter.setPen(QColor(colours().text))
            name = metrics.elidedText(line.name, _ELIDED, int(box.width() / 2))
            painter.drawText(QRectF(box.left(), y - 20, box.width() - 29, 40), RIGHT, name)
