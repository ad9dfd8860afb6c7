"""Running the program as a user would, in this process."""

import io
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from salgui.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def heed_ctrl_c():
    """A ``preexec_fn``: tests that run as a shell's background job pass on its deafness."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def salgui_command(*arguments):
    out, err = io.StringIO(), io.StringIO()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    hook = sys.unraisablehook
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    for number, handler in handlers.items():
        signal.signal(number, handler)
    sys.unraisablehook = hook
    return Ran(ended.value.code, out.getvalue(), err.getvalue())
