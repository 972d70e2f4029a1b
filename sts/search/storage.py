"""A saved index: one safetensors file in a folder, so that replacing it is a single step.

The rows are the data. Postings and vectors are derived from them, and are made again on loading
if this release would make them differently.
"""

import json
import logging
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from safetensors.numpy import save as serialised

from lkb.checksum import checksum
from lkb.errors import InputError, ModelError
from lkb.graph.snapshot import stamp
from lkb.io.files import LOCK, patiently, replacing_file
from lkb.paths import StrPath, expanded
from sts.search.analysis import shared_analyser
from sts.search.postings import Postings
from sts.search.rows import Strings
from sts.search.segment import Segment
from sts.search.vectors import Cells

FILE = "index.safetensors"
FORMAT, FORMAT_VERSION = "lkb-pt index", 1
_LOCK_WAIT_SECONDS = 600
# safetensors raises AttributeError for a type that NumPy lacks.
_UNREADABLE = (SafetensorError, AttributeError, ValueError, KeyError, TypeError, RecursionError)


class Contents(NamedTuple):
    segments: tuple[Segment, ...] = ()
    column: str | None = None
    """The column of the texts, if the user named it."""
    columns: tuple[str, ...] = ()
    """The names of the rows' other columns."""


def index_file(folder: StrPath) -> Path:
    return expanded(folder) / FILE


def revision(folder: StrPath) -> Hashable:
    """Return a value that changes whenever the index in `folder` is saved again."""
    return stamp(str(index_file(folder)))


@contextmanager
def taking_turns(folder: StrPath) -> Iterator[None]:
    """Keep other writers out between reading an index and saving it, so no addition is lost."""
    from filelock import FileLock, Timeout

    path = index_file(folder)
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the index")
    try:
        with FileLock(path.with_name(LOCK), timeout=_LOCK_WAIT_SECONDS, is_singleton=True):
            yield
    except Timeout:
        raise ModelError(f"another process keeps the index in {folder} locked; try again") from None


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def _checksum(array: np.ndarray) -> str:
    return f"{array.dtype.str}{array.shape}{checksum(array.data)}"


def _own_checksum(manifest: dict[str, Any]) -> int:
    return checksum(
        json.dumps([manifest[key] for key in ("segments", "column", "columns")]).encode()
    )


def write_index(folder: StrPath, contents: Contents) -> None:
    arrays = {}
    for number, segment in enumerate(contents.segments):
        for part, members in segment._asdict().items():
            for name, member in members._asdict().items():
                array = _bytes("\n".join(member)) if isinstance(member, list) else member
                arrays[f"{number}.{part}.{name}"] = np.ascontiguousarray(array)
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "analysis": shared_analyser().signature,
        "segments": len(contents.segments),
        "column": contents.column,
        "columns": contents.columns,
        "checksums": {name: _checksum(array) for name, array in arrays.items()},
    }
    manifest["own_checksum"] = _own_checksum(manifest)
    with taking_turns(folder), replacing_file(index_file(folder)) as draft:
        draft.write_bytes(serialised(arrays | {"manifest": _bytes(json.dumps(manifest))}))


def _segment(arrays: dict[str, np.ndarray], number: int, current: bool) -> Segment:
    def members(part: str, kind: Any) -> list[Any]:
        return [arrays[f"{number}.{part}.{name}"] for name in kind._fields]

    texts, fields = Strings(*members("texts", Strings)), Strings(*members("fields", Strings))
    if not current:
        return Segment.build(texts, fields)
    terms, *lists = members("postings", Postings)
    postings = Postings(str(terms.data, "utf-8").split("\n"), *lists)
    return Segment(texts, fields, postings, Cells(*members("cells", Cells)))


def read_index(folder: StrPath) -> Contents:
    path = index_file(folder)
    if not path.is_file():
        raise ModelError(f"there is no index in {folder}; run `sts index FILE --out {folder}`")
    try:
        with patiently(lambda: path.open("rb")):  # safetensors calls any such failure "not found"
            arrays = load_file(path)
        manifest = json.loads(arrays.pop("manifest").tobytes())
        if manifest["format"] != FORMAT:
            raise ValueError("it has another format")
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(f"the index in {folder} is from a newer release; upgrade lkb-pt")
        own, found = _own_checksum(manifest), {name: _checksum(a) for name, a in arrays.items()}
        if manifest["checksums"] != found or manifest.get("own_checksum", own) != own:
            raise ValueError("a checksum is wrong")
        current = manifest["analysis"] == shared_analyser().signature
        if not current:
            logging.getLogger(__name__).warning(
                "Indexing %s again, as another release made it. "
                "To keep the result, run `sts index --add --out DIR` with no file.",
                folder,
            )
        segments = tuple(_segment(arrays, n, current) for n in range(manifest["segments"]))
        return Contents(segments, manifest["column"], tuple(manifest["columns"]))
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error
    except _UNREADABLE as error:
        raise ModelError(
            f"{path} is damaged or is not an index ({error}); run `sts index` to make it again"
        ) from None
