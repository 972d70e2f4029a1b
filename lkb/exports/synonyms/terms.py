"""Which words may stand in a search rule, and in which spellings."""

import re

from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.morphology.frequency import Frequencies
from lkb.morphology.lists import stop_words

STOP_WORD_PLACES = ("inside", "anywhere", "none")
# The rest of Lucene's Portuguese list, which has a few that we do not count as function words.
_LUCENE_STOP_WORDS = (
    "depois tém hajamos estivéramos tivéramos houvemos houvéramos houvéssemos houvermos houverei "
    "houverá houveremos houverão houveria houveríamos houveriam"
)
_TOKEN = r"[0-9a-zªºß-öø-ž]+"
# An engine's tokeniser drops other signs, which would make `c++` a rule for `c`, or leave nothing
# at all. It also follows that no term needs an escape in a Solr file.
_PLAIN_TERM = re.compile(rf"{_TOKEN}(?:[ '.-]{_TOKEN})*\.?")
engine_tokens = re.compile(_TOKEN).findall
_LEAST_ZIPF_OF_AN_OLD_SPELLING = 1.5
# In today's text these are English words (annual, cellular), not the spelling of before 1943.
_ETYMOLOGICAL = re.compile(r"([bdfglmnpt])\1|[prt]h|y")


class SearchTerms:
    def __init__(self, selection: Selection, stop_word_places: str) -> None:
        if stop_word_places not in STOP_WORD_PLACES:
            raise InputError(f"stop_words is inside, anywhere or none, not {stop_word_places!r}")
        self._words, self._spellings = selection.words, selection.spellings()
        self._places = stop_word_places
        self._stop_words = stop_words().union(_LUCENE_STOP_WORDS.split())
        rows = selection.snapshot.database.varieties()
        self._current = {form for row in rows if any(row[1:3]) for form in row[:3]}
        self.zipf = Frequencies().zipf

    def is_safe(self, term: str) -> bool:
        """Whether Lucene can search with a rule that has this term.

        A stop filter after the synonyms cuts the path of a term that begins or ends in a stop
        word. One before them makes Lucene refuse the whole file for any stop word.
        """
        if term in self._stop_words or not _PLAIN_TERM.fullmatch(term):
            return False
        tokens = engine_tokens(term)
        if self._places == "inside":
            return self._stop_words.isdisjoint((tokens[0], tokens[-1]))
        return self._places == "anywhere" or self._stop_words.isdisjoint(tokens)

    def _in_use(self, form: str) -> bool:
        seen = self.zipf(form) >= _LEAST_ZIPF_OF_AN_OLD_SPELLING and not _ETYMOLOGICAL.search(form)
        return seen or form in self._current

    def of(self, word: int) -> list[str]:
        """Return the safe spellings of a word: those of today, and older ones still in use."""
        others = filter(self._in_use, self._spellings.get(word, ()))
        return list(filter(self.is_safe, (self._words[word], *others)))
