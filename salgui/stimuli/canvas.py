"""A display of the user's own bars and discs."""

import colorsys
import json
import math
from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator

from salgui.errors import SalguiError
from salgui.maps import Array
from salgui.parameters import Settings, parameter
from salgui.picture import Picture
from salgui.stimuli.base import Display, Stimulus

WIDTH, HEIGHT = 640, 480
MAX_SHAPES = 200


class Figure(Settings):
    """A bar or a disc."""

    form: Literal["bar", "disc"] = parameter("bar", help="The kind of shape.")
    x: float = parameter(WIDTH / 2, 0, WIDTH - 1, unit="px", help="Of its centre, from the left.")
    y: float = parameter(HEIGHT / 2, 0, HEIGHT - 1, unit="px", help="Of its centre, from the top.")
    length: float = parameter(
        48.0, 2, 400, unit="px", log=True, help="A bar's length, or a disc's diameter."
    )
    width: float = parameter(14.0, 1, 200, unit="px", log=True, help="A bar's thickness.")
    angle: float = parameter(90.0, 0, 180, unit="°", help="Anticlockwise from horizontal.")
    hue: float = parameter(120.0, 0, 360, unit="°", help="0 is red, 120 green and 240 blue.")
    saturation: float = parameter(0.9, 0, 1, help="0 is grey.")
    brightness: float = parameter(0.9, 0, 1, help="0 is black.")

    @property
    def rgb(self) -> tuple[float, float, float]:
        return colorsys.hsv_to_rgb(self.hue / 360, self.saturation, self.brightness)

    @property
    def direction(self) -> tuple[float, float]:
        """A unit step along it, in image coordinates."""
        return math.cos(math.radians(self.angle)), -math.sin(math.radians(self.angle))

    def moved_to(self, x: float, y: float) -> Self:
        """At the nearest whole pixel of the canvas."""
        return self.changed(x=min(max(round(x), 0), WIDTH - 1), y=min(max(round(y), 0), HEIGHT - 1))

    def distance(self, x: Any, y: Any) -> Array:
        """How far points lie outside it; negative within."""
        x, y = x - self.x, y - self.y
        if self.form == "disc":
            return np.asarray(np.hypot(x, y) - self.length / 2)
        right, down = self.direction
        along, across = abs(x * right + y * down), abs(x * down - y * right)
        return np.asarray(np.maximum(along - self.length / 2, across - self.width / 2))


def _odd_one_out() -> tuple[Figure, ...]:
    places = [(x, y) for y in (120, 240, 360) for x in (140, 260, 380, 500)]
    return tuple(Figure(x=x, y=y, hue=0 if (x, y) == (380, 240) else 120) for x, y in places)


class Canvas(Stimulus):
    """Bars and discs of your own.

    Click the image to add a shape, drag it to move it, and drag its handle to turn and size it.
    A right click deletes it.
    """

    kind = "canvas"
    title = "Canvas"
    group = "Draw your own"
    preset = "itti-koch"

    ground: float = parameter(0.15, 0, 1, help="The background, from black to white.")
    shapes: tuple[Figure, ...] = parameter(
        _odd_one_out(), help=f"A JSON list of shapes, each with: {', '.join(Figure.model_fields)}."
    )

    @field_validator("shapes", mode="before")
    @classmethod
    def _listed(cls, shapes: Any) -> Any:
        shapes = json.loads(shapes) if isinstance(shapes, str) else shapes
        if not isinstance(shapes, list | tuple):
            return shapes
        if len(shapes) > MAX_SHAPES:
            raise SalguiError(f"a canvas holds at most {MAX_SHAPES} shapes")
        return [Figure.parse(s, "shapes.") if isinstance(s, dict) else s for s in shapes]

    def index_at(self, x: float, y: float, reach: float = 0.0) -> int | None:
        """The topmost shape within reach of a point."""
        near = [i for i, shape in enumerate(self.shapes) if shape.distance(x, y) <= reach]
        return near[-1] if near else None

    def with_shape(self, index: int, shape: Figure | None) -> Self:
        """Replace a shape, add one after the last, or with None delete one."""
        new = () if shape is None else (shape,)
        return self.changed(shapes=(*self.shapes[:index], *new, *self.shapes[index + 1 :]))

    def roomiest_place(self) -> tuple[float, float]:
        """A point far from every shape."""
        y, x = np.mgrid[60 : HEIGHT - 59 : 60, 80 : WIDTH - 79 : 60].reshape(2, -1)
        room = np.min([np.full(len(x), 200), *(s.distance(x, y) for s in self.shapes)], axis=0)
        best = np.argmax(room - np.hypot(x - WIDTH / 2, y - HEIGHT / 2) / 10)
        return float(x[best]), float(y[best])

    def draw(self) -> Display:
        pixels = np.full((HEIGHT, WIDTH, 3), round(255 * self.ground), np.uint8)
        columns, rows = np.arange(WIDTH, dtype=np.float32), np.arange(HEIGHT, dtype=np.float32)
        for shape in self.shapes:
            reach = math.hypot(shape.length, shape.width) / 2 + 2
            xs, ys = (slice(max(int(at - reach), 0), int(at + reach)) for at in (shape.x, shape.y))
            cover = np.clip(0.5 - shape.distance(columns[xs], rows[ys, None]), 0, 1)[..., None]
            under = pixels[ys, xs]
            under[:] = under + cover * (255 * np.array(shape.rgb, np.float32) - under) + 0.5
        return Display(Picture(pixels, "canvas"))
