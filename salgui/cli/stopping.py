"""Stopping a command on Ctrl-C or SIGTERM.

Python raises `KeyboardInterrupt` wherever the main thread happens to be. A finalizer drops it
there, and a compiled library may turn it into another error. So the request is also remembered.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_asked = False


def stop_if_asked() -> None:
    """For a long job to call between its steps, on any thread."""
    if _asked:
        raise KeyboardInterrupt


@contextmanager
def stoppable() -> Iterator[None]:
    """Take over the signals. After one, the block ends in `KeyboardInterrupt` come what may."""
    for number in (signal.SIGINT, signal.SIGTERM):
        # A shell makes its background jobs ignore Ctrl-C.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _ask)
    report = sys.unraisablehook
    sys.unraisablehook = lambda dropped: None if _asked else report(dropped)
    try:
        yield
    finally:
        stop_if_asked()


def _ask(*_: object) -> None:
    global _asked
    _asked = True
    raise KeyboardInterrupt
