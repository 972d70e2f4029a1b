"""Opening a user's file or standard input, and telling what kind of table it holds."""

import gzip
import io
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from lkb.errors import InputError, LimitError
from lkb.paths import StrPath

HEAD_BYTES = 1 << 20
MAX_LINE = 4_000_000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet", b"\xd0\xcf\x11\xe0": "xls"}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*["\d]|"[^\n]*(?:"\]|",\r?\n)))')
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE\s+entailment|entailment-corpus)")

RawRow = tuple[int, list[Any]]
"""A row's line number and its cells."""


class TableOptions(NamedTuple):
    """What a user can say when a file is ambiguous. Whatever is None is worked out."""

    columns: tuple[str, ...] = ()
    """A name, or a position from 1, for each role in order. An empty one is worked out."""
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None


class _Rejoined(io.RawIOBase):
    """Gives back the bytes that were read ahead, then the rest: a pipe cannot be rewound."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)


class Source:
    """An open file. `kind` is text, json, xml, xlsx or parquet."""

    def __init__(self, path: StrPath, stack: ExitStack, encoding: str | None) -> None:
        piped = path == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self.path = Path(path).expanduser()
        self.suffix = Path(self.path.name.lower().removesuffix(".gz")).suffix
        self.is_file = not piped and self.path.is_file()
        self._stack = stack
        try:
            self._file = sys.stdin.buffer if piped else stack.enter_context(self.path.open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from None
        self.size = self.path.stat().st_size if self.is_file else None
        self._stream: IO[bytes] = self._file
        head = self._read_ahead()
        self._compressed = head.startswith(b"\x1f\x8b")
        if self._compressed:
            self._stream = stack.enter_context(gzip.open(self._stream))  # type: ignore[arg-type]  # noqa: SIM115
            head = self._read_ahead()
        self.kind = next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), "")
        if self.kind == "xls":
            raise InputError(f"{self.name} is an old or encrypted Office file; save it as xlsx")
        if not self.kind:
            self._start_text(head, encoding)

    def _start_text(self, head: bytes, encoding: str | None) -> None:
        import chardet

        found = encoding or chardet.detect(
            head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS
        ).get("encoding")
        if not found:
            raise InputError(f"{self.name} is not text, xlsx or Parquet; if it is, give --encoding")
        # Detection sees only the head, and ASCII there says nothing of the rest.
        self.encoding = "utf-8" if found == "ascii" else found
        try:
            self.head = head.decode(self.encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise InputError(f"unknown encoding {self.encoding!r}") from None
        self._head_bytes = len(head)
        if self.suffix == ".xml" or _XML_START.match(self.head):
            self.kind = "xml"
        elif self.suffix in _JSON_SUFFIXES or _JSON_START.match(self.head):
            self.kind = "json"
        else:
            self.kind = "text"

    def _read_ahead(self) -> bytes:
        with self._damage_reported():
            head = self._stream.read(HEAD_BYTES)
        self._stream = io.BufferedReader(_Rejoined(head, self._stream), 1 << 16)
        return head

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name} is a damaged or cut-off gzip file: {error}") from None

    def estimated_count(self, mark: str) -> int | None:
        """Estimate from the head how often `mark` is in the text; None if its size is unknown."""
        if self._head_bytes < HEAD_BYTES:
            return self.head.count(mark)
        if self.size is None or self._compressed:
            return None
        return self.head.count(mark) * self.size // HEAD_BYTES

    def pieces(self) -> Iterator[str]:
        """Yield the text line by line, with LF endings. A line past MAX_LINE comes in pieces."""
        readline = io.TextIOWrapper(self._stream, self.encoding).readline
        line = 1
        with self._damage_reported():
            try:
                while piece := readline(MAX_LINE):
                    # Files joined with `cat` have a byte-order mark at each seam.
                    yield piece.lstrip("\ufeff")
                    line += piece.endswith("\n")
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    line += error.object.count(b"\n", 0, error.start)
                raise InputError(
                    f"{self.name}, line {line}: the text is not {self.encoding}; "
                    "save the file as UTF-8, or give --encoding"
                ) from None

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(self.pieces(), 1):
            if len(line) >= MAX_LINE - 1:
                raise LimitError(f"{self.name}, line {number}: over {MAX_LINE:,} characters long")
            yield line

    def seekable_bytes(self, limit: int) -> IO[bytes]:
        """Return the bytes as a real file, which xlsx and Parquet need."""
        if self.is_file and not self._compressed:
            self._file.seek(0)
            return self._file
        copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with self._damage_reported():
            while chunk := self._stream.read(HEAD_BYTES):
                if copy.tell() > limit:
                    raise LimitError(f"{self.name} is over {limit:,} bytes; unpack it to a file")
                copy.write(chunk)
        copy.seek(0)
        return copy


@contextmanager
def open_source(path: StrPath, encoding: str | None = None) -> Iterator[Source]:
    """Open `path`, or standard input for "-". Gzip is unpacked on the way."""
    with ExitStack() as stack:
        yield Source(path, stack, encoding)
