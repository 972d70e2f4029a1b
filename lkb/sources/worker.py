"""Reads sources in a second process.

It is a plain child that runs this module. A multiprocessing pool would run an unguarded user's
script again on Windows and macOS, and its workers would outlive a build that is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lkb.sources.harvest import Harvest
from lkb.sources.reading import Located, read_sources

_HEARTBEAT = b"\n"
_HEARTBEAT_SECONDS = 0.2


@contextmanager
def reading_aside(located: Located) -> Iterator[Callable[[], dict[str, Harvest]]]:
    """Start reading in a child, and yield a function that waits for the harvests.

    If the child cannot start or fails, that function reads here, and so raises any error itself.
    """
    child = _start()
    if child is None:
        yield lambda: read_sources(located)
        return

    def harvests() -> dict[str, Harvest]:
        assert child.stdout
        with suppress(pickle.UnpicklingError, EOFError):
            while child.stdout.read(1) == _HEARTBEAT:
                pass
            result: dict[str, Harvest] = pickle.load(child.stdout)
            return result
        return read_sources(located)

    try:
        assert child.stdin
        with suppress(OSError), child.stdin:
            pickle.dump(dict(located), child.stdin)
        yield harvests
    finally:
        with child:
            child.kill()


def _start() -> subprocess.Popen[bytes] | None:
    # In a frozen or embedded program, sys.executable is that program.
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return None
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
    except OSError:
        return None


def _exit_with_parent(done: threading.Event) -> None:
    """Writing to a dead parent fails, which is a sign of its death on every system."""
    try:
        while not done.wait(_HEARTBEAT_SECONDS):
            os.write(sys.stdout.fileno(), _HEARTBEAT)
    except OSError:
        os._exit(1)


def _main() -> None:
    gc.disable()
    done = threading.Event()
    watcher = threading.Thread(target=_exit_with_parent, args=(done,), daemon=True)
    watcher.start()
    result = pickle.dumps(read_sources(pickle.load(sys.stdin.buffer)), pickle.HIGHEST_PROTOCOL)
    done.set()
    watcher.join()
    sys.stdout.buffer.write(b"=" + result)  # The first byte ends the heartbeats.
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main()
