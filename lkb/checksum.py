"""The checksum that tells whether a stored database, model or index is as it was written."""

import zlib
from typing import Any, BinaryIO

_BLOCK_BYTES = 1 << 20


def checksum(data: Any, so_far: int = 0) -> int:
    """Return the CRC-32 of bytes or of an array's buffer. It finds damage, not tampering."""
    return zlib.crc32(data, so_far)


def file_checksum(file: BinaryIO, so_far: int = 0) -> int:
    """Return the `checksum` of the rest of an open file."""
    while block := file.read(_BLOCK_BYTES):
        so_far = checksum(block, so_far)
    return so_far
