"""Where a long training run keeps its progress, so that the same command can resume it."""

import hashlib
from pathlib import Path

from lkb.io.files import remove_folder
from lkb.paths import StrPath
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.scorer import Scorer
from sts.models.training import TrainOptions


def checkpoint_folder(data: LabelledPairs, options: TrainOptions) -> Path | None:
    """Return a folder beside the output that only this data, seed and settings lead to."""
    if options.out is None:
        return None
    run = hashlib.sha256(
        repr((options.system, options.seed, sorted(options.given.items()))).encode()
    )
    for pairs in filter(None, (data, options.dev)):
        run.update(repr(pairs.pairs).encode() + pairs.scores.tobytes() + pairs.labels.tobytes())
    out = options.out.resolve()
    return out.with_name(f"{out.name}.checkpoint-{run.hexdigest()[:12]}")


class ResumableScorer(Scorer):
    """Keeps its checkpoint until it is safely saved."""

    checkpoint: Path | None = None

    def save(self, folder: StrPath) -> None:
        super().save(folder)
        if self.checkpoint:
            remove_folder(self.checkpoint)
