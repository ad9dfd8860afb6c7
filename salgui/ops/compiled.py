"""Fused loops, compiled by numba when first called."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Out = TypeVar("Out")

# Every fast-math licence but the two that let the compiler assume there is no NaN or infinity.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}
_importing = threading.Lock()


def compiled(function: Callable[Arguments, Out]) -> Callable[Arguments, Out]:
    """Compile a self-contained loop that releases the GIL; the code is cached on disk.

    numba takes half a second to import, which only the pipelines that use it should pay.
    Each new dtype, memory layout or writeability of an argument compiles the loop again.
    """
    kernel: Any = None

    @wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Out:
        nonlocal kernel
        if kernel is None:
            with _importing:
                import numba

                kernel = kernel or numba.njit(
                    function, nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy"
                )
        out: Out = kernel(*arguments, **named)
        return out

    return call
