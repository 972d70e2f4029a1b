"""Merging the sources' attestations into relations, and counting their votes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lkb import pos
from lkb.relations import BY_CODE
from lkb.sources.catalogue import Source
from lkb.sources.core import CORE
from lkb.sources.parsed import ATTESTATION, ParsedSource

INVERSE = np.zeros(256, np.uint8)
INVERSE[list(BY_CODE)] = [kind.inverse for kind in BY_CODE.values()]


@dataclass
class Relations:
    """Each relation once, sorted by (a, type, b). Parts of speech are packed as in `Fact`."""

    a: np.ndarray
    type: np.ndarray
    b: np.ndarray
    pos_a: np.ndarray
    pos_b: np.ndarray
    votes: np.ndarray
    sources: np.ndarray
    merged_count: np.ndarray
    """PT-LKB's own count, and 0 where it lacks the relation."""


def _in_stored_direction(parsed: ParsedSource, ids: np.ndarray) -> np.ndarray:
    rows = parsed.attestations
    a, b, relation = ids[rows["a"]], ids[rows["b"]], rows["relation"]
    inverse = INVERSE[relation]
    turn = (inverse < relation) | ((inverse == relation) & (a > b))
    stored = np.empty(len(rows), ATTESTATION)
    stored["relation"], stored["count"] = np.minimum(relation, inverse), rows["count"]
    stored["a"], stored["b"] = np.where(turn, b, a), np.where(turn, a, b)
    stored["pos_a"] = np.where(turn, rows["pos_b"], rows["pos_a"])
    stored["pos_b"] = np.where(turn, rows["pos_a"], rows["pos_b"])
    if loops := int((a == b).sum()):
        parsed.skipped["relates a word to itself"] += loops
    different: np.ndarray = stored[a != b]
    return different


def _packed_pos(parts: np.ndarray, counts: np.ndarray, relation_of_row: np.ndarray) -> np.ndarray:
    bits = np.array(list(pos.NAMES), np.uint8)
    support = np.stack(
        [np.bincount(relation_of_row, counts * (parts == bit)).astype(np.int16) for bit in bits]
    )
    attested = ((support > 0) * bits[:, None]).sum(axis=0, dtype=np.uint8)
    packed: np.ndarray = attested | (bits[support.argmax(axis=0)] & attested) << 4
    return packed


def count_votes(
    masks: np.ndarray, merged_count: np.ndarray, sources: Sequence[Source]
) -> np.ndarray:
    """Apply max(PT-LKB's count, sources among its ten) + sources outside the ten."""
    bit = {source.name: 1 << place for place, source in enumerate(sources)}
    among_ten, outside = np.zeros((2, len(masks)), np.uint8)
    for source in sources:
        if source.votes and not source.counts_ten:
            parents = sum(bit.get(parent, 0) for parent in source.parents)
            independent = masks & (bit[source.name] | parents) == bit[source.name]
            tally = among_ten if source.among_ten else outside
            tally += independent
    votes: np.ndarray = np.maximum(merged_count, among_ten) + outside
    return votes


def merge(
    parsed_sources: Mapping[str, ParsedSource],
    ids: Mapping[str, np.ndarray],
    sources: Sequence[Source],
) -> Relations:
    parts = [
        _in_stored_direction(parsed_sources[source.name], ids[source.name]) for source in sources
    ]
    rows = np.concatenate(parts)
    source_of_row = np.repeat(np.arange(len(parts), dtype=np.uint8), [len(part) for part in parts])
    del parts
    keys = (rows["a"].astype(np.int64) << 8 | rows["relation"]) << 28 | rows["b"]
    order = np.argsort(keys)
    rows, source_of_row = rows[order], source_of_row[order]
    is_first = np.diff(keys[order], prepend=-1) != 0
    starts, relation_of_row = np.flatnonzero(is_first), np.cumsum(is_first) - 1

    masks = np.bitwise_or.reduceat(np.uint32(1) << source_of_row, starts)
    counts_ten = np.array([source.counts_ten for source in sources])[source_of_row]
    # PT-LKB's rows for two spellings may count the same resources, so they are not added up.
    merged_count = np.maximum.reduceat(rows["count"] * counts_ten, starts)
    # The core gives its classes only to relations that no other source has.
    core_bit = sum(1 << place for place, source in enumerate(sources) if source.name == CORE)
    yields = (np.uint32(1) << source_of_row == core_bit) & (masks != core_bit)[relation_of_row]
    counts = rows["count"] * ~yields
    return Relations(
        a=rows["a"][starts],
        type=rows["relation"][starts],
        b=rows["b"][starts],
        pos_a=_packed_pos(rows["pos_a"], counts, relation_of_row),
        pos_b=_packed_pos(rows["pos_b"], counts, relation_of_row),
        votes=count_votes(masks, merged_count, sources),
        sources=masks,
        merged_count=merged_count,
    )
