"""The scorer behind `accurate`: a transformer reads each text, and then both together."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sts.alignment.aligner import Aligner
from sts.alignment.evidence import similar_sizes
from sts.alignment.words import WordPair, spellings
from sts.datasets.checks import Pair
from sts.models.folder import Manifest
from sts.models.shipped.encoder import ENCODER, MARKS, PIECES, load_encoder
from sts.models.shipped.head import Outputs
from sts.models.shipped.model import FastScorer
from sts.models.shipped.runtime import in_threads

if TYPE_CHECKING:
    from lkb import KnowledgeBase


class AccurateScorer(FastScorer):
    system = "accurate"
    files: tuple[str, ...] = (*FastScorer.files, ENCODER, PIECES)
    batch_size = 1024
    cells_per_run = 3000
    uses_all_cores = True
    # Rounding to 8 bits magnifies the least difference, so a text's padding must not depend on
    # its batch.
    padding_step = 3

    def __init__(self, folder: Path, manifest: Manifest, kb: "KnowledgeBase | None") -> None:
        super().__init__(folder, manifest, kb)
        self._encoder = load_encoder(self._paths[ENCODER].parent)

    def outputs(
        self,
        pairs: Iterable[WordPair],
        texts: Iterable[Pair] | None,
        aligner: Aligner,
        links: bool = True,
    ) -> Outputs:
        parts = [self._batch_outputs(batch, aligner, links) for batch in self.batches(list(pairs))]
        return Outputs(*map(np.concatenate, zip(*parts, strict=True)))

    def _batch_outputs(self, pairs: list[WordPair], aligner: Aligner, links: bool) -> Outputs:
        forms = list(dict.fromkeys(spellings(words) for pair in pairs for words in pair))
        states = dict(zip(forms, self._encoder.states(forms), strict=True))
        first = MARKS if self._format_1 else 0

        def run(group: list[int]) -> Any:
            batch = [pairs[n] for n in group]
            arrays = self._inputs(batch, aligner, links)
            for side, name in enumerate("ab"):
                own = [states[spellings(pair[side])][first:] for pair in batch]
                count, width, _ = arrays[f"traits_{name}"].shape
                context = np.zeros((count, MARKS - first + width, own[0].shape[1]), np.float32)
                for row, text in zip(context, own, strict=True):
                    row[: len(text)] = text
                arrays[f"context_{name}"] = context
            return self._head.run(None, arrays)

        # A search's two leaders get a core each.
        cells = self.cells_per_run if len(pairs) > 2 else 0
        groups = list(similar_sizes(pairs, cells, self.padding_step))
        return self._in_order(in_threads(run, groups), groups)


load, train = AccurateScorer, AccurateScorer.adapted
