"""Answering a query on an uploaded file, with progress, for as long as the client waits."""

import asyncio
import base64
import gzip
import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from lkb.errors import InputError, LimitError
from lkb.service import limits
from lkb.service.query import Upload
from lkb.service.requests import body_chunks
from lkb.service.responses import MEDIA_TYPES, as_http_error, to_json
from lkb.service.runner import Runner
from lkb.service.service import Service

# A file up to this size is read in a thread, and never waits behind a large one.
_SMALL_FILE_BYTES = 64 * 1024
_SECONDS_BETWEEN_REPORTS = 0.25


def without_folder(message: str, path: Path) -> str:
    return message.replace(f"{path.parent}{os.sep}", "")


def _unpacked_size(content: bytes) -> int:
    """Measure gzip, and the zip of a workbook. Damage is left for the table reader to explain."""
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(io.BytesIO(content)) as packed:
        content = packed.read(limits.UNPACKED_BYTES + 1)
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return max(len(content), sum(member.file_size for member in archive.infolist()))
    return len(content)


def _respond(query: Upload, path: Path, service: Service) -> Response:
    def progress(done: int, total: int) -> None:
        # The folder is removed when the client leaves. This then raises, which ends the work.
        path.with_name("progress").write_bytes(to_json({"done": done, "total": total}) + b"\n")

    try:
        return query.file_response(service, path, progress)
    except InputError as error:
        raise type(error)(without_folder(str(error), path)) from None


async def _steps(
    runner: Runner, query: Upload, content: bytes
) -> AsyncGenerator[bytes | Response, None]:
    """Yield a line of progress now and then, which may be empty, and at last the response."""
    size = await asyncio.to_thread(_unpacked_size, content)
    if size > limits.UNPACKED_BYTES:
        raise LimitError(f"the file unpacks to over {limits.UNPACKED_BYTES // limits.MEGABYTE} MB")
    with tempfile.TemporaryDirectory(prefix="lkb-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"upload.{query.ending}" if query.ending else "upload")
        (report := path.with_name("progress")).touch()
        await asyncio.to_thread(path.write_bytes, content)
        is_long = query.reads_it_all and size > _SMALL_FILE_BYTES
        job = asyncio.ensure_future(
            runner.run(type(query), partial(_respond, query, path), is_long)
        )
        try:
            while not (await asyncio.wait([job], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                yield report.read_bytes()
            yield job.result()
        finally:
            job.cancel()


async def _lines(steps: AsyncGenerator[bytes | Response, None]) -> AsyncIterator[bytes]:
    """The last line has the status that the answer would have had, with its `body` or `detail`."""
    try:
        async with aclosing(steps):
            async for step in steps:
                if isinstance(step, Response):
                    body, headers = base64.b64encode(step.body).decode(), dict(step.headers)
                    yield to_json({"status": 200, "headers": headers, "body": body}) + b"\n"
                elif step:
                    yield step
    except Exception as error:
        told = as_http_error(error)
        yield to_json({"status": told.status_code, "detail": told.detail}) + b"\n"


async def upload_response(runner: Runner, query: Upload, request: Request) -> Response:
    with runner.batches.taken():
        content = b"".join([chunk async for chunk in body_chunks(request, limits.FILE_BYTES)])
    steps = _steps(runner, query, content)
    if query.progress:
        return StreamingResponse(_lines(steps), media_type=MEDIA_TYPES["jsonl"])
    async with aclosing(steps):
        async for step in steps:
            if isinstance(step, Response):
                return step
            if await request.is_disconnected():
                break
    raise HTTPException(408, "the client left")
