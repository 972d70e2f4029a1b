"""The process that holds the network's arrays, the models and the indexes, once for all workers.

In a thread of a worker, a long batch would hold the interpreter's lock against its look-ups.
"""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Listener, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from lkb.errors import LkbError
from lkb.service.engine_client import Address
from lkb.service.replies import Reply
from lkb.service.service import Service
from lkb.service.settings import Settings

log = logging.getLogger("lkb.service")

_SECONDS_BETWEEN_LOOKS = 1.0
# Queries that began before a change hold the last network until they end.
_SECONDS_FOR_OLD_QUERIES = 5.0
# A short query gives up the interpreter's lock at each SQLite call, and waits this long for it.
_SWITCH_SECONDS = 0.0005


def _answer_calls(service: Service, connection: Connection) -> None:
    with connection, suppress(EOFError, OSError):
        while True:
            name, fields = connection.recv()
            outcome: Reply | Exception
            try:
                outcome = service.answer(name, fields)
            except LkbError as error:
                outcome = error
            except Exception:
                log.exception("%s failed", name)
                outcome = RuntimeError(f"{name} failed in the engine")
            connection.send(outcome)
            del fields, outcome


def _release_the_last_network() -> None:
    gc.collect()  # Its arrays are in reference cycles, and would wait long to go.
    # glibc keeps what each thread has freed, for that thread alone.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _keep_warm(service: Service) -> None:
    warmed = None
    while True:
        with suppress(LkbError):  # Each query reports a damaged database.
            if (revision := service.kb.revision) != warmed:
                warmed = revision
                _release_the_last_network()
                for warm_up in service.warm_ups:
                    try:
                        warm_up()
                    except LkbError as error:
                        log.warning("%s", error)
                    except Exception:
                        log.exception("a warm-up failed")
                time.sleep(_SECONDS_FOR_OLD_QUERIES)
                _release_the_last_network()
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _run(settings: Settings, address: Address, started: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server stops it, after its last request.
    sys.setswitchinterval(_SWITCH_SECONDS)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        service = Service(settings)
        for check in service.checks:
            check()
    except LkbError as error:
        started.send(error)
        return
    if sys.platform != "win32":
        Path(address.place).unlink(missing_ok=True)
    with Listener(address.place, backlog=128, authkey=address.key.encode()) as listener:
        started.send(None)
        threading.Thread(target=_keep_warm, args=(service,), daemon=True).start()
        while True:
            with suppress(EOFError, OSError, multiprocessing.AuthenticationError):
                call = (service, listener.accept())
                threading.Thread(target=_answer_calls, args=call, daemon=True).start()


def _start(settings: Settings, address: Address) -> BaseProcess:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(settings, address, theirs), name="lkb engine")
    with ours:
        with theirs:
            process.start()
        try:
            failure = ours.recv()
        except EOFError:
            failure = LkbError("the engine process stopped as it started")
        except BaseException:
            process.kill()
            raise
    if failure:
        process.join()
        raise failure
    return process


@contextmanager
def running_engine(settings: Settings, address: Address) -> Iterator[None]:
    """Start an engine, and start it again whenever it dies."""
    process, stopping = _start(settings, address), threading.Event()

    def supervise() -> None:
        nonlocal process
        while wait([process.sentinel]) and not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            log.warning("the engine stopped (exit code %s); starting another", process.exitcode)
            try:
                process = _start(settings, address)
            except LkbError as error:
                log.error("%s", error)
            if stopping.is_set():
                process.kill()

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        process.kill()
        supervisor.join()
        process.join()
