"""The user's edits: a JSON file beside the database, which builds never touch."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lkb.errors import DatabaseError
from lkb.records import Edit
from lkb.relations import BY_NAME
from lkb.storage.layout import SECONDS_BETWEEN_CHECKS

FORMAT_VERSION = 1
ACTIONS = ("add", "block")
_LOCK_WAIT_SECONDS = 60


class EditLog:
    """The edits in force, oldest first. An undone edit's number is not given out again."""

    def __init__(self, edits: list[Edit], next_id: int) -> None:
        self.edits = edits
        self.next_id = next_id


def _checked(edit: Edit) -> Edit:
    typed = tuple(map(type, edit)) == (int, str, str, str, str, int)
    known = typed and edit.action in ACTIONS and edit.relation in BY_NAME
    # JSON can hold half of a surrogate pair, which `encode` refuses as SQLite would.
    if not (known and edit.a.encode() and edit.b.encode()):
        raise ValueError(f"edit {edit.id!r} is not valid")
    return edit


def read_edits(path: Path) -> EditLog:
    try:
        if not path.exists():
            return EditLog([], 1)
        from lkb.io.files import patiently

        stored = json.loads(patiently(path.read_bytes))
        if stored["format"] > FORMAT_VERSION:
            raise DatabaseError(f"{path} was written by a newer release of lkb-pt; upgrade lkb-pt")
        edits = [_checked(Edit(**edit)) for edit in stored["edits"]]
        # A file merged by hand or by Git may hold numbers past its own `next_id`.
        return EditLog(edits, max([int(stored["next_id"]), *(edit.id + 1 for edit in edits)]))
    except OSError as error:
        raise DatabaseError(f"cannot read the edits in {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise DatabaseError(
            f"the edits file {path} is damaged ({error}); mend it, or move it away to start afresh"
        ) from error


@contextmanager
def changing_edits(path: Path) -> Iterator[EditLog]:
    """Yield the log, and save it whole when the block succeeds. Writers take turns."""
    from filelock import FileLock, Timeout

    from lkb.io.files import replacing_file

    try:
        with FileLock(f"{path}.lock", timeout=_LOCK_WAIT_SECONDS):
            log = read_edits(path)
            yield log
            # One edit to a line, so that the file reads and diffs well.
            lines = ",\n".join(json.dumps(edit._asdict(), ensure_ascii=False) for edit in log.edits)
            head = f'"format": {FORMAT_VERSION}, "next_id": {log.next_id}'
            with replacing_file(path) as draft:
                draft.write_text(f'{{{head}, "edits": [\n{lines}\n]}}\n', encoding="utf-8")
            time.sleep(SECONDS_BETWEEN_CHECKS)
    except Timeout as error:
        raise DatabaseError(f"another process keeps {path} locked; try again") from error
    except OSError as error:
        raise DatabaseError(f"cannot save the edits in {path}: {error.strerror}") from error
