"""From arrays and decoded images of any kind to the pixels of a `Picture`."""

import io
from typing import TYPE_CHECKING

import cv2
import numpy as np

from salgui.engine.threads import Spread
from salgui.errors import SalguiError
from salgui.maps import Array

if TYPE_CHECKING:
    from PIL import Image, ImageCms

MAX_PIXELS = 250_000_000
# Floats take four times the room, which a picture this large cannot spare.
MAX_DEEP_PIXELS = 24_000_000
BACKDROP = 128
"""The grey behind transparency. It favours neither light nor dark objects."""
_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_USUAL_RANGES = (0, 1), (-1, 1), (0, 255), (0, 65535)
_DARKEST_BYTES = 16
# Working a strip at a time bounds both the spare memory and how long the GIL is held.
_STRIP_PIXELS = 2**19
# For each EXIF orientation: whether to transpose, then the direction of rows and of columns.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise SalguiError("the image has no pixels")
    if width * height > MAX_PIXELS:
        raise too_large(f"{width}×{height} is")


def too_large(subject: str = "the image is") -> SalguiError:
    return SalguiError(f"{subject} too large: the limit is {MAX_PIXELS // 10**6} megapixels")


def is_sideways(orientation: int) -> bool:
    return orientation in _TURNS and _TURNS[orientation][0]


def upright(pixels: Array, orientation: int) -> Array:
    """Undo an EXIF orientation, in place where the shape allows."""
    if orientation not in _TURNS:
        return pixels
    transposed, down, across = _TURNS[orientation]
    pixels = cv2.transpose(pixels) if transposed else pixels
    if down == across == 1:
        return pixels
    return cv2.flip(pixels, -1 if down == across else int(across < 0), dst=pixels)


def from_array(array: Array) -> Array:
    """A new RGB array, uint8 or float32 from 0 to 1, from grey or RGB with or without alpha."""
    if array.dtype.kind not in "buif":
        raise SalguiError(f"an image must hold real numbers, not {array.dtype}")
    if array.ndim == 3 and array.shape[0] <= 4 < array.shape[2]:
        array = np.moveaxis(array, 0, -1)
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        raise SalguiError(
            f"an image must be height × width, with up to 4 channels, not of shape {array.shape}"
        )
    array = np.atleast_3d(array)
    height, width, channels = array.shape
    check_size(width, height)
    if array.dtype == np.uint8 and channels == 3:
        return np.array(array, order="C")
    colour = array[..., : 3 if channels > 2 else 1]
    alpha = array[..., -1:] if channels in (2, 4) else None
    levels, alpha_levels = _levels(colour), (0.0, 1.0) if alpha is None else _levels(alpha)
    deep = array.dtype.itemsize > 1 and height * width <= MAX_DEEP_PIXELS
    pixels = np.empty((height, width, 3), np.float32 if deep else np.uint8)
    for rows in _strips(height, width):
        strip = _unit(colour[rows], *levels)
        if alpha is not None:
            opacity = _unit(alpha[rows], *alpha_levels)
            strip = strip * opacity + (1 - opacity) * np.float32(BACKDROP / 255)
        strip = strip if deep else cv2.convertScaleAbs(strip, alpha=255).reshape(strip.shape)
        pixels[rows] = strip if channels > 2 else cv2.cvtColor(strip, cv2.COLOR_GRAY2RGB)
    return pixels


def from_pillow(image: "Image.Image") -> Array:
    """sRGB pixels as they are stored, with any transparency laid on the backdrop."""
    from PIL import Image

    width, height = image.size
    check_size(width, height)
    image.load()
    if image.mode in _DEEP_MODES:
        values = np.asarray(image)
        if (clear := image.info.get("transparency")) is not None:
            values = np.where(values == clear, BACKDROP * 257, values).astype(np.uint16)
        return from_array(values)
    grey = image.mode in ("1", "L", "LA")
    mode = "L" if grey else "CMYK" if image.mode == "CMYK" else "RGB"
    to_srgb = _transform(image.info.get("icc_profile"), mode)
    pixels = np.empty((height, width, 3), np.uint8)

    def convert(rows: slice) -> None:
        strip = image.crop((0, rows.start, width, rows.stop))
        alpha = None
        if image.has_transparency_data:
            strip = strip.convert("RGBA")
            alpha = strip.getchannel("A")
        if to_srgb:
            strip = to_srgb.apply(strip.convert(mode))
        if strip.mode != "RGB":
            strip = strip.convert("RGB")
        if alpha is not None:
            strip = Image.composite(strip, Image.new("RGB", strip.size, (BACKDROP,) * 3), alpha)
        pixels[rows] = np.asarray(strip)

    Spread()(convert, _strips(height, width))
    return pixels


def in_srgb(pixels: Array, profile: bytes | None) -> Array:
    """RGB pixels with their colour profile applied, which leaves them 8 bits. Works in place."""
    from PIL import Image

    to_srgb = _transform(profile, "RGB")
    if to_srgb is None:
        return pixels
    shallow = pixels if pixels.dtype == np.uint8 else cv2.convertScaleAbs(pixels, alpha=255)

    def convert(rows: slice) -> None:
        shallow[rows] = np.asarray(to_srgb.apply(Image.fromarray(shallow[rows])))

    Spread()(convert, _strips(*shallow.shape[:2]))
    return shallow


def _strips(height: int, width: int) -> list[slice]:
    rows = max(1, _STRIP_PIXELS // width)
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]


def _levels(values: Array) -> tuple[float, float]:
    """The values that stand for black and white."""
    if values.dtype.kind == "u" and values.dtype.itemsize <= 2:
        return 0, np.iinfo(values.dtype).max
    low, high = float(values.min()), float(values.max())
    if not np.isfinite(high - low):
        raise SalguiError("the image holds NaN or infinite values")
    # Small fractions are a picture from 0 to 1 that overflowed, not a nearly black one in bytes.
    overflowed = 1 < high < _DARKEST_BYTES and values.dtype.kind == "f" and (values % 1).any()
    for black, white in _USUAL_RANGES[:2] if overflowed else _USUAL_RANGES:
        # Resampling and sharpening overshoot a little; that is clipped, not rescaled.
        slack = min(white - black, max(high, 0)) / 4
        if black - slack <= low and high <= white + slack:
            return black, white
    return (low, high) if high > low else (0, max(high, 1))


def _unit(values: Array, black: float, white: float) -> Array:
    # Data far from zero would lose their detail in float32.
    exact = np.float64 if black or white > 65535 else np.float32
    scaled: Array = np.subtract(values, black, dtype=exact)
    scaled /= white - black
    return np.clip(scaled, 0, 1, out=scaled).astype(np.float32, copy=False)


def _transform(profile: bytes | None, mode: str) -> "ImageCms.ImageCmsTransform | None":
    """The way from an ICC profile to sRGB; None if it changes nothing or cannot be used."""
    if not profile:
        return None
    from PIL import Image, ImageCms

    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # Lets threads share it.
        )
    except (ImageCms.PyCMSError, OSError):
        return None  # As browsers do, show a picture whose profile is damaged.
    cube = np.mgrid[:256:51, :256:51, :256:51].reshape(3, 6, 36).T.astype(np.uint8)
    probe = Image.fromarray(cube).convert(mode)
    change = cv2.absdiff(np.asarray(transform.apply(probe)), np.asarray(probe.convert("RGB")))
    return transform if change.max() > 1 else None
