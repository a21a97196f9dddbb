"""Memoization for per-word functions, where the bookkeeping of `lru_cache` is measurable."""

from collections.abc import Callable, Hashable

_MAX_CACHE_SIZE = 1 << 17


class _BoundedCache[Key: Hashable, Value](dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MAX_CACHE_SIZE:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoize[Key: Hashable, Value](function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Memoize the one-argument `function`. The cache is cleared when it reaches `_MAX_CACHE_SIZE` entries."""
    return _BoundedCache(function).__getitem__
