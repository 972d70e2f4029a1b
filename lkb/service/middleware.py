"""What every request passes: checks of its origin and size, security headers, and metrics."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from time import perf_counter
from urllib.parse import urlsplit

from fastapi import HTTPException
from fastapi.routing import APIRoute
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lkb.service.limits import QUERY_STRING_BYTES
from lkb.service.responses import error_response

_BUCKETS = (0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
_POLICY = b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script, and styles itself inline.
_DOCS_POLICY = _POLICY.replace(b"default-src 'self'", b"default-src 'self' 'unsafe-inline'")
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")


class Metrics:
    """With several workers, each writes to PROMETHEUS_MULTIPROC_DIR."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        if shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        else:
            ProcessCollector(registry=self._registry)
        seconds = Histogram(
            "lkb_request_seconds",
            "The time taken to answer a request.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=None if shared else self._registry,
        )
        self.seconds = cache(seconds.labels)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)


@lru_cache(64)
def _host_name(header: bytes) -> str | None:
    try:
        return urlsplit("//" + header.decode("latin-1")).hostname
    except ValueError:
        return None


def _security_headers(path: str) -> list[tuple[bytes, bytes]]:
    if path.startswith("/api/"):
        return [_NO_SNIFFING]
    policy = _DOCS_POLICY if path.endswith("/docs") else _POLICY
    return [_NO_SNIFFING, (b"content-security-policy", policy), (b"cache-control", b"no-cache")]


class Middleware:
    def __init__(self, app: ASGIApp, hosts: Sequence[str], metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics
        self._hosts = {host.lower().strip("[]") for host in hosts}

    def _check(self, scope: Scope) -> None:
        headers = dict(scope["headers"])
        # Else a web page could reach this server by pointing its own name at loopback.
        if self._hosts and _host_name(headers.get(b"host", b"")) not in self._hosts:
            raise HTTPException(400, "this Host is not served; `--allow-host` adds a name")
        if scope["method"] == "POST" and headers.get(b"sec-fetch-site") == b"cross-site":
            raise HTTPException(403, "a page of another site may not post to this server")
        if len(scope["query_string"]) > QUERY_STRING_BYTES:
            limit = f"{QUERY_STRING_BYTES // 1024} kB"
            raise HTTPException(414, f"the query string is over {limit}; POST the options as JSON")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = perf_counter(), 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_security_headers(scope["path"])]
            await send(message)

        try:
            self._check(scope)
            await self._app(scope, receive, send_marked)
        except Exception as error:
            if status:
                raise
            await error_response(error)(scope, receive, send_marked)
        route = scope.get("route")
        # A label for each unknown address or method would grow without bound.
        is_known = isinstance(route, APIRoute) and status != 405
        labels = (scope["method"], route.path) if route and is_known else ("", "other")
        self._metrics.seconds(*labels, status).observe(perf_counter() - start)
