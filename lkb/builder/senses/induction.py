"""Senses for the words that the core lacks, and the choice of one sense among a word's."""

import json
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lkb.builder.senses.context import Context, ranks, spans
from lkb.paths import DATA
from lkb.relations import HYPERNYM, SYNONYM
from lkb.storage.database import WordNet
from lkb.storage.layout import FULL_CONFIDENCE

PARAMETERS_FILE = DATA / "senses.json"
_ITEMS, _WORTH_OF_SIZE = 14, 0.1
# Items are taken surest first, and a wordnet's synset counts as an answer with this confidence.
_ORDER_OF_A_SYNSET = 0.3
_SHARE_OF_A_HYPERNYM, _STEPS_UP = 0.7, 3


class Parameters(NamedTuple):
    """Fitted against the core by `python -m benchmarks.quality.senses --fit`."""

    together: list[float]
    """The log-odds that two words share a sense: a weight for each column of `compare`, and 1."""
    least_odds: float
    """The log-odds from which they are put in one sense."""
    least_weight: float
    """The summed confidence that a group needs to be a further sense."""
    hypernym_weight: float
    """A hypernym weighs this many times its confidence, and a synonym just its confidence."""
    synset_weight: float
    """A synset weighs this much for each wordnet that has the word in it."""
    attach: list[float]
    """To choose the sense that a word goes with: weights for `compare`, and for its rank."""
    parent: list[float]
    """The same, to choose the sense in which a word is a hypernym."""


def read_parameters() -> Parameters:
    return Parameters(**json.loads(PARAMETERS_FILE.read_bytes()))


class Items(NamedTuple):
    """The synonyms, hypernyms and synsets that senses are made of, by word, class and weight."""

    word: np.ndarray
    pos: np.ndarray
    weight: np.ndarray
    bag: np.ndarray
    """A word's id, or after those a synset's number."""
    edge: np.ndarray
    """Its place in the context's edges, or -1 for a synset."""
    kind: np.ndarray
    """0 for a synonym, 1 for a hypernym and 2 for a synset."""


def synset_bags(context: Context, wordnet: WordNet) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return how many wordnets put each word in each synset, and each synset as a bag."""
    word, synset, halves, _ = wordnet.members.T
    count = len(wordnet.keys)
    members = context.matrix(synset, word, halves / 2, count)
    lower, higher = wordnet.hypernyms.T
    above = sparse.csr_array(
        (np.full(len(lower), _SHARE_OF_A_HYPERNYM), (lower, higher)), (count,) * 2
    )
    bags = named = members.minimum(1)
    for _ in range(_STEPS_UP):
        bags = named.maximum(above @ bags).minimum(1)
    return members, sparse.csr_array(bags)


def items_of(
    context: Context, wordnet: WordNet, members: sparse.csr_array, wanted: np.ndarray
) -> Items:
    edges, listed = context.edges, members.tocoo()
    places = np.flatnonzero(np.isin(edges.relation, (SYNONYM, HYPERNYM)))
    word = np.concatenate([edges.word[places], listed.col])
    pos = np.concatenate([edges.pos[places] >> 4, wordnet.keys[listed.row] & 15])
    weight = edges.confidence[places] / FULL_CONFIDENCE, listed.data * _ORDER_OF_A_SYNSET
    items = Items(
        word,
        np.where(pos, pos, context.main_pos[word]),
        np.concatenate(weight),
        np.concatenate([edges.target[places], listed.row + context.size]),
        np.concatenate([places, np.full(listed.nnz, -1)]),
        np.concatenate([edges.relation[places] == HYPERNYM, np.full(listed.nnz, 2)]),
    )
    group = items.word.astype(np.int64) << 4 | items.pos
    order = np.lexsort((-items.weight, group))
    order = order[(ranks(group[order]) < _ITEMS) & wanted[items.word[order]]]
    return Items(*(column[order] for column in items))


def item_pairs(
    context: Context, items: Items, bags: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each item beside each surer one of its word and class, and how they compare."""
    rank = ranks(items.word.astype(np.int64) << 4 | items.pos)
    later, earlier = spans(np.arange(len(rank)) - rank, rank)
    own = sparse.csr_array(bags[items.bag])
    return later, earlier, context.compare(own, own, later, earlier, items.word[later])


def best_of(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the place of each group's greatest value, the first of equals. Groups are in order."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    if not len(starts):
        return starts
    tops = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(groups)))
    places = np.flatnonzero(values == tops)
    return np.asarray(places[np.diff(groups[places], prepend=-1) != 0])


def prominence(items: Items, leader: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Rank groups by their surest answer, as a figure of speech can have the most synonyms."""
    best = np.zeros(len(leader))
    np.maximum.at(best, leader, items.weight * (items.kind < 2))
    has_no_words = np.bincount(leader, items.kind != 1, len(leader)) == 0
    # Hypernyms alone lead only where there is nothing else. What leads no group comes last.
    return np.asarray(best + _WORTH_OF_SIZE * np.log1p(weight) - has_no_words - 9 * (weight == 0))


def cluster(
    items: Items, pairs: tuple[np.ndarray, np.ndarray, np.ndarray], parameters: Parameters
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Put each item with the surer one that it is most like, or let it start a group.

    Returns each item's leader, the leaders whose groups are senses, and each leader's weight.
    """
    later, earlier, compared = pairs
    odds = compared @ np.array(parameters.together[:-1], np.float32) + parameters.together[-1]
    best = best_of(later, odds)
    best = best[odds[best] >= parameters.least_odds]
    leader = np.arange(len(items.word))
    leader[later[best]] = earlier[best]
    for _ in range(_ITEMS.bit_length()):
        leader = leader[leader]
    worth = np.array([1, parameters.hypernym_weight, parameters.synset_weight / _ORDER_OF_A_SYNSET])
    weight = np.bincount(leader, items.weight * worth[items.kind], len(leader))
    # A lone synonym is no further sense, and nor are hypernyms alone, or synsets alone.
    sizes = [np.bincount(leader, items.kind == kind, len(leader)) for kind in range(3)]
    is_shown = (sizes[0] > 1) | (np.count_nonzero(sizes, axis=0) > 1)
    is_sense = (weight >= parameters.least_weight) & is_shown
    # Each class keeps its best group unless that is faint, and a word always keeps its best.
    merit = prominence(items, leader, weight)
    firsts = best_of(items.word.astype(np.int64) << 4 | items.pos, merit)
    is_sense[firsts[(weight[firsts] >= parameters.least_weight / 2) & (merit[firsts] > 0)]] = True
    is_sense[best_of(items.word, merit)] = True
    return leader, np.flatnonzero(is_sense), weight


class Senses(NamedTuple):
    """Parallel arrays, by word and then the commonest first."""

    word: np.ndarray
    pos: np.ndarray
    bags: sparse.csr_array


class Candidates(NamedTuple):
    """Each query beside each sense of its word that has its part of speech."""

    query: np.ndarray
    sense: np.ndarray
    features: np.ndarray
    """The columns of `compare`, which are 0 for a query with no choice, and the log of the rank."""

    def choose(
        self, weights: list[float], count: int, bonus: np.ndarray | float = 0.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each query's likeliest sense, or -1, and the chance that it is the right one."""
        odds = np.exp(self.features @ np.array(weights) + bonus)
        best = best_of(self.query, odds)
        chosen, chance = np.full(count, -1), np.zeros(count)
        asked = self.query[best]
        chosen[asked] = self.sense[best]
        chance[asked] = odds[best] / np.bincount(self.query, odds)[asked]
        return chosen, chance


def candidates(
    context: Context,
    senses: Senses,
    word: np.ndarray,
    pos: np.ndarray,
    bags: sparse.csr_array,
    bag: np.ndarray,
) -> Candidates:
    """A query asks which sense of `word`, among the classes `pos`, goes with a row of `bags`."""
    starts = senses.word.searchsorted(np.arange(context.size + 1))
    query, sense = spans(starts[word], np.diff(starts)[word])
    fits = (pos[query] == 0) | (senses.pos[sense] == 0) | (pos[query] & senses.pos[sense] != 0)
    query, sense = query[fits], sense[fits]
    features = np.zeros((len(query), 4), np.float32)
    features[:, 3] = np.log1p(ranks(query))
    open_ = np.flatnonzero(np.bincount(query)[query] > 1)
    pairs = sense[open_], bag[query[open_]], senses.word[sense[open_]]
    features[open_, :3] = context.compare(senses.bags, bags, *pairs)
    return Candidates(query, sense, features)
