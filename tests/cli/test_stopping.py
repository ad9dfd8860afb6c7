"""A request to stop holds wherever in the code it happens to land."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from salgui.engine.threads import CORES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

PLUGIN = """
import signal, threading, weakref
import salgui

sent = threading.Event()

def stop():
    signal.raise_signal(signal.{signal})

def in_a_finalizer():
    weakref.finalize(set(), stop)

def in_a_library_that_hides_it():
    try:
        stop()
    except BaseException:
        pass

def in_a_library_that_renames_it():
    try:
        stop()
    except BaseException as error:
        raise ImportError("initialization failed") from error

class Unlucky(salgui.Pointwise):
    slot = "l4"
    kind = "unlucky"

    def response(self, key, values):
        if threading.current_thread() is threading.main_thread() and not sent.is_set():
            try:
                {place}()
            finally:
                sent.set()
        sent.wait()
        return values
"""


def run_unluckily(folder, stop, place, ctrl_c=signal.SIG_DFL):
    """The finished process, and how many of 40 results it saved."""
    (folder / "in").mkdir()
    (folder / "out").mkdir()
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    for number in range(40):
        Image.fromarray(pixels).save(folder / f"in/{number}.png")
    (folder / "unlucky.py").write_text(PLUGIN.format(signal=stop, place=place))
    words = ["run", folder / "in", "-o", folder / "out", "--plugin", folder / "unlucky.py"]
    ended = subprocess.run(
        [sys.executable, "-m", "salgui", *words, "--set=l4=unlucky", "--set=readout=sum"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, ctrl_c),
    )
    return ended, len(list((folder / "out").iterdir()))


@pytest.mark.parametrize(
    ("stop", "place"),
    [
        ("SIGTERM", "in_a_finalizer"),
        ("SIGINT", "in_a_finalizer"),
        ("SIGINT", "in_a_library_that_hides_it"),
        ("SIGINT", "in_a_library_that_renames_it"),
    ],
)
def test_a_lost_interrupt_still_stops_a_batch(tmp_path, stop, place):
    ended, saved = run_unluckily(tmp_path, stop, place)
    assert (ended.returncode, ended.stderr) == (130, "")
    assert saved <= CORES


def test_a_background_job_still_ignores_ctrl_c(tmp_path):
    ended, saved = run_unluckily(tmp_path, "SIGINT", "stop", ctrl_c=signal.SIG_IGN)
    assert (ended.returncode, saved) == (0, 40)
