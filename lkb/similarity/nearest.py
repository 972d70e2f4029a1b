"""The words most similar to one, among those that a user would want to be offered."""

from typing import TYPE_CHECKING

import numpy as np

from lkb.similarity.ancestry import columns
from lkb.similarity.network import NetworkSimilarity
from lkb.storage.layout import LABELS

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

_LEAST_CANDIDATES = 200
_EVERY_POS = 15
_SHARE_OF_A_MAIN_POS = 0.3
_POS_COLUMNS = ("noun_votes", "verb_votes", "adjective_votes", "adverb_votes")
# Text has no count for a phrase, whose frequency is only that of its rarest word. A word with few
# votes is known through one neighbour, and so looks just like it.
_IN_USE = """
    zipf - 2 * (word LIKE '% %' OR word LIKE '%-%') >= 2.5
    AND votes >= CASE WHEN headword THEN 8 ELSE 16 END
"""
_FIT = f"labels & {LABELS['archaic'] | LABELS['obscene']} = 0"


class Nearest:
    def __init__(self, snapshot: "Snapshot") -> None:
        classes = " + ".join(
            f"{1 << place} * ({column} >= {_SHARE_OF_A_MAIN_POS} * ({' + '.join(_POS_COLUMNS)}))"
            for place, column in enumerate(_POS_COLUMNS)
        )
        selected = ["id", classes, f"({_FIT}) * (1 + ({_IN_USE}))"]
        words, pos, standing = columns(snapshot.database, selected, "word")
        size = len(words) + len(snapshot.overlay.new_words)
        self._pos, self._standing = np.full(size, _EVERY_POS, np.int8), np.zeros(size, np.int8)
        self._pos[words], self._standing[words] = pos, standing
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
