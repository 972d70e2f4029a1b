"""Writing files so that a failure or a kill never leaves half of one."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lkb.errors import InputError
from lkb.paths import StrPath


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.{ending}")


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _naming(target: StrPath) -> Iterator[None]:
    """A full disk's error names no file, a draft or a copy's source. Make it name the output."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), os.fspath(target)) from error


def refuse_overwriting(target: StrPath, inputs: Iterable[StrPath]) -> None:
    """Raise if `target` is one of `inputs`, under any name."""
    for source in map(Path, inputs):
        if source.exists() and Path(target).exists() and source.samefile(target):
            raise InputError(f"{target} is also an input; choose another name for the output")


@contextmanager
def replacing_file(target: StrPath) -> Iterator[Path]:
    """Yield a temporary path that replaces `target` when the block succeeds."""
    final = Path(target).resolve()
    if final.exists() and not final.is_file():
        raise InputError(f"{target} is not a plain file; name a file to write")
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(final, "part")
    try:
        with _naming(target):
            yield draft
            _flush(draft)
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable_folder(target: StrPath, marker: str) -> None:
    """Raise unless `target` is new, empty, or an earlier output: one with the file `marker`."""
    folder = Path(target)
    if not folder.exists() or (folder / marker).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise InputError(f"{target} already holds other data; name a new or empty folder")


@contextmanager
def replacing_folder(target: StrPath, marker: str) -> Iterator[Path]:
    """Yield a temporary folder that replaces `target` when the block succeeds.

    Files of an earlier output that the new one does not write, such as the user's notes, are kept.
    """
    check_replaceable_folder(target, marker)
    final = Path(target).resolve()
    draft, previous = _beside(final, "part"), _beside(final, "old")
    draft.mkdir(parents=True)
    try:
        with _naming(target):
            yield draft
        for written in draft.rglob("*"):
            if written.is_file():
                _flush(written)
        if final.exists():
            written_names = [path.name for path in draft.iterdir()]
            shutil.copytree(
                final,
                draft,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda folder, _: written_names if Path(folder) == final else (),
            )
            final.rename(previous)
        draft.rename(final)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
