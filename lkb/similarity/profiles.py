"""Each word as a sparse vector in several parts, each a view of its place in the network."""

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lkb.graph.adjacency import Adjacency
from lkb.pos import VERB
from lkb.relations import ANTONYM, BY_NAME, HYPERNYM, HYPONYM, SYNONYM
from lkb.similarity.ancestry import Ancestry

# How readily a walk follows each relation. Parts, purposes and the like join words that go
# together without being alike, so they count for little.
_FOLLOWS = np.full(256, 0.1, np.float32)
_FOLLOWS[[SYNONYM, BY_NAME["similar-to"].code, HYPERNYM, HYPONYM, ANTONYM]] = 1, 0.6, 0.5, 0.2, 0
# The user and the core cast no votes, but their relations weigh like this many.
_USER_VOTES, CORE_VOTES = 12, 4
_VOTE_POWER = 1.5
_RARITY_POWER = 0.25
_LEAST_STEP = 0.002
_LEAST_ENTRY = 0.01
_OWN_SHARE = 0.5
_WORDS_AT_A_TIME = 1000
_CACHED_WORDS = 20_000

NEAR, FAR, ABOVE, KINDS, OPPOSED = range(5)
"""The parts: a walk of one step, one of two, hypernyms, WordNet's ancestors, and opposites."""
_PART_SHIFT = 28


class Profile(NamedTuple):
    columns: np.ndarray
    """Sorted. The high bits are the part."""
    values: np.ndarray
    opposites: np.ndarray
    """Columns of NEAR, sorted."""
    opposition: np.ndarray
    has_hypernyms: bool
    in_wordnet: bool


def _row_sums(matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Unlike SciPy's `power` and `sum`, this neither sorts the rows nor builds a matrix."""
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums = np.zeros(matrix.shape[0], np.float32)
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums


def _scaled(matrix: sparse.csr_array, sizes: np.ndarray) -> sparse.csr_array:
    matrix.data *= np.repeat(1 / np.maximum(sizes, 1e-9), np.diff(matrix.indptr))
    return matrix


def _unit(matrix: sparse.csr_array) -> sparse.csr_array:
    return _scaled(matrix, np.sqrt(_row_sums(matrix, matrix.data**2)))


def _pruned(matrix: sparse.csr_array, least: float) -> sparse.csr_array:
    matrix.data[matrix.data < least] = 0
    matrix.eliminate_zeros()
    return matrix


def _rows(matrix: sparse.csr_array) -> list[list[np.ndarray]]:
    """Return the sorted columns of each row, and then the values of each."""
    matrix.sort_indices()
    spans = list(pairwise(matrix.indptr.tolist()))
    arrays = matrix.indices.astype(np.int32), matrix.data.copy()
    return [[array[start:end] for start, end in spans] for array in arrays]


def _shared(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the places in two sorted arrays of what both hold."""
    places = b.searchsorted(a)
    found = (b.take(places, mode="clip") == a).nonzero()[0]
    return found, places[found]


def _opposition(a: Profile, b: Profile) -> float:
    if not len(a.opposites):
        return 0.0
    in_a, in_b = _shared(a.opposites, b.columns)
    return float(a.opposition[in_a] @ b.values[in_b])


def compare(a: Profile, b: Profile) -> np.ndarray:
    """Return the cosine of each part. A word's opposites are compared with the other's NEAR."""
    in_a, in_b = _shared(a.columns, b.columns)
    parts = a.columns[in_a] >> _PART_SHIFT
    cosines = np.bincount(parts, a.values[in_a] * b.values[in_b], OPPOSED + 1).astype(float)
    cosines[OPPOSED] = (_opposition(a, b) + _opposition(b, a)) / 2
    # A part that says nothing of one word, as hypernyms do of adjectives, follows the others.
    if not (a.has_hypernyms and b.has_hypernyms):
        cosines[ABOVE] = cosines[FAR]
    if not (a.in_wordnet and b.in_wordnet):
        cosines[KINDS] = (cosines[FAR] + cosines[ABOVE]) / 2
    return cosines


class Profiles:
    def __init__(self, adjacency: Adjacency, ancestry: Ancestry | None, pos: int) -> None:
        self._ancestry, self._pos = ancestry, pos
        self._cache: dict[int, Profile] = {}
        self._size = len(adjacency.starts) - 1
        votes = adjacency.votes + np.uint8(CORE_VOTES) * adjacency.in_core()
        votes[adjacency.by_user()] = _USER_VOTES
        weights = (np.arange(256, dtype=np.float32).clip(1) ** _VOTE_POWER)[votes]

        def matrix(*arrays: np.ndarray) -> sparse.csr_array:
            whole = sparse.csr_array(arrays, shape=(self._size, self._size))
            return _scaled(whole, _row_sums(whole, whole.data))

        def of_relation(code: int) -> sparse.csr_array:
            places = np.flatnonzero(adjacency.relation == code).astype(np.int32)
            starts = places.searchsorted(adjacency.starts).astype(np.int32)
            return matrix(weights[places], adjacency.targets[places], starts)

        followed = weights * _FOLLOWS[adjacency.relation]
        # Every walk soon meets coisa or fazer, so meeting there says little.
        visits = np.bincount(adjacency.targets, followed, self._size)
        self._rarity = ((1 + visits) ** -_RARITY_POWER).astype(np.float32)
        self._hypernyms = _pruned(of_relation(HYPERNYM), _LEAST_ENTRY)
        as_noun_or_verb = np.bincount(
            adjacency.targets, followed * (adjacency.pos >> 4 <= VERB), self._size
        )
        self._has_hypernyms = (np.diff(self._hypernyms.indptr) > 0) & (
            2 * as_noun_or_verb >= visits
        )
        self._antonyms = of_relation(ANTONYM)
        self._first_step = matrix(followed, adjacency.targets, adjacency.starts)
        # Without its faint steps, a walk through a hub such as pessoa costs no more than another.
        self._step = _pruned(self._first_step.copy(), _LEAST_STEP)

    def _walks(self, words: np.ndarray) -> tuple[sparse.csr_array, ...]:
        ones = np.ones(len(words), np.float32), words, np.arange(len(words) + 1, dtype=np.int32)
        own = sparse.csr_array(ones, shape=(len(words), self._size))
        step, up = own @ self._step, own @ self._hypernyms
        near = _unit(self._telling(own @ self._first_step, _LEAST_ENTRY / 2) + _OWN_SHARE * own)
        far = self._telling(step @ self._step + 0.5 * step, _LEAST_ENTRY)
        above = self._telling(up + 0.5 * ((up + step) @ self._hypernyms + own), _LEAST_ENTRY)
        opposed = self._telling((own + step) @ self._antonyms, 5 * _LEAST_ENTRY)
        return near, far, above, opposed

    def _telling(self, walk: sparse.csr_array, least: float) -> sparse.csr_array:
        """Weigh the words that a walk reaches by their rarity, and drop the faintest."""
        walk.data *= self._rarity[walk.indices]
        return _unit(_pruned(_unit(walk), least))

    def _make(self, words: np.ndarray) -> list[Profile]:
        near, far, above, opposed = self._walks(words)
        parts = [near, far, above]
        if self._ancestry:
            parts.append(_unit(self._ancestry.of(words, self._pos)))
        for part in parts:
            part.resize(len(words), 1 << _PART_SHIFT)
        whole = sparse.hstack(parts, "csr")
        has_hypernyms = self._has_hypernyms[words].tolist()
        in_wordnet = (
            (np.diff(parts[KINDS].indptr) > 0).tolist() if self._ancestry else repeat(False)
        )
        return list(map(Profile, *_rows(whole), *_rows(opposed), has_hypernyms, in_wordnet))

    def of(self, words: Sequence[int]) -> dict[int, Profile]:
        # Replaced when full, never cleared, so that another thread's reference stays whole.
        cache = self._cache = self._cache if len(self._cache) < _CACHED_WORDS else {}
        missing = sorted({word for word in words if word not in cache})
        for start in range(0, len(missing), _WORDS_AT_A_TIME):
            batch = missing[start : start + _WORDS_AT_A_TIME]
            cache.update(zip(batch, self._make(np.array(batch, np.int32)), strict=True))
        return {word: cache[word] for word in words}

    def closeness(self, word: int) -> np.ndarray:
        """Return, for every word, how likely its walk is to meet this one's: a cheap first sift."""
        columns, values, *_ = self.of([word])[word]
        walked = columns < (FAR + 1) << _PART_SHIFT
        reach = np.zeros(self._size, np.float32)
        np.add.at(reach, columns[walked] % (1 << _PART_SHIFT), values[walked])
        closeness: np.ndarray = self._step @ reach + reach
        return closeness
