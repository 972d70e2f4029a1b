"""What every request passes first: the Host check, the metrics, and a short way to the queries."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from time import perf_counter
from urllib.parse import urlsplit

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lkb.service.endpoints import Endpoint
from lkb.service.limits import QUERY_STRING_BYTES
from lkb.service.metrics import Metrics
from lkb.service.refusals import refusal

_EVERY_REPLY = [(b"x-content-type-options", b"nosniff")]
_POLICY = b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script, and styles itself inline.
_DOCS_POLICY = _POLICY.replace(b"default-src 'self'", b"default-src 'self' 'unsafe-inline'")


@lru_cache(64)
def _host_name(header: bytes) -> str | None:
    try:
        return urlsplit("//" + header.decode("latin-1")).hostname
    except ValueError:
        return None


class Gate:
    """The ASGI application.

    Queries go straight to their endpoints, as FastAPI's routing and parameter handling cost more
    than a look-up does. FastAPI serves the rest, and describes it all.
    """

    def __init__(
        self,
        app: FastAPI,
        endpoints: Mapping[tuple[str, str], Endpoint],
        hosts: Sequence[str],
        metrics: Metrics,
    ) -> None:
        self.app, self._endpoints, self._metrics = app, endpoints, metrics
        self._hosts = {host.lower().strip("[]") for host in hosts}

    def _check(self, scope: Scope) -> None:
        # Else a web page could reach this server by pointing its own name at loopback.
        if self._hosts and _host_name(dict(scope["headers"]).get(b"host", b"")) not in self._hosts:
            raise HTTPException(400, "this Host is not served; `--allow-host` adds a name")
        if len(scope["query_string"]) > QUERY_STRING_BYTES:
            limit = f"{QUERY_STRING_BYTES // 1024} kB"
            raise HTTPException(414, f"the query string is over {limit}; POST the options as JSON")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        start, route = perf_counter(), (scope["method"], scope["path"])
        endpoint, status = self._endpoints.get(route), 500
        headers = _EVERY_REPLY
        if endpoint is None:
            policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
            headers = [*headers, (b"content-security-policy", policy)]
            headers.append((b"cache-control", b"no-cache"))
            route = ("", "other")  # A label for each unknown address would grow without bound.

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *headers]
            await send(message)

        respond: ASGIApp
        try:
            self._check(scope)
            respond = await endpoint(Request(scope, receive)) if endpoint else self.app
        except Exception as error:
            respond = refusal(error)
        await respond(scope, receive, send_marked)
        self._metrics.seconds(*route, status).observe(perf_counter() - start)
