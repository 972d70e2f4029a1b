"""A source's files as their makers ship them: plain, compressed, or inside a zip or a tarball.

Archives are read in place and never unpacked, so a member's name cannot lead outside them.
"""

import codecs
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from lkb.errors import SourceError
from lkb.io.decoding import COMPRESSED_SUFFIXES, decompressed, encoding_of

MEGABYTE = 1 << 20
MAX_WHOLE_BYTES = 256 * MEGABYTE
"""For a file that is read at once. The largest real one, PT-LKB, has 35 MB."""
MAX_LINE_BYTES = 16 * MEGABYTE
MAX_EXPANSION = 200
"""How many times its stored size a streamed file may be. Real ones stay under 30."""

_SIGNATURE_BYTES = 16
_ZIPS = (".zip", ".whl")
_TARBALLS = (".tar", ".tgz", *(f".tar{suffix}" for suffix in COMPRESSED_SUFFIXES))
# zipfile raises RuntimeError for an encrypted member or a compression method that it lacks.
_UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)


def _is_tarball(path: Path) -> bool:
    return path.name.lower().endswith(_TARBALLS)


def _most_unpacked(path: Path) -> int:
    return 16 * MEGABYTE + MAX_EXPANSION * path.stat().st_size


def _plain_files(tar: tarfile.TarFile, path: Path) -> Iterator[tarfile.TarInfo]:
    """A tarball has no index, so listing it unpacks it."""
    most = _most_unpacked(path)
    for entry in tar:
        if entry.offset_data + entry.size > most:
            raise ValueError(f"it unpacks to over {MAX_EXPANSION} times its size")
        if entry.isfile():
            yield entry


class SourceFile(NamedTuple):
    path: Path
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else str(self.path)

    @property
    def stored_name(self) -> PurePosixPath:
        return PurePosixPath(self.member or self.path.name)

    @property
    def name(self) -> str:
        """The file's own name in lower case, less any ending that says how it is compressed."""
        stored = self.stored_name
        return (
            stored.stem if stored.suffix.lower() in COMPRESSED_SUFFIXES else stored.name
        ).lower()

    def error(self, problem: str) -> SourceError:
        return SourceError(f"{self} {problem}; replace the file, or build without its source")

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
                if self.member and _is_tarball(self.path):
                    tar = stack.enter_context(tarfile.open(fileobj=stream))
                    entry = next(e for e in _plain_files(tar, self.path) if e.name == self.member)
                    stream = stack.enter_context(cast(IO[bytes], tar.extractfile(entry)))
                elif self.member:
                    archive = stack.enter_context(zipfile.ZipFile(stream))
                    # zipfile unpacks bzip2 and LZMA with no bound on one read.
                    if archive.getinfo(self.member).compress_type > zipfile.ZIP_DEFLATED:
                        raise ValueError("the zip does not use deflate; unpack it")
                    stream = stack.enter_context(archive.open(self.member))
                head = stream.read(_SIGNATURE_BYTES)
                stream.seek(0)
                yield stack.enter_context(decompressed(stream, head))
        except _UNREADABLE as error:
            raise self.error(f"cannot be read ({error})") from None

    def blocks(self, limit: int | None = None) -> Iterator[bytes]:
        """Yield the content a piece at a time, up to `limit` bytes and the bound on expansion."""
        with self._open() as stream:
            bound = _most_unpacked(self.path)
            limit, total = min(limit or bound, bound), 0
            while block := stream.read(MEGABYTE):
                total += len(block)
                if total > limit:
                    raise self.error(f"holds more than its limit of {limit // MEGABYTE} MB")
                yield block

    def content(self) -> bytes:
        return b"".join(self.blocks(MAX_WHOLE_BYTES)).removeprefix(codecs.BOM_UTF8)

    def decoded(self, content: bytes, encoding: str = "utf-8") -> str:
        try:
            return content.decode(encoding)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise self.error(f"is not {encoding.upper()} text (line {line})") from None

    def text(self) -> str:
        return self.decoded(self.content())

    def text_in_any_encoding(self) -> str:
        """For a file that its makers publish in Latin-1, and whose copies are often UTF-8."""
        return self.decoded(content := self.content(), encoding_of(content) or "utf-8")

    def lines(self) -> Iterator[bytes]:
        """Stream the lines of a file that is too large to hold, leaving out blank ones."""
        rest = b""
        for position, block in enumerate(self.blocks()):
            joined = rest + block if position else block.removeprefix(codecs.BOM_UTF8)
            *whole, rest = joined.split(b"\n")
            if len(rest) > MAX_LINE_BYTES:
                raise self.error(f"has a line of more than {MAX_LINE_BYTES // MEGABYTE} MB")
            yield from filter(bytes.strip, whole)
        if rest.strip():
            yield rest


def rows_of(text: str) -> list[str]:
    """Return the trimmed lines of `text` that are neither blank nor `#` comments."""
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]


def members(archive: Path) -> list[SourceFile]:
    kind = "tarball" if _is_tarball(archive) else "zip file"
    try:
        if kind == "tarball":
            with tarfile.open(archive) as tar:
                return sorted(SourceFile(archive, e.name) for e in _plain_files(tar, archive))
        with zipfile.ZipFile(archive) as opened:
            return [SourceFile(archive, name) for name in sorted(opened.namelist())]
    except _UNREADABLE as error:
        raise SourceFile(archive).error(
            f"is not a whole {kind} ({error})".replace("\n", " ")
        ) from None


def _matching(files: Iterable[SourceFile], patterns: Iterable[str]) -> dict[str, SourceFile]:
    found: dict[str, SourceFile] = {}
    for file in files:
        # macOS adds a hidden `._name` beside each file that it zips or copies.
        hidden = file.name.startswith(".")
        if not hidden and any(fnmatchcase(file.name, pattern.lower()) for pattern in patterns):
            found.setdefault(file.name, file)
    return found


def find_files(folder: Path, patterns: tuple[str, ...]) -> list[SourceFile]:
    """Return the files under `folder` that match, once for each name; else its archives'."""
    try:
        paths = sorted(filter(Path.is_file, folder.rglob("*")), key=lambda p: (len(p.parts), p))
    except OSError as error:
        raise SourceError(f"cannot list {folder}: {error.strerror}") from None
    archives = [
        path
        for path in paths
        if path.name.lower().endswith(_ZIPS + _TARBALLS) and path.name[0] != "."
    ]
    zipped = (file for archive in archives for file in members(archive))
    found = _matching(map(SourceFile, paths), patterns) or _matching(zipped, patterns)
    return [found[name] for name in sorted(found)]
