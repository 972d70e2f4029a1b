"""One revision of the network, as alignment uses it: its words, multiwords and kinds of link."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lkb.relations import ANTONYM, BY_CODE, HYPERNYM, HYPONYM, SYNONYM
from sts.alignment.multiwords import Multiwords
from sts.alignment.words import NO_NODE

if TYPE_CHECKING:
    from lkb import KnowledgeBase

LINK_KINDS = ("synonym", "antonym", "hypernym", "hyponym", "other")
_KIND_OF_RELATION = np.full(max(BY_CODE) + 1, len(LINK_KINDS) - 1)
_KIND_OF_RELATION[[SYNONYM, ANTONYM, HYPERNYM, HYPONYM]] = range(4)
_LONGEST_WORD, _REMEMBERED_PAIRS = 60, 1000
_CORE_STRENGTH = 0.9


def link_strength(votes: np.ndarray) -> np.ndarray:
    """Votes mean the same in every build, as confidence may not. Our own lists have no votes."""
    return np.where(votes > 0, 1 - 0.65 ** votes.astype(np.float32), 0.7)


class Links:
    def __init__(self, kb: "KnowledgeBase", function_words: frozenset[str], core: bool) -> None:
        """Without `core`, the core lexicon's relations are not seen."""
        self.kb, self._core = kb, core
        # Ids hold for one revision. Later questions go to `kb` by spelling, which is safe in any.
        now = kb.frozen()
        self.adjacency, self.words = now.adjacency("all"), now.words()
        if not core:
            self.adjacency = self.adjacency.where(~self.adjacency.core_only())
        self._nodes = dict(zip(self.words, range(len(self.words)), strict=True))
        linked = (np.diff(self.adjacency.starts) > 0).tolist()
        self.multiwords = Multiwords(
            (parts, node)
            for node, word in enumerate(self.words)
            if (" " in word or "-" in word) and linked[node]
            if not function_words.issuperset(parts := word.replace("-", " ").split())
        )
        self.between = lru_cache(_REMEMBERED_PAIRS)(kb.between)

    def lemmas(self, form: str) -> list[str]:
        entries = self.kb.entries(form) if len(form) <= _LONGEST_WORD else ()
        return [entry.word for entry in entries]

    def node(self, lemma: str) -> int:
        return self._nodes.get(lemma, NO_NODE)

    def describe(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each edge's index in LINK_KINDS, and its strength from 0 to 1."""
        graph = self.adjacency
        strength = link_strength(graph.votes[edges])
        if self._core:
            strength = np.maximum(strength, _CORE_STRENGTH * graph.in_core(edges))
        strength[graph.by_user(edges)] = 1
        return _KIND_OF_RELATION[graph.relation[edges]], strength
