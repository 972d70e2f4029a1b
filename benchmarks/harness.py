"""What every benchmark shares: its inputs, its result row, and timers."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

# A process inherits its parent's peak memory, so a small go-between starts the command.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Context(NamedTuple):
    data: Path
    """The folder of corpora and sources."""
    database: Path
    """The full network, also in LKB_DB. Copy it before editing it."""
    scratch: Path


class Result(NamedTuple):
    """`seconds` and `peer_seconds` are for the same `size` items.

    Rows with the same work and interface and different sizes show how time and memory grow.
    """

    work: str
    interface: str
    """python, cli or http."""
    size: int
    seconds: float
    megabytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    """The least ratio of the peer's time to ours that we aim for."""
    note: str = ""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the best wall time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python_process(arguments: Sequence[str | os.PathLike[str]], repeats: int = 1) -> Usage:
    """Run `python ARGUMENTS`, and return the best wall time with that run's peak memory."""
    runs = []
    for _ in range(repeats):
        command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
        seconds, peak = map(float, done.stdout.split())
        runs.append(Usage(seconds, peak / _RSS_PER_MEGABYTE))
    return min(runs)
