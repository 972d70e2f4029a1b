"""Making two sentences share words, as in Silva and Rigo's hybrid system.

A synonym in the second sentence takes the first sentence's word. Then a word whose hypernym is in
the other sentence takes that hypernym.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from lkb.pos import NAMES
from lkb.records import AnalysedToken
from lkb.relations import HYPERNYM, SYNONYM
from lkb.text.rewriting import Rewriting
from lkb.text.tokens import tokens
from sts.alignment.matching import one_to_one
from sts.alignment.stems import Unshared
from sts.datasets.checks import checked_pair
from sts.network import Network, open_network

DEFAULT_GRAPH = "redun2"
_RELATIONS = ("synonym", "hypernym")

Graphs = str | Sequence[str]


class Replacement(NamedTuple):
    side: int
    """0 for the first sentence and 1 for the second."""
    position: int
    """The word's place among that sentence's words, from 0."""
    word: str
    replacement: str
    relation: str
    """What `replacement` is to `word`: synonym or hypernym."""
    votes: int


class Substitution(tuple[str, str]):
    """The two sentences after substitution. `replacements` says what changed."""

    replacements: Sequence[Replacement] = ()

    @property
    def a(self) -> str:
        return self[0]

    @property
    def b(self) -> str:
        return self[1]

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON of `sts substitute`."""
        changes = [change._asdict() for change in self.replacements]
        return {"a": self.a, "b": self.b, "replacements": changes}


class Substituter:
    """Each relation is read from a graph, the union of several, or none if the list is empty."""

    def __init__(
        self,
        kb: Network = None,
        synonym_graph: Graphs = DEFAULT_GRAPH,
        hypernym_graph: Graphs = DEFAULT_GRAPH,
    ) -> None:
        self.kb = open_network(kb)
        self._synonym_graphs, self._hypernym_graphs = (
            (graphs,) if isinstance(graphs, str) else tuple(graphs)
            for graphs in (synonym_graph, hypernym_graph)
        )

    def replacements(self, a: Sequence[str], b: Sequence[str]) -> list[Replacement]:
        """Match the words of two lists one to one: synonyms first, and the surest first."""
        snapshot, sides = self.kb.snapshot(), (a, b)
        words = Unshared(snapshot, a, b)
        synonyms = words.joined(1, self._synonym_graphs, SYNONYM)
        hypernyms = [words.joined(side, self._hypernym_graphs, HYPERNYM) for side in (0, 1)]
        candidates = [
            (1, -step.sureness, side, word, other, step.votes)
            for side in (0, 1)
            for (word, other), step in hypernyms[side].items()
        ]
        for (second, first), step in synonyms.items():
            # Sources often call a word and its hypernym synonyms; the general one must survive.
            if (first, second) in hypernyms[0] and (second, first) not in hypernyms[1]:
                candidates.append((0, -step.sureness, 0, first, second, step.votes))
            else:
                candidates.append((0, -step.sureness, 1, second, first, step.votes))

        ranked = (
            ([other], [word], match) if side else ([word], [other], match)
            for match in sorted(candidates)
            for _, _, side, word, other, _ in [match]
        )
        found = []
        for kind, _, side, word, other, votes in one_to_one(ranked):
            new, relation = sides[1 - side][words.positions[1 - side][other][0]], _RELATIONS[kind]
            found += [
                Replacement(side, position, sides[side][position], new, relation, votes)
                for position in words.positions[side][word]
            ]
        return sorted(found)

    def on_words(
        self, a: Sequence[str], b: Sequence[str]
    ) -> tuple[list[str], list[str], list[Replacement]]:
        sides, found = (list(a), list(b)), self.replacements(a, b)
        for change in found:
            sides[change.side][change.position] = change.replacement
        return *sides, found

    def on_text(self, a: str, b: str) -> Substitution:
        """Substitute in place. Each new word is inflected, and those around it made to agree."""
        texts = checked_pair(a, b)
        sides = [tokens(text) for text in texts]
        found = self.replacements(*([token.text for token in side] for side in sides))
        drafts = [Rewriting(text, self.kb.analyse(text)) for text in texts] if found else []
        made = []
        # A verb's preposition joins the article that the new noun has, so verbs come last.
        for is_verb in (False, True):
            for change in found:
                draft, start = drafts[change.side], sides[change.side][change.position].start
                at = next((n for n, token in enumerate(draft.tokens) if token.start == start), None)
                if at is not None and (draft.tokens[at].pos == "verb") == is_verb:
                    lemma = self._lemma(
                        change.replacement, draft.tokens[at], drafts[1 - change.side]
                    )
                    if lemma and (form := draft.replace(range(at, at + 1), lemma)):
                        made.append(change._replace(replacement=form))
        first, second = map(str, drafts or texts)
        result = Substitution((first, second))
        result.replacements = sorted(made)
        return result

    def _lemma(self, word: str, old: AnalysedToken, other: Rewriting) -> str | None:
        """Return the lemma of the other sentence's `word`, if it can be of `old`'s class."""
        if old.pos not in NAMES.values():
            return None
        there = (one.lemma for one in other.tokens if one.text == word and one.pos == old.pos)
        return next(chain(there, self.kb.lemmas(word, old.pos)), "").lower()


def substitute(
    a: str, b: str, kb: Network = None, graph: Graphs = DEFAULT_GRAPH, *, hypernyms: bool = True
) -> Substitution:
    """Return both sentences with synonyms unified, and words replaced by the other's hypernyms."""
    return Substituter(kb, graph, graph if hypernyms else ()).on_text(a, b)
