"""Keeping the C allocator from hoarding what the window has freed.

Left alone, glibc moves ever larger blocks into a heap for each thread and seldom gives them back,
so an hour's use would hold gigabytes that nothing refers to. Other systems need none of this.
"""

import ctypes
import platform
import threading
import time

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# Whole layers are mapped and unmapped; a single map's temporaries stay on the heap, for speed.
_SETTINGS = {_M_MMAP_THRESHOLD: 8 * 2**20, _M_TRIM_THRESHOLD: 64 * 2**20, _M_ARENA_MAX: 2}
_TRIM_SECONDS = 5


def restrain_allocator() -> None:
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL("libc.so.6")
    for setting, value in _SETTINGS.items():
        libc.mallopt(setting, value)

    def trim() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(0)

    threading.Thread(target=trim, name="salgui-trim", daemon=True).start()
