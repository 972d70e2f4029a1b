"""A request's body as a temporary file, for the reader of users' tables."""

import gzip
import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from lkb.errors import InputError, LimitError
from lkb.io.tables.source import TableOptions
from lkb.service.limits import MEGABYTE, UNPACKED_BYTES, Name

Ending = Annotated[
    Literal["csv", "tsv", "txt", "json", "jsonl", "xml", "xlsx", "parquet"] | None,
    Field(description="How the file's name ends. Without it, the content decides."),
]
Columns = Annotated[
    str | None, Field(max_length=1000, description="By name or position, with commas between.")
]
Header = Annotated[bool | None, Field(description="Whether the first row names the columns.")]
Option = Name | None


def table_options(
    columns: str | None,
    header: bool | None,
    delimiter: str | None,
    encoding: str | None,
    sheet: str | None,
) -> TableOptions:
    names = tuple(name.strip() for name in columns.split(",")) if columns else ()
    return TableOptions(names, header, delimiter, encoding, sheet)


def without_folder(message: str, path: Path) -> str:
    return message.replace(f"{path.parent}{os.sep}", "")


def _unpacked_size(content: bytes) -> int:
    """Measure gzip, and the zip of a workbook. Damage is left for the table reader to explain."""
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(io.BytesIO(content)) as packed:
        content = packed.read(UNPACKED_BYTES + 1)
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return max(len(content), sum(member.file_size for member in archive.infolist()))
    return len(content)


@contextmanager
def uploaded(content: bytes, ending: str | None) -> Iterator[Path]:
    """Yield the file, in a folder of its own that errors do not mention."""
    if _unpacked_size(content) > UNPACKED_BYTES:
        raise LimitError(f"the file unpacks to over {UNPACKED_BYTES // MEGABYTE} MB")
    with tempfile.TemporaryDirectory(prefix="lkb-") as folder:
        path = Path(folder, f"upload.{ending}" if ending else "upload")
        path.write_bytes(content)
        try:
            yield path
        except InputError as error:
            raise type(error)(without_folder(str(error), path)) from None
