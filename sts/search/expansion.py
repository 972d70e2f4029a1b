"""Query expansion: what the words and phrases of a query could be replaced by."""

from typing import NamedTuple

import numpy as np

from lkb.memo import Memo
from lkb.relations import ANTONYM, BY_CODE, BY_NAME, SYNONYM
from lkb.text.phrases import Phrases
from sts.alignment.links import Links
from sts.alignment.words import FUNCTION_WORDS, NO_NODE, Word
from sts.search.nearest import largest
from sts.search.postings import Wordings
from sts.search.questions import cues_like
from sts.search.terms import content_terms, shared_reader, term

_WEIGHTS = np.full(max(BY_CODE) + 1, 0.35, np.float32)
_WEIGHTS[[BY_NAME[name].code for name in ("hypernym", "hyponym", "similar-to")]] = 0.45
_WEIGHTS[SYNONYM], _WEIGHTS[ANTONYM] = 0.85, 0
_WEIGHTS[[BY_NAME[name].code for name in ("nominalisation-of", "has-nominalisation")]] = 0.85
_THROUGH_THE_FAMILY, _BY_CUE = 0.8, 0.8
_LEAST_WEIGHT, _MOST_NEIGHBOURS = 0.35, 16


class Expansion(NamedTuple):
    """Other ways to say the query's words from `start` to `end`, each weighing up to 1."""

    start: int
    end: int
    wordings: Wordings


def _all_terms(words: list[Word]) -> tuple[str, ...]:
    return tuple(term(word.lemma) for word in words)


def _terms_of_lemma(lemma: str) -> tuple[str, ...]:
    """One word of the network needs no reading, which would cost more than the rest of a search."""
    if lemma.isalpha() and lemma not in FUNCTION_WORDS:
        return (term(shared_reader().lexicon.usual_spelling(lemma.lower())),)
    return content_terms(lemma)


class Expander:
    """Holds for one revision of the network."""

    def __init__(self, links: Links) -> None:
        self._links, read = links, shared_reader().read
        self._terms = Memo[int, tuple[str, ...]](lambda node: _terms_of_lemma(links.words[node]))
        self._of_node, self._of_word = Memo(self._expand_node, 20_000), Memo(self._expand, 20_000)
        edits = links.kb.edits()
        self._blocked = {
            (content_terms(a), content_terms(b))
            for edit in edits
            if edit.action == "block"
            for a, b in ((edit.a, edit.b), (edit.b, edit.a))
        }
        # The user's terms may hold digits and signs, so they are matched as a query is read.
        own = list({word for edit in edits for word in (edit.a, edit.b)})
        nodes = links.kb.word_ids(own).tolist() if own else []
        self._users_own = Phrases(
            (_all_terms(read(word)), node)
            for word, node in zip(own, nodes, strict=True)
            if node >= 0
        )

    def _neighbours(self, node: int) -> list[tuple[int, float]]:
        graph = self._links.adjacency
        edges = slice(*graph.starts[node : node + 2].tolist())
        relation, users_own = graph.relation[edges], graph.by_user(edges)
        weights = _WEIGHTS[relation] * np.sqrt(graph.confidence[edges])
        weights[users_own & (relation == SYNONYM)] = 1
        best = largest(weights + users_own, _MOST_NEIGHBOURS + int(users_own.sum()))
        best = best[weights[best] > _LEAST_WEIGHT]
        return list(zip(graph.targets[edges][best].tolist(), weights[best].tolist(), strict=True))

    def _expand_node(self, node: int) -> Wordings:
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
        return tuple(found.items())

    def _expand(self, word: Word) -> Wordings:
        found: dict[tuple[str, ...], float] = {(term(cue),): _BY_CUE for cue in cues_like(word)}
        if word.text not in FUNCTION_WORDS:
            known = word.lemma, word.other_lemma
            lemmas = known if word.text in shared_reader().lexicon.index else ()
            for node in set(map(self._links.node, lemmas or self._links.lemmas(word.text)[:2])):
                for terms, weight in self._of_node[node] if node != NO_NODE else ():
                    found[terms] = max(weight, found.get(terms, 0))
        return tuple(found.items())

    def expansions(self, words: list[Word]) -> list[Expansion]:
        phrases = {*self._links.multiwords(words), *self._users_own.matches(_all_terms(words))}
        return [
            *(Expansion(n, n + 1, self._of_word[word]) for n, word in enumerate(words)),
            *(Expansion(start, end, self._of_node[node]) for start, end, node in sorted(phrases)),
        ]
