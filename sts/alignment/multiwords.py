"""Finding the network's multiwords in many texts at once, by hashes of their words."""

from zlib import crc32

import numpy as np

from sts.alignment.closed_classes import FUNCTION_WORDS

_LONGEST = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FILTER_BITS = 20


def _slots(hashes: np.ndarray) -> np.ndarray:
    return np.asarray(hashes >> np.uint64(64 - _FILTER_BITS)).view(np.int64)


class Multiwords:
    """Hyphens count as spaces, and the first word may be inflected: `levou a cabo`."""

    def __init__(self, words: list[str]) -> None:
        nodes = np.array([n for n, word in enumerate(words) if " " in word or "-" in word], int)
        # A word's parts, then a null to mark its end.
        parts = "".join([words[n] + " \0 " for n in nodes.tolist()]).replace("-", " ")
        keys = np.fromiter(map(crc32, parts.encode().split()), np.uint64)
        ends = np.flatnonzero(keys == crc32(b"\0"))
        lengths = np.diff(ends, prepend=-1) - 1
        content = ~np.isin(keys, [crc32(word.encode()) for word in FUNCTION_WORDS])
        hashes, telling = np.zeros(len(nodes), np.uint64), np.zeros(len(nodes), bool)
        for place in range(_LONGEST):
            longer = np.flatnonzero(lengths > place)
            part = (ends - lengths + place)[longer]
            hashes[longer] = (hashes[longer] + keys[part]) * _MIX
            telling[longer] |= content[part]
        usable = np.flatnonzero(telling & (lengths >= 2) & (lengths <= _LONGEST))
        self._hashes, first = np.unique(hashes[usable], return_index=True)
        self._nodes = nodes[usable[first]]
        self._possible = np.zeros(1 << _FILTER_BITS, bool)
        self._possible[_slots(self._hashes)] = True

    def mark(self, table: np.ndarray) -> None:
        """Give each word of a multiword its node, in a table of RECORDs. The longest wins."""
        forms = table["form"].astype(np.uint64)
        hashes = np.stack([table["lemmas"][..., 0], forms]) * _MIX
        for length in range(2, _LONGEST + 1):
            hashes = (hashes[..., :-1] + forms[:, length - 1 :]) * _MIX
            candidates = np.flatnonzero(self._possible.take(_slots(hashes)))
            wanted = hashes.take(candidates)
            places = self._hashes.searchsorted(wanted).clip(max=len(self._hashes) - 1)
            found = self._hashes[places] == wanted
            _, rows, starts = np.unravel_index(candidates[found], hashes.shape)
            for offset in range(length):
                table["nodes"][rows, starts + offset, 2] = self._nodes[places[found]]
