"""Spreading a stage's maps over the cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TypeVar

from salgui.errors import Cancelled

Item = TypeVar("Item")
Out = TypeVar("Out")

# Past this, memory bandwidth is the limit.
CORES = min(
    8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
)
_pool = ThreadPoolExecutor(CORES, thread_name_prefix="salgui-maps")


@dataclass(frozen=True)
class Spread:
    """The `Each` of a run. The calling thread works too, so calls may nest and never starve."""

    threads: int = CORES
    cancel: threading.Event = field(default_factory=threading.Event)

    def __call__(self, function: Callable[[Item], Out], items: Iterable[Item], /) -> list[Out]:
        queue = list(enumerate(items))[::-1]
        done: dict[int, Out] = {}
        failures: list[BaseException] = []

        def drain() -> None:
            while True:
                try:
                    index, item = queue.pop()
                except IndexError:
                    return
                try:
                    if self.cancel.is_set():
                        raise Cancelled
                    done[index] = function(item)
                except BaseException as error:
                    queue.clear()
                    failures.append(error)

        try:
            helpers = [_pool.submit(drain) for _ in range(min(self.threads, len(queue)) - 1)]
            drain()
        finally:
            # Ctrl-C can also land between items, and the helpers must not carry on alone.
            queue.clear()
        wait([helper for helper in helpers if not helper.cancel()])
        if failures:
            # An error left in the list would form a cycle that keeps whole layers alive.
            del failures[1:]
            raise failures.pop()
        return [done[index] for index in range(len(done))]
