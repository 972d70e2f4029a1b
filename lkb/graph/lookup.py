"""Ranked answers about one word, or two."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from lkb.graph.answers import Answers
from lkb.graph.graphs import ALL, Graph, Graphs
from lkb.graph.overlay import Overlay
from lkb.graph.variety import Variety, parse_variety
from lkb.graph.vocabulary import Vocabulary
from lkb.pos import NAMES, parse_pos
from lkb.records import Entry, Link, Related, maker
from lkb.relations import BY_CODE, parse_relations
from lkb.storage.database import Database
from lkb.storage.layout import FULL_CONFIDENCE, USER_BIT, Fact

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


_new_answer, _new_related, _new_link = maker(Answer), maker(Related), maker(Link)
_rounded = cache(partial(round, ndigits=3))


@cache
def pos_names(wanted: int) -> list[str | None]:
    """Name each packed value: the wanted part of speech if it is attested, else the main one."""
    return [NAMES.get(packed & wanted or packed >> 4) for packed in range(256)]


def fits_pos(packed: int, sources: int, wanted: int) -> bool:
    """The user's relations have no part of speech, so they pass every filter."""
    return bool(not wanted or packed & wanted or (not packed and sources & USER_BIT))


def _in_variety(answer: Answer, variety: Variety) -> Answer:
    confidence, code, word, fact, entry = answer
    if not fact.sources & USER_BIT:
        confidence *= variety.preference(word)
    return _new_answer((confidence, code, variety.spell(word), fact, entry))


class Lookup:
    def __init__(
        self, database: Database, overlay: Overlay, vocabulary: Vocabulary, graphs: Graphs
    ) -> None:
        self._database, self._overlay, self._graphs = database, overlay, graphs
        self._vocabulary, self._entries = vocabulary, vocabulary.entries
        self._answers = Answers(database, overlay)
        self._variety = cache(lambda name: Variety(database, name))
        self.words = lru_cache(_CACHED_WORD_LISTS)(self._words)
        self.related = lru_cache(_CACHED_RESULTS)(self._related)

    def speller(self, variety: str | None) -> Callable[[str], str]:
        name = parse_variety(variety)
        return self._variety(name).spell if name else str

    def readings(self, word: str, pos: int) -> tuple[Entry, ...]:
        """Prefer readings in the wanted class, but a noun too can have verbs for answers."""
        return self._entries(word, pos) or self._entries(word, 0)

    def facts(self, word: int, codes: frozenset[int] | None) -> Iterator[tuple[int, str, Fact]]:
        """Yield (relation, answer, fact) for a word's id."""
        return ((code, *answer) for code, row in self._answers.rows(word, codes) for answer in row)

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
        local, filtered = self._variety(name) if name else None, pos or graph is not ALL
        # Stored rows are best first, so with no filter the rest need not be read.
        best = None if local or filtered else limit
        answers: list[Answer] = []
        for place, entry in enumerate(entries):
            share = _SHARE_OF_NEXT_READING**place / FULL_CONFIDENCE
            for code, row in self._answers.rows(entry.id, codes, best):
                if filtered:
                    row = [
                        (word, fact)
                        for word, fact in row
                        if graph.holds(fact.votes, fact.sources)
                        and fits_pos(fact.pos, fact.sources, pos)
                    ]
                answers += [
                    _new_answer((fact.confidence * share, code, word, fact, entry))
                    for word, fact in row
                ]
        if local:
            answers = [_in_variety(answer, local) for answer in answers]
        answers.sort(key=itemgetter(0), reverse=True)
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
        spell, sources, names = self.speller(variety), self._graphs.source_names, pos_names(wanted)
        entries = self.readings(word, wanted)
        answers = self.ranked(entries, codes, wanted, chosen, variety, limit)
        if variety or len(entries) > 1:
            best: dict[tuple[int, str], Answer] = {}
            for answer in answers:
                best.setdefault(answer[1:3], answer)
            answers = list(best.values())
        return tuple(
            [
                _new_related(
                    (
                        answer,
                        BY_CODE[code].name,
                        names[fact.pos],
                        fact.votes,
                        sources(fact.sources),
                        _rounded(confidence),
                        spell(entry.word),
                    )
                )
                for confidence, code, answer, fact, entry in answers[:limit]
            ]
        )

    def _words(
        self, word: str, code: int, pos: str | None, graph: str, variety: str | None
    ) -> list[str]:
        if pos is None and graph == "all" and variety is None:
            entries = self._entries(word, 0)
            if len(entries) == 1 and entries[0].id not in self._overlay.changes:
                # With nothing to filter or merge, the stored row is the result.
                return self._database.answer_words(entries[0].id, code)
        wanted, chosen = parse_pos(pos), self._graphs.named(graph)
        found = self.ranked(self.readings(word, wanted), frozenset([code]), wanted, chosen, variety)
        return list(dict.fromkeys([answer.word for answer in found]))

    def link(self, a: str, code: int, b: str, fact: Fact, pos: int = 0) -> Link:
        _, sources, confidence, votes, pos_b, pos_a = fact
        names, attesting = pos_names(pos), self._graphs.source_names(sources)
        sure = confidence / FULL_CONFIDENCE
        return _new_link(
            (a, BY_CODE[code].name, b, names[pos_a], names[pos_b], votes, attesting, sure)
        )

    def chain(
        self, start: int, steps: Iterable[tuple[int, Fact]], pos: str | None, variety: str | None
    ) -> list[Link]:
        """Return a path as links, from the id of its first word and each (relation, fact)."""
        spell, words, wanted = self.speller(variety), self._vocabulary.words, parse_pos(pos)
        links, word = [], spell(words[start])
        for code, fact in steps:
            previous, word = word, spell(words[fact.target])
            links.append(self.link(previous, code, word, fact, wanted))
        return links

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
        entries = self.readings(a, wanted)
        joining = [self._answers.relations_to(entry.id, targets) for entry in entries]
        codes = frozenset(code for found in joining for code in found if not codes or code in codes)
        return [
            self.link(spell(answer.entry.word), answer.relation, answer.word, answer.fact, wanted)
            for answer in (self.ranked(entries, codes, wanted, chosen, variety) if codes else ())
            if answer.fact.target in targets
        ]
