"""What every similarity system has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from lkb.io.files import replacing_folder
from lkb.paths import StrPath, expanded
from sts.datasets.checks import MAX_CHARACTERS, Pair, checked_pair, checked_pairs
from sts.models.folder import MANIFEST, Manifest, check_replaceable, write_manifest
from sts.models.loading import pack, unpack
from sts.results import HIGHEST, LABELS, LOWEST, Entailment, Explanation, Predictions, Reasons

if TYPE_CHECKING:
    from lkb import KnowledgeBase

Item = TypeVar("Item")


class Scorer(ABC):
    """Scores pairs of texts from 1 (unrelated) to 5 (the same meaning).

    A system sets `system`, `kb` and `graphs`, and writes `_predict` and `_save`. It is handed
    checked NFC text in batches, possibly from several threads at once. Pickling goes through
    `_save` and the system's `load`, so a loaded scorer must be able to save itself again.
    """

    system: str
    """Its name in sts.models.systems."""
    kb: "KnowledgeBase | None" = None
    graphs: tuple[str, ...] = ()
    """The graphs that it cannot work without; empty when it needs no database."""
    has_entailment: bool = True
    training: dict[str, Any] | None = None
    """What it was trained on, for the record."""
    max_characters: int = MAX_CHARACTERS
    batch_size: int = 2048
    uses_all_cores: bool = False
    """Whether `_predict` already keeps every core, or a GPU, busy. If not, files use processes."""

    @abstractmethod
    def _predict(self, pairs: list[Pair]) -> Predictions:
        """Answer from one to `batch_size` pairs."""

    @abstractmethod
    def _save(self, folder: Path) -> dict[str, Any]:
        """Write arrays and other files, and return the JSON for the manifest's `settings`."""

    def _score(self, pairs: list[Pair]) -> np.ndarray:
        """Override this where leaving out entailment saves time."""
        return self._predict(pairs).scores

    def _explain(self, a: str, b: str) -> Reasons:
        """Override this where the system has an alignment of its own."""
        from sts.alignment.stem_links import align

        return align(a, b, self.kb)

    def score(self, a: str, b: str) -> float:
        """Return the similarity of two texts, from 1 to 5."""
        pairs = [checked_pair(a, b, self.max_characters)]
        return float(_bounded(self._score(pairs), pairs)[0])

    def score_pairs(self, pairs: Iterable[Any]) -> np.ndarray:
        """Return the similarity of each (a, b), from 1 to 5."""
        checked = checked_pairs(pairs, self.max_characters)
        scores = [self._score(batch) for batch in self.batches(checked)]
        return _bounded(np.concatenate([np.empty(0), *scores]), checked)

    def predict(self, pairs: Iterable[Any]) -> Predictions:
        """Return scores and entailment probabilities from one pass over the pairs."""
        return self.predict_checked(checked_pairs(pairs, self.max_characters))

    def predict_checked(self, pairs: list[Pair]) -> Predictions:
        """As `predict`, for pairs that have been through sts.datasets.checks."""
        found = self.joined([self._predict(batch) for batch in self.batches(pairs)])
        return Predictions(_bounded(found.scores, pairs), found.probabilities, found.contradictions)

    def entailment(self, premise: str, hypothesis: str) -> Entailment:
        """Return whether `premise` implies `hypothesis`."""
        pair = checked_pair(premise, hypothesis, self.max_characters)
        return self.predict_checked([pair]).entailments()[0]

    def entailments(self, pairs: Iterable[Any]) -> list[Entailment]:
        """Return `entailment` for each (premise, hypothesis)."""
        return self.predict(pairs).entailments()

    def explain(self, a: str, b: str) -> Explanation:
        """Return the score with the words that were matched and what moved it."""
        a, b = checked_pair(a, b, self.max_characters)
        answer = self.predict_checked([(a, b)])
        entailment = answer.entailments()[0] if self.has_entailment else None
        return Explanation(a, b, float(answer.scores[0]), entailment, *self._explain(a, b))

    def save(self, folder: StrPath) -> None:
        """Write a model folder that `sts.load` opens. An earlier model there is replaced whole."""
        check_replaceable(target := expanded(folder))
        with replacing_folder(target, MANIFEST) as draft:
            self.save_into(draft)

    def save_into(self, folder: Path) -> None:
        """As `save`, straight into a folder that is itself part of a draft."""
        folder.mkdir(parents=True, exist_ok=True)
        network_id = self.kb.content_id if self.kb is not None and self.graphs else None
        settings = self._save(folder)
        write_manifest(
            folder, Manifest(self.system, settings, self.graphs, network_id, self.training)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return unpack, (pack(self), self.kb)

    def __repr__(self) -> str:
        return f"<Scorer {self.system}>"

    def batches(self, pairs: list[Item]) -> Iterator[list[Item]]:
        for start in range(0, len(pairs), self.batch_size):
            yield pairs[start : start + self.batch_size]

    def joined(self, parts: list[Predictions]) -> Predictions:
        """Return the answers of any number of batches as one."""
        scores = np.concatenate([np.empty(0), *(part.scores for part in parts)])
        if not self.has_entailment:
            return Predictions(scores)
        blocks = [part.probabilities for part in parts if part.probabilities is not None]
        denied = [part.contradictions for part in parts if part.contradictions is not None]
        return Predictions(
            scores,
            np.concatenate([np.empty((0, len(LABELS))), *blocks]),
            np.concatenate(denied) if denied else None,
        )


def _bounded(scores: np.ndarray, pairs: list[Pair]) -> np.ndarray:
    bounded: np.ndarray = np.clip(np.asarray(scores, dtype=np.float64), LOWEST, HIGHEST)
    bounded[[index for index, (a, b) in enumerate(pairs) if a == b]] = HIGHEST
    return bounded
