"""The words that a site uses, and in which senses, from its list of terms or from its texts."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from lkb.context.disambiguation import Target, ranked
from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.graph.vocabulary import MAX_WORD_LENGTH
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import normalise
from lkb.paths import StrPath
from lkb.pos import NAMES, NOUN
from lkb.records import AnalysedToken, Entry
from lkb.senses.inventory import Inventory, split
from lkb.storage.layout import FULL_CONFIDENCE, StoredSense
from lkb.text.analysis import analyser, checked_text
from lkb.text.markup import without_markup
from lkb.text.phrases import Phrases
from lkb.text.tokens import words

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

_TEXT = Role(
    "text",
    "texto word palavra palavras term termo termos frase sentence pergunta question título title "
    "nome name",
    sentences=True,
)
_POS = {name: bit for bit, name in NAMES.items()}
_SAMPLE = 500
_LONGEST_TERM = 4
_LIGHT_VERB_ZIPF = 5.4
# A sense is in use if it has this share of the likeliest one's probability.
_LEAST_SHARE = 0.4
# So many occurrences of a word show its sense. In a list, so many terms around it are its context.
_OCCURRENCES, _NEIGHBOURS = 5, 30
# People list things, so a term is rarely the adjective or the verb that it could be.
_NOT_A_NOUN = 0.1


@dataclass
class SiteVocabulary:
    senses: dict[int, list[int]] = field(default_factory=dict)
    """For each word's id, the ids of its senses in use."""
    missing: list[str] = field(default_factory=list)
    """The terms that the network lacks; from texts, the commonest first."""


def everyday(senses: list[StoredSense]) -> list[StoredSense]:
    """Leave out names and, where the core lexicon has the word, the older dictionaries' senses."""
    common = [sense for sense in senses if "name" not in split(sense.labels)]
    return [sense for sense in common if sense.example] or common


def native_senses(inventory: Inventory, word: int, variety: str | None) -> list[StoredSense]:
    """Return a word's senses, less the other variety's in any class that has one of ours."""
    senses = inventory.senses(word)
    if variety is None or len(senses) < 2:
        return senses
    other = "pt-PT" if variety == "pt-BR" else "pt-BR"
    foreign = {s.id for s in senses if {other, variety}.intersection(split(s.labels)) == {other}}
    taken = {sense.pos for sense in everyday(senses) if sense.id not in foreign}
    return [sense for sense in senses if not (sense.id in foreign and sense.pos in taken)]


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


def _says_little(verb: AnalysedToken, entry: Entry) -> bool:
    """`dar` means little alone, and in a title `combinado` is no use of `combinar`."""
    return entry.zipf >= _LIGHT_VERB_ZIPF or "VerbForm=Part" in verb.features


class _Reader:
    def __init__(self, kb: "KnowledgeBase", selection: Selection, inventory: Inventory) -> None:
        self._kb, self._selection, self._inventory = kb, selection, inventory
        self._vocabulary = selection.snapshot.vocabulary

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

    def _in_use(self, word: int, places: list[Target]) -> list[int]:
        """Return the ids of the senses that a word has in these places."""
        variety = self._selection.variety
        senses = native_senses(self._inventory, word, variety)
        if len(senses) < 2:
            return [sense.id for sense in senses]
        ids = {(s.definition, s.confidence / FULL_CONFIDENCE): s.id for s in reversed(senses)}
        shares = dict.fromkeys((sense.id for sense in senses), 0.0)
        for where in places:
            for choice in ranked(self._kb, self._selection.words[word], where, None, variety):
                sense = choice.sense
                if (found := ids.get((sense.definition, sense.confidence))) is not None:
                    is_likely = where.span is not None or sense.pos == "noun"
                    shares[found] += choice.probability * (1 if is_likely else _NOT_A_NOUN)
        least = _LEAST_SHARE * max(shares.values())
        return [sense for sense, share in shares.items() if share > least] or [senses[0].id]

    def of_terms(self, terms: Iterable[str]) -> SiteVocabulary:
        entries = {term: self._entry(term) for term in map(str.strip, terms) if term}
        # Analysed one by one, as the terms make no sentence.
        analysed = list(analyser(self._selection.snapshot).analyse_many(entries))
        site = SiteVocabulary(missing=[term for term, entry in entries.items() if not entry])
        for place, entry in enumerate(entries.values()):
            if entry:
                near = analysed[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
                others = [
                    token for tokens in near if tokens is not analysed[place] for token in tokens
                ]
                site.senses[entry.id] = self._in_use(entry.id, [Target(others, None)])
        return site

    def _multiwords(self) -> Phrases[str]:
        """`de couro` is in the network, but must not hide `couro`."""
        parts = ((word, tuple(word.split())) for word in self._vocabulary.words if " " in word)
        return Phrases((p, word) for word, p in parts if stop_words().isdisjoint((p[0], p[-1])))

    def of_texts(self, texts: Iterable[str]) -> SiteVocabulary:
        multiwords, entry_of = self._multiwords(), lru_cache(1 << 16)(self._entry)
        places, unknown = defaultdict[int, list[Target]](list), Counter[str]()
        for tokens in analyser(self._selection.snapshot).analyse_many(texts):
            forms = [token.text.lower() for token in tokens]
            found = multiwords.longest(forms, [token.lemma.lower() for token in tokens])
            inside = {place for start, end, _ in found for place in range(start, end)}
            spans = [(entry_of(phrase), start, end) for start, end, phrase in found]
            for place, (form, token) in enumerate(zip(forms, tokens, strict=True)):
                if token.pos in _POS and place not in inside and form not in stop_words():
                    entry = entry_of(token.lemma, _POS[token.pos]) or entry_of(form)
                    if entry and token.pos == "verb" and _says_little(token, entry):
                        continue
                    # A plural may be a word of its own, as `auscultadores` is.
                    own = entry_of(form) if token.pos == "noun" else None
                    spans += [(each, place, place + 1) for each in {entry, own}]
                    unknown[form] += entry is None and form.isalpha() and len(form) > 2
            for entry, start, end in spans:
                if entry and len(places[entry.id]) < _OCCURRENCES:
                    first = max(start - _NEIGHBOURS, 0)
                    near = tokens[first : end + _NEIGHBOURS]
                    places[entry.id].append(Target(near, range(start - first, end - first)))
        senses = {word: self._in_use(word, found) for word, found in places.items()}
        return SiteVocabulary(senses, [form for form, _ in (+unknown).most_common()])


def site_vocabulary(
    kb: "KnowledgeBase",
    selection: Selection,
    inventory: Inventory,
    source: StrPath | Iterable[str],
    table: TableOptions | None,
    are_terms: bool | None,
) -> SiteVocabulary:
    """Read terms, each matched whole, or running texts. With `are_terms` None, the rows tell."""
    reader, texts = _Reader(kb, selection, inventory), _texts(source, table, selection.notes)
    sample = list(islice(texts, _SAMPLE))
    if not any(map(words, sample)):
        raise InputError("the vocabulary holds no words")
    if are_terms is None:
        are_terms = reader.is_term_list(sample)
        kind, other = ("a list of terms", "--texts") if are_terms else ("texts", "--terms")
        selection.notes.append(f"Read the vocabulary as {kind}; if it is not, give {other}")
    return (reader.of_terms if are_terms else reader.of_texts)(chain(sample, texts))
