"""A widget as a PNG, SVG or PDF, for a view that draws no figure of its own."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QScrollArea, QWidget

from salgui.engine.pipeline import Pipeline
from salgui.files.atomic import Inputs, atomic_file, suffix_among
from salgui.files.figures import FIGURE_SUFFIXES
from salgui.files.presets import png_text_of
from salgui.files.results import save_array
from salgui.gui.images import pixels_of

_PIXEL_DENSITY = 2


def rendered(widget: QWidget, path: Path, pipeline: Pipeline, inputs: Inputs) -> Callable[[], None]:
    """Paint the widget now. The function returned writes the file, on any thread."""
    suffix = suffix_among(path, FIGURE_SUFFIXES)
    if isinstance(widget, QScrollArea):
        widget = widget.widget() or widget
    if suffix == ".png":
        image = QImage(widget.size() * _PIXEL_DENSITY, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PIXEL_DENSITY)
        _paint(widget, image)
        return lambda: save_array(pixels_of(image)[..., :3], path, inputs, png_text_of(pipeline))

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    _paint(widget, _svg(widget, buffer) if suffix == ".svg" else _pdf(widget, buffer))
    data = buffer.data().data()

    def write() -> None:
        with atomic_file(path, inputs) as file:
            file.write(data)

    return write


def _svg(widget: QWidget, buffer: QBuffer) -> QPaintDevice:
    from PySide6.QtSvg import QSvgGenerator

    drawing = QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(widget.logicalDpiX())
    drawing.setSize(widget.size())
    drawing.setViewBox(widget.rect())
    return drawing


def _pdf(widget: QWidget, buffer: QBuffer) -> QPaintDevice:
    document = QPdfWriter(buffer)
    document.setResolution(widget.logicalDpiX())
    inches = QSizeF(widget.size()) / widget.logicalDpiX()
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
    document.setPageMargins(QMarginsF())
    return document


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(widget.rect(), widget.window().palette().window())
        widget.render(painter, QPoint())
