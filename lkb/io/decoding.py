"""From a file's stored bytes to its text: compression and encoding."""

import re
from importlib import import_module
from typing import IO

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_SIGNATURES = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)")
# What editors and spreadsheets save Portuguese in, with Excel's MS-DOS and Macintosh CSV.
LEGACY_ENCODINGS = {"cp1252": "Windows-1252", "cp850": "MS-DOS 850", "mac-roman": "Mac Roman"}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def decompressed(stream: IO[bytes], head: bytes) -> IO[bytes]:
    """Return the content of a gzip, bzip2 or xz stream that begins with `head`; else the stream."""
    found = _SIGNATURES.match(head)
    return import_module(str(found.lastgroup)).open(stream) if found else stream


def encoding_of(content: bytes) -> str | None:
    """Return "ascii", "utf-8", "cp1252" or another name that Python knows; None if not text."""
    import chardet

    return chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*_UNICODE, *LEGACY_ENCODINGS),
        compat_names=False,
    )["encoding"]
