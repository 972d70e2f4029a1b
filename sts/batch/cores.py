"""Scoring on all of this machine's cores."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from lkb.errors import ModelError
from lkb.io.files import naming
from lkb.processes import ONE_THREAD, process_pool, usable_cores
from sts.batch.engine import Answer, in_order
from sts.datasets.checks import Pair
from sts.models.loading import load
from sts.models.scorer import Scorer
from sts.progress import progress_bar
from sts.results import Predictions

# A worker takes about this long to start and fill its caches, so a shorter job gains nothing.
WORKER_START_SECONDS = 2.0
_OWN_BATCHES_AHEAD = 16
_BATCHES_PER_WORKER = 3

_worker_scorer = cache(load)


def _predict_in_worker(folder: str, database: Path | None, pairs: list[Pair]) -> Predictions:
    return _worker_scorer(folder, database).predict_checked(pairs)


@contextmanager
def _death_reported() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise ModelError(
            "a worker process died, perhaps for lack of memory; try --jobs 1"
        ) from None


class Cores:
    """Scores in this process, and starts workers only once a job proves long.

    This process takes a batch itself whenever the workers are starting or busy, so a small file
    never waits for them, and no core is left idle for reading and writing.
    """

    def __init__(
        self, scorer: Scorer, jobs: int | None, total: int | None, stack: ExitStack
    ) -> None:
        self._scorer, self._stack = scorer, stack
        self._jobs = 1 if jobs is None and scorer.uses_all_cores else jobs
        self._pairs_left = total
        self._seconds = self._seconds_per_pair = 0.0
        self._pool: Any = None
        self._starting: list[Any] = []
        self._busy: list[Any] = []

    def window(self) -> int:
        return _OWN_BATCHES_AHEAD + _BATCHES_PER_WORKER * len(self._starting)

    def _is_long(self) -> bool:
        if self._pairs_left is None or self._pairs_left < 0:
            return self._seconds >= WORKER_START_SECONDS
        # The first batches fill caches, and would make any job look long.
        settled = self._seconds >= WORKER_START_SECONDS / 2
        return settled and self._pairs_left * self._seconds_per_pair >= WORKER_START_SECONDS

    def submit(self, pairs: list[Pair]) -> Answer:
        if self._pool is None and self._jobs != 1 and self._is_long():
            self._start_workers()
        if self._pairs_left is not None:
            self._pairs_left -= len(pairs)
        self._busy = [future for future in self._busy if not future.done()]
        started = sum(future.done() for future in self._starting)
        if len(self._busy) < _BATCHES_PER_WORKER * started:
            self._busy.append(self._send(pairs))
            return Answer(self._busy[-1], _death_reported)
        began = time.perf_counter()
        predictions = self._scorer.predict_checked(pairs)
        seconds = time.perf_counter() - began
        self._seconds += seconds
        self._seconds_per_pair = seconds / max(len(pairs), 1)
        ready: Future[Predictions] = Future()
        ready.set_result(predictions)
        return Answer(ready)

    def _send(self, pairs: list[Pair]) -> Any:
        database = self._scorer.kb.path_on_disk if self._scorer.kb else None
        try:
            return self._pool.submit(_predict_in_worker, self._folder, database, pairs)
        except BrokenExecutor as error:
            failed: Future[Predictions] = Future()
            failed.set_exception(error)
            return failed

    def _start_workers(self) -> None:
        self._jobs = self._jobs or usable_cores()
        if self._jobs == 1:
            return
        self._folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="sts-"))
        with naming(self._folder):
            self._scorer.save_into(Path(self._folder))
        self._pool = self._stack.enter_context(process_pool(self._jobs - 1, env=ONE_THREAD))
        self._starting = [self._send([]) for _ in range(self._jobs - 1)]


@contextmanager
def on_cores(scorer: Scorer, jobs: int | None = None, total: int | None = None) -> Iterator[Cores]:
    """`total` is how many pairs are expected, if that is known."""
    with ExitStack() as stack:
        yield Cores(scorer, jobs, total, stack)


def predict_on_cores(
    scorer: Scorer, pairs: list[Pair], jobs: int | None = None, show_progress: bool = False
) -> Predictions:
    """As `scorer.predict_checked`, on all cores."""
    parts = []
    with (
        on_cores(scorer, jobs, len(pairs)) as engine,
        progress_bar("Scoring", len(pairs), show_progress) as advance,
    ):
        for _, found in in_order(enumerate(scorer.batches(pairs)), engine):
            parts.append(found)
            advance(len(found.scores))
    return scorer.joined(parts)
