"""WordNet's hierarchy as matrices, to describe many words at once by what they are kinds of."""

import numpy as np
from scipy import sparse

from lkb.graph.snapshot import Snapshot

_SHARE_OF_EACH_STEP_UP = 0.9
_MOST_STEPS_UP = 8


class Ancestry:
    def __init__(self, snapshot: Snapshot) -> None:
        wordnet = snapshot.database.wordnet()
        self.size, self._pos = len(wordnet.keys), wordnet.keys & 15
        word, synset, halves, _ = wordnet.members.T
        shape = snapshot.database.word_count + len(snapshot.overlay.new_words), self.size
        # The power favours senses that several wordnets agree on.
        self._senses = sparse.csr_array((halves.astype(np.float32), (word, synset)), shape).power(
            1.5
        )

        lower, higher = wordnet.hypernyms.T
        shares = (_SHARE_OF_EACH_STEP_UP / np.bincount(lower)[lower]).astype(np.float32)
        self._up = sparse.csr_array((shares, (lower, higher)), shape=(self.size, self.size))

        level: np.ndarray = np.ones(self.size)
        below = level
        for _ in range(2 * _MOST_STEPS_UP):
            level = np.bincount(higher, level[lower], self.size)
            below = below + level
        # Two words that are both animals have more in common than two that are both entities.
        self._information = 1 - np.log(below) / np.log(2 * below.max(initial=1))

    def of(self, words: np.ndarray, pos: int) -> sparse.csr_array:
        """Return a row for each word over its concepts and those above them."""
        level = self._senses[words]
        if pos:
            level.data = level.data * (self._pos[level.indices] == pos)
        total = level
        for _ in range(_MOST_STEPS_UP):
            level = level @ self._up
            total = total + level
        total.data *= self._information[total.indices]
        return total
