"""From texts to an array of their words, with no Python code run for a word that was met before."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain
from struct import Struct

import numpy as np

from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.memo import Memo
from lkb.text.tokens import NEGATIONS, WORD, plain_stem
from sts.alignment.stems import network_ids
from sts.datasets.checks import Pair

STEM_BITS = 48
UNKNOWN, NEGATION = -1, -2
MAX_PAIRS = 1 << 10
_MAX_CHARACTERS = 1 << 18

# Each reading of a word is a hash of its stem, and its id in the network, UNKNOWN or NEGATION.
_RECORD = np.dtype([("stem", "<i8"), ("id", "<i8")])
_pack = Struct("<qq").pack
_END_OF_TEXT = "END"  # Lower-cased text cannot hold it.


@per_snapshot
def _encoder(snapshot: Snapshot) -> Callable[[str], bytes]:
    """Return a cached function from a run of non-blanks, such as `(hoje),`, to its records."""
    vocabulary = snapshot.vocabulary

    def encode(chunk: str) -> bytes:
        if chunk == _END_OF_TEXT:
            return _pack(-1, UNKNOWN)
        if not chunk.isalpha() and (found := WORD.findall(chunk)) != [chunk]:
            return b"".join(map(memo.__getitem__, found))
        digest = blake2b(plain_stem(chunk).encode(), digest_size=STEM_BITS // 8).digest()
        ids = network_ids(vocabulary, chunk) or [NEGATION if chunk in NEGATIONS else UNKNOWN]
        return b"".join([_pack(int.from_bytes(digest), reading) for reading in ids])

    memo = Memo(encode, capacity=400_000)
    return memo.__getitem__


def encode_pairs(
    pairs: Sequence[Pair], snapshot: Snapshot
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each reading's text (pair p has texts 2p and 2p + 1), stem hash and id."""
    joined = f" {_END_OF_TEXT} ".join(map(str.lower, chain.from_iterable(pairs)))
    records = np.frombuffer(b"".join(map(_encoder(snapshot), joined.split())), _RECORD)
    ends = records["stem"] < 0
    return np.cumsum(ends)[~ends], records["stem"][~ends], records["id"][~ends]


def small_batches(pairs: Sequence[Pair]) -> Iterator[Sequence[Pair]]:
    """Split `pairs` so that a batch's arrays stay small, however long its texts are."""
    start = size = 0
    for end, (a, b) in enumerate(pairs, 1):
        size += len(a) + len(b)
        if size > _MAX_CHARACTERS or end - start == MAX_PAIRS or end == len(pairs):
            yield pairs[start:end]
            start, size = end, 0
