"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from salgui.errors import SalguiError, unknown


@contextmanager
def atomic_path(path: str | Path, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Yield a hidden file beside ``path``, with its suffix, that replaces it on success.

    Refuses to replace any of ``inputs``.
    """
    target = Path(path)
    refuse_inputs(target, inputs)
    draft = target.with_name(f".salgui-{uuid4().hex[:12]}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise SalguiError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_text(path: str | Path, text: str, inputs: Iterable[Path | None] = ()) -> None:
    with atomic_path(path, inputs) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def refuse_inputs(target: Path, inputs: Iterable[Path | None]) -> None:
    if target.exists() and any(p and p.exists() and target.samefile(p) for p in inputs):
        raise SalguiError(f"{target} is an input and will not be overwritten; choose another name")


def suffix_among(path: str | Path, suffixes: Sequence[str]) -> str:
    """The lower-case suffix of a file to be written, which must be one of these."""
    suffix = Path(path).suffix.casefold()
    if suffix not in suffixes:
        raise unknown(f"file type of {Path(path).name}:", suffix, suffixes)
    return suffix
