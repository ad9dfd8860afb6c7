"""Running the program as a user would, in this process."""

import io
import signal
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from salgui.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def salgui_command(*arguments):
    out, err = io.StringIO(), io.StringIO()
    handler = signal.getsignal(signal.SIGTERM)
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    signal.signal(signal.SIGTERM, handler)
    return Ran(ended.value.code, out.getvalue(), err.getvalue())
