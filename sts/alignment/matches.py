"""A one-to-one reading of the evidence, for people: which word goes with which, and why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lkb.relations import BY_CODE
from sts.alignment.aligner import Aligner
from sts.alignment.evidence import (
    FIRST_LINK,
    FULL,
    SAME_FORM,
    SAME_LEMMA,
    SAME_STEM,
    TRIGRAMS,
    gather_evidence,
)
from sts.alignment.lexicon import VECTOR_SCALE
from sts.alignment.links import Links
from sts.alignment.matching import one_to_one
from sts.alignment.words import FUNCTION_WORDS, NO_NODE, WordPair, are_numbers

_STEM_WEIGHT, _LEAST_ALIKE = 0.8, 0.55
# How much each of LINK_KINDS is preferred, when two words have several relations.
_LINK_RANKS = np.array([0.95, 0.95, 0.9, 0.9, 0.5])


class Match(NamedTuple):
    a: range
    """Places in the first text: several for a multiword."""
    b: range
    relation: str
    weight: float
    lemmas: tuple[str, str] | None = None
    """The words of the network, when the relation is one of its own."""


def _extent(nodes: np.ndarray, place: int, slot: int) -> range:
    start, end = place, place + 1
    if slot == 2:
        while start and nodes[start - 1, 2] == nodes[place, 2]:
            start -= 1
        while end < len(nodes) and nodes[end, 2] == nodes[place, 2]:
            end += 1
    return range(start, end)


def _linked(links: Links, of_a: np.ndarray, of_b: np.ndarray, i: int, j: int) -> Match:
    slots = [(x, y) for x in range(3) for y in range(3) if NO_NODE not in (of_a[i, x], of_b[j, y])]
    sources, targets = np.array([(of_a[i, x], of_b[j, y]) for x, y in slots]).T
    asked, edges = links.adjacency.edges(sources, targets)
    kinds, strengths = links.describe(edges)
    best = int((strengths * _LINK_RANKS[kinds]).argmax())
    (x, y), relation = slots[asked[best]], BY_CODE[int(links.adjacency.relation[edges[best]])]
    lemmas = links.words[of_a[i, x]], links.words[of_b[j, y]]
    extents = _extent(of_a, i, x), _extent(of_b, j, y)
    return Match(*extents, relation.name, float(strengths[best]), lemmas)


def find_matches(pair: WordPair, aligner: Aligner) -> list[Match]:
    """Return the matches in the order of the first text."""
    evidence = gather_evidence([pair], aligner.links)
    a, b, cells = evidence.a[0], evidence.b[0], evidence.cells[:, 0] / FULL
    vectors = [aligner.lexicon.vectors[side["row"]] / VECTOR_SCALE for side in (a, b)]
    content = [
        np.array([word.text not in FUNCTION_WORDS for word in words]) & ~are_numbers(table)
        for words, table in zip(pair, (a, b), strict=True)
    ]
    both_content = np.outer(*content)
    alike = np.stack([cells[TRIGRAMS], (vectors[0] @ vectors[1].T).clip(0, 1)]) * both_content
    alike[alike < _LEAST_ALIKE] = 0
    linked = (cells[FIRST_LINK:] * _LINK_RANKS[:, None, None]).max(0)
    stems = cells[SAME_STEM] * both_content * _STEM_WEIGHT
    names = ("same", "lemma", "network", "stem", "spelling", "vector")
    weights = np.stack([cells[SAME_FORM], cells[SAME_LEMMA], linked, stems, *alike])
    # A relation of the network says more than a likeness of the same strength.
    ranks = weights + (weights > 0) * np.array([1.2, 1, 0.8, 0.4, 0, 0])[:, None, None]
    best = ranks.max(0)
    beside = np.pad(best, 1)
    apart = np.abs(np.subtract.outer(np.arange(len(a)) / len(a), np.arange(len(b)) / len(b)))
    order = (best + 0.02 * (beside[:-2, :-2] + beside[2:, 2:]) - 0.01 * apart) * (best > 0)

    def candidates() -> Iterator[tuple[range, range, Match]]:
        for place in np.argsort(-order, axis=None, kind="stable")[: np.count_nonzero(order)]:
            i, j = divmod(int(place), len(b))
            kind = int(ranks[:, i, j].argmax())
            match = Match(range(i, i + 1), range(j, j + 1), names[kind], float(weights[kind, i, j]))
            if names[kind] == "network" and aligner.links is not None:
                match = _linked(aligner.links, a["nodes"], b["nodes"], i, j)
            yield match.a, match.b, match

    return sorted(one_to_one(candidates()), key=lambda match: match.a.start)
