"""A model with its network and the user's edits, for a machine that has none of them."""

import hashlib
from pathlib import Path

from lkb.paths import edits_path
from sts.models.loading import load, pack, write_files
from sts.models.scorer import Scorer

_MODEL, _DATABASE = "model", "lkb.db"


def _model_and_edits(scorer: Scorer) -> dict[str, bytes]:
    files = {f"{_MODEL}/{name}": content for name, content in pack(scorer).items()}
    if scorer.kb is not None and (edits := edits_path(scorer.kb.path_on_disk)).exists():
        files[edits_path(Path(_DATABASE)).name] = edits.read_bytes()
    return files


def fingerprint(scorer: Scorer) -> str:
    """Return a hash of all that a score depends on. The manifest holds the network's hash."""
    digest = hashlib.sha256()
    for name, content in _model_and_edits(scorer).items():
        digest.update(f"{name}:{len(content)}:".encode() + content)
    return digest.hexdigest()[:32]


def bundle(scorer: Scorer) -> dict[str, bytes]:
    files = _model_and_edits(scorer)
    if scorer.kb is not None:
        files[_DATABASE] = scorer.kb.path_on_disk.read_bytes()
    return files


def open_bundle(files: dict[str, bytes], folder: Path) -> Scorer:
    write_files(files, folder)
    return load(folder / _MODEL, folder / _DATABASE if _DATABASE in files else None)
