"""Opening networks in ONNX Runtime, and sharing their work among threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from lkb.errors import ModelError
from lkb.processes import usable_cores

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_THREADS = 64


def open_session(path: Path) -> Any:
    """A session has no threads of its own, so it survives a fork. `in_threads` shares the work."""
    # By default it reports to Microsoft, from the moment that it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # older releases on Windows have only this
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each shape of input
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise ModelError(f"{path} is missing or damaged: {error}") from None


def _thread_count() -> int:
    """Return OMP_NUM_THREADS, which process pools set for their workers, or the cores at hand."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else usable_cores()


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """New threads would take as long to get a core as a short job takes. A fork gets its own."""
    return ThreadPoolExecutor(threads, "sts")


def in_threads(work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
    """Each job starts as soon as `jobs` yields the next, so a generator can prepare them meanwhile.

    The caller does the last, and any that have not started, so it never waits for another's jobs.
    """
    remaining = iter(jobs)
    first = list(islice(remaining, 2))
    if len(first) < 2 or (threads := min(_MOST_THREADS, _thread_count())) < 2:
        return list(map(work, chain(first, remaining)))
    pool, last = _pool(os.getpid(), threads - 1), first[0]
    started: list[tuple[Job, Future[Outcome]]] = []
    try:
        for job in chain(first[1:], remaining):
            started.append((last, pool.submit(work, last)))
            last = job
        outcomes = [work(last)]
        while started:
            job, future = started.pop()
            outcomes.append(work(job) if future.cancel() else future.result())
    finally:
        for _, future in started:
            future.cancel()
    return outcomes[::-1]
