"""Where the tiles and headers of a grid go: a block per channel, as large as will fit."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from salgui.maps import Key

GAP = 2
_BLOCK_GAP = 10
_NAME_LETTERS = 11
_MOST_COLUMNS = 8
_SMALLEST_SIDE = 44
"""The longer side of a tile; below this, the grid scrolls instead."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


class Header(NamedTuple):
    box: Box
    text: str
    group: str
    """What it mutes, such as ``scale:2``; empty if nothing."""
    is_row: bool = False


@dataclass(frozen=True)
class Arrangement:
    tiles: dict[Key, Box]
    headers: list[Header]
    width: int
    height: int

    @cached_property
    def span(self) -> Box:
        """What the tiles cover."""
        x = min((box.x for box in self.tiles.values()), default=0)
        y = min((box.y for box in self.tiles.values()), default=0)
        return Box(x, y, self.width - x, self.height - y)


class Space(NamedTuple):
    """What the widget offers, in its own pixels."""

    width: int
    height: int
    line: int
    letter: float


@lru_cache(maxsize=16)
def arrange(keys: tuple[Key, ...], aspect: float, space: Space) -> Arrangement:
    """``aspect`` is the image's width over its height."""
    channels: dict[str, list[Key]] = {}
    for key in keys:
        channels.setdefault(key.channel, []).append(key)
    blocks = list(channels.values())
    if len(blocks) == 1 and len({key.row for key in keys}) == 1:
        # A lone row, such as a pyramid, may wrap.
        blocks = [[key] for key in keys]
    # A panorama's tiles would be slivers.
    aspect = min(max(aspect, 1 / 3), 3)

    def at(side: int) -> Arrangement:
        tile = round(side * min(aspect, 1)), round(side / max(aspect, 1))
        return _flow([_block(keys, tile, space, wide) for keys in blocks], space)

    # With few scales, such as Itti and Koch's three centres, variants fit better across.
    wide = len({(key.scale, key.variant) for key in keys}) <= _MOST_COLUMNS and any(
        key.scale and key.orientation and key.variant for key in keys
    )
    low, high = _SMALLEST_SIDE, max(space.width, space.height, _SMALLEST_SIDE)
    while low < high:
        side = (low + high + 1) // 2
        tried = at(side)
        fits = tried.width <= space.width and tried.height <= space.height
        low, high = (side, high) if fits else (low, side - 1)
    while low > _SMALLEST_SIDE // 2 and at(low).width > space.width:
        low -= 2
    return at(low)


def _flow(blocks: list[Arrangement], space: Space) -> Arrangement:
    """Along rows, as text reads; but down columns if only that fits."""
    in_rows = _place(blocks, space.width, downwards=False)
    if in_rows.height <= space.height:
        return in_rows
    in_columns = _place(blocks, space.height, downwards=True)
    return in_columns if in_columns.width <= space.width else in_rows


def _place(blocks: list[Arrangement], room: int, *, downwards: bool) -> Arrangement:
    tiles: dict[Key, Box] = {}
    headers: list[Header] = []
    along = across = width = height = 0
    for block in blocks:
        length = block.height if downwards else block.width
        if along and along + length > room:
            along, across = 0, (width + _BLOCK_GAP if downwards else height + GAP)
        x, y = (across, along) if downwards else (along, across)

        def moved(box: Box, x: int = x, y: int = y) -> Box:
            return Box(box.x + x, box.y + y, box.width, box.height)

        tiles |= {key: moved(box) for key, box in block.tiles.items()}
        headers += [header._replace(box=moved(header.box)) for header in block.headers]
        width, height = max(width, x + block.width), max(height, y + block.height)
        along += length + (GAP if downwards else _BLOCK_GAP)
    return Arrangement(tiles, headers, width, height)


def _block(keys: list[Key], tile: tuple[int, int], space: Space, wide: bool) -> Arrangement:
    channel, (width, height) = keys[0].channel, tile
    if len(keys) == 1:
        group = f"scale:{keys[0].scale}" if keys[0].scale else f"channel:{channel}"
        header = Header(Box(0, 0, width, space.line), keys[0].label, group)
        tiles = {keys[0]: Box(0, space.line, *tile)}
        return Arrangement(tiles, [header], width, space.line + height)
    column_of = {key: (key.scale, key.variant if wide else "") for key in keys}
    row_of = {key: key.orientation if wide else key.row for key in keys}
    rows = {row_of[key]: key.orientation for key in keys}
    left = round(min(max(_NAME_LETTERS, *map(len, (channel, *rows))), 18) * space.letter) + 10
    columns = sorted(set(column_of.values()))
    xs = {column: left + index * (width + GAP) for index, column in enumerate(columns)}
    ys = {row: space.line + index * (height + GAP) for index, row in enumerate(rows)}
    headers = [Header(Box(0, 0, left - 4, space.line), channel, f"channel:{channel}", True)]
    for (scale, variant), x in xs.items():
        word = "scale " if width > 9 * space.letter and not variant else "s"
        text = f"{word}{scale} {variant.rpartition(' ')[2]}".strip()
        headers += [Header(Box(x, 0, width, space.line), text, f"scale:{scale}")] if scale else []
    headers += [
        Header(Box(0, y, left - 4, height), row, rows[row] and f"orientation:{rows[row]}", True)
        for row, y in ys.items()
        if row
    ]
    tiles = {key: Box(xs[column_of[key]], ys[row_of[key]], *tile) for key in keys}
    return Arrangement(tiles, headers, max(xs.values()) + width, max(ys.values()) + height)
