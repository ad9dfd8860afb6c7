"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from salgui.errors import SalguiError

Inputs = Iterable[Path | None]
"""Files that must not be replaced."""

_OWN_FILES = "/proc/self/fd"


@contextmanager
def atomic_path(path: str | Path, inputs: Inputs = ()) -> Iterator[Path]:
    """Yield a hidden file beside ``path``, with its suffix, that replaces it on success."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".salgui-{uuid4().hex[:12]}{Path(path).suffix}")
    try:
        refuse_inputs(Path(path), inputs)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SalguiError(f"cannot write {path}: it is a folder, a device or read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SalguiError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


@contextmanager
def atomic_file(path: str | Path, inputs: Inputs = ()) -> Iterator[BinaryIO]:
    """`atomic_path` as an open file. On Linux, even a kill leaves no draft behind."""
    with atomic_path(path, inputs) as draft:
        try:
            nameless = os.open(draft.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
        except (AttributeError, OSError):  # The system or the disk has no nameless files.
            with draft.open("w+b") as file:
                yield file
            return
        with os.fdopen(nameless, "w+b") as file:
            yield file
            file.flush()
            # Naming a folder's descriptor is what makes Python follow the link to the file.
            os.link(f"{_OWN_FILES}/{nameless}", draft, src_dir_fd=nameless, follow_symlinks=True)


def write_text(path: str | Path, text: str, inputs: Inputs = ()) -> None:
    with atomic_file(path, inputs) as file:
        # A file name in another encoding holds characters that UTF-8 cannot.
        file.write(text.encode(errors="replace"))


def refuse_inputs(target: Path, inputs: Inputs) -> None:
    if target.exists() and any(p and p.exists() and target.samefile(p) for p in inputs):
        raise SalguiError(f"{target} is an input and will not be overwritten; choose another name")


def suffix_among(path: str | Path, suffixes: Sequence[str]) -> str:
    """The lower-case suffix of a file to be written, which must be one of these."""
    suffix = Path(path).suffix.casefold()
    if suffix not in suffixes:
        raise SalguiError(f"cannot write {path}: its name must end in {', '.join(suffixes)}")
    return suffix
