"""`salgui evaluate` and `salgui sweep` on Toronto, as whole processes with nothing to resume."""

import os
import subprocess
import sys
import tempfile

from tests.benchmarks.harness import SHARED, Row, seconds_of

TORONTO = SHARED / "datasets/toronto"


def run(*words):
    with tempfile.TemporaryDirectory() as cache:
        subprocess.run(
            [sys.executable, "-m", "salgui", *words],
            env=os.environ | {"XDG_CACHE_HOME": cache, "LOCALAPPDATA": cache},
            capture_output=True,
            check=True,
        )


def rows(names):
    """``evaluate``, ``sweep`` or ``sweep-asim``."""
    if not TORONTO.is_dir():
        print("Skipped: the Toronto dataset is absent.")
        return
    for name in names or ("evaluate", "sweep", "sweep-asim"):
        preset = "asim" if name == "sweep-asim" else "sim"
        # The first run may have to compile the stages' loops.
        single = min(seconds_of(run, "evaluate", TORONTO, "--preset", preset) for _ in range(2))
        if name == "evaluate":
            yield Row("`salgui evaluate`, Toronto, `sim`, all metrics", single, 1100, 600)
            continue
        seconds = seconds_of(run, "sweep", TORONTO, "--preset", preset)
        note = f"{seconds / single:.1f} evaluations, of at most 12"
        yield Row(f"`salgui sweep`, 6×6, `{preset}`", seconds, note=note)
