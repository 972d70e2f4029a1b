"""The user's edits: a JSON file beside the database, which builds never touch.

A long one also gets an index, so that a process need not read every edit to answer one query.
"""

import json
import re
import shutil
import struct
import time
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lkb.checksum import checksum
from lkb.errors import DatabaseError
from lkb.records import Edit
from lkb.relations import BY_NAME
from lkb.storage.layout import SECONDS_BETWEEN_CHECKS

FORMAT_VERSION = 1
ACTIONS = ("add", "block")
_LOCK_WAIT_SECONDS = 60
_HEAD = re.compile(rb'\{"format": 1, "next_id": \d+, "edits": \[\n(?=\{)')
_TAIL = b"\n]}\n"
_WORTH_AN_INDEX = 8000  # bytes, or about 80 edits
# Its checksum, the next id, and the bytes of its keys and of its words.
_INDEX_HEAD = struct.Struct("=4q")


class EditIndex(NamedTuple):
    """The edits in force, resolved against one database."""

    next_id: int
    keys: "array[int]"
    """Sorted: `layout.adjacency_keys` * 2, plus 1 for an addition."""
    new_words: list[str]
    """Those that the database lacks. Their ids follow its own."""
    unaccented: list[str]
    """`new_words` without accents."""


def _checked(edit: Edit) -> Edit:
    typed = tuple(map(type, edit)) == (int, str, str, str, str, int)
    known = typed and edit.action in ACTIONS and edit.relation in BY_NAME
    # JSON can hold half of a surrogate pair, which `encode` refuses as SQLite would.
    if not (known and edit.a.encode() and edit.b.encode()):
        raise ValueError(f"edit {edit.id!r} is not valid")
    return edit


def _lines(edits: Iterable[Edit]) -> bytes:
    """One edit to a line, so that the file reads and diffs well."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return ",\n".join([encode(edit._asdict()) for edit in edits]).encode()


class EditLog:
    """One state of the edits file. An undone edit's number is not given out again."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self._path, self._content = path, content
        self._index_path = path.with_name(f".{path.name}.index")

    @cached_property
    def _parsed(self) -> tuple[list[Edit], int]:
        if self._content is None:
            return [], 1
        try:
            stored = json.loads(self._content)
            if stored["format"] > FORMAT_VERSION:
                raise DatabaseError(
                    f"{self._path} was written by a newer release of lkb-pt; upgrade lkb-pt"
                )
            edits = [_checked(Edit(**edit)) for edit in stored["edits"]]
            # A file merged by hand or by Git may hold numbers past its own `next_id`.
            return edits, max([int(stored["next_id"]), *(edit.id + 1 for edit in edits)])
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise DatabaseError(
                f"the edits file {self._path} is damaged ({error}); "
                "mend it, or move it away to start afresh"
            ) from error

    @property
    def edits(self) -> list[Edit]:
        """The edits in force, oldest first."""
        return self._parsed[0]

    @property
    def next_id(self) -> int:
        return self._parsed[1]

    def _saved(self, lines: bytes, next_id: int) -> "EditLog":
        from lkb.io.files import replacing_file

        head = f'{{"format": {FORMAT_VERSION}, "next_id": {next_id}, "edits": [\n'
        content = b"".join([head.encode(), lines, _TAIL])
        with replacing_file(self._path) as draft:
            draft.write_bytes(content)
        with suppress(OSError):  # It may hold words that are no longer in the file.
            self._index_path.unlink(missing_ok=True)
        return EditLog(self._path, content)

    def replace(self, edits: list[Edit]) -> "EditLog":
        """Save these edits in place of all. Call it, and `append`, inside `changing_edits`."""
        return self._saved(_lines(edits), self.next_id)

    def append(self, edits: list[Edit]) -> "EditLog":
        content = self._content or b""
        if (head := _HEAD.match(content)) and content.endswith(_TAIL):
            lines = b",\n".join([content[head.end() : -len(_TAIL)], _lines(edits)])
        else:
            lines = _lines([*self.edits, *edits])
        return self._saved(lines, edits[-1].id + 1)

    def _index_checksum(self, body: bytes, database_id: str) -> int:
        """An index holds only for the edits and the database that it was made from."""
        return checksum(body, checksum(self._content, checksum(database_id.encode())))

    def read_index(self, database_id: str) -> EditIndex | None:
        if len(self._content or b"") >= _WORTH_AN_INDEX:
            with suppress(OSError, struct.error):
                stored = self._index_path.read_bytes()
                expected, next_id, key_bytes, word_bytes = _INDEX_HEAD.unpack_from(stored)
                if self._index_checksum(stored[8:], database_id) == expected:
                    start = _INDEX_HEAD.size + key_bytes
                    texts = stored[start : start + word_bytes], stored[start + word_bytes :]
                    words, plain = (text.decode().split("\0") if text else [] for text in texts)
                    keys = array("q", stored[_INDEX_HEAD.size : start])
                    return EditIndex(next_id, keys, words, plain)
        return None

    def write_index(self, database_id: str, index: EditIndex) -> None:
        """It is only a cache: one that is missing, torn or stale is made again."""
        words, plain = ("\0".join(texts).encode() for texts in index[2:])
        if len(self._content or b"") >= _WORTH_AN_INDEX and words.count(0) < max(len(index[2]), 1):
            keys = index.keys.tobytes()
            head = _INDEX_HEAD.pack(0, index.next_id, len(keys), len(words))
            body = b"".join([head[8:], keys, words, plain])
            with suppress(OSError), self._index_path.open("wb") as file:
                shutil.copymode(self._path, self._index_path)
                file.write(struct.pack("=q", self._index_checksum(body, database_id)) + body)


def read_edits(path: Path) -> EditLog:
    try:
        if not path.exists():
            return EditLog(path, None)
        from lkb.io.files import patiently

        return EditLog(path, patiently(path.read_bytes))
    except OSError as error:
        raise DatabaseError(f"cannot read the edits in {path}: {error.strerror}") from error


@contextmanager
def changing_edits(path: Path) -> Iterator[EditLog]:
    """Yield the log as it is now, to `append` to or `replace`. Writers take turns."""
    from filelock import FileLock, Timeout

    from lkb.io.files import remove_dead_drafts

    try:
        with FileLock(f"{path}.lock", timeout=_LOCK_WAIT_SECONDS):
            remove_dead_drafts(path.parent)  # even if there turns out to be nothing to write
            yield read_edits(path)
            time.sleep(SECONDS_BETWEEN_CHECKS)
    except Timeout as error:
        raise DatabaseError(f"another process keeps {path} locked; try again") from error
    except OSError as error:
        raise DatabaseError(f"cannot save the edits in {path}: {error.strerror}") from error
