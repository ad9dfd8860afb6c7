"""Computed layers, kept within a number of bytes."""

import threading
from collections.abc import Hashable
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache

from salgui.maps import Maps
from salgui.picture import Picture

CacheKey = tuple[str, Hashable]
"""The token of the picture, and what was made of it."""
Kept = Maps | Picture

# Keys and bookkeeping weigh something too, which bounds the number of tiny entries.
_ENTRY_BYTES = 2**16


class Cache:
    """Threads may share one.

    It also finds a value that it has let go while a result still holds it. So moving a slider
    never reruns the layers above, even if one result is larger than the whole cache.
    """

    def __init__(self, limit: int) -> None:
        self._recent: LRUCache[CacheKey, tuple[Kept, int]] = LRUCache(limit, lambda e: e[1])
        self._alive: WeakValueDictionary[CacheKey, Kept] = WeakValueDictionary()
        self._seconds: WeakKeyDictionary[Kept, float] = WeakKeyDictionary()
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        return int(self._recent.currsize)

    def get(self, key: CacheKey) -> tuple[Kept, float] | None:
        """The value and the time that it took."""
        with self._lock:
            self._recent.get(key)  # Marks it as recently used.
            value = self._alive.get(key)
            return None if value is None else (value, self._seconds[value])

    def put(self, key: CacheKey, value: Kept, seconds: float) -> None:
        limit = self._recent.maxsize
        size = _ENTRY_BYTES + (value.nbytes if limit else 0)
        with self._lock:
            self._alive[key], self._seconds[value] = value, seconds
            if size <= limit:
                self._recent[key] = value, size

    def drop_layers(self) -> None:
        with self._lock:
            for key in [key for key, (value, _) in self._recent.items() if isinstance(value, Maps)]:
                del self._recent[key]

    def keep_only(self, token: str) -> None:
        """Let go of everything made from other pictures."""
        with self._lock:
            for key in [key for key in self._recent if key[0] != token]:
                del self._recent[key]
