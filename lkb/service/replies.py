"""Results as the bytes of a reply, in the command line's formats."""

import io
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson

from lkb.errors import LimitError
from lkb.io.tables import write
from lkb.service.limits import ANSWER_BYTES, MEGABYTE

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "xml": "application/xml",
}
_CONTENT_TYPES = {
    name: (b"content-type", kind.encode() + b"; charset=utf-8" * kind.startswith("text/"))
    for name, kind in MEDIA_TYPES.items()
}


class Reply(NamedTuple):
    body: bytes
    output_format: str = "json"
    headers: Mapping[str, str] | None = None
    status: int = 200

    def head(self) -> list[tuple[bytes, bytes]]:
        length = b"%d" % len(self.body)
        head = [(b"content-length", length), _CONTENT_TYPES[self.output_format]]
        if self.headers:
            head += ((name.lower().encode(), text.encode()) for name, text in self.headers.items())
        return head


def _plain(value: Any) -> Any:
    """Return a record as an object, and any other value that JSON lacks as the commands do."""
    return value._asdict() if isinstance(value, tuple) else orjson.Fragment(write.to_json(value))  # type: ignore[attr-defined]


def to_json(result: Any) -> bytes:
    return orjson.dumps(result, _plain)


def rows_reply(rows: list[Any], columns: Iterable[str], output_format: str) -> Reply:
    if output_format == "json":
        return Reply(to_json(rows))
    records, text = orjson.loads(to_json(rows)), io.StringIO()
    names = list(records[0] if records else columns)
    write.write_rows((list(record.values()) for record in records), names, output_format, text)
    return Reply(text.getvalue().encode(), output_format)


def batch_reply(results: Iterable[Any]) -> Reply:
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
    return Reply(b"".join([body, b"]"]))
