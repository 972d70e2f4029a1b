"""The words most similar to one, among those that a user would want to be offered."""

from typing import TYPE_CHECKING

import numpy as np

from lkb.similarity.network import NetworkSimilarity
from lkb.storage.layout import LABELS

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

_LEAST_CANDIDATES = 200
_EVERY_POS = 15
_SHARE_OF_A_MAIN_POS = 0.3
_LEAST_ZIPF, _LEAST_VOTES = 2.5, 16
_UNFIT = LABELS["archaic"] | LABELS["obscene"] | LABELS["misspelt"]


class Nearest:
    def __init__(self, snapshot: "Snapshot") -> None:
        zipf, by_pos, votes, headword, labels = snapshot.database.word_columns()
        main = by_pos >= _SHARE_OF_A_MAIN_POS * by_pos.sum(axis=1, keepdims=True)
        # Text has no count for a phrase, whose frequency is only that of its rarest word. A word
        # with few votes is known through one neighbour, and so looks just like it.
        phrase = np.array([" " in word or "-" in word for word in snapshot.database.words])
        in_use = (zipf - 2 * phrase >= _LEAST_ZIPF) & (votes * (1 + headword) >= _LEAST_VOTES)
        in_use |= labels & LABELS["core"] != 0
        added = (0, len(snapshot.overlay.new_words))
        self._pos = np.pad(main @ [1, 2, 4, 8], added, constant_values=_EVERY_POS)
        self._standing = np.pad((labels & _UNFIT == 0) * (1 + in_use), added)
        self._standing[list(snapshot.overlay.changes)] = self._standing.max(initial=1)

    def of(
        self, word: int, pos: int, network: NetworkSimilarity, limit: int | None
    ) -> list[tuple[int, float]]:
        """Return (word, score), best first. Rare words answer only where no other does."""
        closeness = network.profiles.closeness(word)
        closeness[word] = 0
        reached = np.flatnonzero(closeness)
        reached = reached[self._pos[reached] & (pos or self._pos[word]) != 0]
        standing = self._standing[reached]
        candidates = reached[standing >= standing.max(initial=1)]
        most = max(_LEAST_CANDIDATES, 3 * (limit or 0))
        candidates = candidates[np.argsort(-closeness[candidates], kind="stable")[:most]]
        candidates = np.union1d(candidates, network.sure_synonyms(word))
        scores = network.scores(np.column_stack([np.full(len(candidates), word), candidates]))
        best = np.lexsort((candidates, -scores))[:limit]
        return [(int(candidates[place]), float(scores[place])) for place in best if scores[place]]
