"""Opening a model by its name or folder, and carrying one to another process."""

import shutil
import tempfile
import weakref
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from lkb.errors import LkbError, ModelError
from lkb.io.files import INCOMING, finish_replacing, naming
from lkb.paths import DATA, Stamp, StrPath, expanded, stamp
from sts.models.folder import MANIFEST, read_manifest
from sts.models.systems import DEFAULT_MODEL, SHIPPED, SYSTEMS, system_module
from sts.network import Network, open_network

if TYPE_CHECKING:
    from sts.models.scorer import Scorer


def model_path(model: StrPath) -> Path:
    """Return the folder of a shipped model's name, or `model` itself if it is a folder."""
    if isinstance(model, str) and model.lower() in SHIPPED:
        return DATA / "models" / SHIPPED[model.lower()]
    folder = expanded(model)
    if folder.is_dir():
        return folder
    if model in SYSTEMS:
        raise ModelError(
            f"{model} ships untrained; run `sts train FILE --system {model} --out DIR` and name DIR"
        )
    raise ModelError(f"no model {str(model)!r}; use {', '.join(SHIPPED)} or a model's folder")


def _is_replaced(folder: Path, before: Stamp) -> bool:
    return (folder / INCOMING).exists() or stamp(str(folder / MANIFEST)) != before


def load(model: StrPath = DEFAULT_MODEL, kb: Network = None) -> "Scorer":
    """Open a shipped model by its name, such as "fast", or a folder that `sts train` wrote."""
    folder = model_path(model)
    while True:
        try:
            finish_replacing(folder, MANIFEST)
        except OSError as error:
            raise ModelError(
                f"saving the model in {folder} was cut short, and cannot be finished: "
                f"{error.strerror}. Load it once as a user who can write there"
            ) from error
        # A model that is replaced while it is read could come out as a mix of the two.
        before = stamp(str(folder / MANIFEST))
        try:
            scorer = _read(folder, kb)
        except ModelError:
            if not _is_replaced(folder, before):
                raise
        else:
            if not _is_replaced(folder, before):
                return scorer


_loaded_once = lru_cache(maxsize=4)(load)


def scorer_for(model: "Scorer | StrPath", kb: Network) -> "Scorer":
    """Take a `model=` argument. Calls share a shipped model; a folder may have changed since."""
    if not isinstance(model, str | PathLike):
        return model
    return _loaded_once(model, open_network(kb)) if model in SHIPPED else load(model, kb)


def _read(folder: Path, kb: Network) -> "Scorer":
    manifest = read_manifest(folder)
    if manifest.system not in SYSTEMS:
        raise ModelError(f"{folder} is a {manifest.system!r} model, which needs a newer lkb-pt")
    network = open_network(kb) if manifest.graphs else None
    if network is not None and (missing := [g for g in manifest.graphs if g not in network.graphs]):
        raise ModelError(
            f"the model in {folder} needs graphs that {network.path_on_disk} lacks: "
            f"{', '.join(missing)}. Run `lkb build` with those sources, or train the model again"
        )
    try:
        scorer: Scorer = system_module(manifest.system).load(folder, manifest, network)
    except (LkbError, ImportError, MemoryError):
        raise
    except Exception as error:  # Each library has its own for a file that it cannot read.
        raise ModelError(f"the model in {folder} is damaged: {error!r}") from error
    scorer.training = manifest.training
    return scorer


def pack(scorer: "Scorer") -> dict[str, bytes]:
    """Return the files of the scorer's model folder."""
    with tempfile.TemporaryDirectory(prefix="sts-") as name, naming(name):
        folder = Path(name)
        scorer.save_into(folder)
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_files(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def unpack(files: dict[str, bytes], kb: Network) -> "Scorer":
    """Load what `pack` returned. The files stay on disk for as long as the scorer lives."""
    folder = Path(tempfile.mkdtemp(prefix="sts-"))
    try:
        with naming(folder):
            write_files(files, folder)
        scorer = load(folder, kb)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(scorer, shutil.rmtree, folder, ignore_errors=True)
    return scorer
