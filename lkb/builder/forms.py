"""What the lemmatiser makes of each spelling and common form, and which words are misspelt."""

import numpy as np

from lkb import pos
from lkb.builder.network import Network
from lkb.builder.vocabulary import DraftLexicon, Vocabulary
from lkb.graph.sounds import SHORTEST, common_misspellings, sound
from lkb.morphology.frequency import commonest_forms, forms_in_use
from lkb.morphology.lemmas import Lemmatiser
from lkb.morphology.normal_form import unaccented
from lkb.storage.layout import LABELS

# In step with the network, so that a small one still builds quickly. The full one gets 45,000.
_WORDS_PER_COMMON_FORM = 5
_WORDS_OF_A_FULL_NETWORK = 100_000
# The lemmatiser learns a word's classes from its votes, and the core casts none.
_MARK_OF_A_CLASS = 10
_MUCH_RARER = 1.0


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
        # Whether a form that sounds like another is a misspelling is for a query to say.
        self.lemmas = {
            form: lemmatiser.lemmas(form)
            for form in analysed
            if unaccented(self.sounds.get(sound(form), form)) == unaccented(form)
        }
        self._label_misspellings(vocabulary)

    def _sounds(self, vocabulary: Vocabulary, common: list[str]) -> dict[str, str]:
        """Return, by sound, each word of the core and each common form of one."""
        listed, sounds = vocabulary.has("listed").tolist(), dict[str, str]()
        for word in np.flatnonzero(listed).tolist():
            sounds.setdefault(sound(vocabulary.words[word]), vocabulary.words[word])
        for form in common:
            # Text has misspellings too, and those that pass as augmentatives come late in it.
            if (entries := self.entries[form]) and listed[entries[0].id]:
                sounds.setdefault(sound(form), form)
        return sounds | {sound(wrong): right for wrong, right in common_misspellings()}

    def _label_misspellings(self, vocabulary: Vocabulary) -> None:
        """Mark the words of noisy sources that sound like a far commoner one: paralizar."""
        by_name = {wrong for wrong, _ in common_misspellings()}
        suspect = ~vocabulary.headword & ~vocabulary.has("listed")
        # A misspelling that nobody makes is not worth the time to find.
        for word in np.flatnonzero(suspect & (vocabulary.zipf > 0)).tolist():
            text = vocabulary.words[word]
            right = self.sounds.get(sound(text), text) if len(text) >= SHORTEST else text
            if unaccented(right) != unaccented(text):
                zipf = max((entry.zipf for entry in self.entries.get(right, ())), default=0)
                if text in by_name or zipf > vocabulary.zipf[word] + _MUCH_RARER:
                    vocabulary.labels[word] |= LABELS["misspelt"]

    def lemma_ids(self, vocabulary: Vocabulary) -> np.ndarray:
        """Return each word's own id or, for a form that a source lists, its lemma's."""
        analysed = enumerate(map(self.entries.get, vocabulary.words))
        return np.array([entries[0].id if entries else word for word, entries in analysed])
