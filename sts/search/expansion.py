"""Query expansion: what the words and phrases of a query could be replaced by."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from lkb.graph.adjacency import Adjacency
from lkb.memo import Memo
from lkb.relations import ANTONYM, BY_CODE, BY_NAME, SYNONYM
from lkb.text.phrases import Phrases
from sts.alignment.links import Links
from sts.alignment.words import FUNCTION_WORDS, NO_NODE, Word, records
from sts.search.kernels import wordings
from sts.search.questions import cues_like
from sts.search.terms import content_terms, shared_reader, term

_WEIGHTS = np.full(max(BY_CODE) + 1, 0.35, np.float32)
_WEIGHTS[[BY_NAME[name].code for name in ("hypernym", "hyponym", "similar-to")]] = 0.45
_WEIGHTS[SYNONYM], _WEIGHTS[ANTONYM] = 0.85, 0
_WEIGHTS[[BY_NAME[name].code for name in ("nominalisation-of", "has-nominalisation")]] = 0.85
_THROUGH_THE_FAMILY, _BY_CUE = 0.8, 0.8
_LEAST_WEIGHT, _MOST_NEIGHBOURS = 0.35, 8


class Expansion(NamedTuple):
    """Other ways to say the query's words from `start` to `end`, each weighing up to 1."""

    start: int
    end: int
    wordings: bytes


def _all_terms(words: list[Word]) -> tuple[str, ...]:
    return tuple(term(word.lemma) for word in words)


def _terms_of_lemma(lemma: str) -> tuple[str, ...]:
    """One word of the network needs no reading, which would cost more than the rest of a search."""
    if lemma.isalpha() and lemma not in FUNCTION_WORDS:
        return (term(shared_reader().lexicon.usual_spelling(lemma.lower())),)
    return content_terms(lemma)


def _strong_edges(graph: Adjacency) -> list[memoryview]:
    """Return the edges worth following: where each word's start, their targets, weights and ranks.

    One cell of an array is slow to read, so they are memoryviews.
    """
    weights, users_own = _WEIGHTS[graph.relation] * np.sqrt(graph.confidence), graph.by_user()
    weights[users_own & (graph.relation == SYNONYM)] = 1
    kept = np.flatnonzero(weights > _LEAST_WEIGHT)
    columns = graph.targets[kept], weights[kept], weights[kept] + users_own[kept]
    return [array.data for array in (kept.searchsorted(graph.starts), *columns)]


class Expander:
    """Holds for one revision of the network."""

    def __init__(self, links: Links) -> None:
        self._links, read = links, shared_reader().read
        self._terms = Memo[int, tuple[str, ...]](lambda node: _terms_of_lemma(links.words[node]))
        self._of_node, self._of_word = Memo(self._expand_node, 20_000), Memo(self._expand, 20_000)
        self._strong, edits = _strong_edges(links.adjacency), links.kb.edits()
        self._blocked = {
            (content_terms(a), content_terms(b))
            for edit in edits
            if edit.action == "block"
            for a, b in ((edit.a, edit.b), (edit.b, edit.a))
        }
        # The user's terms may hold digits and signs, so they are matched as a query is read.
        self._users_own = Phrases(
            (_all_terms(read(word)), node)
            for word in {word for edit in edits for word in (edit.a, edit.b)}
            for entry in links.kb.entries(word)[:1]
            if (node := links.node(entry.word)) != NO_NODE
        )

    def _neighbours(self, node: int) -> list[tuple[int, float]]:
        """Return all that the user added, and the strongest of the rest."""
        starts, *columns = self._strong
        targets, weights, ranks = (cells[starts[node] : starts[node + 1]] for cells in columns)
        if len(targets) <= _MOST_NEIGHBOURS:
            return list(zip(targets, weights, strict=True))
        places = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)
        count = _MOST_NEIGHBOURS + bisect_left(places, -1, key=lambda n: -ranks[n])
        return [(targets[n], weights[n]) for n in places[:count]]

    def _expand_node(self, node: int) -> bytes:
        """Include those of the word's family: `custar` leads to `custo`, and so to `preço`."""
        own, direct = self._terms[node], self._neighbours(node)
        family = {other for other, _ in direct if self._terms[other] == own}
        further = [
            (far, _THROUGH_THE_FAMILY * weight)
            for other in family
            for far, weight in self._neighbours(other)
            if (own, self._terms[far]) not in self._blocked
        ]
        found: dict[tuple[str, ...], float] = {}
        for other, weight in direct + further:
            terms = self._terms[other]
            if terms and terms != own and weight > found.get(terms, _LEAST_WEIGHT):
                found[terms] = weight
        return wordings(found.items())

    def _expand(self, form: str) -> bytes:
        word = shared_reader().word(form)
        found = wordings([((term(cue),), _BY_CUE) for cue in cues_like(word)])
        if word.text not in FUNCTION_WORDS:
            known = word.lemma, word.other_lemma
            lemmas = known if word.text in shared_reader().lexicon.index else ()
            for node in set(map(self._links.node, lemmas or self._links.lemmas(word.text)[:2])):
                found += self._of_node[node] if node != NO_NODE else b""
        return found

    def expansions(self, words: list[Word]) -> list[Expansion]:
        starts, sizes, nodes = (a.tolist() for a in self._links.multiwords.find(records(words)))
        phrases = {(n, n + size, node) for n, size, node in zip(starts, sizes, nodes, strict=True)}
        phrases.update(self._users_own.matches(_all_terms(words)))
        return [
            *(Expansion(n, n + 1, self._of_word[word.text]) for n, word in enumerate(words)),
            *(Expansion(start, end, self._of_node[node]) for start, end, node in sorted(phrases)),
        ]
