"""How alike two bags of words are in meaning: the evidence behind every choice among senses."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lkb.builder.word_vectors import word_vectors
from lkb.kernels import compiled
from lkb.memo import Memo
from lkb.morphology.lists import stop_words
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.storage.database import Tables
from lkb.storage.layout import FULL_CONFIDENCE, LIKELY

Bag = Iterable[tuple[int, float]]
"""Words' ids, each with its weight."""

# Before format 0003, confidence had another scale, on which a likely answer began at 0.1.
_OLDER_SCALE = (0, 100, FULL_CONFIDENCE)
_NEIGHBOURS = 24
_WORD = re.compile(r"[^\W\d_]{3,}(?:-[^\W\d_]+)*")
_PLURALS = (("s", ""), ("es", ""), ("ões", "ão"), ("is", "l"), ("ns", "m"))
_DEFINING_WORDS = 10


class Edges(NamedTuple):
    """Parallel arrays, sorted by word."""

    word: np.ndarray
    relation: np.ndarray
    target: np.ndarray
    pos: np.ndarray
    """The word's attested parts of speech, the main one in the high bits as in `Fact`."""
    confidence: np.ndarray
    sources: np.ndarray

    def at(self, places: np.ndarray) -> "Edges":
        return Edges(*(column[places] for column in self))


def ranks(groups: np.ndarray) -> np.ndarray:
    """Return each item's place in its group, given the groups in order."""
    return np.asarray(np.arange(len(groups)) - groups.searchsorted(groups))


def spans(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay ranges end to end. Return the number of each item's range, and the item."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes - starts)[owner]


def _compare(
    profiles: tuple[np.ndarray, np.ndarray, np.ndarray],
    vector_rows: np.ndarray,
    vectors: np.ndarray,
    lefts: tuple[np.ndarray, np.ndarray, np.ndarray],
    rights: tuple[np.ndarray, np.ndarray, np.ndarray],
    left: np.ndarray,
    right: np.ndarray,
    skip: np.ndarray,
) -> np.ndarray:
    starts, columns, values = profiles
    found = np.zeros((len(left), 3), np.float32)
    summed, named = np.zeros(len(starts), np.float32), np.zeros(len(starts), np.float32)
    touched, count = np.empty(len(starts), np.int32), 0
    own, other = np.zeros(vectors.shape[1], np.float32), np.zeros(vectors.shape[1], np.float32)
    length = own_length = 0.0
    for pair in range(len(left)):
        if pair == 0 or left[pair] != left[pair - 1] or skip[pair] != skip[pair - 1]:
            for n in range(count):
                summed[touched[n]] = named[touched[n]] = 0
            own[:] = 0
            count = 0
            for item in range(lefts[0][left[pair]], lefts[0][left[pair] + 1]):
                word, weight = lefts[1][item], lefts[2][item]
                if word != skip[pair]:
                    named[word] = weight
                    for axis in range(len(own)):
                        own[axis] += weight * vectors[vector_rows[word], axis]
                    for cell in range(starts[word], starts[word + 1]):
                        if columns[cell] != skip[pair]:
                            touched[count] = columns[cell]
                            count += summed[columns[cell]] == 0
                            summed[columns[cell]] += weight * values[cell]
            length = own_length = 1e-9
            for n in range(count):
                length += summed[touched[n]] ** 2
            for axis in range(len(own)):
                own_length += own[axis] ** 2
        shared, weights, both, along, other_length = 0.0, 1e-9, 0.0, 0.0, 1e-9
        other[:] = 0
        for item in range(rights[0][right[pair]], rights[0][right[pair] + 1]):
            word, weight = rights[1][item], rights[2][item]
            if word != skip[pair]:
                weights, both = weights + weight**2, both + named[word] * weight
                for axis in range(len(other) if vector_rows[word] else 0):
                    other[axis] += weight * vectors[vector_rows[word], axis]
                for cell in range(starts[word], starts[word + 1]):
                    shared += weight * values[cell] * summed[columns[cell]]
        for axis in range(len(own)):
            along, other_length = along + own[axis] * other[axis], other_length + other[axis] ** 2
        found[pair, 0] = (shared / (length * weights) ** 0.5) ** 0.5
        found[pair, 1] = along / (own_length * other_length) ** 0.5
        found[pair, 2] = min(both, 1.0)
    return found


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    index = np.int32
    return matrix.indptr.astype(index), matrix.indices.astype(index), matrix.data.astype(np.float32)


class Context:
    """A database's words and likely relations, with each word's profile of neighbours."""

    def __init__(self, tables: Tables) -> None:
        self.words, self.columns = tables.words, tables.word_columns()
        self.size = len(self.words)
        votes = self.columns.pos_votes
        self.main_pos = (1 << votes.argmax(axis=1)) * votes.any(axis=1)
        stored = tables.adjacency()
        every = Edges(
            np.repeat(np.arange(self.size, dtype=np.int32), np.diff(stored["starts"])),
            *(stored[name] for name in ("relation", "target", "own_pos", "confidence", "sources")),
        )
        if "likely" not in tables.meta:
            today = np.interp(every.confidence, _OLDER_SCALE, (0, LIKELY, FULL_CONFIDENCE))
            every = every._replace(confidence=today.astype(np.uint16))
        near = every.at(
            np.flatnonzero((every.confidence >= LIKELY / 2) & (every.relation != HYPONYM))
        )
        self._profiles = _arrays(self._profile_matrix(near))
        edges = every.at(np.flatnonzero(every.confidence >= LIKELY))
        best_first = edges.word.astype(np.int64) << 16 | FULL_CONFIDENCE - edges.confidence
        self.edges = edges.at(np.argsort(best_first, kind="stable"))
        """The likely relations, each word's best first."""
        self._vector_rows, self._vectors = word_vectors(self.words)
        self._ids = {word: number for number, word in enumerate(self.words)}
        self._content_word = Memo(self._find_content_word)
        self.own_bags = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        """Each word alone."""

    def _profile_matrix(self, near: Edges) -> sparse.csr_array:
        share = np.full(256, 0.4, np.float32)
        share[[SYNONYM, HYPERNYM, ANTONYM]] = 1, 0.8, 0.5
        # To meet at coisa or at fazer says little.
        rarity = (1 + np.bincount(near.target, minlength=self.size) / 50) ** -0.5
        weight = share[near.relation] * near.confidence / FULL_CONFIDENCE * rarity[near.target]
        order = np.argsort(near.word - weight / 2, kind="stable")
        kept = order[ranks(near.word[order]) < _NEIGHBOURS]
        shape = self.size, self.size
        matrix = sparse.csr_array((weight[kept], (near.word[kept], near.target[kept])), shape)
        matrix = sparse.csr_array(matrix + sparse.diags_array(rarity))
        matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
        return matrix

    def _find_content_word(self, form: str) -> tuple[int, float] | None:
        lemmas = (form.removesuffix(end) + new for end, new in _PLURALS if form.endswith(end))
        word = next((self._ids[w] for w in chain([form], lemmas) if w in self._ids), None)
        if word is None or form in stop_words():
            return None
        return word, min(1.0, max(0.2, (6.5 - float(self.columns.zipf[word])) / 2))

    def text_bag(self, text: str | None, weight: float = 1.0) -> list[tuple[int, float]]:
        """Return a text's first content words, the rarer ones weighing more."""
        words = map(self._content_word.__getitem__, _WORD.findall((text or "").lower()))
        return [(word, weight * rarity) for word, rarity in filter(None, words)][:_DEFINING_WORDS]

    def bags(self, bags: Iterable[Bag]) -> sparse.csr_array:
        listed = [list(bag) for bag in bags]
        cells = np.fromiter(chain.from_iterable(chain.from_iterable(listed)), float).reshape(-1, 2)
        rows = np.repeat(np.arange(len(listed)), [len(bag) for bag in listed])
        return self.matrix(rows, cells[:, 0].astype(np.int32), cells[:, 1], len(listed))

    def matrix(
        self, rows: np.ndarray, words: np.ndarray, weights: np.ndarray, count: int
    ) -> sparse.csr_array:
        return sparse.csr_array((weights.astype(np.float32), (rows, words)), (count, self.size))

    def compare(
        self,
        lefts: sparse.csr_array,
        rights: sparse.csr_array,
        left: np.ndarray,
        right: np.ndarray,
        skip: np.ndarray,
    ) -> np.ndarray:
        """Compare row `left` of `lefts` with row `right` of `rights`, for each pair.

        The columns are the overlap of their neighbours, the cosine of their vectors, and the words
        that both hold. The word `skip`, whose senses are in question, counts for nothing.
        """
        order = np.argsort(left, kind="stable")
        pairs = (column[order].astype(np.int32) for column in (left, right, skip))
        tables = self._profiles, self._vector_rows, self._vectors, _arrays(lefts), _arrays(rights)
        found = np.empty((len(left), 3), np.float32)
        found[order] = compiled(_compare)(*tables, *pairs)
        return found
