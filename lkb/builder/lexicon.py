"""The words of a build as a lexicon for the lemmatiser, before any database holds them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np

from lkb.morphology.normal_form import unaccented
from lkb.records import Entry


class DraftLexicon:
    """`votes` has a row for each word: as a noun, verb, adjective and adverb, and in all."""

    def __init__(
        self,
        words: Sequence[str],
        zipf: np.ndarray,
        votes: np.ndarray,
        headword: np.ndarray,
        spellings: Mapping[str, int],
    ) -> None:
        def entry(word: int) -> Entry:
            noun, verb, adjective, adverb, total = votes[word].tolist()
            by_pos = (noun, verb, adjective, adverb)
            return Entry(word, words[word], zipf.item(word), by_pos, total, headword.item(word))

        self._entry, self._spellings = cache(entry), spellings
        self._by_unaccented: dict[str, set[int]] = {}

    def index_accents(self) -> None:
        """Until this is called, a form is found only with its accents."""
        for form, word in self._spellings.items():
            if (plain := unaccented(form)) != form:
                self._by_unaccented.setdefault(plain, set()).add(word)

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        known = self._spellings
        return {form: self._entry(known[form]) for form in forms if form in known}

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        known = self._by_unaccented
        return {
            form: list(map(self._entry, sorted(known[form]))) for form in forms if form in known
        }
