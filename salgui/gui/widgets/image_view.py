"""An image with layers over it, that zooms and pans in step with others."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from salgui.gui.theme import colours
from salgui.gui.widgets.controls import described
from salgui.gui.widgets.painting import draw_tag, halo_pens
from salgui.maps import Shape

_MAX_ZOOM = 64
_DRAG_PIXELS = 4
_HELP = "Scroll or + and − to zoom, drag or arrow keys to pan, double-click or 0 to fit."
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Layer(NamedTuple):
    image: QImage
    opacity: float = 1.0
    extent: QRectF | None = None
    """Where it lies, in shares of the image's sides; None covers the image."""


class Viewport(QObject):
    """Zoom, centre and pointer, in shares of the image's sides. Views that share one are linked."""

    changed = Signal()
    zoomed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = QPointF(0.5, 0.5)
        self.pointer: QPointF | None = None

    def look(self, zoom: float = 1.0, centre: QPointF | None = None) -> None:
        before, self.zoom = self.zoom, min(max(zoom, 1.0), _MAX_ZOOM)
        if self.zoom != before:
            self.zoomed.emit()
        centre, half = self.centre if centre is None else centre, 0.5 / self.zoom
        self.centre = QPointF(*(min(max(at, half), 1 - half) for at in (centre.x(), centre.y())))
        self.changed.emit()

    def point_at(self, pointer: QPointF | None) -> None:
        self.pointer = pointer
        self.changed.emit()


class Tool:
    """Takes the mouse from a view. Points are in the image's pixels."""

    def press(self, x: float, y: float, event: QMouseEvent) -> bool:
        """True takes this drag; otherwise the view pans or reports a click."""
        return False

    def move(self, x: float, y: float, event: QMouseEvent) -> None:
        pass

    def release(self, x: float, y: float, event: QMouseEvent) -> None:
        pass


class ImageView(QWidget):
    """Points are 0-based pixels of an image of `shape`, whatever size the layers have."""

    clicked = Signal(float, float)

    def __init__(self, name: str, viewport: Viewport | None = None, tip: str = "") -> None:
        super().__init__()
        described(self, name, f"{tip or name}\n{_HELP}")
        self.caption = name
        self.caption_aside = False
        self.notice = ""
        """Shown across the middle, over a dimmed image."""
        self.shape: Shape = 1, 1
        self.layers: list[Layer] = []
        self.overlays: list[Callable[[QPainter, ImageView], object]] = []
        """Each paints in widget coordinates, found with `to_widget`; call ``update`` to redraw."""
        self.tools: list[Tool] = []
        self.viewport = viewport or Viewport(self)
        self.viewport.changed.connect(self.update)
        self._tool: Tool | None = None
        self._pressed: tuple[QPointF, QPointF] | None = None
        self._panned = False
        self._shrunk: tuple[tuple[int, QSize], QImage] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(80, 60)

    def show_layers(self, shape: Shape, *layers: Layer | QImage) -> None:
        self.shape = shape
        self.layers = [each if isinstance(each, Layer) else Layer(each) for each in layers]
        self.update()

    @property
    def magnification(self) -> float:
        """Widget pixels per image pixel."""
        return self.viewport.zoom * min(self.width() / self.shape[1], self.height() / self.shape[0])

    def image_rect(self) -> QRectF:
        width, height = (side * self.magnification for side in self.shape[::-1])
        centre = self.viewport.centre
        left, top = self.width() / 2 - centre.x() * width, self.height() / 2 - centre.y() * height
        return QRectF(left, top, width, height)

    def to_widget(self, x: float, y: float) -> QPointF:
        return self.image_rect().topLeft() + QPointF(x + 0.5, y + 0.5) * self.magnification

    def to_image(self, point: QPointF) -> tuple[float, float]:
        offset = (point - self.image_rect().topLeft()) / self.magnification
        return offset.x() - 0.5, offset.y() - 0.5

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = self.image_rect()
        shown = whole.intersected(QRectF(self.rect()))
        with QPainter(self) as painter:
            painter.setClipRect(shown.toRect())
            for layer in self.layers:
                self._draw_layer(painter, layer, whole)
            painter.setOpacity(1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for overlay in self.overlays if self.layers else ():
                painter.save()
                overlay(painter, self)
                painter.restore()
            self._draw_pointer(painter, whole)
            painter.setClipping(False)
            if self.notice:
                painter.fillRect(shown, QColor(0, 0, 0, 130))
                draw_tag(painter, shown.center(), self.notice, centred=True)
            if self.caption and self.layers:
                draw_tag(painter, self._caption_corner(shown), self.caption)
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.drawRect(shown.adjusted(1, 1, -1, -1))

    def _caption_corner(self, shown: QRectF) -> QPointF:
        """Beside the image if there is room, since its corner may hold a search target."""
        beside = shown.left() - self.fontMetrics().horizontalAdvance(self.caption) - 17
        if self.caption_aside and beside >= 0:
            return QPointF(beside, shown.top())
        return shown.topLeft() + QPointF(5, 5)

    def _draw_layer(self, painter: QPainter, layer: Layer, whole: QRectF) -> None:
        part = layer.extent or QRectF(0, 0, 1, 1)
        target = QRectF(
            whole.left() + part.left() * whole.width(),
            whole.top() + part.top() * whole.height(),
            part.width() * whole.width(),
            part.height() * whole.height(),
        )
        # On whole pixels, an image of the right size is copied rather than resampled.
        target = QRectF(target.toRect())
        image, size = layer.image, (target.size() * self.devicePixelRatioF()).toSize()
        if layer is self.layers[0] and 0 < size.width() < image.width() and size.height():
            # Bilinear drawing would alias; the bottom layer seldom changes, so average it once.
            if self._shrunk is None or self._shrunk[0] != (image.cacheKey(), size):
                smooth = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
                self._shrunk = (image.cacheKey(), size), smooth
            image = self._shrunk[1]
        # Far enough in, the true cells matter more than a smooth look.
        smoothly = target.width() < 3 * image.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smoothly)
        painter.setOpacity(layer.opacity)
        painter.drawImage(target, image)

    def _draw_pointer(self, painter: QPainter, whole: QRectF) -> None:
        pointer = self.viewport.pointer
        if pointer is None or self.underMouse():
            return
        at = whole.topLeft() + QPointF(pointer.x() * whole.width(), pointer.y() * whole.height())
        for pen in halo_pens("white", 1):
            painter.setPen(pen)
            for arm in QPointF(7, 0), QPointF(0, 7):
                painter.drawLine(at - arm, at + arm)

    def _share(self, point: QPointF) -> QPointF:
        whole = self.image_rect()
        offset = point - whole.topLeft()
        return QPointF(offset.x() / whole.width(), offset.y() / whole.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = self.to_image(event.position())
        self._tool = next((tool for tool in self.tools if tool.press(x, y, event)), None)
        if self._tool is None and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._panned = (event.position(), self.viewport.centre), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._tool is not None:
            self._tool.move(*self.to_image(at), event)
        elif self._pressed is not None:
            start, centre = self._pressed
            self._panned |= (at - start).manhattanLength() > _DRAG_PIXELS
            if self._panned:
                self.viewport.look(
                    self.viewport.zoom, centre + self._share(start) - self._share(at)
                )
        self.viewport.point_at(self._share(at) if self.image_rect().contains(at) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._tool is not None:
            self._tool.release(*self.to_image(at), event)
        elif self._pressed is not None and not self._panned and self.image_rect().contains(at):
            self.clicked.emit(*self.to_image(at))
        self._tool = self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._tool is None:
            self._pressed = None
            self.viewport.look()

    def leaveEvent(self, event: QEvent) -> None:
        self.viewport.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        under, before = self._share(event.position()), self.viewport.zoom
        zoom = min(max(before * 1.25 ** (event.angleDelta().y() / 120), 1.0), _MAX_ZOOM)
        self.viewport.look(zoom, under + (self.viewport.centre - under) * (before / zoom))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        zoom, centre = self.viewport.zoom, self.viewport.centre
        if event.text() in ("+", "=", "-", "0"):
            self.viewport.look({"-": zoom / 1.5, "0": 1.0}.get(event.text(), zoom * 1.5))
        elif event.key() in ARROWS:
            step = QPointF(*ARROWS[Qt.Key(event.key())]) * (0.1 / zoom)
            self.viewport.look(zoom, centre + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(*self.to_image(QRectF(self.rect()).center()))
        else:
            super().keyPressEvent(event)
