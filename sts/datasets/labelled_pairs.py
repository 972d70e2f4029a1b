"""Pairs of texts with gold scores, entailment labels, or both."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lkb.errors import InputError
from sts.datasets.checks import Pair, checked_pairs
from sts.results import ENTAILMENT, HIGHEST, LABELS, LOWEST, NONE, PARAPHRASE

UNLABELLED = -1
ScoreRange = tuple[float, float]

CONTRADICTIONS = frozenset({"contradiction", "contradição", "contradicao"})
LABEL_CODES = {
    name: code
    for code, names in {
        NONE: "none neutral not_entailment no_entailment nenhum nenhuma neutro neutra "
        "false no não nao " + " ".join(CONTRADICTIONS),
        ENTAILMENT: "entailment entails implicação implicacao implica inferência inferencia "
        "acarretamento true yes sim",
        PARAPHRASE: "paraphrase paráfrase parafrase",
    }.items()
    for name in names.split()
}


def label_key(label: object) -> str:
    """Return a label as a key of LABEL_CODES, or "" for a missing one."""
    if label is None or (isinstance(label, float) and math.isnan(label)):
        return ""
    return str(label).strip().lower().replace(" ", "_").replace("-", "_").strip("_")


def usual_range(scores: np.ndarray) -> ScoreRange:
    """Return the scale that these scores were most likely given on."""
    known = scores[~np.isnan(scores)]
    if not known.size:
        return LOWEST, HIGHEST
    low, high = float(known.min()), float(known.max())
    if low >= LOWEST and high <= HIGHEST:
        return LOWEST, HIGHEST
    for reached, top in ((-1, 1.0), (4, 5.0), (7, 10.0), (50, 100.0)):
        if low >= 0 and reached < high <= top:
            return 0.0, top
    return float(math.floor(low)), float(max(math.ceil(high), math.floor(low) + 1))


def on_our_scale(scores: np.ndarray, score_range: ScoreRange) -> np.ndarray:
    low, high = score_range
    if not (math.isfinite(high - low) and low < high):
        raise InputError(f"the score range {low:g} to {high:g} must go from low to high")
    if score_range == (LOWEST, HIGHEST):
        return scores
    return np.asarray(LOWEST + (HIGHEST - LOWEST) * (scores - low) / (high - low))


@dataclass(frozen=True, eq=False)
class LabelledPairs:
    """Each array has a value for each pair. `data[indexes]` and `data[mask]` give a subset."""

    pairs: list[Pair]
    scores: np.ndarray
    """From 1 to 5, whatever scale they came on; NaN where there is none."""
    labels: np.ndarray
    """An index into sts.results.LABELS, or UNLABELLED. A contradiction is NONE."""
    two_way: np.ndarray
    """True where the pair's file has no paraphrase label, so ENTAILMENT stands for both."""
    contradiction: np.ndarray
    origin: np.ndarray
    """An index into `files`."""
    files: tuple[str, ...] = ("",)
    score_ranges: tuple[ScoreRange, ...] = ((LOWEST, HIGHEST),)
    """The scale that each file's scores came on."""

    @classmethod
    def of(
        cls,
        pairs: Iterable[Any],
        scores: Iterable[float | None] | None = None,
        labels: Iterable[str | None] | None = None,
        score_range: ScoreRange | None = None,
        name: str = "",
    ) -> "LabelledPairs":
        """Make a dataset from lists, with labels by name and scores on any scale."""
        texts = checked_pairs(pairs)
        try:
            gold = np.array([None] * len(texts) if scores is None else list(scores), dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"scores must be numbers: {error}") from None
        keys = [""] * len(texts) if labels is None else list(map(label_key, labels))
        if gold.shape != (len(texts),) or len(keys) != len(texts) or np.isinf(gold).any():
            raise InputError(f"give one finite score, or one label, for each of {len(texts)} pairs")
        if unknown := set(keys) - LABEL_CODES.keys() - {""}:
            raise InputError(f"unknown label {min(unknown)!r}; use none, entailment or paraphrase")
        codes = np.array([LABEL_CODES.get(key, UNLABELLED) for key in keys], dtype=np.int8)
        low, high = score_range = score_range or usual_range(gold)
        if (outside := gold[(gold < low) | (gold > high)]).size:
            raise InputError(f"the score {outside[0]:g} is outside the range {low:g} to {high:g}")
        return cls(
            texts,
            on_our_scale(gold, score_range),
            codes,
            two_way=np.full(len(texts), PARAPHRASE not in codes),
            contradiction=np.array([key in CONTRADICTIONS for key in keys], dtype=bool),
            origin=np.zeros(len(texts), dtype=np.int32),
            files=(name,),
            score_ranges=(score_range,),
        )

    @classmethod
    def join(cls, parts: Sequence["LabelledPairs"]) -> "LabelledPairs":
        """Return several datasets as one."""
        offsets = np.cumsum([0, *(len(part.files) for part in parts)])
        return cls(
            [pair for part in parts for pair in part.pairs],
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.two_way for part in parts]),
            np.concatenate([part.contradiction for part in parts]),
            np.concatenate([part.origin + offsets[index] for index, part in enumerate(parts)]),
            tuple(name for part in parts for name in part.files),
            tuple(scale for part in parts for scale in part.score_ranges),
        )

    @property
    def scored(self) -> np.ndarray:
        """A mask of the pairs that have a score."""
        return np.asarray(~np.isnan(self.scores))

    @property
    def labelled(self) -> np.ndarray:
        """A mask of the pairs that have a label."""
        return np.asarray(self.labels != UNLABELLED)

    @property
    def allowed_labels(self) -> np.ndarray:
        """For each pair, which of LABELS would be right. All are where it has no label."""
        allowed = np.asarray(self.labels[:, None] == np.arange(len(LABELS)))
        allowed[self.two_way & (self.labels == ENTAILMENT), PARAPHRASE] = True
        allowed[~self.labelled] = True
        return allowed

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, chosen: np.ndarray | Sequence[int] | slice) -> "LabelledPairs":
        rows = np.arange(len(self))[chosen]
        return LabelledPairs(
            [self.pairs[row] for row in rows.tolist()],
            self.scores[rows],
            self.labels[rows],
            self.two_way[rows],
            self.contradiction[rows],
            self.origin[rows],
            self.files,
            self.score_ranges,
        )

    def __repr__(self) -> str:
        return f"<{len(self)} pairs, {self.scored.sum()} scored, {self.labelled.sum()} labelled>"
