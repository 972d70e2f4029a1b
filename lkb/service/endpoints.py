"""From an HTTP request to a query's fields, and to the place where the query is run."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from urllib.parse import unquote_plus

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from lkb.errors import InputError, LimitError
from lkb.service import limits
from lkb.service.engine_client import Address, Engines
from lkb.service.query import Fields, Form, Kind, Query
from lkb.service.recent import RecentReplies
from lkb.service.refusals import RETRY
from lkb.service.replies import MEDIA_TYPES, Reply
from lkb.service.service import Service

Endpoint = Callable[[Request], Awaitable[Response]]
Answerer = Callable[[str, Fields], Reply]


class Lane:
    """Threads that wait for answers, with a bounded queue before them."""

    def __init__(self, answer: Answerer, threads: int, most_waiting: int) -> None:
        self._answer, self._free_places = answer, most_waiting
        self._threads = ThreadPoolExecutor(threads, "lkb")

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._free_places:
            raise HTTPException(429, "too many requests are waiting; try again soon", RETRY)
        self._free_places -= 1
        try:
            yield
        finally:
            self._free_places += 1

    async def answer(self, query: Query, fields: Fields) -> Reply:
        return await asyncio.wrap_future(self._threads.submit(self._answer, query.name, fields))


@lru_cache(256)  # All but the word are the same from request to request.
def _url_field(part: bytes) -> tuple[str, str]:
    try:
        name, _, value = unquote_plus(part.decode(), errors="strict").partition("=")
    except UnicodeError:
        raise InputError("the query string is not UTF-8") from None
    return name, value


def _url_fields(request: Request, form: Form) -> Fields:
    fields: Fields = {}
    for name, value in map(_url_field, request.scope["query_string"].split(b"&")):
        if not value:
            continue
        if name in form.repeatable:
            fields.setdefault(name, []).append(value)
        elif name in fields:
            raise InputError(f"{name:.60} is given twice; POST a batch to ask about several")
        else:
            fields[name] = value
    return fields


async def _body(request: Request, limit: int) -> bytes:
    too_large = LimitError(f"the body is over {limit // limits.MEGABYTE} MB; send it in parts")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the body did not arrive in {limits.BODY_SECONDS} s") from None
    return bytes(body)


def _json_fields(body: bytes, request: Request, query: Query) -> Fields:
    """Check the options of the body and of the query string, which may be mixed."""
    try:
        given = orjson.loads(body.removeprefix(b"\xef\xbb\xbf") or b"{}")
    except orjson.JSONDecodeError as error:
        raise InputError(f"the body is not JSON in UTF-8: {error}") from None
    if not isinstance(given, dict):
        example = f', as in {{"{query.batch_field}": [...]}}' if query.batch_form else ""
        raise InputError(f"the body must be a JSON object of options{example}")
    form = query.batch_form if query.batch_form and query.batch_field in given else query.form
    for name in query.form.repeatable & given.keys():
        if not isinstance(given[name], list):
            given[name] = [] if given[name] is None else [given[name]]
    return form.checked(_url_fields(request, form) | given)


def _response(reply: Reply) -> Response:
    return Response(reply.body, 200, reply.headers, MEDIA_TYPES[reply.output_format])


def _is_quick(query: Query, fields: Fields) -> bool:
    # Telling a word's senses apart takes many look-ups.
    return query.kind is Kind.LOOKUP and fields.get("sense") is None


class Endpoints:
    """Look-ups are answered on the spot. Batches queue apart from single questions."""

    def __init__(self, service: Service, engines: Sequence[Address]) -> None:
        answer = Engines(engines).answer if engines else service.answer
        self._recent = RecentReplies(service.kb)
        self._single = Lane(answer, 4 * max(len(engines), 1), limits.WAITING_REQUESTS)
        self._bulk = Lane(answer, 2 * max(len(engines), 1), limits.WAITING_BATCHES)
        self._token = (service.settings.token or "").encode()

    def _authorise(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(token.strip().encode("latin-1"), self._token)
        if scheme.lower() != "bearer" or not matches:
            raise HTTPException(
                401,
                "an edit needs the header `Authorization: Bearer TOKEN` with the server's token",
                {"WWW-Authenticate": "Bearer"},
            )

    async def _answer_one(self, query: Query, fields: Fields) -> Response:
        if _is_quick(query, fields):
            return _response(query.answer(fields))
        with self._single.place():
            return _response(await self._single.answer(query, fields))

    def get(self, query: Query) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            asked = request.scope["query_string"]
            if response := self._recent.get(query.name, asked):
                return response
            fields = query.form.checked(_url_fields(request, query.form))
            if not _is_quick(query, fields):
                return await self._answer_one(query, fields)
            response = _response(query.answer(fields))
            self._recent.keep(query.name, asked, response)
            return response

        return endpoint

    def post(self, query: Query) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            if request.headers.get("sec-fetch-site") == "cross-site":
                raise HTTPException(403, "a page of another site may not post to this server")
            if query.kind is Kind.EDIT:
                self._authorise(request)
            # The place is taken first, so that the queue also bounds the bodies in memory.
            with self._bulk.place():
                if query.takes_file:
                    fields = query.form.checked(_url_fields(request, query.form))
                    fields["file"] = await _body(request, limits.FILE_BYTES)
                else:
                    fields = _json_fields(await _body(request, limits.BODY_BYTES), request, query)
                if query.takes_file or query.batch_field in fields:
                    return _response(await self._bulk.answer(query, fields))
            return await self._answer_one(query, fields)

        return endpoint
