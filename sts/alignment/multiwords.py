"""Finding the network's multiwords in tables of records, for a whole batch at once.

`Phrases` would take a quarter of `fast`'s time, as it reads one text at a time.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sts.alignment.words import key

LONGEST = 4
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Without it, the padding before a multiword would pass for a part of it.
_SEED = np.uint64(1)
_FILTER_BITS = 20
_SHIFT = np.uint64(64 - _FILTER_BITS)


class Multiwords:
    """Each is known by a hash of its words' keys. The first may be inflected: levou a cabo."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], int]]) -> None:
        """`entries` are words with their node. Of equal ones, the first counts."""
        words, lengths, nodes = list[str](), list[int](), list[int]()
        for phrase, node in entries:
            if 2 <= len(phrase) <= LONGEST:
                words += phrase
                lengths.append(len(phrase))
                nodes.append(node)
        sizes, keys = np.array(lengths, int), np.zeros((len(nodes), LONGEST), np.uint64)
        keys[np.arange(LONGEST) < sizes[:, None]] = list(map(key, words))
        hashes = (keys[:, 0] + _SEED) * _MULTIPLIER
        for place in range(1, LONGEST):
            hashes = np.where(place < sizes, (hashes + keys[:, place]) * _MULTIPLIER, hashes)
        self._hashes, firsts = np.unique(hashes, return_index=True)
        self._nodes = np.array(nodes, np.int32)[firsts]
        self._may_be = np.zeros(1 << _FILTER_BITS, bool)
        self._may_be[self._hashes >> _SHIFT] = True

    def find(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each one's start, size and node in a row of records, the longest last."""
        count = len(words)
        keys = np.zeros((count + LONGEST - 1, 2), np.uint64)
        keys[:count, 0], keys[:count, 1] = words["form"], words["lemmas"][:, 0]
        hashes = np.empty((LONGEST - 1, count, 2), np.uint64)
        last = (keys[:count] + _SEED) * _MULTIPLIER
        for size, own in enumerate(hashes, 2):
            last = np.multiply(last + keys[size - 1 : size - 1 + count, :1], _MULTIPLIER, out=own)
        [places] = self._may_be.take((hashes >> _SHIFT).view(np.int64).ravel()).nonzero()
        wanted = hashes.take(places)
        entries = self._hashes.searchsorted(wanted)
        found = self._hashes.take(entries, mode="clip") == wanted
        sizes, starts = np.divmod(places[found] // 2, count)
        return starts, sizes + 2, self._nodes[entries[found]]
