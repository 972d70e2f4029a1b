"""`lkb serve`: the application under Granian, in one or more worker processes."""

import multiprocessing
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from starlette.types import ASGIApp

import lkb
from lkb.errors import InputError
from lkb.processes import exit_after, process_pool
from lkb.service.limits import HEADER_BYTES
from lkb.service.settings import LOOPBACK_HOSTS, Settings, is_loopback

_SHORTEST_TOKEN = 8
_SECONDS_TO_FINISH = 10
# A look-up gives up the interpreter's lock at each SQLite call, and waits this long for it.
_SWITCH_SECONDS = 0.0005
_ACCESS_LOG = '[%(time)s] %(addr)s "%(method)s %(path)s?%(query_string)s" %(status)d %(dt_ms).1f ms'


def _worker_app(settings: Settings) -> ASGIApp:
    if parent := multiprocessing.parent_process():
        exit_after(parent.join)  # Else the workers of a killed server would keep its port.
    from lkb.service.app import create_app

    sys.setswitchinterval(_SWITCH_SECONDS)
    app = create_app(settings)
    threading.Thread(target=app.state.service.warm_up, daemon=True).start()
    return app


def _check(settings: Settings) -> None:
    from lkb.service.service import Service

    for check in Service(settings).checks:
        check()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Try the address before the slower start of the workers. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as trial:
            return trial.getsockname()[:2]  # type: ignore[no-any-return]
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {reason}") from None


def _when_answering(address: str, port: int, then: Callable[[], None]) -> None:
    """A script may send a request as soon as it is told the address."""
    own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        with suppress(OSError), closing(HTTPConnection(own, port)) as connection:
            connection.request("HEAD", "/")
            connection.getresponse()
            break
        time.sleep(0.05)
    then()


def served_hosts(host: str, address: str, allowed: list[str]) -> list[str]:
    """Return the Host names to answer: beyond loopback any, unless the operator names some."""
    if allowed or is_loopback(address):
        return [*LOOPBACK_HOSTS, host, address, *allowed]
    return []


def serve(
    settings: Settings,
    *,
    host: str,
    port: int,
    workers: int,
    access_log: bool,
    announce: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM. `settings.hosts` are names to allow beside loopback's."""
    if settings.token is not None and len(settings.token) < _SHORTEST_TOKEN:
        raise InputError(f"the token must have at least {_SHORTEST_TOKEN} characters")
    database = lkb.open(settings.database, settings.variety).path_on_disk
    address, port = _free_address(host, port)
    hosts = served_hosts(host, address, list(settings.hosts))
    settings = replace(settings, database=database, hosts=hosts)
    if settings.models or settings.indexes:
        with process_pool(1) as pool:  # This process would hold them for nothing.
            pool.submit(_check, settings).result()
    server = Granian(
        "lkb",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        workers=workers,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=HEADER_BYTES),
        websockets=False,
        log_level=LogLevels.error,
        log_access=access_log,
        log_access_format=_ACCESS_LOG,
        respawn_failed_workers=True,
        workers_kill_timeout=_SECONDS_TO_FINISH,
    )
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    waiting = threading.Thread(
        target=_when_answering, args=(address, port, partial(announce, url)), daemon=True
    )
    with tempfile.TemporaryDirectory(prefix="lkb-") as folder:
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        waiting.start()
        server.serve(target_loader=partial(_worker_app, settings), wrap_loader=False)
