"""The rows of the table of senses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from lkb.builder.core import Link, ResolvedSense
from lkb.builder.senses.context import ranks
from lkb.builder.senses.hierarchy import Parent
from lkb.builder.senses.inventory import Inventory
from lkb.morphology import lists
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.sources.core import RUDE, VARIETIES
from lkb.storage.database import Tables
from lkb.storage.layout import (
    FULL_CONFIDENCE,
    LABELS,
    PARENT,
    SENSE_ANSWER,
    WORD_SEPARATOR,
    answers_id,
    sense_id,
)

_MEMBERS, _HYPERNYMS = 12, 3
# A source's synonym joins a core sense only if it is this likely to be right and to belong there.
_SURE_MEMBER = 0.72
_SURE_NAME = 800
_FIRST_CORE_SENSE, _PER_CORE_SENSE, _LEAST_CORE_SENSE = 990, 20, 800
_MOST_FOR_AN_INDUCED_SENSE = 0.9
_USAGE = VARIETIES | RUDE | {"informal", "formal", "dated"}


def _joined(words: Iterable[str]) -> str | None:
    return WORD_SEPARATOR.join(words) or None


def _usage_labels(bits: int) -> tuple[str, ...]:
    names = {"pt-PT": "pt-PT", "pt-BR": "pt-BR", "archaic": "dated", "obscene": "vulgar"}
    bits &= ~LABELS["obscene"] if bits & LABELS["delicate"] else bits
    return tuple(name for label, name in names.items() if bits & LABELS[label])


class SenseRows:
    def __init__(
        self, inventory: Inventory, parents: dict[int, list[Parent]], tables: Tables
    ) -> None:
        self._inventory, self._parents, senses = inventory, parents, inventory.senses
        self._words, self._pos = senses.word.tolist(), senses.pos.tolist()
        self._ids = sense_id(senses.word, ranks(senses.word) + 1).tolist()
        self._core_bit, self._wordnet_bit = map(tables.source_bit, ("core", "wordnet-3.0"))
        self._glosses = tables.glosses()
        self._labels: list[int] = inventory.context.columns.labels.tolist()
        self._is_only_core = (inventory.context.columns.votes == 0).tolist()
        self._usage = [_usage_labels(bits) for bits in range(256)]
        self._texts: list[str] = inventory.context.words.copy()
        # By (word, a word that lists it as a synonym): that core sense, and its link.
        self._listed_by: dict[tuple[int, int], tuple[ResolvedSense, Link]] = {}
        lower_case: set[int] = set()
        for number, sense in inventory.core.items():
            uses = [(link.target, link.term.word) for link in sense.links]
            for word, text in [(self._words[number], sense.entry.lemma), *uses]:
                if text == text.lower():
                    lower_case.add(word)
                else:
                    self._texts[word] = text
            for link in sense.links:
                if link.relation == SYNONYM:
                    self._listed_by.setdefault((link.target, self._words[number]), (sense, link))
        for word in lower_case:
            self._texts[word] = inventory.context.words[word]
        self._gather_edges()
        self._synset_sources = np.zeros(len(inventory.offsets), np.int64)
        _, synset, _, source = inventory.wordnet.members.T
        np.bitwise_or.at(self._synset_sources, synset, 1 << source)

    def _gather_edges(self) -> None:
        """Sort the attached relations by sense. A hyponym goes with its parent sense."""
        edges, size = self._inventory.context.edges, len(self._words)
        sense, chance = self._inventory.edge_sense.copy(), self._inventory.edge_chance
        below = {
            parent.word << 28 | self._words[lower]: parent.sense
            for lower, parents in reversed(self._parents.items())
            for parent in parents
            if parent.sense >= 0 and parent.relation == HYPERNYM
        }
        kinds = np.flatnonzero(edges.relation == HYPONYM)
        keys = (edges.word[kinds].astype(np.int64) << 28 | edges.target[kinds]).tolist()
        sense[kinds] = list(map(below.get, keys, sense[kinds].tolist()))

        order = np.flatnonzero(sense >= 0)
        order = order[np.argsort(sense[order], kind="stable")]
        edges, sense, chance = edges.at(order), sense[order], chance[order]
        self._starts = (sense.searchsorted(np.arange(size + 1)) * SENSE_ANSWER.size).tolist()
        self._answers = answers_id(edges.target.astype("<u4"), edges.relation).tobytes()
        defining = np.isin(edges.relation, (SYNONYM, HYPERNYM))
        sources = np.zeros(size, np.uint32)
        np.bitwise_or.at(sources, sense[defining], edges.sources[defining])
        self._sources = sources.tolist()

        in_core = np.isin(sense, list(self._inventory.core))
        is_sure = ~in_core | (chance * edges.confidence >= _SURE_MEMBER * FULL_CONFIDENCE)
        self._related: dict[int, dict[int, list[int]]] = {}
        for relation in (SYNONYM, ANTONYM):
            places = np.flatnonzero((edges.relation == relation) & is_sure)
            places = places[ranks(sense[places]) < _MEMBERS]
            found = self._related[relation] = defaultdict(list)
            for number, target in zip(
                sense[places].tolist(), edges.target[places].tolist(), strict=True
            ):
                found[number].append(target)
        close = (
            (edges.relation == SYNONYM)
            & (edges.confidence >= _SURE_NAME)
            & (chance >= _SURE_MEMBER)
        )
        self._names = np.bincount(sense[close], minlength=size).clip(max=2).tolist()

    def _lemma(self, number: int) -> str:
        """A name's capital is not for the senses that only the sources give its word."""
        word = self._words[number]
        if sense := self._inventory.core.get(number):
            return str(sense.entry.lemma)
        has_entry = self._labels[word] & LABELS["core"]
        return str((self._inventory.context.words if has_entry else self._texts)[word])

    def _hypernyms(self, number: int, synonyms: Iterable[int]) -> str | None:
        """Return the nearest words above a sense, by the way that a chain takes."""
        found, own = list[str](), {self._words[number], *synonyms}
        words = self._inventory.context.words
        for _ in range(2 * _HYPERNYMS):
            if not (parents := self._parents.get(number)) or len(found) == _HYPERNYMS:
                break
            word, number, _, _, relation = parents[0]
            if relation == HYPERNYM and word not in own:
                found.append(self._lemma(number) if number >= 0 else words[word])
            own.add(word)
        return _joined(found)

    def _word_labels(self, word: int, other: int) -> tuple[str, ...]:
        if listing := self._listed_by.get((word, other)):
            return tuple(label for label in listing[0].entry.labels if label in _USAGE)
        return self._usage[self._labels[other]]

    def _row(
        self,
        number: int,
        links: list[Link],
        described: tuple[Any, ...],
    ) -> tuple[Any, ...]:
        """`links` are those that the core lists for the sense. The sources' follow them."""
        word, texts = self._words[number], self._texts
        definition, source, offset, confidence, example, labels, gender = described
        shown: list[dict[int, str]] = [{}, {}]
        restricted, listed = [], {link.target for link in links}
        for terms, relation in zip(shown, (SYNONYM, ANTONYM), strict=True):
            for code, target, term in links:
                if code == relation:
                    terms[target] = term.word
                    if term.labels:
                        restricted.append(WORD_SEPARATOR.join([term.word, *term.labels]))
            for target in self._related[relation].get(number, ()):
                if target not in listed:
                    is_name = (word, target) in self._listed_by or self._is_only_core[target]
                    terms[target] = (texts if is_name else self._inventory.context.words)[target]
                    if self._labels[target] and (marks := self._word_labels(word, target)):
                        restricted.append(WORD_SEPARATOR.join([terms[target], *marks]))
        names = sum(link.relation == SYNONYM for link in links) if example else self._names[number]

        synsets = self._inventory.synsets.get(number, ())
        offsets = [offset] if offset else []
        sources = self._sources[number] | (0 if source is None else 1 << source)
        for synset in synsets:
            offsets.append(self._inventory.offsets[synset])
            sources |= int(self._synset_sources[synset])
        if definition is None and offsets and (definition := self._glosses.get(offsets[0])):
            source = self._wordnet_bit.bit_length() - 1
        parents = [
            PARENT.pack(
                sense_id(above, 0) if sense < 0 else self._ids[sense],
                bits,
                int(sure * FULL_CONFIDENCE),
                relation,
            )
            for above, sense, bits, sure, relation in self._parents.get(number, ())
        ]
        answers = self._answers[self._starts[number] : self._starts[number + 1]]
        for link in links:
            answers += SENSE_ANSWER.pack(answers_id(link.target, link.relation))
        return (
            self._ids[number],
            self._pos[number],
            WORD_SEPARATOR.join([self._lemma(number), *shown[0].values()]),
            1 + min(names, len(shown[0])),
            self._hypernyms(number, shown[0]) if parents else None,
            definition,
            source,
            _joined(dict.fromkeys(offsets)),
            sources,
            confidence,
            example,
            _joined(labels),
            gender,
            _joined(shown[1].values()),
            "\n".join(restricted) or None,
            b"".join(parents),
            answers,
        )

    def _core_row(self, number: int, sense: ResolvedSense, group: bool) -> tuple[Any, ...]:
        entry, rank = sense.entry, (self._ids[number] & 255) - 1
        confidence = max(_FIRST_CORE_SENSE - _PER_CORE_SENSE * rank, _LEAST_CORE_SENSE)
        links = [
            link for link in sense.links if (not group if sense.is_rude else self._is_polite(link))
        ]
        source = self._core_bit.bit_length() - 1
        described = entry.definition, source, entry.offset, confidence, entry.example or None
        return self._row(number, links, (*described, entry.labels, entry.gender))

    def _is_polite(self, link: Link) -> bool:
        return RUDE.isdisjoint([*link.term.labels, *self._usage[self._labels[link.target]]])

    def _induced_row(self, number: int, weight: float) -> tuple[Any, ...]:
        word, line = self._words[number], self._inventory.definitions.get(number)
        labels = self._usage[self._labels[word]]
        definition, source = (line.text, line.source) if line else (None, None)
        # A word that a core sense lists as a synonym has that sense, and so its definition.
        if self._labels[word] & LABELS["listed"]:
            synonyms = self._related[SYNONYM].get(number, ())
            for sense, link in filter(None, (self._listed_by.get((word, s)) for s in synonyms)):
                definition, source = sense.entry.definition, self._core_bit.bit_length() - 1
                inherited = [label for label in sense.entry.labels if label not in _USAGE - RUDE]
                labels = (
                    *link.term.labels,
                    *(x for x in inherited if x not in ("acronym", "plural")),
                )
                break
        confidence = round(FULL_CONFIDENCE * _MOST_FOR_AN_INDUCED_SENSE * weight / (weight + 0.5))
        described = definition, source, None, max(confidence, 1), None, dict.fromkeys(labels), None
        return self._row(number, [], described)

    def all(self) -> Iterator[tuple[Any, ...]]:
        groups, words = lists.listed("groups.txt"), self._inventory.context.words
        for number, weight in enumerate(self._inventory.weight.tolist()):
            if sense := self._inventory.core.get(number):
                yield self._core_row(number, sense, words[self._words[number]] in groups)
            else:
                yield self._induced_row(number, weight)
