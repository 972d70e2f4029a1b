"""A saved model: a folder with `model.json`, and arrays as safetensors. Nothing is pickled."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lkb.errors import ModelError

MANIFEST = "model.json"
ARRAYS = "arrays.safetensors"
FORMAT, FORMAT_VERSION = "lkb-pt model", 1


class Manifest(NamedTuple):
    system: str
    settings: dict[str, Any]
    """Whatever the system's `_save` returned."""
    graphs: tuple[str, ...] = ()
    """The graphs that it needs."""
    network_id: str | None = None
    """The content hash of the network that it was trained with."""
    training: dict[str, Any] | None = None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "system": manifest.system,
        "network": {"graphs": manifest.graphs, "content_id": manifest.network_id},
        "training": manifest.training,
        "settings": manifest.settings,
    }
    text = json.dumps(record, ensure_ascii=False, indent=1, default=lambda array: array.tolist())
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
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
        network = record["network"]
        return Manifest(
            str(record["system"]),
            dict(record["settings"]),
            tuple(map(str, network["graphs"])),
            network["content_id"],
            record["training"],
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ModelError(f"{path} is damaged, or is not a model of lkb-pt") from None


def write_arrays(folder: Path, arrays: Mapping[str, np.ndarray], name: str = ARRAYS) -> None:
    from safetensors.numpy import save

    # safetensors writes an array's memory as it lies, whatever its strides.
    dense = {key: np.asarray(array, order="C") for key, array in arrays.items()}
    (folder / name).write_bytes(save(dense))


def read_arrays(folder: Path, name: str = ARRAYS) -> dict[str, np.ndarray]:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        return load_file(folder / name)
    except (SafetensorError, FileNotFoundError) as error:
        raise ModelError(f"{folder / name} is missing or damaged: {error}") from None
