"""Training any system on labelled pairs."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

from lkb import KnowledgeBase
from lkb.errors import InputError
from lkb.paths import StrPath, expanded
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.folder import check_replaceable
from sts.models.scorer import Scorer
from sts.models.settings import parse_settings
from sts.models.systems import system_module
from sts.network import Network, open_network

Settings = TypeVar("Settings")
Data = LabelledPairs | StrPath | Sequence[StrPath]

MIN_PAIRS, MAX_SEED = 10, 2**32 - 1


@dataclass(frozen=True)
class TrainOptions:
    """What a system's `train` is given beside the data."""

    system: str
    given: Mapping[str, Any] = field(default_factory=dict)
    """The system's own settings, as the user gave them. Read them with `settings`."""
    seed: int = 0
    dev: LabelledPairs | None = None
    """Pairs for selection and early stopping, if the user gave any."""
    out: Path | None = None
    """Where the model will be saved. Checkpoints go beside it, never in it."""
    database: Network = None
    show_progress: bool = False

    @property
    def kb(self) -> KnowledgeBase:
        """The network. A system that never asks for it trains without a database."""
        return open_network(self.database)

    def settings(self, kind: type[Settings]) -> Settings:
        return parse_settings(kind, self.given)

    def say(self, message: str) -> None:
        if self.show_progress:
            print(message, file=sys.stderr, flush=True)


def as_dataset(data: Data) -> LabelledPairs:
    """Return `data` itself, or the pairs in that file or list of files."""
    if isinstance(data, LabelledPairs):
        return data
    from sts.datasets.labelled_files import read_labelled

    files = list(data) if isinstance(data, Iterable) and not isinstance(data, str) else [data]
    if not files or not all(isinstance(file, str | os.PathLike) for file in files):
        raise InputError("give a file, a list of files, or sts.LabelledPairs.of(pairs, scores)")
    return read_labelled(*files)


def train(
    data: Data,
    system: str,
    out: StrPath | None = None,
    *,
    dev: Data | None = None,
    kb: Network = None,
    seed: int = 0,
    show_progress: bool = False,
    **settings: Any,
) -> Scorer:
    """Train `system`, and save it in `out` if given. Other keywords are the system's settings."""
    return train_with(data, system, settings, out, dev, kb, seed, show_progress)


def train_with(
    data: Data,
    system: str,
    settings: Mapping[str, Any],
    out: StrPath | None,
    dev: Data | None,
    kb: Network,
    seed: int,
    show_progress: bool,
) -> Scorer:
    """As `train`, for settings whose names a user typed, which may clash with its keywords."""
    module = system_module(system)
    if hasattr(module, "Settings"):
        parse_settings(module.Settings, settings)
    elif settings:
        raise InputError(f"unknown setting {min(settings)!r}; {system} takes none")
    folder = None if out is None else expanded(out)
    if folder is not None:
        check_replaceable(folder)
    if not isinstance(seed, Integral) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}")
    pairs = as_dataset(data)
    pairs = pairs[pairs.scored | pairs.labelled]
    if len(pairs) < MIN_PAIRS:
        raise InputError(
            f"training needs at least {MIN_PAIRS} pairs with a score or a label; found {len(pairs)}"
        )
    held_out = None if dev is None else as_dataset(dev)
    options = TrainOptions(system, settings, seed, held_out, folder, kb, show_progress)
    scorer: Scorer = module.train(pairs, options)
    scorer.training = {
        "files": [Path(name).name for name in pairs.files],
        "score_ranges": pairs.score_ranges,
        "pairs": len(pairs),
        "seed": seed,
    }
    if folder is not None:
        scorer.save(folder)
    return scorer
