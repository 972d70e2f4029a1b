"""Rows and errors as HTTP responses, in the command line's formats."""

import io
import json
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import orjson
from fastapi import Response
from starlette.exceptions import HTTPException

from lkb.errors import DatabaseError, InputError, LimitError, ModelError
from lkb.io.tables import write
from lkb.service.limits import ANSWER_BYTES, MEGABYTE

log = logging.getLogger("lkb.service")

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "xml": "application/xml",
}
JSON = MEDIA_TYPES["json"]
RETRY = {"Retry-After": "1"}


def _plain(value: Any) -> Any:
    """Return a record as an object, and any other value that JSON lacks as the commands do."""
    return value._asdict() if isinstance(value, tuple) else orjson.Fragment(write.to_json(value))  # type: ignore[attr-defined]


def to_json(result: Any) -> bytes:
    return orjson.dumps(result, _plain)


def rows_response(rows: list[Any], output_format: str, row_type: Callable[[], Any]) -> Response:
    """`row_type` gives the record that names the columns of a table with no rows."""
    if output_format == "json":
        return Response(to_json(rows), media_type=JSON)
    records, text = orjson.loads(to_json(rows)), io.StringIO()
    names = list(records[0] if records else getattr(row_type(), "_fields", ()))
    write.write_rows((list(record.values()) for record in records), names, output_format, text)
    return Response(text.getvalue(), media_type=MEDIA_TYPES[output_format])


def batch_response(results: Iterable[Any]) -> Response:
    """Stop as soon as the answer is too large: a batch of hub words could fill the memory."""
    body, comma = bytearray(b"["), b""
    for result in results:
        body += comma + to_json(result)
        comma = b","
        if len(body) >= ANSWER_BYTES:
            raise LimitError(
                f"the answer is over {ANSWER_BYTES // MEGABYTE} MB; "
                "send a smaller batch, or set `limit`"
            )
    return Response(b"".join([body, b"]"]), media_type=JSON)


def as_http_error(error: Exception) -> HTTPException:
    """Return what a client is told of an error. What it is not told is logged."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, InputError):
        return HTTPException(413 if isinstance(error, LimitError) else 400, str(error))
    if isinstance(error, DatabaseError | ModelError):
        # These messages name the server's files, so only the operator sees them.
        log.error("%s", error)
        what = "database" if isinstance(error, DatabaseError) else "model or index"
        return HTTPException(503, f"the {what} cannot be used; the server's log says why")
    log.error("a request failed", exc_info=error)
    return HTTPException(500, "the server failed; its log says why")


def json_response(content: Any, status: int, headers: Mapping[str, str] | None = None) -> Response:
    # An error may quote half a surrogate pair from the request.
    body = json.dumps(content, ensure_ascii=False).encode(errors="replace")
    return Response(body, status, headers, JSON)


def error_response(error: Exception) -> Response:
    told = as_http_error(error)
    return json_response({"detail": told.detail}, told.status_code, told.headers)
