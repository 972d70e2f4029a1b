"""Running batches of pairs through a scorer, in order, with a bounded number under way."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol, TypeVar

from lkb.errors import LkbError
from sts.datasets.checks import Pair
from sts.results import Predictions

Tag = TypeVar("Tag")


class Answer(NamedTuple):
    future: Any
    """Of a batch's Predictions."""
    reporting: Callable[[], AbstractContextManager[None]] = nullcontext
    """Turns the engine's failures into our errors."""


class Engine(Protocol):
    """Where batches are scored: this machine's cores, or a cluster."""

    def submit(self, pairs: list[Pair]) -> Answer: ...

    def window(self) -> int:
        """Return how many batches may be under way."""


def in_order(
    batches: Iterable[tuple[Tag, list[Pair]]], engine: Engine
) -> Iterator[tuple[Tag, Predictions]]:
    under_way: deque[tuple[Tag, Answer]] = deque()

    def finished(window: int) -> Iterator[tuple[Tag, Predictions]]:
        while under_way and (len(under_way) > window or under_way[0][1].future.done()):
            tag, answer = under_way.popleft()
            with answer.reporting():
                predictions = answer.future.result()
            yield tag, predictions

    remaining = iter(batches)
    while True:
        try:
            batch = next(remaining, None)
        except LkbError:
            yield from finished(0)  # The files before a bad one are still saved.
            raise
        if batch is None:
            break
        under_way.append((batch[0], engine.submit(batch[1])))
        yield from finished(engine.window())
    yield from finished(0)
