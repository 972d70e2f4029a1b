"""Which words may stand in a search rule, in which spellings, and which the user's texts hold."""

import os
import re
from collections.abc import Iterable, Iterator

from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import normalise
from lkb.paths import StrPath

# The rest of Lucene's Portuguese list, which has a few that we do not count as function words.
_LUCENE_STOP_WORDS = (
    "depois tém hajamos estivéramos tivéramos houvemos houvéramos houvéssemos houvermos houverei "
    "houverá houveremos houverão houveria houveríamos houveriam"
)
_TOKEN = r"[0-9a-zªºß-öø-ž]+"
# A tokeniser drops other signs, which would make `c++` a rule for `c`, or leave nothing at all.
# It also follows that no term needs an escape.
_PLAIN_TERM = re.compile(rf"{_TOKEN}(?:[ '.-]{_TOKEN})*\.?")
_tokens = re.compile(_TOKEN).findall
_words = re.compile(rf"{_TOKEN}(?:['-]{_TOKEN})*").findall
_LEAST_ZIPF_OF_AN_OLD_SPELLING = 1.5
# In today's text these are English words (annual, cellular), not the spelling of before 1943.
_ETYMOLOGICAL = re.compile(r"([bdfglmnpt])\1|[prt]h|y")
_LONGEST_WORD = 100
_TEXT = Role(
    "text",
    "texto word palavra termo term frase sentence pergunta question título title nome name",
    sentences=True,
)


class SearchTerms:
    def __init__(self, selection: Selection, keep_stop_words: bool) -> None:
        from lkb.morphology.frequency import Frequencies

        self._words, self._keep_stop_words = selection.words, keep_stop_words
        self._stop_words = stop_words().union(_LUCENE_STOP_WORDS.split())
        rows = [row[:3] for row in selection.snapshot.database.varieties() if any(row[1:3])]
        current, zipf = {form for row in rows for form in row}, Frequencies().zipf

        def in_use(form: str) -> bool:
            seen = zipf(form) >= _LEAST_ZIPF_OF_AN_OLD_SPELLING and not _ETYMOLOGICAL.search(form)
            return seen or form in current

        self.other_spellings = {
            word: list(filter(in_use, forms)) for word, forms in selection.spellings().items()
        }

    def is_safe(self, term: str) -> bool:
        """Lucene refuses a whole file if a stop filter takes a word out of one of its terms."""
        if term in self._stop_words or not _PLAIN_TERM.fullmatch(term):
            return False
        return self._keep_stop_words or self._stop_words.isdisjoint(_tokens(term))

    def of(self, word: int) -> list[str]:
        """Return the safe spellings of a word: those of today, and older ones still in use."""
        return list(filter(self.is_safe, (self._words[word], *self.other_spellings.get(word, ()))))


def _texts(
    source: StrPath | Iterable[str], table: TableOptions | None, notes: list[str]
) -> Iterator[str]:
    if isinstance(source, str | os.PathLike):
        with read_table(source, [_TEXT], table) as rows:
            yield from (row.values[0] for row in rows)
            notes += rows.notes
        return
    for text in source:
        if not isinstance(text, str):
            raise InputError(f"the vocabulary must hold texts, not {text!r:.60}")
        yield text


def words_in(
    source: StrPath | Iterable[str], table: TableOptions | None, selection: Selection
) -> set[int]:
    """Return the ids of the words and multiwords that occur in the texts, inflected or not."""
    vocabulary = selection.snapshot.vocabulary
    phrases = {word for word in vocabulary.words if " " in word}
    openings = {phrase[: blank.start()] for phrase in phrases for blank in re.finditer(" ", phrase)}
    forms: set[str] = set()
    for text in _texts(source, table, selection.notes):
        tokens = _words(normalise(text))
        forms.update(tokens)
        for start, phrase in enumerate(tokens):
            while phrase in openings and (start := start + 1) < len(tokens):
                phrase += " " + tokens[start]
                if phrase in phrases:
                    forms.add(phrase)
    if not forms:
        raise InputError("the vocabulary holds no words")
    return {
        entry.id
        for form in forms
        if len(form) <= _LONGEST_WORD
        for entry in vocabulary.entries(form, 0)
    }
