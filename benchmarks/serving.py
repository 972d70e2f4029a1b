"""A server on loopback for the benchmarks, and load on it from wrk."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import httpx
import psutil

CLIENTS = 64
SCRIPT = Path(__file__).with_name("service_load.lua")


class Server(NamedTuple):
    url: str
    process: psutil.Process

    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def megabytes(self) -> float:
        """Count all its processes, and each shared page once where the system tells."""
        usage = [process.memory_full_info() for process in self.family()]
        return sum(getattr(one, "pss", one.rss) for one in usage) / 2**20

    def wait_until_idle(self) -> None:
        """A worker warms up in the background, which would take a core from the load."""
        for child in self.process.children():
            while child.cpu_percent(1.5) > 1:
                pass

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.family())


@contextmanager
def serving(*module_and_arguments: Any) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *map(str, module_and_arguments), "--port", str(port)]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    httpx.get(f"http://127.0.0.1:{port}/health", timeout=60).raise_for_status()
                    break
                time.sleep(0.2)
            yield Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid))
        finally:
            process.terminate()


def get(name: str, **options: Any) -> str:
    return f"GET\t/api/{name}?{urlencode(options)}\t"


def post(name: str, **options: Any) -> str:
    return f"POST\t/api/{name}\t{json.dumps(options)}"


def load(server: Server, requests: list[str], file: Path, seconds: int = 0) -> dict[str, float]:
    """Send each request once or, given `seconds`, over and over."""
    file.write_text("\n".join(requests))
    options = ["-t1", f"-c{CLIENTS}", f"-d{seconds or 120}s", "--timeout", "60s", "-s", SCRIPT]
    command = ["wrk", *options, server.url, "--", file, *([] if seconds else [len(requests)])]
    start, cpu = time.perf_counter(), server.cpu_seconds()
    printed = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    spent = {"seconds": time.perf_counter() - start, "cpu": server.cpu_seconds() - cpu}
    return json.loads(printed.stdout[printed.stdout.rindex("{") :]) | spent
