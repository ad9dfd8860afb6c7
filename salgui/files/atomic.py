"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from salgui.errors import SalguiError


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
