"""The words that a site uses, and in which senses, from its list of terms or from its texts."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.graph.vocabulary import MAX_WORD_LENGTH
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.morphology.frequency import Frequencies
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import normalise
from lkb.paths import StrPath
from lkb.pos import NAMES, NOUN
from lkb.records import Entry
from lkb.senses.inventory import Inventory, split
from lkb.storage.layout import StoredSense
from lkb.text.analysis import analyser, checked_text
from lkb.text.markup import without_markup
from lkb.text.phrases import Phrases
from lkb.text.tokens import stem, words

_TEXT = Role(
    "text",
    "texto word palavra palavras term termo termos frase sentence pergunta question título title "
    "nome name",
    sentences=True,
)
_POS = {name: bit for bit, name in NAMES.items()}
_SAMPLE = 500
_LONGEST_TERM = 4
# A sense is in use if it has this share of a word's occurrences.
_LEAST_SHARE = 0.3
# What a sense pays for each place further down its word's list (thrice outside the core lexicon,
# whose definitions are less telling), and in a list of terms for being no noun.
_PER_PLACE, _NOT_A_NOUN = 0.25, 0.6
_COMMON_ZIPF = 5.6


@dataclass
class SiteVocabulary:
    senses: dict[int, list[int]] = field(default_factory=dict)
    """For each word's id, the ids of its senses in use."""
    missing: list[str] = field(default_factory=list)
    """The terms that the network lacks; from texts, the commonest first."""


def native_senses(inventory: Inventory, word: int, variety: str | None) -> list[StoredSense]:
    """Return a word's senses, less those of the other variety if it has any in this one."""
    senses = inventory.senses(word)
    if variety is None or len(senses) < 2:
        return senses
    other = "pt-PT" if variety == "pt-BR" else "pt-BR"
    labels = [split(sense.labels) for sense in senses]
    return [
        s for s, own in zip(senses, labels, strict=True) if variety in own or other not in own
    ] or senses


def _texts(
    source: StrPath | Iterable[str], table: TableOptions | None, notes: list[str]
) -> Iterator[str]:
    if isinstance(source, str | os.PathLike):
        with read_table(source, [_TEXT], table) as rows:
            yield from (without_markup(text) for _, text in rows.checked(checked_text) if text)
            notes += rows.notes
        return
    for text in source:
        if not isinstance(text, str):
            raise InputError(f"the vocabulary must hold texts, not {text!r:.60}")
        yield without_markup(text)


class _Reader:
    def __init__(self, selection: Selection, inventory: Inventory) -> None:
        self._selection, self._inventory = selection, inventory
        self._vocabulary, self._zipf = selection.snapshot.vocabulary, Frequencies().zipf

    def _entry(self, term: str, pos: int = 0) -> Entry | None:
        """The word as it is typed comes first: in a shop, `saia` is no form of `sair`."""
        if not term or len(term) > MAX_WORD_LENGTH:
            return None
        form = normalise(term)
        for text in dict.fromkeys((form, form.replace("-", " "), form.replace(" ", "-"))):
            found = self._vocabulary.entries(text, pos or NOUN) or self._vocabulary.entries(text, 0)
            if known := [entry for entry in found if self._inventory.senses(entry.id)] or found:
                return next((entry for entry in known if entry.word == text), known[0])
        return None

    def is_term_list(self, sample: list[str]) -> bool:
        whole = sum(len(text.split()) == 1 or self._entry(text) is not None for text in sample)
        plain = all(text.islower() and len(text.split()) <= _LONGEST_TERM for text in sample)
        return plain or whole >= len(sample) / 2

    def _signature(self, sense: StoredSense) -> dict[str, float]:
        """Return the stems that describe a sense, weighted by how rare they are."""
        parts = sense.definition, sense.example, sense.members, sense.hypernyms, sense.labels
        found = set(words(" ".join(filter(None, parts)))) - stop_words() - {"pt-pt", "pt-br"}
        return {stem(word): min(max(_COMMON_ZIPF - self._zipf(word), 0), 2) for word in found}

    def _by_topic(self, classes: dict[int, set[int]]) -> dict[int, list[int]]:
        """Choose, in each class that a word is used in, the sense closest to the other words'."""
        senses = {w: native_senses(self._inventory, w, self._selection.variety) for w in classes}

        def ranked(word: int, pos: int) -> list[tuple[float, StoredSense]]:
            fitting = [s for s in senses[word] if not pos or s.pos in (pos, 0)] or senses[word]
            return [
                (
                    -_PER_PLACE * place * (1 if sense.example else 3)
                    - _NOT_A_NOUN * (not pos and sense.pos != NOUN),
                    sense,
                )
                for place, sense in enumerate(fitting)
            ]

        options = {(w, pos): ranked(w, pos) for w in classes if senses[w] for pos in classes[w]}
        guesses = {key: max(found, key=lambda pair: pair[0])[1] for key, found in options.items()}
        topic = Counter(chain.from_iterable(map(self._signature, guesses.values())))
        chosen: dict[int, list[int]] = {word: [] for word in classes}
        for key, found in options.items():
            own = self._signature(guesses[key])

            def closeness(sense: StoredSense, own: dict[str, float] = own) -> float:
                signature = self._signature(sense)
                shared = sum(w * (topic[s] - (s in own)) ** 0.5 for s, w in signature.items())
                return float(shared / (len(signature) + 4))

            fits = [closeness(sense) for _, sense in found] if len(found) > 1 else [0.0]
            scale = max(*fits, 0.5)
            best = max(range(len(found)), key=lambda n: found[n][0] + fits[n] / scale)
            chosen[key[0]].append(found[best][1].id)
        return chosen

    def of_terms(self, terms: Iterable[str]) -> SiteVocabulary:
        entries = {term: self._entry(term) for term in map(str.strip, terms) if term}
        known = {entry.id: {0} for entry in entries.values() if entry}
        return SiteVocabulary(self._by_topic(known), [t for t, e in entries.items() if not e])

    def _multiwords(self) -> Phrases[str]:
        """`de couro` is in the network, but must not hide `couro`."""
        parts = ((word, tuple(word.split())) for word in self._vocabulary.words if " " in word)
        return Phrases((p, word) for word, p in parts if stop_words().isdisjoint((p[0], p[-1])))

    def of_texts(self, texts: Iterable[str]) -> SiteVocabulary:
        uses, multiwords = Counter[tuple[str, str, int]](), self._multiwords()
        for tokens in analyser(self._selection.snapshot).analyse_many(texts):
            forms, inside = [token.text.lower() for token in tokens], set[int]()
            for start, end, phrase in multiwords.longest(forms, [t.lemma.lower() for t in tokens]):
                uses[phrase, phrase, 0] += 1
                inside.update(range(start, end))
            uses.update(
                (form, token.lemma, _POS[token.pos])
                for place, (form, token) in enumerate(zip(forms, tokens, strict=True))
                if token.pos in _POS and place not in inside and form not in stop_words()
            )
        counts, unknown = defaultdict[int, Counter[int]](Counter), Counter[str]()
        for (form, lemma, pos), count in uses.items():
            if entry := self._entry(lemma, pos) or self._entry(form):
                counts[entry.id][pos] += count
            elif form.isalpha() and len(form) > 2:
                unknown[form] += count
        classes = {
            word: {pos for pos, count in found.items() if count >= _LEAST_SHARE * found.total()}
            for word, found in counts.items()
        }
        return SiteVocabulary(self._by_topic(classes), [form for form, _ in unknown.most_common()])


def site_vocabulary(
    selection: Selection,
    inventory: Inventory,
    source: StrPath | Iterable[str],
    table: TableOptions | None,
    are_terms: bool | None,
) -> SiteVocabulary:
    """Read terms, each matched whole, or running texts. With `are_terms` None, the rows tell."""
    reader, texts = _Reader(selection, inventory), _texts(source, table, selection.notes)
    sample = list(islice(texts, _SAMPLE))
    if not any(map(words, sample)):
        raise InputError("the vocabulary holds no words")
    if are_terms is None:
        are_terms = reader.is_term_list(sample)
        kind, other = ("a list of terms", "--texts") if are_terms else ("texts", "--terms")
        selection.notes.append(f"Read the vocabulary as {kind}; if it is not, give {other}")
    return (reader.of_terms if are_terms else reader.of_texts)(chain(sample, texts))
