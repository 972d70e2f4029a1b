"""Reading requests: more strictly than FastAPI would, within the limits, and as curl sends them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Container, Coroutine, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, get_args, get_origin, get_type_hints
from urllib.parse import unquote_to_bytes, urlencode

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect

from lkb.errors import InputError, LimitError
from lkb.service import limits

Handler = Callable[[Request], Coroutine[Any, Any, Response]]
_PAST_A_LIMIT = ("string_too_long", "too_long", "less_than_equal")
_MOST_OPTIONS = 64


@lru_cache(256)  # All but the word are the same from request to request.
def _url_option(part: bytes) -> tuple[str, str]:
    try:
        name, _, value = unquote_to_bytes(part.replace(b"+", b" ")).decode().partition("=")
    except UnicodeError:
        raise InputError("the query string is not UTF-8") from None
    return name, value


def url_options(request: Request, repeatable: Container[str]) -> dict[str, Any]:
    """Starlette would garble accents that are not escaped, and keep the last of two words."""
    options: dict[str, Any] = {}
    for name, value in map(_url_option, request.scope["query_string"].split(b"&")):
        if not value:
            continue
        if name in repeatable:
            options.setdefault(name, []).append(value)
        elif name in options:
            raise InputError(f"{name:.60} is given twice; POST a batch to ask about several")
        else:
            options[name] = value
    return options


async def body_chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    too_large = f"the body is over {limit // limits.MEGABYTE} MB; send it in parts"
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    size = 0
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit:
                    raise HTTPException(413, too_large)
                yield chunk
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the body did not arrive in {limits.BODY_SECONDS} s") from None


def refusal(faults: Sequence[Any], known: Iterable[str]) -> InputError:
    """Put pydantic's last fault in words. Its `loc` starts at an option's name."""
    fault = faults[-1]
    name, *positions = fault["loc"]
    place = f"{name:.60}" + "".join(f"[{n}]" for n in positions if isinstance(n, int))
    if fault["type"] == "extra_forbidden":
        return InputError(f"unknown option {place!r}; use: {', '.join(known)}")
    if fault["type"] == "missing":
        return InputError(f"{place} is required")
    is_limit = fault["type"] in _PAST_A_LIMIT and not (fault["type"] == "too_long" and positions)
    message = fault["msg"].replace("Tuple", "List").replace(" after validation", "")
    return (LimitError if is_limit else InputError)(f"{place}: {message}")


class QueryRoute(APIRoute):
    """A route whose endpoint has a parameter `query`: a model, or one of several."""

    def get_route_handler(self) -> Handler:
        handle, hint = super().get_route_handler(), get_type_hints(self.endpoint)["query"]
        models = get_args(hint) or (hint,)
        fields = {
            field.alias or name: field
            for model in models
            for name, field in model.model_fields.items()
        }
        repeatable = {
            name for name, field in fields.items() if get_origin(field.annotation) is tuple
        }
        is_lookup = self.methods == {"GET"} and hint.is_lookup
        takes_json = self.body_field is not None

        async def handler(request: Request) -> Response:
            options = url_options(request, repeatable)
            if is_lookup:
                # FastAPI would take longer to collect the fields than the look-up takes.
                try:
                    query = hint.model_validate(options)
                except ValidationError as error:
                    raise refusal(error.errors(), fields) from None
                return await self.endpoint(query)  # type: ignore[no-any-return]
            if takes_json:
                request = await JsonRequest.of(request, options)
            else:
                request.scope["query_string"] = urlencode(options, doseq=True).encode()
            try:
                return await handle(request)
            except RequestValidationError as error:
                # Past "query" or "body", and the tag that tells a batch from a single query.
                start = 1 + (len(models) > 1)
                faults = [fault | {"loc": fault["loc"][start:]} for fault in error.errors()]
                raise refusal(faults, fields) from None

        return handler


class JsonRequest(Request):
    """Its body is an object of options, whatever type the client says that it has."""

    options: dict[str, Any]

    @classmethod
    async def of(cls, request: Request, in_url: dict[str, Any]) -> "JsonRequest":
        # Taking a place bounds the bodies in memory.
        with request.app.state.runner.batches.taken():
            body = b"".join([chunk async for chunk in body_chunks(request, limits.BODY_BYTES)])
        try:
            given = orjson.loads(body.removeprefix(b"\xef\xbb\xbf") or b"{}")
        except orjson.JSONDecodeError as error:
            raise InputError(f"the body is not JSON in UTF-8: {error}") from None
        if not isinstance(given, dict):
            raise InputError('the body must be a JSON object of options, as in {"pairs": [...]}')
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        read = cls(request.scope, request.receive)
        # pydantic would describe each of a million unknown options, and one is enough.
        read.options = in_url | dict(islice(given.items(), _MOST_OPTIONS))
        return read

    async def body(self) -> bytes:
        return b"{}"  # FastAPI asks only whether there is one.

    async def json(self) -> dict[str, Any]:
        return self.options
