"""Where queries run: short ones in threads, large batches and files in other processes.

In a thread, a long batch would hold the interpreter's lock against the look-ups.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Semaphore

from fastapi import HTTPException, Response

from lkb.processes import process_pool
from lkb.service import limits
from lkb.service.responses import RETRY
from lkb.service.service import Service
from lkb.service.settings import Settings

log = logging.getLogger("lkb.service")

Work = Callable[[Service], Response]
# A batch up to this size runs in a thread, and never waits behind a large one.
SMALL_BATCH = 32
_THREADS_FOR_A_QUERY = 2

_engine_service: Service


def _start_engine(settings: Settings) -> None:
    global _engine_service
    _engine_service = Service(settings)


def _in_engine(work: Work) -> Response:
    return work(_engine_service)


class Places:
    """A bound on the requests that wait."""

    def __init__(self, count: int) -> None:
        self._free = Semaphore(count)

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            raise HTTPException(429, "too many requests are waiting; try again soon", RETRY)
        try:
            yield
        finally:
            self._free.release()


class Runner:
    def __init__(self, service: Service) -> None:
        self._service = service
        self.singles, self.batches = Places(limits.WAITING_REQUESTS), Places(limits.WAITING_BATCHES)
        # Each query has its own threads, so a flood of one does not hold up the others.
        self._threads = defaultdict[Hashable, Executor](
            lambda: ThreadPoolExecutor(_THREADS_FOR_A_QUERY, "lkb")
        )
        self._engines: Executor | None = None
        self._stack = ExitStack()

    def start(self) -> None:
        """Start the engines, or start them afresh."""
        self._stack.close()
        if count := (settings := self._service.settings).engines:
            pool = process_pool(count, partial(_start_engine, settings))
            self._engines = self._stack.enter_context(pool)

    def stop(self) -> None:
        self._stack.close()
        self._engines = None

    async def run(self, kind: Hashable, work: Work, is_long: bool = False) -> Response:
        """`kind` is what takes turns with this work. Long work is pickled."""
        with (self.batches if is_long else self.singles).taken():
            if is_long and self._engines:
                return await self._run_in_engine(work)
            return await asyncio.wrap_future(
                self._threads[kind, is_long].submit(work, self._service)
            )

    async def _run_in_engine(self, work: Work) -> Response:
        """A pool takes work for a moment after an engine has died, so lost work is sent again.

        That is done once only, as the work itself may be what kills the engine.
        """
        for _ in range(2):
            engines = self._engines
            assert engines
            try:
                return await asyncio.wrap_future(engines.submit(_in_engine, work))
            except BrokenExecutor:
                if engines is self._engines:  # Else another lost request has replaced them.
                    log.warning("an engine stopped; starting another")
                    self.start()
        raise HTTPException(503, "the engine process stopped; try again", RETRY)
