"""The evidence matrix: for a batch of pairs, how each word of one text relates to the other's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sts.alignment.links import LINK_KINDS, Links
from sts.alignment.matching import edges_between
from sts.alignment.multiwords import LONGEST
from sts.alignment.words import NO_NODE, RECORD, Word, WordPair

SAME_FORM, SAME_LEMMA, SAME_STEM, TRIGRAMS, FIRST_LINK = range(5)
CHANNELS = FIRST_LINK + len(LINK_KINDS)
FULL = 255

_PADDING = np.zeros(1, RECORD)
_PADDING["nodes"] = NO_NODE
_PADDING_BYTES = _PADDING.tobytes()


class Evidence(NamedTuple):
    a: np.ndarray
    """A RECORD for each pair and word, padded."""
    b: np.ndarray
    cells: np.ndarray
    """From 0 to FULL, by channel, pair, word of `a` and word of `b`."""


def _padded(length: int, step: int | None) -> int:
    return -(-length // step) * step if step else length


def similar_sizes(
    pairs: Sequence[WordPair], cells: int, step: int | None = None
) -> Iterator[list[int]]:
    """Group pairs so that little is padding and a group has about `cells` pairs of words.

    With `step`, each text is padded to a multiple of it and no further, whatever its group.
    """
    sizes = [(_padded(len(a), step), _padded(len(b), step)) for a, b in pairs]
    group: list[int] = []
    rows = columns = 0
    for index in sorted(range(len(pairs)), key=lambda n: (sizes[n][0] // (step or 4), sizes[n][1])):
        rows, columns = max(rows, sizes[index][0]), max(columns, sizes[index][1])
        differs = step and group and sizes[index] != sizes[group[0]]
        if differs or (group and (len(group) + 1) * rows * columns > cells):
            yield group
            group, (rows, columns) = [], sizes[index]
        group.append(index)
    if group:
        yield group


def _records(texts: Sequence[list[Word]], links: Links | None, step: int | None) -> np.ndarray:
    # One more place of padding keeps a multiword from running on into the next text.
    width = _padded(max(map(len, texts)), step) + 1
    parts: list[bytes] = []
    for words in texts:
        parts += [word.record for word in words]
        parts.append(_PADDING_BYTES * (width - len(words)))
    table = np.frombuffer(bytearray().join(parts), RECORD)
    if links is not None:
        starts, sizes, nodes = links.multiwords.find(table)
        inside = np.arange(LONGEST) < sizes[:, None]
        table["nodes"][(starts[:, None] + np.arange(LONGEST))[inside], 2] = nodes.repeat(sizes)
    return table.reshape(len(texts), width)[:, :-1]


def gather_evidence(
    pairs: Sequence[WordPair], links: Links | None, step: int | None = None
) -> Evidence:
    a, b = (_records(texts, links, step) for texts in zip(*pairs, strict=True))
    cells = np.zeros((CHANNELS, len(pairs), a.shape[1], b.shape[1]), np.uint8)

    def equal(of_a: np.ndarray, of_b: np.ndarray) -> np.ndarray:
        return np.asarray(of_a[:, :, None] == np.ascontiguousarray(of_b)[:, None, :])

    present = (a["trigrams"] != 0)[:, :, None]
    same = equal(a["form"], b["form"]) & present
    cells[SAME_FORM] = same
    for of_a, of_b in ((0, 0), (0, 1), (1, 0)):
        same |= equal(a["lemmas"][..., of_a], b["lemmas"][..., of_b])
    same &= present
    cells[SAME_LEMMA] = same
    cells[SAME_STEM] = same | equal(a["stem"], b["stem"]) & present
    cells[:TRIGRAMS] *= FULL

    bits_a, bits_b = a["trigrams"].copy(), b["trigrams"].copy()
    shared = np.bitwise_count(bits_a[:, :, None] & bits_b[:, None, :]).astype(np.float32)
    # Their cosine, squared to quieten the bits that unrelated words share by chance.
    shared *= shared
    shared *= (np.float32(FULL) / np.bitwise_count(bits_a).clip(1))[:, :, None]
    shared *= (np.float32(1) / np.bitwise_count(bits_b).clip(1))[:, None, :]
    cells[TRIGRAMS] = shared

    if links is not None:
        _add_links(cells, a["nodes"], b["nodes"], same, links)
    return Evidence(a, b, cells)


def _add_links(
    cells: np.ndarray, nodes_a: np.ndarray, nodes_b: np.ndarray, same: np.ndarray, links: Links
) -> None:
    """Look up the words that have no twin in the other text. Links of the rest are mostly noise."""
    open_a = (nodes_a != NO_NODE) & ~same.any(2, keepdims=True)
    open_b = (nodes_b != NO_NODE) & ~same.swapaxes(1, 2).any(2, keepdims=True)
    pair_a, place_a, _ = np.nonzero(open_a)
    pair_b, place_b, _ = np.nonzero(open_b)
    words = (pair_a, nodes_a[open_a]), (pair_b, nodes_b[open_b])
    left, right, edges = edges_between(links.adjacency, *words)
    kinds, strength = links.describe(edges)
    where = (FIRST_LINK + kinds, pair_a[left], place_a[left], place_b[right])
    np.maximum.at(cells, where, (strength * FULL).astype(np.uint8))
