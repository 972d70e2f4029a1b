"""From typed text to the words of one database, and back."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from lkb.errors import InputError, LimitError
from lkb.graph import sounds
from lkb.graph.overlay import Overlay
from lkb.morphology.frequency import IN_USE
from lkb.morphology.lemmas import Lemmatiser
from lkb.morphology.normal_form import normalise, unaccented
from lkb.pos import ADJECTIVE, NOUN, VERB
from lkb.records import Entry
from lkb.storage.database import Database
from lkb.storage.layout import LABELS

if TYPE_CHECKING:
    from lkb.morphology.analyses import Analysis

MAX_WORD_LENGTH = 500
_CACHED_FORMS = 1 << 17
# A listed word that is this common with so few votes owes its uses to another: sábia, to sábio.
_COMMON, _FEW_VOTES = 2.5, 20
_MUCH_COMMONER = 0.5

Reading = tuple[Entry, int]
"""A word to answer for, and the parts of speech that the typed form allows it, or 0 for any."""


def checked_word(text: str) -> str:
    """Return `text` in the form in which words are stored."""
    if not isinstance(text, str):
        raise InputError(f"a word must be text, not {type(text).__name__}: {text!r:.60}")
    if len(text) > MAX_WORD_LENGTH:
        raise LimitError(f"a word may have {MAX_WORD_LENGTH} characters, and this has {len(text)}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{text!r} is not valid Unicode; check the input's encoding") from None
    return normalise(text)


def _classes(form: str, entry: Entry) -> int:
    """Return what a word can be when it is inflected so: jantei is no noun, nor bens an adverb."""
    word, form = unaccented(entry.word).removesuffix("-se"), unaccented(form)
    if not word.isalpha() or form == word:
        return 0
    if word[-1] == "r" and entry.pos_votes[1]:
        is_nominal = form in (word + "es", word + "a", word + "as") or form.startswith(word + "z")
        return 0 if is_nominal or (form[-1] == "r" and form[:2] == word[:2]) else VERB
    noun, _, adjective, _ = entry.pos_votes
    if adjective > 3 * noun and word[-1] == "o" and form in (word[:-1] + "a", word[:-1] + "as"):
        return ADJECTIVE  # Bonita is not the fish bonito.
    return NOUN | ADJECTIVE if form[-1] in "sa" and word[-1] != form[-1] else 0


def _zipf_if_analysed(database: Database, form: str) -> float:
    return 0.0 if database.analysed_entries(form) is None else IN_USE


class _WithoutCore:
    """The lexicon as it would be had the build left the core out."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        return {form: e for form, e in self._overlay.spelled(forms).items() if not e.core_only}

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        found = self._overlay.unaccented(forms).items()
        return {
            form: [entry for entry in entries if not entry.core_only] for form, entries in found
        }


class _Reader:
    """The work behind `Vocabulary`, which caches it. Forms are normalised."""

    def __init__(self, database: Database, overlay: Overlay) -> None:
        self._database, self._overlay = database, overlay
        # A word of the user's may be the lemma of any form, which the build could not know.
        self._as_built = not overlay.new_words
        self._lemmatiser = Lemmatiser(database if self._as_built else overlay)
        # A full build analyses every form in use, which spares a query the loading of wordfreq.
        self._for_rare_forms = self._lemmatiser
        if self._as_built and database.meta.get("analysed") == "all in use":
            self._for_rare_forms = Lemmatiser(database, partial(_zipf_if_analysed, database))

    def entries(self, text: str, pos: int) -> tuple[Entry, ...]:
        form = checked_word(text)
        as_stored = self._as_built and not pos
        if as_stored and (found := self._database.analysed_entries(form)) is not None:
            return found
        return tuple(self._lemmatiser.entries(form, pos)) if form else ()

    def _lemmas(self, form: str, pos: int) -> tuple[str, ...]:
        as_stored = self._as_built and not pos
        if as_stored and (found := self._database.analysed_lemmas(form)) is not None:
            return found
        return tuple(self._lemmatiser.lemmas(form, pos)) if form else ()

    def lemmas(self, text: str, pos: int) -> tuple[str, ...]:
        form = checked_word(text)
        as_stored = self._as_built and not pos
        # The build stores no lemmas for a misspelling.
        if as_stored and (found := self._database.analysed_lemmas(form)) is not None:
            return found
        if self._sounds_like(form) and (right := self.correction(form, self.entries(form, 0))):
            return self._lemmas(right, pos)
        lemmatiser = self._lemmatiser if pos else self._for_rare_forms
        return tuple(lemmatiser.lemmas(form, pos)) if form else ()

    def _sounds_like(self, form: str) -> str | None:
        right = (
            self._database.sounding(sounds.sound(form))
            if len(form) >= sounds.SHORTEST and form[0].isalpha()
            else None
        )
        return right if right and sounds.may_be_meant(form, right) else None

    def correction(self, form: str, entries: tuple[Entry, ...]) -> str | None:
        """Return the form that was meant, if `form` is a misspelling of a common word."""
        for entry in entries[:1]:
            is_users = entry.id >= self._database.word_count
            if is_users or (entry.headword and entry.word == form):
                return None
        if (right := self._sounds_like(form)) is None:
            return None
        exact = self._overlay.spelled([form]).get(form)
        if exact and self._overlay.changes_to(exact.id):
            return None
        if exact and (self._labels([exact])[0] & LABELS["misspelt"]):
            return right
        # The build stores lemmas for the forms in use that it does not take for misspellings.
        is_known = exact or self._database.analysed_lemmas(form) is not None
        return None if is_known or sounds.is_inflection(form, entries) else right

    def _labels(self, entries: Iterable[Entry]) -> list[int]:
        ids = [entry.id for entry in entries]
        labels = self._database.labels(ids)
        return [labels.get(word, LABELS["core"]) for word in ids]

    def _likely(self, form: str, entries: tuple[Entry, ...]) -> list[Entry]:
        """Drop rare readings beside common ones, and the singular of a word such as óculos."""
        first, in_core = entries[0], [bits & LABELS["core"] for bits in self._labels(entries)]
        if first.word == form and in_core[0] and not first.core_only:
            return [e for e in entries if e.zipf > first.zipf - _MUCH_COMMONER]
        # A listed form with next to no votes is a source's slip: sábia, for the bird sabiá.
        most = max(entry.votes for entry in entries)
        kept = [
            entry
            for entry, core in zip(entries, in_core, strict=True)
            if core
            or self._overlay.changes_to(entry.id)
            or (not 0 < entry.votes * _FEW_VOTES < most if entry.word == form else not any(in_core))
        ]
        is_core = dict(zip(entries, in_core, strict=True))
        return sorted(kept, key=lambda e: not is_core[e] and e.votes < _FEW_VOTES) or list(entries)

    def readings(self, text: str, pos: int) -> tuple[Reading, ...]:
        entries = self.entries(text, pos)
        if len(entries) == 1:
            [entry] = entries
            is_plain = entry.votes >= _FEW_VOTES or entry.zipf < _COMMON
            if entry.word == text and entry.headword and is_plain:
                return ((entry, 0),)
        form = checked_word(text)
        if right := self.correction(form, self.entries(form, 0) if pos else entries):
            form, entries = right, self.entries(right, pos)
        if len(entries) == 1 and entries[0].zipf >= _COMMON and entries[0].votes < _FEW_VOTES:
            usual = self._overlay.spelled(self._lemmas(form, pos)[:1]).values()
            entries = tuple(dict.fromkeys([*entries, *usual]))
        likely = self._likely(form, entries) if len(entries) > 1 else entries
        return tuple([(entry, _classes(form, entry)) for entry in likely])


class Vocabulary:
    def __init__(self, database: Database, overlay: Overlay) -> None:
        self._database, self._overlay = database, overlay
        self._reader = reader = _Reader(database, overlay)
        self.entries = lru_cache(_CACHED_FORMS)(reader.entries)
        self.lemmas = lru_cache(_CACHED_FORMS)(reader.lemmas)
        self.readings = lru_cache(_CACHED_FORMS)(reader.readings)

    def entries_without_core(self, text: str) -> tuple[Entry, ...]:
        """Return `entries` as the sources alone give them, for the papers' measures."""
        entries = self.entries(text, 0)
        if any(entry.core_only for entry in entries):
            return tuple(Lemmatiser(_WithoutCore(self._overlay)).entries(checked_word(text)))
        return entries

    def correction(self, text: str) -> str | None:
        return self._reader.correction(checked_word(text), self.entries(text, 0))

    def analyses(self, form: str) -> "list[Analysis]":
        """Return each lemma, class and set of features that a normalised form may have."""
        from lkb.morphology.analyses import Analyses

        return Analyses(self._overlay if self._overlay.new_words else self._database).of(form)

    @cached_property
    def words(self) -> list[str]:
        return [*self._database.words, *self._overlay.new_words]

    @cached_property
    def labels(self) -> dict[int, int]:
        """The bits of `LABELS` of each word that has any."""
        return self._database.labels()

    @cached_property
    def suggestible(self) -> list[str]:
        """The words that may be offered unasked, the commonest first."""
        obscene, delicate, misspelt = (LABELS[name] for name in ("obscene", "delicate", "misspelt"))
        unfit = {
            word
            for word, bits in self.labels.items()
            if bits & misspelt or bits & (obscene | delicate) == obscene
        }
        return [text for word, text in enumerate(self.words) if word not in unfit]

    def id_of(self, word: str) -> int:
        """Return the id of a word as results spell it, and -1 for any other text."""
        entry = self._overlay.spelled((word,)).get(word)
        return entry.id if entry and entry.word == word else -1

    def first_ids(self, texts: Iterable[str]) -> list[int]:
        return [found[0].id if (found := self.entries(text, 0)) else -1 for text in texts]

    def spellings(self, text: str) -> list[str]:
        for entry in self.entries(text, 0)[:1]:
            return [entry.word, *sorted({*self._database.spellings(entry.id)} - {entry.word})]
        return []

    def completions(self, prefix: str, limit: int) -> list[str]:
        """Return the most common words with a spelling that starts so, accents or none."""
        start = checked_word(prefix)
        if not start:
            return []
        own = [word for word in self._overlay.new_words if word.startswith(start)]
        return (own + self._database.completions(start, limit))[:limit]
