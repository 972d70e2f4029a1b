"""Finding known phrases in a list of words."""

from collections.abc import Iterable, Iterator, Sequence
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
        self._values = dict(entries)
        self._openings = {
            phrase[:length] for phrase in self._values for length in range(1, len(phrase))
        }
        self._first_words = frozenset(phrase[0] for phrase in self._values)
        self._single_words = frozenset(phrase[0] for phrase in self._values if len(phrase) == 1)
        self._first_pairs = frozenset(phrase[:2] for phrase in self._values)

    def _may_match(self, forms: Sequence[str], lemmas: Sequence[str]) -> bool:
        """Most texts have no phrase, which sets can tell without a loop in Python."""
        singles, pairs = self._single_words, self._first_pairs
        for first in (forms, lemmas):
            if singles and not singles.isdisjoint(first):
                return True
            for second in (forms, lemmas):
                if not pairs.isdisjoint(zip(first, second[1:], strict=False)):
                    return True
        return False

    def matches(
        self, forms: Sequence[str], lemmas: Sequence[str] | None = None
    ) -> Iterator[PhraseMatch[Value]]:
        """Yield every match, by where it starts, and the shortest first."""
        lemmas, first_words = lemmas or forms, self._first_words
        for start, form in enumerate(forms if self._may_match(forms, lemmas) else ()):
            if form not in first_words and lemmas[start] not in first_words:
                continue
            openings: list[Phrase] = [()]
            for place in range(start, len(forms)):
                word, lemma = forms[place], lemmas[place]
                longer = [(*opening, word) for opening in openings]
                if lemma != word:
                    longer += [(*opening, lemma) for opening in openings]
                openings = []
                for phrase in longer:
                    if phrase in self._values:
                        yield PhraseMatch(start, place + 1, self._values[phrase])
                    if phrase in self._openings:
                        openings.append(phrase)
                if not openings:
                    break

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
