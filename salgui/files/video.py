"""Frames from a video file or a camera, and MP4 files from frames."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from salgui.errors import SalguiError
from salgui.files.atomic import Inputs, atomic_file, suffix_among
from salgui.files.documents import check_is_file, naming
from salgui.files.pixels import check_size
from salgui.maps import Array
from salgui.picture import Picture

if TYPE_CHECKING:
    import av
    from av.container import InputContainer

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts"),
    *(".wmv", ".ogv", ".flv", ".3gp"),
)
# FFmpeg also knows playlists, which would make it open other files or addresses.
_CONTAINERS = "mov,avi,matroska,mpeg,mpegts,mpegvideo,asf,ogg,flv"
_TICKS_A_SECOND = 90_000
_USUAL_FPS = 25
# FFmpeg converts RGB with this matrix, and players guess another unless the file names it.
_BT601 = 6
_MISSING_SECONDS = 0.75


@dataclass(frozen=True)
class Frame:
    """A moment of a stream. Its pixels are made on request, so a dropped frame costs little."""

    time: float
    """In seconds from the start."""
    name: str
    pixels: Callable[[], Array]
    before: Callable[[], Array]

    def picture(self) -> Picture:
        """With the frame before as ``previous``. Nothing has moved in the first frame."""
        pixels, before = self.pixels(), self.before()
        previous = before if before.shape == pixels.shape else pixels
        return Picture(pixels, self.name, previous=previous)


class Video:
    """A video file. Frames come upright, in RGB, with square pixels."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        with self._opened() as container:
            stream = container.streams.video[0]
            check_size(stream.width or 1, stream.height or 1)
            self.fps = float(stream.average_rate or stream.guessed_rate or _USUAL_FPS)
            self._origin = _seconds(stream.start_time, stream.time_base)
            self.duration = _seconds(stream.duration, stream.time_base) or _length(container)
            """In seconds; 0 if the file does not say."""

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """From the frame nearest to ``start`` seconds to the end."""
        due = start - 0.5 / self.fps
        # The frame before the first one wanted is needed too.
        lead_in = 2 / self.fps
        while True:
            with closing(self._frames_near(start - lead_in)) as frames:
                frame = next(frames, None)
                # In a file without an index, a seek can land too late.
                if start > lead_in and (frame is None or frame.time >= due):
                    lead_in *= 4
                    continue
                if frame is None:
                    raise SalguiError(f"{self.path}: the video has no frames")
                while frame.time < due and (following := next(frames, None)):
                    frame = following
                yield frame
                yield from frames
                return

    def _frames_near(self, seconds: float) -> Generator[Frame, None, None]:
        with self._opened() as container:
            stream = container.streams.video[0]
            stream.thread_type = "AUTO"
            aspect = float(stream.sample_aspect_ratio or 1)
            if seconds > 0:
                container.seek(round((self._origin + seconds) * 1e6))
            last = None
            for decoded in _decoded(container):
                stamp = max((decoded.time or 0) - self._origin, 0)
                if last and stamp <= last.time:
                    stamp = last.time + 1 / self.fps
                pixels = cache(partial(_rgb, decoded, aspect))
                last = Frame(stamp, self.path.name, pixels, last.pixels if last else pixels)
                yield last

    @contextmanager
    def _opened(self) -> Iterator["InputContainer"]:
        import av

        with naming(self.path):
            check_is_file(self.path, "a video file")
            if not self.path.stat().st_size:
                raise SalguiError("the file is empty")
            try:
                with av.open(
                    f"file:{self.path}",
                    container_options={"format_whitelist": _CONTAINERS},
                    metadata_errors="replace",
                ) as container:
                    if not container.streams.video:
                        raise SalguiError("this file has no video track")
                    yield container
            except av.FFmpegError as error:
                if isinstance(error, PermissionError):
                    raise
                raise SalguiError("not a video in a known format, or a damaged one") from None


@dataclass(frozen=True)
class Camera:
    """A camera by its number. It is on only while its frames are being read."""

    number: int = 0

    def frames(self) -> Generator[Frame, None, None]:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self.number)
        try:
            if not capture.isOpened():
                raise SalguiError(
                    "no camera was found; connect one, close other programs that use it, "
                    "and allow camera access in the system's settings"
                )
            began, before = time.monotonic(), None
            while (read := capture.read())[0]:
                pixels = cache(partial(cv2.cvtColor, read[1], cv2.COLOR_BGR2RGB))
                yield Frame(time.monotonic() - began, "camera", pixels, before or pixels)
                before = pixels
            raise SalguiError("the camera gives no pictures; it may be unplugged or in use")
        finally:
            capture.release()


def is_video(path: Path) -> bool:
    return path.suffix.casefold() in VIDEO_SUFFIXES and not path.is_dir()


def write_video(path: str | Path, frames: Iterable[Array], fps: float, inputs: Inputs = ()) -> None:
    """Write RGB bytes as an MP4 at a steady rate."""
    write_timed_video(path, ((n / fps, pixels) for n, pixels in enumerate(frames)), fps, inputs)


def write_timed_video(
    path: str | Path, frames: Iterable[tuple[float, Array]], fps: float, inputs: Inputs = ()
) -> None:
    """Write (seconds, RGB bytes) pairs as H.264. Players need even sides, so odd ones grow by 1."""
    import av

    suffix_among(path, (".mp4",))
    with atomic_file(path, inputs) as file:
        rest = iter(frames)
        if (first := next(rest, None)) is None:
            raise SalguiError(f"cannot write {path}: there are no frames")
        try:
            with av.open(file, "w", format="mp4") as container:
                stream: Any = container.add_stream(
                    "libx264",
                    Fraction(fps).limit_denominator(1001),
                    {"crf": "18", "preset": "veryfast"},
                )
                stream.height, stream.width = (side + side % 2 for side in first[1].shape[:2])
                stream.pix_fmt = "yuv420p"
                stream.codec_context.time_base = Fraction(1, _TICKS_A_SECOND)
                stream.codec_context.colorspace = _BT601
                for seconds, pixels in chain([first], rest):
                    below, right = (side % 2 for side in pixels.shape[:2])
                    even = cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_REPLICATE)
                    frame = av.VideoFrame.from_ndarray(np.asarray(even, np.uint8), "rgb24")
                    frame.time_base = stream.codec_context.time_base
                    frame.pts = round(seconds * _TICKS_A_SECOND)
                    container.mux(stream.encode(frame))
                container.mux(stream.encode())
        except av.FFmpegError as error:
            raise SalguiError(f"cannot write {path}: {error.strerror}") from None


def _decoded(container: "InputContainer") -> Iterator["av.VideoFrame"]:
    """The first video track's frames. A file that was cut off raises at its end."""
    end, cut = 0.0, False
    for packet in container.demux():
        ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
        end, cut = max(end, _seconds(ticks, packet.time_base)), cut or packet.is_corrupt
        if packet.stream is container.streams.video[0] and not packet.is_corrupt:
            yield from packet.stream.decode(packet)
    states_length = container.format.name.startswith(("mov", "avi", "matroska"))
    if states_length and (cut or end < _length(container) - _MISSING_SECONDS):
        raise SalguiError(f"the video is incomplete: it breaks off at {end:.1f} s")


def _length(container: "InputContainer") -> float:
    return (container.duration or 0) / 1e6


def _seconds(ticks: int | None, tick: Fraction | None) -> float:
    return float((ticks or 0) * (tick or 0))


def _rgb(frame: "av.VideoFrame", aspect: float) -> Array:
    width = max(1, round(frame.width * aspect))
    check_size(width, frame.height)
    pixels = frame.to_ndarray(width=width, height=frame.height, format="rgb24")
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))
