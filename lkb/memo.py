"""A cache for work done on each word."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
_CHARACTERS_PER_PLACE = 256


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`, at the cost of a dict look-up from the second time on.

    It starts afresh when full, so memory stays flat on a file of any size; a long text takes
    several places. Threads may share it.
    """

    def __init__(self, compute: Callable[[Key], Value], capacity: int = 200_000) -> None:
        super().__init__()
        self._compute = compute
        self._capacity = self._room = capacity

    def __missing__(self, key: Key) -> Value:
        if self._room <= 0 or not self:
            self.clear()
            self._room = self._capacity
        self._room -= 1 + len(key) // _CHARACTERS_PER_PLACE if isinstance(key, str) else 1
        value = self[key] = self._compute(key)
        return value
