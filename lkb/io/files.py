"""Writing files and folders so that a failure or a kill never leaves half of one.

Each is written in a hidden draft folder, which its writer keeps locked, and then renamed. A later
writer in the same place removes the drafts that nobody holds.
"""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from lkb.errors import InputError, LkbError
from lkb.paths import StrPath, expanded, wanted_path

Outcome = TypeVar("Outcome")

DRAFTS = ".lkb-draft-"
LOCK = ".lock"
# A folder's new content, whole, while it is being moved into place.
INCOMING = ".lkb-incoming"
_SECONDS_TO_TAKE_A_LOCK = 60
_SECONDS_FOR_READERS = 15
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_LOCKS = (OSError, NotImplementedError)


def patiently(action: Callable[[], Outcome]) -> Outcome:
    """Run `action`. Windows refuses it while another program has the file open, so there retry."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            return action()
        except PermissionError as error:
            if sys.platform != "win32":
                raise
            if time.monotonic() > deadline:
                reason = "it is read-only, or another program has it open"
                raise PermissionError(errno.EACCES, reason, error.filename) from error
            time.sleep(0.02)


class _NoRoomError(OSError):
    """A full disk, with the place that the user knows it by."""


@contextmanager
def library_writing(target: StrPath) -> Iterator[None]:
    """Report as an OSError the failure of a library that writes in Rust or C."""
    try:
        yield
    except (LkbError, OSError, MemoryError):
        raise
    except Exception as error:
        raise OSError(errno.EIO, f"writing failed ({error})", os.fspath(target)) from error


@contextmanager
def naming(target: StrPath) -> Iterator[None]:
    """Make a failure to write name `target`, rather than a draft, a copy's source or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM and not isinstance(error, _NoRoomError):
            raise _NoRoomError(error.errno, os.strerror(error.errno), os.fspath(target)) from error
        if DRAFTS in str(error.filename):
            raise OSError(error.errno, error.strerror, os.fspath(target)) from error
        raise


def _settle(path: Path) -> None:
    """Give a new file the usual permissions, and flush it, or a folder, to the disk."""
    if path.is_file():
        # safetensors makes files that only their owner can read. Some disks have no modes.
        with suppress(OSError):
            path.chmod(path.parent.stat().st_mode & 0o666)
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some file systems cannot flush a folder.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@lru_cache(maxsize=64)  # Else writing many files to one folder would list it for each.
def remove_dead_drafts(folder: Path) -> None:
    from filelock import FileLock

    for draft in folder.glob(f"{DRAFTS}*"):
        with suppress(*_NO_LOCKS):  # Or it is locked, gone, or another user's.
            # An empty one may be so new that its writer has yet to lock it.
            age = time.time() - draft.stat().st_mtime
            if age > _SECONDS_TO_TAKE_A_LOCK or (draft / "new").exists():
                with FileLock(draft / LOCK, blocking=False):
                    pass
                shutil.rmtree(draft)


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """Yield an empty folder under `folder`, which is removed afterwards."""
    from filelock import FileLock

    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
    remove_dead_drafts(folder)
    # Not tempfile's: on Windows, what is made in its folders stays private when it is moved out.
    draft = folder / f"{DRAFTS}{os.urandom(4).hex()}"
    try:
        draft.mkdir()
        with ExitStack() as stack:
            with suppress(*_NO_LOCKS):  # Where files cannot be locked, no draft is taken for dead.
                stack.enter_context(FileLock(draft / LOCK))
            (draft / "new").mkdir()
            yield draft / "new"
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def refuse_overwriting(target: StrPath, inputs: Iterable[StrPath]) -> None:
    """Raise if `target` is one of `inputs`, under any name. `-` is standard input."""
    for source in inputs:
        try:
            read = os.fstat(sys.stdin.fileno()) if source == "-" else expanded(source).stat()
            written = Path(target).stat()
        except (OSError, ValueError, AttributeError):  # One is not there, or is no file.
            continue
        if os.path.samestat(read, written):
            raise InputError(f"{target} is also an input; choose another name for the output")


def _replace(draft: Path, final: Path) -> None:
    with suppress(OSError):
        shutil.copymode(final, draft)
    if sys.platform == "win32":

        def ask_and_replace() -> None:
            wanted_path(final).touch()
            draft.replace(final)

        try:
            patiently(ask_and_replace)
        finally:
            with suppress(OSError):
                wanted_path(final).unlink()
    else:
        draft.replace(final)
    _settle(final.parent)


@contextmanager
def replacing_file(target: StrPath) -> Iterator[Path]:
    """Yield a temporary path that replaces `target` when the block succeeds."""
    final = Path(target).resolve()
    if final.exists() and not final.is_file():
        raise InputError(f"{target} is not a plain file; name a file to write")
    with naming(target), _drafting(final.parent) as drafts:
        yield (draft := drafts / "file")
        _settle(draft)
        _replace(draft, final)


def check_replaceable_folder(target: StrPath, marker: str) -> None:
    """Raise unless `target` can be written, and is new, empty, or holds the file `marker`."""
    folder = Path(target).resolve()
    if folder.exists() and not (folder / marker).is_file() and not (folder / INCOMING).is_dir():
        held = os.listdir(folder) if folder.is_dir() else [folder.name]  # noqa: PTH208
        if not all(name.startswith((DRAFTS, LOCK)) for name in held):
            raise InputError(f"{target} already holds other data; name a new or empty folder")
    with naming(target), _drafting(next(filter(Path.exists, (folder, *folder.parents)))):
        pass


def remove_folder(folder: Path) -> None:
    """Remove `folder`, if it is there, so that a kill leaves all of it or none."""
    with suppress(FileNotFoundError), _drafting(folder.parent) as drafts:
        folder.rename(drafts / folder.name)


def _move_in(folder: Path, marker: str) -> None:
    """Finish a replacement, from wherever it stopped. `marker` goes first and comes back last."""
    incoming = folder / INCOMING
    if not incoming.exists():
        return
    if (incoming / marker).exists():
        patiently(lambda: (folder / marker).unlink(missing_ok=True))
    for entry in sorted(incoming.iterdir(), key=lambda path: path.name == marker):
        if entry.is_dir():
            remove_folder(folder / entry.name)
            entry.rename(folder / entry.name)
        else:
            _replace(entry, folder / entry.name)
    incoming.rmdir()


def finish_replacing(folder: Path, marker: str) -> None:
    """Call this before reading `folder`: it waits for a writer, or finishes a killed one's work."""
    if (folder / INCOMING).exists():
        from filelock import FileLock

        with FileLock(folder / LOCK):
            _move_in(folder, marker)


@contextmanager
def replacing_folder(target: StrPath, marker: str) -> Iterator[Path]:
    """Yield a temporary folder whose content goes to `target` when the block succeeds.

    A folder that is already there stays, as it may be a mount point or someone's working folder.
    So do its files that are not written again, such as the user's notes.
    """
    from filelock import FileLock

    check_replaceable_folder(target, marker)
    final = Path(target).resolve()
    remove_dead_drafts(final.parent)
    with naming(target), _drafting(final if final.exists() else final.parent) as drafts:
        (draft := drafts / "folder").mkdir()
        yield draft
        for written in (*draft.rglob("*"), draft):
            _settle(written)
        try:
            if not final.exists():
                draft.rename(final)
                _settle(final.parent)
                return
        except OSError:
            if not final.is_dir():  # Else another writer has just made it.
                raise
        with FileLock(final / LOCK):
            _move_in(final, marker)
            draft.rename(final / INCOMING)
            _move_in(final, marker)
