"""What a user can say about a dataset that its files do not."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ImportOptions:
    fixations: Path | None = None
    drop_first: int = 0
