"""The core lexicon's part in a build: its words, its labels and the relations that it lists."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.morphology.frequency import Frequencies
from lkb.morphology.lists import listed, obscene_words
from lkb.morphology.normal_form import normalise
from lkb.morphology.orthography import respell
from lkb.morphology.spelling import Spelling
from lkb.pos import ADVERB, NAMES, NOUN
from lkb.relations import ANTONYM, HYPERNYM, SYNONYM
from lkb.sources.collector import attestations
from lkb.sources.core import RUDE, VARIETIES, Core, CoreSense, Term
from lkb.sources.parsed import ParsedSource
from lkb.storage.layout import INTERJECTION, LABELS, VARIETY_MASK

POS_BITS = {name: bit for bit, name in NAMES.items()} | {"interjection": INTERJECTION}
_MARKED = frozenset({"informal", "formal", "dated"})
_MOST_SENSES = 60
_MOST_STEPS_UP = 6


class Link(NamedTuple):
    relation: int
    target: int
    term: Term


class ResolvedSense(NamedTuple):
    """A core sense, with the ids of its words. Plain terms come before marked ones."""

    entry: CoreSense
    links: list[Link]

    @property
    def pos(self) -> int:
        return POS_BITS[self.entry.pos]

    @property
    def is_rude(self) -> bool:
        return not RUDE.isdisjoint(self.entry.labels)


Entries = dict[int, list[ResolvedSense]]


def _terms(sense: CoreSense) -> Iterator[tuple[int, Term]]:
    for relation, terms in ((SYNONYM, sense.synonyms), (ANTONYM, sense.antonyms)):
        for term in sorted(terms, key=lambda term: not (_MARKED | RUDE).isdisjoint(term.labels)):
            yield relation, term
    if sense.hypernym:
        yield HYPERNYM, Term(sense.hypernym)


def _written(core: Core) -> Iterator[tuple[str, int]]:
    """Yield every use of a word with its part of speech, the lemmas first."""
    senses = [sense for entry in core.senses.values() for sense in entry]
    yield from ((sense.lemma, POS_BITS[sense.pos]) for sense in senses)
    yield from ((term.word, POS_BITS[sense.pos]) for sense in senses for _, term in _terms(sense))


def add_core_words(known: Vocabulary, core: Core) -> tuple[Vocabulary, dict[str, int]]:
    """Return the vocabulary with the core's words, and the id of each as the core writes it.

    The sources' words keep their order and their spellings, so that their votes do not change.
    """
    words, spellings, varieties = known.words.copy(), dict(known.spellings), dict(known.varieties)
    ids: dict[str, int] = {}
    classes: dict[int, int] = {}
    settled: set[int] = set()
    for text, pos in _written(core):
        if text not in ids:
            form = normalise(text)
            pair = pair if form in (pair := respell(form)) else (form, form)
            word = next((spellings[f] for f in (form, *pair) if f in spellings), len(words))
            if word == len(words):
                words.append(pair[1])
                spellings |= dict.fromkeys(pair, word)
                varieties[word] = Spelling(pair[1], *pair)
            elif word not in settled and words[word].replace("-", " ") == form.replace("-", " "):
                words[word] = form
            ids[text] = word
            settled.add(word)
        if ids[text] >= len(known.words):
            classes[ids[text]] = classes.get(ids[text], 0) | min(pos, ADVERB)

    added, frequency = len(words) - len(known.words), Frequencies().zipf
    zipf = np.append(known.zipf, [frequency(word) for word in words[len(known.words) :]])
    order = np.argsort(-zipf, kind="stable")
    renumbered = np.argsort(order).astype(np.int32)
    new = renumbered.tolist()
    ids = {text: new[word] for text, word in ids.items()}
    lower_case = {word for text, word in ids.items() if text == text.lower()}
    vocabulary = Vocabulary(
        words=[words[word] for word in order.tolist()],
        zipf=zipf[order],
        headword=np.pad(known.headword, (0, added), constant_values=True)[order],
        labels=np.pad(known.labels, (0, added))[order],
        varieties={new[word]: spelling for word, spelling in varieties.items()},
        spellings={form: new[word] for form, word in spellings.items()},
        ids={name: renumbered[own] for name, own in known.ids.items()},
        core_classes={new[word]: bits for word, bits in classes.items()},
        capitalised={w: text for text, w in reversed(ids.items()) if w not in lower_case},
    )
    return vocabulary, ids


def resolve(core: Core, ids: dict[str, int]) -> Entries:
    entries: Entries = {}
    for senses in core.senses.values():
        for sense in senses:
            word, links = ids[sense.lemma], dict[int, Link]()
            for relation, term in _terms(sense):
                # No word has two relations to one sense.
                if ids[term.word] != word:
                    links.setdefault(ids[term.word], Link(relation, ids[term.word], term))
            if len(entries.setdefault(word, [])) < _MOST_SENSES:
                entries[word].append(ResolvedSense(sense, list(links.values())))
    return entries


def _variety_bits(uses: list[frozenset[str]]) -> int:
    """Return the label of a word of which every use belongs to one variety."""
    shared = VARIETIES.intersection(*uses)
    return LABELS[next(iter(shared))] if len(shared) == 1 else 0


def _label(vocabulary: Vocabulary, entries: Entries) -> None:
    """The core's word on a word's use outranks the old dictionaries'."""
    labels, uses = vocabulary.labels, dict[int, list[frozenset[str]]]()
    for senses in entries.values():
        for sense in senses:
            for link in sense.links:
                of_sense = RUDE.intersection(sense.entry.labels) if link.relation == SYNONYM else ()
                uses.setdefault(link.target, []).append(frozenset([*link.term.labels, *of_sense]))
    links = (link for senses in entries.values() for sense in senses for link in sense.links)
    marked_rude = {link.target for link in links if not RUDE.isdisjoint(link.term.labels)}
    for word, marks in uses.items():
        labels[word] |= LABELS["listed"]
        if word in vocabulary.core_classes and word not in entries:
            labels[word] |= _variety_bits(marks)
        if word not in entries and (word in marked_rude or word in vocabulary.core_classes):
            labels[word] |= LABELS["obscene"] * all(not RUDE.isdisjoint(mark) for mark in marks)
        if not any("dated" in mark for mark in marks):
            labels[word] &= ~np.uint8(LABELS["archaic"])
    for word, senses in entries.items():
        labels[word] |= LABELS["core"] | LABELS["listed"]
        if all(sense.is_rude for sense in senses):
            labels[word] |= LABELS["obscene"]
        if is_complete(senses) or word in vocabulary.core_classes or not vocabulary.headword[word]:
            marks = [frozenset(sense.entry.labels) for sense in senses]
            labels[word] &= ~np.uint8(VARIETY_MASK | LABELS["archaic"])
            labels[word] |= _variety_bits(marks)
            is_listed = vocabulary.words[word] in obscene_words()
            if not labels[word] & LABELS["delicate"]:
                labels[word] &= ~np.uint8(LABELS["obscene"])
                labels[word] |= LABELS["obscene"] * (is_listed or senses[0].is_rude)


def is_complete(senses: list[ResolvedSense]) -> bool:
    """A file for one field gives only that field's senses of a word."""
    return senses[0].entry.place.startswith("common")


def is_only_slang(senses: list[ResolvedSense]) -> bool:
    """Tell whether the core lacks a word's plain sense: pardal is a bird before it is a radar."""
    marked = (not (RUDE | {"informal"}).isdisjoint(sense.entry.labels) for sense in senses)
    return not is_complete(senses) and all(marked)


class Listed:
    """What the core lists, as arrays with an item for each link of each sense."""

    def __init__(self, core: Core | None, ids: dict[str, int], vocabulary: Vocabulary) -> None:
        self.entries = resolve(core, ids) if core else {}
        _label(vocabulary, self.entries)
        size = len(vocabulary.words)
        self.complete, self.only_slang, self.only_name, self.group = np.zeros((4, size), bool)
        self.classes = np.zeros(size, np.uint8)
        groups = filter(vocabulary.spellings.__contains__, listed("groups.txt"))
        self.group[[vocabulary.spellings[form] for form in groups]] = True
        rows: list[tuple[int, ...]] = []
        for word, senses in self.entries.items():
            self.complete[word] = is_complete(senses)
            self.only_slang[word] = is_only_slang(senses) and word not in vocabulary.core_classes
            has_common_sense = any(sense.entry.lemma.islower() for sense in senses)
            self.only_name[word] = self.complete[word] and not has_common_sense
            for number, sense in enumerate(senses):
                self.classes[word] |= sense.pos
                labels, places = sense.entry.labels, Counter[int]()
                for relation, target, term in sense.links:
                    places[relation] += 1
                    rude = ("vulgar" in labels, sense.is_rude, not RUDE.isdisjoint(term.labels))
                    marked = not _MARKED.isdisjoint(labels)
                    link = word, relation, target, sense.pos & ~INTERJECTION
                    homonym = has_common_sense and not sense.entry.lemma.islower()
                    rows.append((*link, number, places[relation] - 1, homonym, marked, *rude))
        rows += [(*link, NOUN, 1, 0, 0, 0, 0, 0, 0) for link in self._heads(vocabulary)]
        columns = np.array(rows, np.int64).reshape(-1, 11).T
        self.word, self.relation, self.target, self.pos, self.sense, self.place = columns[:6]
        self.homonym = columns[6] > 0
        """Whether the sense is a name that is also a common word, as Peru is."""
        self.marked_sense, self.vulgar_sense, self.rude_sense, self.rude_term = columns[7:] > 0

    def _heads(self, vocabulary: Vocabulary) -> Iterator[tuple[int, int, int]]:
        """A hypernym that is a phrase with no entry is a kind of its head: meio de pagamento."""
        nouns = (sense for senses in self.entries.values() for sense in senses if sense.pos == NOUN)
        above = {
            link.target for sense in nouns for link in sense.links if link.relation == HYPERNYM
        }
        for word in sorted(above - self.entries.keys()):
            head = vocabulary.spellings.get(vocabulary.words[word].partition(" ")[0], word)
            if head != word and head in self.entries:
                yield word, HYPERNYM, head

    def ancestors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return pairs of a word and a word above it, by way of main senses."""
        above = {
            word: [link.target for link in senses[0].links if link.relation == HYPERNYM]
            for word, senses in self.entries.items()
        }
        upward, pairs = self.relation == HYPERNYM, []
        for word, target in zip(
            self.word[upward].tolist(), self.target[upward].tolist(), strict=True
        ):
            level = [target]
            for _ in range(_MOST_STEPS_UP):
                level = [higher for lower in level for higher in above.get(lower, ())]
                pairs += [(word, higher) for higher in level]
        lower, higher = np.array(pairs, np.int64).reshape(-1, 2).T
        return lower, higher

    def with_classes(self, network: Network) -> Network:
        """Return the network with the core's parts of speech added, as look-ups filter by them."""
        places = network.places(self.word, self.relation, self.target)
        classes = np.zeros(len(network.word), np.uint8)
        for ends in (places, network.mirror[places]):
            np.bitwise_or.at(classes, ends, self.pos.astype(np.uint8))
        main = (classes & -classes) << 4

        def widened(packed: np.ndarray) -> np.ndarray:
            kept = np.where(packed >> 4 & classes, packed, packed & 15 | main)
            return np.asarray(kept | classes)

        pos, own_pos = (np.where(classes, widened(p), p) for p in (network.pos, network.own_pos))
        return replace(network, pos=pos, own_pos=own_pos)


def core_source(core: Core, links: Listed) -> ParsedSource:
    """Return the core's relations, among the words of the vocabulary itself."""
    rows = attestations(links.word, links.relation, links.target, links.pos, links.pos)
    read = sum(map(len, core.senses.values())) + len(core.problems)
    return ParsedSource(
        [], rows, rows_read=read, skipped=+Counter({"malformed row": len(core.problems)})
    )
