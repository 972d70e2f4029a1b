"""A trained system of the papers: training, scoring, explaining, saving and loading."""

from pathlib import Path
from typing import Any

import numpy as np

from lkb import KnowledgeBase
from sts.arrays import Floats, read_arrays, write_arrays
from sts.datasets.checks import Pair
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.folder import Manifest
from sts.models.scorer import Scorer
from sts.models.steps import pack, unpack
from sts.models.training import TrainOptions
from sts.papers.catalogue import DESCRIPTIONS
from sts.papers.design import Design
from sts.papers.heads import Heads, fit_heads
from sts.papers.pair_features import MAX_CHARACTERS, PairFeatures, family_of
from sts.papers.saved_features import load_features, save_features
from sts.results import Factor, Predictions, Reasons

_TASKS = ("similarity", "entailment")


class PaperScorer(Scorer):
    max_characters = MAX_CHARACTERS
    batch_size = 500

    def __init__(self, system: str, features: PairFeatures, heads: Heads, typical: Floats) -> None:
        """`typical` is the mean row of the training table."""
        self.system, self.features, self.heads, self.typical = system, features, heads, typical
        self.graphs = features.graphs()
        self.kb = features.resources_.kb if self.graphs else None
        self.has_entailment = bool(heads.labels)

    def _predict(self, pairs: list[Pair]) -> Predictions:
        return self.heads.predict(self.features.measure(pairs))

    def _score(self, pairs: list[Pair]) -> Floats:
        return self.heads.scores(self.features.measure(pairs))

    def _explain(self, a: str, b: str) -> Reasons:
        """A family's effect is how far the score is from where its typical values would put it."""
        row, families = self.features.measure([(a, b)]), self.features.families_
        members = np.equal.outer(families, list(map(family_of, self.features.columns_)))
        effects = self.heads.scores(row) - self.heads.scores(np.where(members, self.typical, row))
        factors = map(Factor, families, effects.tolist(), (DESCRIPTIONS[f] for f in families))
        strongest = sorted(factors, key=lambda factor: -abs(factor.effect))
        return super()._explain(a, b)._replace(factors=strongest)

    def _save(self, folder: Path) -> dict[str, Any]:
        record: dict[str, Any] = {"labels": self.heads.labels}
        arrays = {"typical": self.typical}
        for task in _TASKS:
            record[task], held = pack(getattr(self.heads, task), task)
            arrays |= held
        write_arrays(folder, arrays)
        return record | {"features": save_features(self.features, folder)}


def fit(design: Design, data: LabelledPairs, options: TrainOptions) -> PaperScorer:
    features = design.extractor(options.database, options.seed, options.show_progress)
    options.say(f"Measuring {len(data):,} pairs")
    table = features.fit_transform(data.pairs)
    options.say(f"Learning from {table.shape[1]} features")
    heads = fit_heads(design, table, data, options.seed)
    if data.labelled.any() and not heads.labels:
        options.say("All the labels are the same, so the model gives no entailment")
    scorer = PaperScorer(options.system, features, heads, table.mean(axis=0))
    if options.dev is not None:
        from sts.datasets.comparison import Answers, compare

        result = compare(options.dev, Answers.of(scorer.predict(options.dev.pairs)), resamples=0)
        shown = [f"{k} {v:.3f}" for k, v in result.flat().items() if isinstance(v, float)]
        options.say(f"On the dev pairs: {', '.join(shown)}")
    return scorer


def load(folder: Path, manifest: Manifest, kb: KnowledgeBase | None) -> PaperScorer:
    record, arrays = manifest.settings, read_arrays(folder)
    similarity, entailment = (unpack(record[task], arrays, task) for task in _TASKS)
    features = load_features(record["features"], folder, kb)
    heads = Heads(similarity, entailment, record["labels"])
    # Files that do not belong together fail here, and not at the first pair.
    heads.predict(arrays["typical"].reshape(1, len(features.columns_)))
    return PaperScorer(manifest.system, features, heads, arrays["typical"])
