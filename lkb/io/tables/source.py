"""Opening a user's file or standard input, and telling what kind of table it holds."""

import codecs
import errno
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from lkb.errors import InputError, LimitError, LkbError, TableError
from lkb.io.decoding import COMPRESSED_SUFFIXES, LEGACY_ENCODINGS, decompressed, encoding_of
from lkb.io.files import naming
from lkb.paths import StrPath, expanded

HEAD_BYTES = 1 << 20
MAX_LINE = 4_000_000
MAX_COLUMNS, XLSX_ROWS = 16_384, 1_048_576
MAX_COPIED = 1 << 30
MAX_EXPANSION = 100
"""How many times its size a workbook or a Parquet file may unpack to. Real ones stay under 30."""

_BLOCK = 1 << 16
_SMALL_FILE = 1 << 18
_REMEDY = "save the whole file as UTF-8, or give --encoding (cp1252, cp850, mac-roman)"
# These can take quadratic time, or give half of a surrogate pair.
_NOT_FOR_FILES = ("punycode", "idna", "utf-7", "unicode-escape", "raw-unicode-escape")
_SIGNATURES = {
    b"PK\x03\x04": "xlsx",
    b"PAR1\x15": "parquet",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
}
_OPEN_DOCUMENT = b"mimetypeapplication/vnd.oasis.opendocument"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*["\d]|"[^\n]*(?:"\]|",\r?\n)))')
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE\s+entailment|entailment-corpus)")
_WEB_PAGE_START = re.compile(r"\s*<(?:!DOCTYPE\s+html|html[\s>]|table[\s>])", re.IGNORECASE)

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
    keep_going: bool = False
    """Pass over a bad row with a note, rather than stop."""


def without_half_pairs(text: str) -> str:
    """Replace half of an emoji, left where a text was cut short, which cannot be written out."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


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


class InputFile:
    """An open file. `kind` is text, json, xml, xlsx or parquet."""

    def __init__(self, path: StrPath, stack: ExitStack, encoding: str | None) -> None:
        piped = path == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self.path = expanded(path)
        named = Path(self.path.name.lower())
        self.suffix = Path(named.stem if named.suffix in COMPRESSED_SUFFIXES else named).suffix
        self.notes: list[str] = []
        self.is_file = not piped and self.path.is_file()
        self._stack = stack
        try:
            self._file = sys.stdin.buffer if piped else stack.enter_context(self.path.open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from None
        self.size = self.path.stat().st_size if self.is_file else None
        self._stream: IO[bytes] = self._file
        head = self._read_ahead()
        content = decompressed(self._stream, head)
        self._compressed = content is not self._stream
        if self._compressed:
            self._stream = stack.enter_context(content)
            head = self._read_ahead()
        self.kind = next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), "")
        if self.kind == "xlsx" and _OPEN_DOCUMENT in head[:100]:
            self.kind = "an OpenDocument file"
        if not self.kind:
            self._start_text(head, encoding)
        elif self.kind not in ("xlsx", "parquet"):
            raise self.not_a_table(self.kind)

    def not_a_table(self, what: str) -> TableError:
        return TableError(f"{self.name} is {what}; save its table as xlsx or CSV", "not-a-table")

    def _detect(self, sample: bytes) -> str:
        if not (found := encoding_of(sample)):
            message = f"{self.name} is not text, xlsx or Parquet; if it is, give --encoding"
            raise TableError(message, "not-a-table")
        if found in LEGACY_ENCODINGS:
            self.notes.append(f"{self.name} is not UTF-8; read as {LEGACY_ENCODINGS[found]}")
        return found

    def _start_text(self, head: bytes, encoding: str | None) -> None:
        self.encoding = found = encoding or self._detect(head)
        self._head = head
        try:
            if codecs.lookup(found).name in _NOT_FOR_FILES:
                raise LookupError
            self.head = head.decode(found, "replace").lstrip("\ufeff")
        except (LookupError, ValueError):
            raise InputError(f"unknown encoding {self.encoding!r}") from None
        if _WEB_PAGE_START.match(self.head):
            raise self.not_a_table("a web page")
        if self.suffix == ".xml" or _XML_START.match(self.head):
            self.kind = "xml"
        elif self.suffix in _JSON_SUFFIXES or _JSON_START.match(self.head):
            self.kind = "json"
        else:
            self.kind = "text"

    def _read_ahead(self) -> bytes:
        with self.damage_reported("gzip, bzip2 or xz"):
            head = self._stream.read(HEAD_BYTES)
        self._stream = io.BufferedReader(_Rejoined(head, self._stream), _BLOCK)
        return head

    @contextmanager
    def damage_reported(self, kind: str) -> Iterator[None]:
        try:
            yield
        except (LkbError, MemoryError):
            raise
        except Exception as error:  # On a damaged file, libraries raise errors of every type.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise InputError(f"{self.name} is damaged, cut off or not {kind}: {error}") from None

    def estimated_count(self, mark: str) -> int | None:
        """Estimate from the head how often `mark` is in the text; None if its size is unknown."""
        if len(self._head) < HEAD_BYTES:
            return self.head.count(mark)
        if self.size is None or self._compressed:
            return None
        return self.head.count(mark) * self.size // HEAD_BYTES

    def _decoded(self) -> Iterator[str]:
        if self.encoding != "ascii":
            readline = io.TextIOWrapper(self._stream, self.encoding).readline
            yield from iter(lambda: readline(MAX_LINE), "")
            return
        # ASCII says nothing of what follows, so the first line with an accent decides. Latin-1
        # only splits the lines, and gives their bytes back unchanged.
        readline, decoder = io.TextIOWrapper(self._stream, "latin-1").readline, None
        while piece := readline(MAX_LINE):
            if not piece.isascii():
                stored = piece.encode("latin-1")
                if decoder is None:
                    self.encoding = self._detect(stored)
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                piece = decoder.decode(stored, final=len(stored) < MAX_LINE)
            yield piece

    def pieces(self) -> Iterator[str]:
        """Yield the text line by line, with LF endings. A line past MAX_LINE comes in pieces."""
        line = 1
        with self.damage_reported("gzip, bzip2 or xz"):
            try:
                for piece in self._decoded():
                    # Files joined with `cat` have a byte-order mark at each seam.
                    yield piece.lstrip("\ufeff")
                    line += piece.endswith("\n")
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    line += max(error.object.count(end, 0, error.start) for end in (b"\n", b"\r"))
                raise InputError(
                    f"{self.name}, line {line}: the text is not {self.encoding}; {_REMEDY}"
                ) from None

    def blocks(self) -> Iterator[str]:
        """Yield the text in long runs, for a parser that takes it as it comes."""
        block = io.StringIO()
        for piece in self.pieces():
            block.write(piece)
            if block.tell() >= _BLOCK:
                yield block.getvalue()
                block = io.StringIO()
        yield block.getvalue()

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(self.pieces(), 1):
            if len(line) >= MAX_LINE - 1:
                raise LimitError(f"{self.name}, line {number}: over {MAX_LINE:,} characters long")
            yield line

    def temporary_file(self) -> IO[bytes]:
        return self._stack.enter_context(tempfile.TemporaryFile())

    def seekable_bytes(self) -> IO[bytes]:
        """Return the bytes as a real file, which xlsx and Parquet need."""
        if self.is_file and not self._compressed:
            self._file.seek(0)
            return self._file
        copy = self.temporary_file()
        with self.damage_reported("gzip, bzip2 or xz"), naming(tempfile.gettempdir()):
            while chunk := self._stream.read(HEAD_BYTES):
                if copy.tell() > MAX_COPIED:
                    raise LimitError(f"{self.name} is over 1 GiB; unpack it to a file")
                copy.write(chunk)
        self.size = self.size or copy.tell()
        copy.seek(0)
        return copy

    def check_unpacked(self, size: int, expansion: int = MAX_EXPANSION) -> None:
        if size > expansion * ((self.size or 0) + _SMALL_FILE):
            raise LimitError(
                f"{self.name} unpacks to over {expansion:,} times its size; save it as CSV"
            )


@contextmanager
def open_source(path: StrPath, encoding: str | None = None) -> Iterator[InputFile]:
    """Open `path`, or standard input for "-". Gzip, bzip2 and xz are unpacked on the way."""
    with ExitStack() as stack:
        yield InputFile(path, stack, encoding)
