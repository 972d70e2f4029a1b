"""Ranked answers about one word, or two."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from lkb.pos import NAMES, parse_pos
from lkb.query.graphs import ALL, Graph, Graphs
from lkb.query.overlay import Overlay, endorsed
from lkb.query.variety import Variety, parse_variety
from lkb.query.vocabulary import Vocabulary
from lkb.records import Entry, Link, Related
from lkb.relations import BY_CODE, parse_relations
from lkb.storage.database import Database
from lkb.storage.layout import ANSWER_SEPARATOR, FACT, FULL_CONFIDENCE, USER_BIT, Fact

# A form with several readings (casas: casa, casar) answers for each, the likelier ones first.
_SHARE_OF_NEXT_READING = 0.7
_CACHED_WORD_LISTS = 1 << 14
_CACHED_RESULTS = 1 << 10

RelationNames = str | tuple[str, ...] | None


class Answer(NamedTuple):
    confidence: float
    relation: int
    word: str
    fact: Fact
    entry: Entry


def pos_name(packed: int, wanted: int = 0) -> str | None:
    """Name the wanted part of speech if it is among the attested ones, else the main one."""
    return NAMES.get(packed & wanted or packed >> 4)


def fits_pos(packed: int, sources: int, wanted: int) -> bool:
    """The user's relations have no part of speech, so they pass every filter."""
    return bool(not wanted or packed & wanted or (not packed and sources & USER_BIT))


class Lookup:
    def __init__(
        self, database: Database, overlay: Overlay, vocabulary: Vocabulary, graphs: Graphs
    ) -> None:
        self._database, self._overlay, self._graphs = database, overlay, graphs
        self._entries = vocabulary.entries
        self._variety = cache(lambda name: Variety(database, name))
        self.words = lru_cache(_CACHED_WORD_LISTS)(self._words)
        self.related = lru_cache(_CACHED_RESULTS)(self._related)

    def speller(self, variety: str | None) -> Callable[[str], str]:
        name = parse_variety(variety)
        return self._variety(name).spell if name else str

    def readings(self, word: str, pos: int) -> tuple[Entry, ...]:
        """Prefer readings in the wanted class, but a noun too can have verbs for answers."""
        return self._entries(word, pos) or self._entries(word, 0)

    def facts(
        self, word: int, codes: frozenset[int] | None, best: int | None = None
    ) -> Iterator[tuple[int, str, Fact]]:
        """Yield (relation, answer, fact) for a word's id, with the user's edits applied.

        With `best`, what cannot be among that many best of its relation may be left out.
        """
        changes = dict(self._overlay.changes.get(word, {}))
        only = next(iter(codes)) if codes and len(codes) == 1 else None
        for code, words, packed in self._database.answers(word, only):
            if codes is not None and code not in codes:
                continue
            if best is not None and word not in self._overlay.changes:
                packed = packed[: best * FACT.size]
            facts = map(Fact._make, FACT.iter_unpack(packed))
            for answer, fact in zip(words.split(ANSWER_SEPARATOR), facts, strict=False):
                if not changes or (code, fact.target) not in changes:
                    yield code, answer, fact
                elif changes.pop((code, fact.target)):
                    yield code, answer, endorsed(fact)
        for (code, target), added in changes.items():
            if added and (codes is None or code in codes):
                yield code, added, endorsed(Fact(target, 0, 0, 0, 0, 0))

    def ranked(
        self,
        entries: tuple[Entry, ...],
        codes: frozenset[int] | None,
        pos: int,
        graph: Graph,
        variety: str | None,
        limit: int | None = None,
    ) -> list[Answer]:
        name = parse_variety(variety)
        local = self._variety(name) if name else None
        # Stored rows are best first, so with no filter the rest need not be read.
        best = None if local or pos or graph is not ALL else limit
        answers = []
        for place, entry in enumerate(entries):
            share = _SHARE_OF_NEXT_READING**place / FULL_CONFIDENCE
            for code, word, fact in self.facts(entry.id, codes, best):
                if graph.holds(fact.votes, fact.sources) and fits_pos(fact.pos, fact.sources, pos):
                    confidence = fact.confidence * share
                    if local and not fact.sources & USER_BIT:
                        confidence *= local.preference(word)
                    spelled = local.spell(word) if local else word
                    answers.append(Answer(confidence, code, spelled, fact, entry))
        answers.sort(key=lambda answer: -answer.confidence)
        return answers

    def _related(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
        limit: int | None,
    ) -> tuple[Related, ...]:
        wanted, codes, chosen = parse_pos(pos), parse_relations(relation), self._graphs.named(graph)
        spell = self.speller(variety)
        found: dict[tuple[str, int], Related] = {}
        answers = self.ranked(self.readings(word, wanted), codes, wanted, chosen, variety, limit)
        for confidence, code, answer, fact, entry in answers:
            if len(found) == limit:
                break
            if (answer, code) not in found:
                found[answer, code] = Related(
                    answer,
                    BY_CODE[code].name,
                    pos_name(fact.pos, wanted),
                    fact.votes,
                    self._graphs.source_names(fact.sources),
                    round(confidence, 3),
                    spell(entry.word),
                )
        return tuple(found.values())

    def _words(
        self, word: str, code: int, pos: str | None, graph: str, variety: str | None
    ) -> list[str]:
        if pos is None and graph == "all" and variety is None:
            entries = self._entries(word, 0)
            if len(entries) == 1 and entries[0].id not in self._overlay.changes:
                # With nothing to filter or merge, the stored row is the result.
                stored = self._database.answers(entries[0].id, code)
                return stored[0][1].split(ANSWER_SEPARATOR) if stored else []
        found = self._related(word, BY_CODE[code].name, pos, graph, variety, None)
        return [related.word for related in found]

    def link(self, a: str, code: int, b: str, fact: Fact, pos: int = 0) -> Link:
        return Link(
            a,
            BY_CODE[code].name,
            b,
            pos_name(fact.own_pos, pos),
            pos_name(fact.pos, pos),
            fact.votes,
            self._graphs.source_names(fact.sources),
            fact.confidence / FULL_CONFIDENCE,
        )

    def between(
        self,
        a: str,
        b: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
    ) -> list[Link]:
        wanted, codes, chosen = parse_pos(pos), parse_relations(relation), self._graphs.named(graph)
        targets, spell = {entry.id for entry in self.readings(b, wanted)}, self.speller(variety)
        return [
            self.link(spell(answer.entry.word), answer.relation, answer.word, answer.fact, wanted)
            for answer in self.ranked(self.readings(a, wanted), codes, wanted, chosen, variety)
            if answer.fact.target in targets
        ]
