"""A saved model: a folder with `model.json`, and arrays as safetensors. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from lkb.checksum import checksum, file_checksum
from lkb.errors import InputError, ModelError
from lkb.io.files import check_replaceable_folder
from lkb.paths import StrPath

MANIFEST = "model.json"
FORMAT, FORMAT_VERSION = "lkb-pt model", 2
_MODEL_CARD = "README.md"
_TEXT = (".json", ".txt", ".jinja")


class Manifest(NamedTuple):
    system: str
    settings: dict[str, Any]
    """Whatever the system's `_save` returned."""
    graphs: tuple[str, ...] = ()
    """The graphs that it needs."""
    network_id: str | None = None
    """The content hash of the network that it was trained with."""
    training: dict[str, Any] | None = None


def _file_checksum(path: Path) -> int:
    if path.suffix in _TEXT:  # Git may change their line endings.
        return checksum(path.read_bytes().replace(b"\r", b""))
    with path.open("rb") as file:
        return file_checksum(file)


def _record_checksum(record: dict[str, Any]) -> int:
    return checksum(json.dumps([record["system"], record["settings"]]).encode())


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write it last: it holds the checksums of the folder's other files."""
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "system": manifest.system,
        "network": {"graphs": manifest.graphs, "content_id": manifest.network_id},
        "training": manifest.training,
        "settings": manifest.settings,
    }
    record = json.loads(json.dumps(record, default=lambda array: array.tolist()))
    record["checksums"] = {
        path.relative_to(folder).as_posix(): _file_checksum(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name not in (MANIFEST, _MODEL_CARD)
    } | {MANIFEST: _record_checksum(record)}
    text = json.dumps(record, ensure_ascii=False, indent=1)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def _check(folder: Path, record: dict[str, Any]) -> None:
    for name, expected in dict(record.get("checksums", {})).items():
        if not (path := folder / name).is_file():
            raise ModelError(f"{path} is missing; copy the model again, or train it again")
        if expected != (_record_checksum(record) if name == MANIFEST else _file_checksum(path)):
            raise ModelError(f"{path} is damaged; copy the model again, or train it again")


def read_manifest(folder: Path) -> Manifest:
    """Return the manifest, once the folder is known to be as it was saved."""
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(f"{folder} has no {MANIFEST}; name a folder that `sts train` wrote")
    try:
        record = json.loads(path.read_bytes())
        if record["format"] != FORMAT:
            raise ValueError(record["format"])
        if record["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} is a model of format {record['format_version']}, from a newer release; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade lkb-pt"
            )
        _check(folder, record)
        network = record["network"]
        return Manifest(
            str(record["system"]),
            dict(record["settings"]),
            tuple(map(str, network["graphs"])),
            network["content_id"],
            record["training"],
        )
    except OSError as error:
        raise ModelError(f"cannot read {error.filename}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ModelError(f"{path} is damaged, or is not a model of lkb-pt") from None


def check_replaceable(folder: StrPath) -> None:
    """Raise unless a model can be saved in `folder`. Other programs write a `model.json` too."""
    check_replaceable_folder(folder, MANIFEST)
    try:
        record = json.loads((Path(folder) / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return  # It is new, or damaged and being trained again.
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{folder} holds another program's {MANIFEST}; name a new or empty folder")
