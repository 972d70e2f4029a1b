"""A cache for work done on each word."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`, at the cost of a dict look-up from the second time on.

    It starts afresh when full, so memory stays flat on a file of any size. Threads may share it.
    """

    def __init__(self, compute: Callable[[Key], Value], capacity: int = 200_000) -> None:
        super().__init__()
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._capacity:
            self.clear()
        value = self[key] = self._compute(key)
        return value
