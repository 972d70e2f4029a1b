"""What the lemmatiser makes of each spelling and common form, and which words are misspelt."""

import numpy as np

from lkb import pos
from lkb.builder.network import Network
from lkb.builder.vocabulary import DraftLexicon, Vocabulary
from lkb.graph.sounds import SHORTEST, common_misspellings, is_inflection, may_be_meant, sound
from lkb.morphology.frequency import Frequencies, commonest_forms, forms_in_use
from lkb.morphology.lemmas import Lemmatiser
from lkb.storage.layout import LABELS

# In step with the network, so that a small one still builds quickly. The full one gets 45,000.
_WORDS_PER_COMMON_FORM = 5
_WORDS_OF_A_FULL_NETWORK = 100_000
# The lemmatiser learns a word's classes from its votes, and the core casts none.
_MARK_OF_A_CLASS = 10
_WELL_KNOWN_ZIPF, _WELL_KNOWN_VOTES = 2.5, 10
_MUCH_RARER = 1.2


class Forms:
    def __init__(self, vocabulary: Vocabulary, network: Network) -> None:
        self.votes = network.votes_by_pos.copy()
        for word, classes in vocabulary.core_classes.items():
            self.votes[word, :-1] = [_MARK_OF_A_CLASS * bool(classes & bit) for bit in pos.NAMES]
        counts = vocabulary.zipf, self.votes, vocabulary.headword
        lexicon = DraftLexicon(vocabulary.words, *counts, vocabulary.spellings)
        lexicon.index_accents()
        lemmatiser = Lemmatiser(lexicon)
        common = commonest_forms(len(vocabulary.words) // _WORDS_PER_COMMON_FORM)
        self.has_all_in_use = len(vocabulary.words) >= _WORDS_OF_A_FULL_NETWORK
        analysed = list(filter(str.isalpha, forms_in_use())) if self.has_all_in_use else common
        every = sorted({*common, *analysed, *vocabulary.spellings})
        self.entries = {form: lemmatiser.entries(form) for form in every}
        self.sounds = self._sounds(vocabulary, common)
        self._by_name = {wrong for wrong, _ in common_misspellings()}
        self._zipf = Frequencies().zipf
        wrong = {form for form in analysed if self._is_misspelt(form, vocabulary)}
        self.lemmas = {form: lemmatiser.lemmas(form) for form in analysed if form not in wrong}
        # A misspelling that nobody makes is not worth the time to find.
        for word in np.flatnonzero(~vocabulary.headword & (vocabulary.zipf > 0)).tolist():
            if self._is_misspelt(vocabulary.words[word], vocabulary):
                vocabulary.labels[word] |= LABELS["misspelt"]

    def _sounds(self, vocabulary: Vocabulary, common: list[str]) -> dict[str, str]:
        """Return, by sound, the core's words, other well known ones, and their common forms."""
        is_common = (vocabulary.zipf >= _WELL_KNOWN_ZIPF) & (self.votes[:, -1] >= _WELL_KNOWN_VOTES)
        known, sounds = vocabulary.has("listed") | vocabulary.headword & is_common, dict[str, str]()
        for word in np.flatnonzero(known).tolist():
            sounds.setdefault(sound(vocabulary.words[word]), vocabulary.words[word])
        for form in common:
            # Text has misspellings too, and those that pass as augmentatives come late in it.
            if (entries := self.entries[form]) and known[entries[0].id] and entries[0].word != form:
                sounds.setdefault(sound(form), form)
        return sounds | {sound(wrong): right for wrong, right in common_misspellings()}

    def _is_misspelt(self, form: str, vocabulary: Vocabulary) -> bool:
        """Tell whether a form that is no sound word is said like a far commoner one: paralizar."""
        word = vocabulary.spellings.get(form)
        if word is None:
            is_sound = is_inflection(form, self.entries[form])
        else:
            is_sound = bool(vocabulary.headword[word] or vocabulary.labels[word] & LABELS["listed"])
            is_sound |= any(entry.headword for entry in self.entries[form])
        if is_sound or len(form) < SHORTEST:
            return False
        right = self.sounds.get(sound(form), form)
        # Sources list lemmas, so their poça is no slip for the verb's form possa.
        if word is not None and right not in vocabulary.spellings:
            return False
        return may_be_meant(form, right) and (
            form in self._by_name
            or " " in right
            or self._zipf(right) > self._zipf(form) + _MUCH_RARER
        )

    def lemma_ids(self, vocabulary: Vocabulary) -> np.ndarray:
        """Return each word's own id or, for a form that a source lists, its lemma's."""
        analysed = enumerate(map(self.entries.get, vocabulary.words))
        return np.array([entries[0].id if entries else word for word, entries in analysed])
