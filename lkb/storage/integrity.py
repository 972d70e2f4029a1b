"""A checksum of the whole database. SQLite keeps none, so damage would pass as answers.

It is in the header's `user_version`. Its first byte is the low byte of SQLite's count of changes:
once a SQLite client has rewritten the file, as VACUUM does, the checksum no longer applies.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from lkb.checksum import checksum, file_checksum

_HEADER_BYTES, _CHANGE_COUNT, _CHECKSUM = 100, 27, slice(60, 64)
# Checking a smaller file costs less than remembering that it was checked.
_WORTH_REMEMBERING = 8 << 20


def _header(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(_HEADER_BYTES).ljust(_HEADER_BYTES, b"\0")


def _checksum(file: BinaryIO) -> bytes:
    header = _header(file)
    value = file_checksum(file, checksum(header[: _CHECKSUM.start] + header[_CHECKSUM.stop :]))
    return bytes([header[_CHANGE_COUNT]]) + value.to_bytes(4)[1:]


def write_checksum(path: Path) -> None:
    """Call it on a draft of `replacing_file`, which then flushes it to the disk."""
    with path.open("r+b") as file:
        value = _checksum(file)
        file.seek(_CHECKSUM.start)
        file.write(value)


def is_broken(path: Path) -> bool:
    """Whether the file differs from its checksum. A large one is read once for each change."""
    record = path.with_name(f".{path.name}.checked")
    with path.open("rb") as file:
        header, status = _header(file), os.fstat(file.fileno())
        stored = header[_CHECKSUM]
        if not any(stored) or stored[0] != header[_CHANGE_COUNT]:
            return False
        state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        with suppress(OSError):
            if record.read_bytes() == state.encode():
                return False
        if _checksum(file) != stored:
            return True
    if status.st_size >= _WORTH_REMEMBERING:
        with suppress(OSError):
            record.write_bytes(state.encode())
    return False
