"""The relations seen from each of their two words, which is how look-ups and walks read them."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from lkb import pos
from lkb.builder.votes import INVERSE, Relations
from lkb.storage.layout import adjacency_key, answers_id

Codes = np.ndarray | int


@dataclass
class Network:
    """Parallel arrays, sorted by (word, target, relation). Fields are as in `Fact`."""

    starts: np.ndarray
    word: np.ndarray
    relation: np.ndarray
    target: np.ndarray
    sources: np.ndarray
    votes: np.ndarray
    pos: np.ndarray
    own_pos: np.ndarray
    mirror: np.ndarray
    """Where the same relation stands, seen from its other word."""
    confidence: np.ndarray

    @cached_property
    def list_number(self) -> np.ndarray:
        """The same for the answers of one word and relation, which are ranked together."""
        keys = answers_id(self.word.astype(np.int64), self.relation)
        return np.unique(keys, return_inverse=True)[1]

    def where(self, keep: np.ndarray) -> "Network":
        """Keep some relations, each in both of its directions."""
        place = np.cumsum(keep) - 1
        kept = {field.name: getattr(self, field.name)[keep] for field in fields(self)[1:]}
        starts = np.searchsorted(kept["word"], np.arange(len(self.starts)))
        return Network(starts, **kept | {"mirror": place[kept["mirror"]].astype(np.int32)})

    @cached_property
    def _keys(self) -> np.ndarray:
        keys: np.ndarray = adjacency_key(self.word.astype(np.int64), self.target, self.relation)
        return keys

    def _find(self, word: np.ndarray, relation: Codes, target: np.ndarray) -> np.ndarray:
        wanted = adjacency_key(word.astype(np.int64), target, relation)
        places = self._keys.searchsorted(wanted)
        return np.asarray(np.where(np.append(self._keys, -1)[places] == wanted, places, -1))

    def has(self, word: np.ndarray, relation: Codes, target: np.ndarray) -> np.ndarray:
        return np.asarray(self._find(word, relation, target) >= 0)

    def places(self, word: np.ndarray, relation: Codes, target: np.ndarray) -> np.ndarray:
        """Return where relations stand, leaving out those that the network lacks."""
        places = self._find(word, relation, target)
        return np.asarray(places[places >= 0])

    @cached_property
    def pair_number(self) -> np.ndarray:
        """The same for all the relations from one word to another."""
        is_new = (np.diff(self.word, prepend=-1) != 0) | (np.diff(self.target, prepend=-1) != 0)
        return np.asarray(np.cumsum(is_new) - 1)

    def best_of_list(self, values: np.ndarray) -> np.ndarray:
        best = np.zeros(len(values), values.dtype)
        np.maximum.at(best, self.list_number, values)
        spread: np.ndarray = best[self.list_number]
        return spread

    def share_of_best(self, values: np.ndarray) -> np.ndarray:
        share: np.ndarray = values / np.maximum(self.best_of_list(values), 1e-6)
        return share

    @cached_property
    def votes_by_pos(self) -> np.ndarray:
        """Each word's votes as a noun, verb, adjective and adverb, and in all."""
        shares = [self.votes * (self.own_pos & bit > 0) for bit in pos.NAMES] + [self.votes]
        totals = [np.bincount(self.word, share, len(self.starts) - 1) for share in shares]
        return np.stack(totals, axis=1).astype(np.int64)


def both_directions(relations: Relations, word_count: int) -> Network:
    word = np.concatenate([relations.a, relations.b])
    target = np.concatenate([relations.b, relations.a])
    relation = np.concatenate([relations.type, INVERSE[relations.type]])
    order = np.argsort(adjacency_key(word.astype(np.int64), target, relation))
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return Network(
        starts=np.concatenate([[0], np.bincount(word, minlength=word_count).cumsum()]),
        word=word[order],
        relation=relation[order],
        target=target[order],
        sources=np.tile(relations.sources, 2)[order],
        votes=np.tile(relations.votes, 2)[order],
        pos=np.concatenate([relations.pos_b, relations.pos_a])[order],
        own_pos=np.concatenate([relations.pos_a, relations.pos_b])[order],
        mirror=np.roll(place, len(relations.a))[order],
        confidence=np.zeros(len(order), np.uint16),
    )
