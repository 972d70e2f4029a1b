"""Finding known phrases in a list of words."""

from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")
Phrase = tuple[str, ...]


class PhraseMatch(NamedTuple, Generic[Value]):
    start: int
    end: int
    value: Value


class Phrases(Generic[Value]):
    """Phrases, each with a value. A word matches by its form or by its lemma."""

    def __init__(self, entries: Iterable[tuple[Phrase, Value]]) -> None:
        # A trie whose nodes are numbers, as the garbage collector would walk nested dicts.
        self._children: list[dict[str, int]] = [{}]
        self._values: dict[int, Value] = {}
        for phrase, value in entries:
            node = 0
            for word in phrase:
                node = self._children[node].setdefault(word, len(self._children))
                if node == len(self._children):
                    self._children.append({})
            self._values[node] = value
        firsts = self._children[0]
        self._has_single_words = not self._values.keys().isdisjoint(firsts.values())
        self._openings = {(a, b) for a, node in firsts.items() for b in self._children[node]}

    def _starts(self, forms: Sequence[str], lemmas: Sequence[str]) -> list[int]:
        """Return where a phrase may start. Few words do, so this takes no loop in Python."""
        starts: list[int] = []
        for firsts in (forms,) if lemmas is forms else (forms, lemmas):
            if self._has_single_words:
                starts += compress(count(), map(self._children[0].__contains__, firsts))
                continue
            for seconds in (forms,) if lemmas is forms else (forms, lemmas):
                pairs = zip(firsts, seconds[1:], strict=False)
                starts += compress(count(), map(self._openings.__contains__, pairs))
        return starts and sorted(set(starts))

    def matches(
        self, forms: Sequence[str], lemmas: Sequence[str] | None = None
    ) -> list[PhraseMatch[Value]]:
        """Return every match, by where it starts, and the shortest first."""
        lemmas, found = lemmas or forms, []
        for start in self._starts(forms, lemmas):
            nodes, end = [0], start
            while nodes and end < len(forms):
                form, lemma = forms[end], lemmas[end]
                end, parents, nodes = end + 1, nodes, []
                for word in (form, lemma) if lemma != form else (form,):
                    for parent in parents:
                        if (node := self._children[parent].get(word)) is not None:
                            nodes.append(node)
                            if node in self._values:
                                found.append(PhraseMatch(start, end, self._values[node]))
        return found

    def longest(
        self, forms: Sequence[str], lemmas: Sequence[str] | None = None
    ) -> list[PhraseMatch[Value]]:
        """Return matches that do not overlap: from left to right, the longest at each place."""
        found: list[PhraseMatch[Value]] = []
        for match in self.matches(forms, lemmas):
            if not found or match.start >= found[-1].end:
                found.append(match)
            elif match.start == found[-1].start and match.end > found[-1].end:
                found[-1] = match
        return found
