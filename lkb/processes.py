"""Worker processes on this machine, for the build, `sts score --jobs` and the service."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# For workers that each have one core: numerical libraries would start a thread for every core.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
) | {"TOKENIZERS_PARALLELISM": "false"}
# loky would take a worker that loads a model for one that leaks, and replace it.
_NO_RECYCLING = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@cache
def usable_cores() -> int:
    """Count within affinity and container quotas. The import is slow, so ask only for big jobs."""
    import loky

    return int(loky.cpu_count())


def exit_after(wait: Callable[[], object]) -> None:
    """End this process as soon as `wait` returns, whatever it is doing then."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start_worker(lifeline: "Connection", prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Nothing is ever sent. The system closes the other end when the parent dies, however it does.
    exit_after(lifeline.recv_bytes)
    if prepare:
        prepare()


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """A process started in this block ignores Ctrl-C even as it starts, and prints no traceback."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def process_pool(
    workers: int,
    prepare: Callable[[], object] | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator[Executor]:
    """Start workers, without waiting for them. Each runs `prepare` first, with `env` set.

    Leaving the block kills them, so collect the results inside it. They also die with this
    process, and leave Ctrl-C to it. If one dies, `submit` and `result` raise `BrokenExecutor`.
    """
    from multiprocessing import Pipe

    # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
    import loky

    theirs, ours = Pipe(duplex=False)
    with theirs, ours:
        pool = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(theirs, prepare),
            env={**_NO_RECYCLING, **(env or {})},
        )
        try:
            with _ignoring_interrupts():
                pool.submit(int)  # The first task starts them all.
            yield pool
        finally:
            pool.shutdown(kill_workers=True)
