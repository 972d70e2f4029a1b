"""WordNet's hierarchy as matrices, to describe many words at once by what they are kinds of."""

import numpy as np
from scipy import sparse

from lkb.relations import HYPERNYM
from lkb.storage.database import Database

_SHARE_OF_EACH_STEP_UP = 0.9
_MOST_STEPS_UP = 8


def columns(database: Database, names: list[str], rest: str) -> list[np.ndarray]:
    """Read whole numbers as one text for each column, which is much faster than row by row."""
    joined = ", ".join(f"group_concat({name})" for name in names)
    [texts] = database.rows(f"SELECT {joined} FROM {rest}")
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


class Ancestry:
    def __init__(self, database: Database, word_count: int) -> None:
        synsets, offsets, pos = columns(
            database, ["id", "CAST(key AS INTEGER)", "pos"], "synset WHERE key LIKE '________-_'"
        )
        keys, concepts = np.unique(offsets << 4 | pos, return_inverse=True)
        self.size, self._pos = len(keys), keys & 15
        [(last_synset,)] = database.rows("SELECT max(id) FROM synset")
        concept_of = np.full((last_synset or 0) + 1, -1)
        concept_of[synsets] = concepts

        synset, word, halves = columns(
            database, ["synset", "word", "CAST(2 * weight AS INTEGER)"], "synset_member"
        )
        aligned = concept_of[synset] >= 0
        members = halves[aligned].astype(np.float32), (word[aligned], concept_of[synset[aligned]])
        # The power favours senses that several wordnets agree on.
        self._senses = sparse.csr_array(members, shape=(word_count, self.size)).power(1.5)

        links = concept_of[
            np.array(columns(database, ["a", "b"], f"synset_link WHERE type = {HYPERNYM}"))
        ]
        lower, higher = links[:, links.min(axis=0, initial=0) >= 0]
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
