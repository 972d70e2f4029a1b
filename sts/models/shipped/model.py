"""The scorer behind `fast`, which `accurate` extends with an encoder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sts.alignment.aligner import Aligner
from sts.alignment.equivalents import same_words
from sts.alignment.grid import WordPair, build_grid, similar_sizes
from sts.alignment.lexicon import LEXICON, MODELS, load_lexicon
from sts.alignment.passages import is_long, match_passages
from sts.arrays import read_arrays, write_arrays
from sts.datasets.checks import Pair
from sts.models.folder import Manifest, read_manifest
from sts.models.scorer import Scorer
from sts.models.shipped.adjustment import Adjustment
from sts.models.shipped.judges import BOTH, JUDGE, LABEL_OF_WAY, Verdicts, judge_inputs
from sts.models.shipped.runtime import in_threads, open_session
from sts.results import HIGHEST, LABELS, LOWEST, Predictions, Reasons

if TYPE_CHECKING:
    from lkb import KnowledgeBase
    from sts.datasets.labelled_pairs import LabelledPairs
    from sts.models.training import TrainOptions


class FastScorer(Scorer):
    """With `kb` None it goes without the network, which is only of use to measure that."""

    system = "fast"
    graphs = ("all",)
    batch_size = 4096
    files: tuple[str, ...] = (JUDGE,)
    cells_per_run = 24_000
    most_threads = 3  # beyond that they only wait for Python's lock

    def __init__(self, folder: Path, manifest: Manifest, kb: "KnowledgeBase | None") -> None:
        self.kb, self._folder = kb, folder.absolute()
        shared = manifest.settings.get("shares_lexicon")
        self._lexicon_folder = self._folder.parent / "fast" if shared else self._folder
        self.lexicon = load_lexicon(self._lexicon_folder)
        self._judge = open_session(folder / JUDGE)
        adapted = manifest.settings.get("adapted")
        self.adjustment = Adjustment(**read_arrays(folder)) if adapted else None
        self._aligner = Aligner(self.lexicon, kb)

    @classmethod
    def shipped(cls, kb: "KnowledgeBase | None") -> "FastScorer":
        folder = MODELS / cls.system
        return cls(folder, read_manifest(folder), kb)

    @classmethod
    def adapted(cls, data: "LabelledPairs", options: "TrainOptions") -> "FastScorer":
        from sts.models.shipped.adaptation import adapt

        return adapt(cls.shipped(options.kb), data, options)

    def aligner(self) -> Aligner:
        """Return the aligner for the network as it is now."""
        if not self._aligner.holds_for(self.kb):
            self._aligner = Aligner(self.lexicon, self.kb)
        return self._aligner

    def _inputs(self, pairs: list[WordPair], aligner: Aligner, links: bool) -> dict[str, Any]:
        return judge_inputs(build_grid(pairs, aligner.links if links else None), self.lexicon)

    def verdicts(self, pairs: Sequence[WordPair], aligner: Aligner, links: bool = True) -> Verdicts:
        """Return what the shipped weights say of pairs that are not long."""

        def run(group: list[int]) -> Any:
            return self._judge.run(None, self._inputs([pairs[n] for n in group], aligner, links))

        groups = list(similar_sizes(pairs, self.cells_per_run))
        outputs = zip(*in_threads(run, groups, self.most_threads), strict=True)
        places = np.concatenate(groups).argsort()
        return Verdicts(*(np.concatenate(parts)[places] for parts in outputs))

    def judge(
        self, pairs: Sequence[WordPair], aligner: Aligner, links: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return scores, and the chances of NEITHER, FORWARD, BACKWARD and BOTH."""
        scores, ways = np.full(len(pairs), HIGHEST), np.zeros((len(pairs), 4))
        ways[:, BOTH] = 1
        differing = [n for n, pair in enumerate(pairs) if not same_words(pair)]
        for start in range(0, len(differing), self.batch_size):
            rows = differing[start : start + self.batch_size]
            batch = [pairs[n] for n in rows]
            verdicts = self.verdicts(batch, aligner, links)
            if self.adjustment is not None:
                verdicts = self.adjustment.apply(verdicts, batch)
            scores[rows] = verdicts.scores.clip(LOWEST, HIGHEST)
            odds = np.exp(verdicts.logits - verdicts.logits.max(1, keepdims=True), dtype=float)
            ways[rows] = odds / odds.sum(1, keepdims=True)
        return scores, ways

    def _predict(self, pairs: list[Pair]) -> Predictions:
        aligner = self.aligner()
        scores, ways = np.empty(len(pairs)), np.empty((len(pairs), 4))
        rows, short = [], []
        for row, (a, b) in enumerate(pairs):
            words = aligner.read(a, b)
            if is_long(words):
                passages = match_passages(a, b, aligner.read(a, b, spans=True), self.lexicon)
                scores[row], ways[row] = passages.combine(*self.judge(passages.pairs, aligner))
            else:
                rows.append(row)
                short.append(words)
        scores[rows], ways[rows] = self.judge(short, aligner)
        return Predictions(scores, ways @ np.eye(len(LABELS))[LABEL_OF_WAY])

    def _explain(self, a: str, b: str) -> Reasons:
        from sts.models.shipped.explanation import explain

        return explain(self, a, b)

    def _save(self, folder: Path) -> dict[str, Any]:
        """Copy all the weights, so that the model stays as it is when a release ships others."""
        shutil.copyfile(self._lexicon_folder / LEXICON, folder / LEXICON)
        for name in self.files:
            shutil.copyfile(self._folder / name, folder / name)
        if self.adjustment is not None:
            write_arrays(folder, self.adjustment._asdict())
        return {"adapted": self.adjustment is not None}


load, train = FastScorer, FastScorer.adapted
