"""Similarity from the words' neighbourhoods in one selection of the network."""

from typing import TYPE_CHECKING

import numpy as np

from lkb.pos import parse_pos
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.similarity.ancestry import Ancestry
from lkb.similarity.model import Evidence, Weights, likeness
from lkb.similarity.profiles import OPPOSED, Profiles, compare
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


class NetworkSimilarity:
    def __init__(
        self, snapshot: "Snapshot", graph: str, pos: str | None, ancestry: Ancestry | None
    ) -> None:
        self._changes = snapshot.overlay.changes
        adjacency = snapshot.adjacency(graph, None, pos)
        self.profiles = Profiles(adjacency, ancestry, parse_pos(pos))
        self._adjacency = adjacency
        self._places = {}
        for code in (SYNONYM, ANTONYM):
            places = np.flatnonzero(adjacency.relation == code).astype(np.int32)
            words = np.searchsorted(adjacency.starts, places, "right") - 1
            self._places[code] = words << 32 | adjacency.targets[places], places

    def _direct(self, code: int, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the votes and confidence of one relation in each pair, 0 where it is absent."""
        keys, places = self._places[code]
        votes, confidence = np.zeros((2, len(pairs)))
        if len(keys):
            wanted = pairs[:, 0] << 32 | pairs[:, 1]
            nearest = keys.searchsorted(wanted).clip(max=len(keys) - 1)
            present = keys[nearest] == wanted
            found = places[nearest[present]]
            votes[present] = self._adjacency.votes[found].clip(1)
            confidence[present] = self._adjacency.thousandths[found] / FULL_CONFIDENCE
        return votes, confidence

    def sure_synonyms(self, word: int) -> np.ndarray:
        keys, places = self._places[SYNONYM]
        own = places[slice(*keys.searchsorted([word << 32, (word + 1) << 32]))]
        sure = own[self._adjacency.thousandths[own] >= FULL_CONFIDENCE / 2]
        return np.asarray(self._adjacency.targets[sure])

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
        for place, (a, b) in enumerate(pairs.tolist() if self._changes else ()):
            if changes := self._changes.get(a):
                edits = {
                    (code, changes[code, b] is not None) for code in _EDITED if (code, b) in changes
                }
                for edit, (low, high) in _RANGE_AFTER_EDIT.items():
                    if edit in edits:
                        scores[place] = low + (high - low) * scores[place]
                        break
        scores[pairs[:, 0] == pairs[:, 1]] = 1.0
        return scores
