"""What the network says that the words and phrases of a query could be replaced by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lkb.graph.snapshot import Snapshot
from lkb.memo import Memo
from lkb.relations import ANTONYM, BY_CODE, BY_NAME, SYNONYM
from lkb.storage.layout import FULL_CONFIDENCE, USER_BIT
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.analysis import shared_analyser
from sts.search.postings import largest

Terms = tuple[str, ...]

_WORTH = np.full(max(BY_CODE) + 1, 0.35, np.float32)
_WORTH[[BY_NAME[name].code for name in ("hypernym", "hyponym", "similar-to")]] = 0.45
_WORTH[SYNONYM], _WORTH[ANTONYM] = 0.85, 0
_WORTH[[BY_NAME[name].code for name in ("nominalisation-of", "has-nominalisation")]] = 0.85
_THROUGH_THE_FAMILY = 0.8
_LEAST_WORTH, _MOST_STAND_INS = 0.15, 40
_LONGEST_WORD, _LONGEST_PHRASE = 60, 4


class StandIn(NamedTuple):
    """`terms`, all together, can stand for the query's words from `start` to `end`."""

    start: int
    end: int
    terms: Terms
    worth: float
    """From 0 to 1, which is as good as the words themselves."""


class Expander:
    """Holds for one state of the network."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._analyser = snapshot, shared_analyser()
        self._graph, self._words = snapshot.adjacency("all", None, None), snapshot.vocabulary.words
        self._content_terms = Memo(self._find_content_terms)
        self._stand_ins = Memo(self._find_stand_ins, 20_000)
        edited = snapshot.overlay.changes
        # The user's terms may hold digits and signs, so they are matched as a query is read.
        self._users_own = {self._analyser.terms(self._words[word]): word for word in edited}
        self._longest = max([_LONGEST_PHRASE, *map(len, self._users_own)])

    def _find_content_terms(self, word: int) -> Terms:
        words = self._analyser.read(self._words[word])
        return tuple(self._analyser.term(w.lemma) for w in words if w.text not in FUNCTION_WORDS)

    def _neighbours(self, word: int) -> Iterator[tuple[int, float]]:
        graph, edges = self._graph, slice(*self._graph.starts[word : word + 2])
        relation = graph.relation[edges]
        worth = _WORTH[relation] * np.sqrt(graph.thousandths[edges] / FULL_CONFIDENCE)
        users_own = graph.sources[edges] & USER_BIT != 0
        worth[users_own & (relation == SYNONYM)] = 1
        best = largest(worth + users_own, _MOST_STAND_INS + int(users_own.sum()))
        return zip(graph.targets[edges][best].tolist(), worth[best].tolist(), strict=True)

    def _find_stand_ins(self, word: int) -> dict[Terms, float]:
        """Include those of the word's family: `custar` leads to `custo`, and so to `preço`."""
        own, direct = self._content_terms[word], list(self._neighbours(word))
        family = {other for other, _ in direct if self._content_terms[other] == own}
        further = [
            (far, _THROUGH_THE_FAMILY * worth) for n in family for far, worth in self._neighbours(n)
        ]
        found: dict[Terms, float] = {}
        for other, worth in direct + further:
            terms = self._content_terms[other]
            if terms and terms != own and worth > found.get(terms, _LEAST_WORTH):
                found[terms] = worth
        blocked = self.snapshot.overlay.changes.get(word, {}).items()
        for other in {other for (_, other), added in blocked if not added} - dict(direct).keys():
            found.pop(self._content_terms[other], None)
        return found

    def _network_words(self, words: list[Word]) -> Iterator[tuple[int, int, int]]:
        """Yield (start, end, id) for each word or phrase of the network in the query."""
        texts, terms = [w.text for w in words], tuple(self._analyser.term(w.lemma) for w in words)
        phrases = []
        for start, word in enumerate(words):
            if word.text not in FUNCTION_WORDS and len(word.text) <= _LONGEST_WORD:
                entries = self.snapshot.vocabulary.entries(word.text, 0)[:2]
                yield from ((start, start + 1, entry.id) for entry in entries)
            for end in range(start + 1, min(start + self._longest, len(words)) + 1):
                if (own := self._users_own.get(terms[start:end])) is not None:
                    yield start, end, own
                if 1 < end - start <= _LONGEST_PHRASE and texts[end - 1] not in FUNCTION_WORDS:
                    phrases += [
                        (start, end, joint.join([head, *texts[start + 1 : end]]))
                        for head in {word.text, word.lemma}
                        for joint in " -"
                    ]
        known = self.snapshot.database.spelled({phrase for *_, phrase in phrases})
        yield from ((start, end, known[text].id) for start, end, text in phrases if text in known)

    def stand_ins(self, words: list[Word]) -> list[StandIn]:
        return [
            StandIn(start, end, terms, worth)
            for start, end, word in set(self._network_words(words))
            for terms, worth in self._stand_ins[word].items()
        ]
