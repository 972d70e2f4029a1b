"""A saved index: one safetensors file in a folder, so that replacing it is a single step.

The rows are the data. Terms and vectors are derived from them, and are made again if this release
would make them differently.
"""

import json
import logging
from collections import Counter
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
from lkb.io.files import LOCK, patiently, replacing_file
from lkb.paths import StrPath, expanded, stamp
from sts.search import terms
from sts.search.contents import Contents, Field, Settings, embedder_signature
from sts.search.nearest import Vectors
from sts.search.rows import Strings, parse_fields
from sts.search.terms import Terms

FILE = "index.safetensors"
FORMAT, FORMAT_VERSION = "lkb-pt index", 2
_STRINGS, _FIELDS = ("texts", "fields", "labels"), ("main", "also")
_CHECKED = {1: ("segments", "column", "columns"), 2: ("settings", "columns", "terms", "vectors")}
_LOCK_WAIT_SECONDS = 600
# safetensors raises AttributeError for a type that NumPy lacks.
_UNREADABLE = (SafetensorError, AttributeError, ValueError, KeyError, TypeError, RecursionError)


class Stored(NamedTuple):
    contents: Contents
    settings: Settings
    columns: tuple[str, ...]
    """The names of the rows' other columns."""


def index_file(folder: StrPath) -> Path:
    return expanded(folder) / FILE


def revision(folder: StrPath) -> Hashable:
    """Return a value that changes whenever the index in `folder` is saved again."""
    return stamp(str(index_file(folder)))


@contextmanager
def taking_turns(folder: StrPath) -> Iterator[None]:
    """Keep other writers out between reading an index and saving it, so no change is lost."""
    from filelock import FileLock, Timeout

    path = index_file(folder)
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the index")
    try:
        with FileLock(path.with_name(LOCK), timeout=_LOCK_WAIT_SECONDS, is_singleton=True):
            yield
    except Timeout:
        raise ModelError(f"another process keeps the index in {folder} locked; try again") from None


def merged(base: Stored, ours: Stored, theirs: Stored) -> Stored:
    """Apply to `theirs` the rows that `ours` added to `base` and removed from it."""
    if theirs.contents.holds_the_rows_of(base.contents) and theirs.settings == base.settings:
        return ours
    before, mine, others = (
        list(zip(one.contents.texts.each(), one.contents.fields.each(), strict=True))
        for one in (base, ours, theirs)
    )

    def without(rows: list[tuple[str, str]], unwanted: Counter[tuple[str, str]]) -> Iterator[int]:
        for place, row in enumerate(rows):
            unwanted[row] -= 1
            if unwanted[row] < 0:
                yield place

    choices = zip(base.settings, ours.settings, theirs.settings, strict=True)
    settings = Settings._make(other if own == old else own for old, own, other in choices)
    parts = [
        theirs.contents.taken(list(without(others, Counter(before) - Counter(mine)))),
        ours.contents.taken(list(without(mine, Counter(before)))),
    ]
    for number, made_with in enumerate((theirs.settings, ours.settings)):
        if (made_with.group, made_with.also) != (settings.group, settings.also):
            parts[number] = Contents.of(parts[number].rows(), settings)
    if any(part.has_vectors for part in parts):
        parts = [part.embedded(settings) for part in parts]
    return Stored(
        Contents.joined(parts), settings, tuple(dict.fromkeys(theirs.columns + ours.columns))
    )


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def _checksum(array: np.ndarray) -> str:
    return f"{array.dtype.str}{array.shape}{checksum(array.reshape(-1).data)}"


def _own_checksum(manifest: dict[str, Any]) -> int:
    checked = [manifest[key] for key in _CHECKED[manifest["format_version"]]]
    return checksum(json.dumps(checked).encode())


def _arrays(contents: Contents) -> Iterator[tuple[str, np.ndarray]]:
    for name in _STRINGS:
        for part, array in getattr(contents, name)._asdict().items():
            yield f"{name}.{part}", array
    for name in _FIELDS:
        if (field := getattr(contents, name)) is None:
            continue
        for part, array in field.terms._asdict().items():
            yield f"{name}.{part}", _bytes(json.dumps(array)) if part == "names" else array
        if field.vectors is not None:
            parts = (f"{name}.{part}" for part in ("codes", "centres", "cells"))
            yield from zip(parts, (field.vectors.codes, *field.vectors.clusters), strict=True)


def write_index(folder: StrPath, stored: Stored) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in _arrays(stored.contents)}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "terms": terms.signature(),
        "vectors": embedder_signature() if stored.contents.has_vectors else None,
        "settings": stored.settings._asdict(),
        "columns": stored.columns,
        "checksums": {name: _checksum(array) for name, array in arrays.items()},
    }
    manifest["own_checksum"] = _own_checksum(manifest)
    with taking_turns(folder), replacing_file(index_file(folder)) as draft:
        draft.write_bytes(serialised(arrays | {"manifest": _bytes(json.dumps(manifest))}))


def _strings(arrays: dict[str, np.ndarray], name: str) -> Strings:
    return Strings(*(arrays[f"{name}.{part}"] for part in Strings._fields))


def _field(arrays: dict[str, np.ndarray], name: str, with_vectors: bool) -> Field:
    names, *lists = (arrays[f"{name}.{part}"] for part in Terms._fields)
    parts = (arrays[f"{name}.{part}"] for part in ("codes", "centres", "cells"))
    return Field(
        Terms(json.loads(names.tobytes()), *lists), Vectors(*parts) if with_vectors else None
    )


def _stored(arrays: dict[str, np.ndarray], manifest: dict[str, Any]) -> tuple[Stored, bool]:
    """Also tell whether all that was derived from the rows still holds."""
    if manifest["format_version"] == 1:
        settings, runs = (
            Settings(manifest["column"]),
            [f"{n}." for n in range(manifest["segments"])],
        )
    else:
        settings, runs = Settings(**manifest["settings"]), [""]
        settings = settings._replace(also=tuple(settings.also))
    if current := manifest.get("terms") == terms.signature():
        usable = manifest["vectors"] is not None and manifest["vectors"] == embedder_signature()
        main, also = _field(arrays, "main", usable), None
        if settings.also:
            also = _field(arrays, "also", usable)
        contents = Contents._make([*(_strings(arrays, name) for name in _STRINGS), main, also])
        current = usable or manifest["vectors"] is None
    else:
        columns = ((_strings(arrays, run + name).each() for name in _STRINGS[:2]) for run in runs)
        rows = ((t, parse_fields(f)) for each in columns for t, f in zip(*each, strict=True))
        contents = Contents.of(rows, settings)
    return Stored(contents, settings, tuple(manifest["columns"])), current


def read_index(folder: StrPath, quietly: bool = False) -> Stored:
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
        stored, current = _stored(arrays, manifest)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error
    except _UNREADABLE as error:
        raise ModelError(
            f"{path} is damaged or is not an index ({error}); run `sts index` to make it again"
        ) from None
    if not current and not quietly:
        logging.getLogger(__name__).warning(
            "Indexing %s again, as another release made it. "
            "To keep the result, run `sts index --add --out DIR` with no file.",
            folder,
        )
    return stored
