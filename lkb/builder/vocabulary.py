"""One numbered list of words from all sources, with spelling variants counted as one word."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from lkb import pos
from lkb.morphology.frequency import Frequencies
from lkb.morphology.lemmas import Lemmatiser
from lkb.morphology.lists import listed, obscene_words
from lkb.morphology.normal_form import normalise, unaccented
from lkb.morphology.spelling import Spelling, unify
from lkb.morphology.varieties import exclusive_words
from lkb.records import Entry
from lkb.sources.catalogue import Source
from lkb.sources.parsed import ParsedSource
from lkb.storage.layout import LABELS


@dataclass
class Vocabulary:
    words: list[str]
    """In today's spelling, the most common first. A word's place is its id."""
    zipf: np.ndarray
    headword: np.ndarray
    labels: np.ndarray
    varieties: dict[int, Spelling]
    spellings: dict[str, int]
    """Every attested or modern spelling, with its word."""
    ids: dict[str, np.ndarray]
    """For each source, the id of each word of its parsed source."""
    core_classes: dict[int, int] = field(default_factory=dict)
    """The parts of speech of the words that only the core has."""
    capitalised: dict[int, str] = field(default_factory=dict)
    """Names and acronyms, as answers write them."""

    def has(self, label: str) -> np.ndarray:
        return np.asarray(self.labels & LABELS[label] != 0)


class DraftLexicon:
    """The words of a build as a lexicon for the lemmatiser, before any database holds them.

    `votes` has a row for each word: as a noun, verb, adjective and adverb, and in all.
    """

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


def _count_uses(parsed: ParsedSource, part_of_speech: int | None = None) -> np.ndarray:
    rows, uses = parsed.attestations, np.zeros(len(parsed.words), np.int64)
    for end in "ab":
        chosen = slice(None) if part_of_speech is None else rows[f"pos_{end}"] == part_of_speech
        uses += np.bincount(rows[end][chosen], minlength=len(uses))
    return uses


def _headwords(parsed: ParsedSource, source: Source) -> np.ndarray:
    found = np.full(len(parsed.words), source.edited)
    agreed = parsed.attestations[parsed.attestations["count"] > 1]
    found[agreed["a"]] = found[agreed["b"]] = True
    return found


class _Draft:
    """The words before plurals are filed under their lemmas."""

    def __init__(
        self, parsed_sources: Mapping[str, ParsedSource], sources: Mapping[str, Source]
    ) -> None:
        forms = {name: [normalise(word) for word in h.words] for name, h in parsed_sources.items()}
        attested: Counter[str] = Counter()
        for name, parsed in parsed_sources.items():
            for form, uses in zip(forms[name], _count_uses(parsed).tolist(), strict=True):
                attested[form] += uses
        frequencies = Frequencies()
        self.unified = unify(attested, frequencies.zipf)
        word_of = {form: form for form in attested}
        word_of.update((form, spelling.word) for form, spelling in self.unified.items())
        for spelling in self.unified.values():
            for form in spelling:
                word_of.setdefault(form, spelling.word)

        zipf: dict[str, float] = {}
        for form, word in word_of.items():
            zipf[word] = max(zipf.get(word, 0.0), frequencies.zipf(form))
        self.words = sorted(sorted(zipf), key=zipf.__getitem__, reverse=True)
        self.zipf = np.array([zipf[word] for word in self.words])
        number = {word: place for place, word in enumerate(self.words)}
        self.spellings = {form: number[word] for form, word in word_of.items()}
        self.ids = {
            name: np.array([self.spellings[form] for form in written], np.int32)
            for name, written in forms.items()
        }

        self.headword = np.zeros(len(self.words), bool)
        self.uses = np.zeros((len(self.words), len(pos.NAMES) + 1), np.int64)
        for name, parsed in parsed_sources.items():
            self.headword[self.ids[name][_headwords(parsed, sources[name])]] = True
            for column, bit in enumerate([*pos.NAMES, None]):
                np.add.at(self.uses[:, column], self.ids[name], _count_uses(parsed, bit))

    def lemma_ids(self) -> np.ndarray:
        """Return each word's own id or, for a plural that only noisy sources list, its lemma's."""
        lexicon = DraftLexicon(self.words, self.zipf, self.uses, self.headword, self.spellings)
        lemmatiser, lemma_ids = Lemmatiser(lexicon), np.arange(len(self.words))
        for place in np.flatnonzero(~self.headword).tolist():
            word = self.words[place]
            if word.endswith("s") and word.isalpha() and len(word) > 3:
                for entry in lemmatiser.entries(word)[:1]:
                    if entry.headword and (entry.pos_votes[0] or entry.pos_votes[2]):
                        lemma_ids[place] = entry.id
        return lemma_ids


def _label(vocabulary: Vocabulary, parsed_sources: Mapping[str, ParsedSource]) -> None:
    for name, parsed in parsed_sources.items():
        for word, label in parsed.labels:
            vocabulary.labels[vocabulary.ids[name][word]] |= LABELS[label]


def label_from_lists(vocabulary: Vocabulary) -> None:
    roots = re.compile(f"-(?:{'|'.join(sorted(listed('obscene-roots.txt')))})")
    parted = (f"-{word}-".replace(" ", "-") for word in vocabulary.words)
    derived = [word for word, text in enumerate(parted) if roots.search(text)]
    vocabulary.labels[derived] |= LABELS["obscene"]
    delicate = {*map(normalise, listed("delicate.txt"))} - obscene_words()
    marked = [(form, "obscene") for form in obscene_words() | delicate]
    for form, label in [*exclusive_words().items(), *marked, *((f, "delicate") for f in delicate)]:
        if form in vocabulary.spellings:
            vocabulary.labels[vocabulary.spellings[form]] |= LABELS[label]


def make_vocabulary(
    parsed_sources: Mapping[str, ParsedSource], sources: Mapping[str, Source]
) -> Vocabulary:
    draft = _Draft(parsed_sources, sources)
    lemma_ids = draft.lemma_ids()
    kept = lemma_ids == np.arange(len(lemma_ids))
    final_ids = (np.cumsum(kept) - 1)[lemma_ids].astype(np.int32)
    is_kept, final_id = kept.tolist(), final_ids.tolist()
    spellings = {form: final_id[word] for form, word in draft.spellings.items() if is_kept[word]}
    vocabulary = Vocabulary(
        words=[word for word, keep in zip(draft.words, is_kept, strict=True) if keep],
        zipf=draft.zipf[kept],
        headword=draft.headword[kept],
        labels=np.zeros(int(kept.sum()), np.uint8),
        varieties={spellings[s.word]: s for s in draft.unified.values() if s.word in spellings},
        spellings=spellings,
        ids={name: final_ids[ids] for name, ids in draft.ids.items()},
    )
    _label(vocabulary, parsed_sources)
    return vocabulary
