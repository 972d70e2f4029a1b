"""Similarity from the words' neighbourhoods in one selection of the network."""

from typing import TYPE_CHECKING

import numpy as np

from lkb.pos import parse_pos
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.similarity.ancestry import Ancestry
from lkb.similarity.model import Evidence, Weights, likeness
from lkb.similarity.profiles import CORE_VOTES, OPPOSED, Profiles, compare
from lkb.storage.layout import FULL_CONFIDENCE

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

# The user's word on a pair outranks its surroundings: (relation, added) gives the score's range.
_RANGE_AFTER_EDIT = {
    (SYNONYM, True): (0.9, 0.99),
    (HYPERNYM, True): (0.55, 0.9),
    (HYPONYM, True): (0.55, 0.9),
    (ANTONYM, True): (0.0, 0.15),
    (SYNONYM, False): (0.0, 0.5),
    (HYPERNYM, False): (0.0, 0.8),
    (HYPONYM, False): (0.0, 0.8),
}
_EDITED = {code for code, _ in _RANGE_AFTER_EDIT}
_PAIRS_AT_A_TIME = 10_000
_SURE = 850


class NetworkSimilarity:
    def __init__(
        self, snapshot: "Snapshot", graph: str, pos: str | None, ancestry: Ancestry | None
    ) -> None:
        self._overlay = snapshot.overlay
        adjacency = snapshot.adjacency(graph, None, pos)
        self.profiles = Profiles(adjacency, ancestry, parse_pos(pos))
        self._adjacency = adjacency

    def _direct(self, code: int, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the votes and confidence of one relation in each pair, 0 where it is absent."""
        graph, (votes, confidence) = self._adjacency, np.zeros((2, len(pairs)))
        asked, edges = graph.edges(*pairs.T)
        asked, edges = (found[graph.relation[edges] == code] for found in (asked, edges))
        votes[asked] = graph.votes[edges].clip(1) + CORE_VOTES * graph.in_core(edges)
        confidence[asked] = graph.thousandths[edges] / FULL_CONFIDENCE
        return votes, confidence

    def sure_synonyms(self, word: int) -> np.ndarray:
        graph, edges = self._adjacency, slice(*self._adjacency.starts[word : word + 2])
        sure = (graph.relation[edges] == SYNONYM) & (graph.thousandths[edges] >= _SURE)
        return np.asarray(graph.targets[edges][sure])

    def evidence(self, pairs: np.ndarray) -> Evidence:
        """`pairs` has two word ids in each row."""
        cosines = np.empty((len(pairs), OPPOSED + 1))
        for start in range(0, len(pairs), _PAIRS_AT_A_TIME):
            batch = pairs[start : start + _PAIRS_AT_A_TIME]
            profiles = self.profiles.of(batch.ravel().tolist())
            for place, (a, b) in enumerate(batch.tolist(), start):
                cosines[place] = compare(profiles[a], profiles[b])
        synonyms, there = self._direct(SYNONYM, pairs)
        back, antonyms = self._direct(SYNONYM, pairs[:, ::-1])[1], self._direct(ANTONYM, pairs)[0]
        return Evidence(cosines, synonyms, np.sqrt(there * back), antonyms)

    def scores(self, pairs: np.ndarray) -> np.ndarray:
        pairs = np.sort(pairs, axis=1)
        scores = likeness(self.evidence(pairs), Weights())
        for place, (a, b) in enumerate(pairs.tolist() if self._overlay.has_edits else ()):
            if changes := self._overlay.changes_to(a):
                edits = {(code, changes[code, b]) for code in _EDITED if (code, b) in changes}
                for edit, (low, high) in _RANGE_AFTER_EDIT.items():
                    if edit in edits:
                        scores[place] = low + (high - low) * scores[place]
                        break
        scores[pairs[:, 0] == pairs[:, 1]] = 1.0
        return scores
