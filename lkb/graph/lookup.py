"""Ranked answers about one word, or two."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

from lkb.graph.graphs import ALL, Graph, Graphs
from lkb.graph.overlay import Overlay
from lkb.graph.variety import Variety, parse_variety
from lkb.graph.vocabulary import Reading, Vocabulary, checked_word
from lkb.pos import NAMES, VERB, parse_pos
from lkb.records import Entry, Link, Related, maker
from lkb.relations import BY_CODE, HYPONYM, parse_relations
from lkb.storage.database import Database
from lkb.storage.layout import FULL_CONFIDENCE, USER_BIT, WITHHELD, Fact

# A form with several readings (casas: casa, casar) answers for each, the likelier ones first.
_SHARE_OF_NEXT_READING = 0.7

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


def distinct(answers: list[Answer]) -> list[Answer]:
    """Keep the first of each relation and word."""
    first: dict[tuple[int, str], Answer] = {}
    for answer in answers:
        first.setdefault(answer[1:3], answer)
    return list(first.values())


def _fits_form(fact: Fact, classes: int) -> bool:
    """A relation with no part of speech is more often a noun's than a verb's."""
    unknown = not fact.own_pos and (classes != VERB or fact.sources & USER_BIT)
    return bool(not classes or fact.own_pos >> 4 & classes or unknown)


class Lookup:
    def __init__(
        self, database: Database, overlay: Overlay, vocabulary: Vocabulary, graphs: Graphs
    ) -> None:
        self._database, self._overlay, self._graphs = database, overlay, graphs
        self._vocabulary, self._readings = vocabulary, vocabulary.readings
        self._varieties = cache(partial(Variety, database))

    def variety(self, name: str | None) -> Variety | None:
        return None if name is None else self._varieties(parse_variety(name))

    def speller(self, variety: str | None) -> Callable[[str], str]:
        local = self.variety(variety)
        return local.spell if local else str

    def readings(self, word: str, pos: int, every: bool) -> tuple[Reading, ...]:
        """Prefer readings in the wanted class, but a noun too can have verbs for answers.

        `every` adds the word as a source writes it, even where that is taken for a slip.
        """
        found = self._readings(word, pos) or self._readings(word, 0)
        if not every:
            return found
        form, known = checked_word(word), {entry for entry, _ in found}
        entries = self._vocabulary.entries(word, 0)
        return (*found, *((e, 0) for e in entries if e.word == form and e not in known))

    def ranked(
        self,
        readings: tuple[Reading, ...],
        codes: frozenset[int] | None,
        pos: int,
        graph: Graph,
        variety: str | None,
        doubtful: bool,
        limit: int | None = None,
    ) -> list[Answer]:
        """A named graph is itself a filter, so it keeps its doubtful answers, less the slurs."""
        local, every = self.variety(variety), doubtful or graph is not ALL
        answers: list[Answer] = []
        for place, (entry, classes) in enumerate(readings):
            share = _SHARE_OF_NEXT_READING**place / FULL_CONFIDENCE
            filtered = pos or classes or graph is not ALL
            # Stored rows are best first, so with no filter the rest need not be read.
            best = None if local or filtered else limit
            for code, row in self._overlay.answers(entry.id, codes, every, best):
                if filtered:
                    row = [
                        (word, fact)
                        for word, fact in row
                        if graph.holds(fact.votes, fact.sources)
                        and fits_pos(fact.pos, fact.sources, pos)
                        and _fits_form(fact, classes)
                        and (doubtful or graph is ALL or fact.confidence > WITHHELD)
                    ]
                answers += [
                    _new_answer((fact.confidence * share, code, word, fact, entry))
                    for word, fact in row
                ]
        if len(readings) > 1:  # Casas is no answer to casas, though casa is one to casar.
            own = {entry.id for entry, _ in readings}
            answers = [a for a in answers if a.fact.target not in own or a.relation > HYPONYM]
        if local:
            answers = [_in_variety(answer, local) for answer in answers]
        answers.sort(key=itemgetter(0), reverse=True)
        return answers

    def records(self, answers: list[Answer], pos: int, variety: str | None) -> list[Related]:
        spell, sources, names = self.speller(variety), self._graphs.source_names, pos_names(pos)
        return [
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
            for confidence, code, answer, fact, entry in answers
        ]

    def related(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        doubtful: bool,
        limit: int | None,
    ) -> list[Related]:
        wanted, codes, chosen = parse_pos(pos), parse_relations(relation), self._graphs.named(graph)
        readings = self.readings(word, wanted, doubtful or chosen is not ALL)
        # Merging readings drops some answers, so more than `limit` of each may be needed.
        best = limit if len(readings) == 1 else None
        answers = self.ranked(readings, codes, wanted, chosen, None, doubtful, best)
        return self.records((distinct(answers) if best is None else answers)[:limit], wanted, None)

    def words(self, word: str, code: int, pos: str | None, graph: str, doubtful: bool) -> list[str]:
        if pos is None and graph == "all" and not doubtful:
            readings = self._readings(word, 0)
            if len(readings) == 1 and not readings[0][1]:
                number = readings[0][0].id
                if not (self._overlay.has_edits and self._overlay.changes_to(number)):
                    # With nothing to filter or merge, the stored row is the result.
                    return self._database.answer_words(number, code)
        wanted, chosen = parse_pos(pos), self._graphs.named(graph)
        readings = self.readings(word, wanted, doubtful or chosen is not ALL)
        found = self.ranked(readings, frozenset([code]), wanted, chosen, None, doubtful)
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
        targets = {entry.id for entry, _ in self.readings(b, wanted, True)}
        readings, spell = self.readings(a, wanted, True), self.speller(variety)
        links = []
        for reading in readings:
            joining = self._overlay.relations_to(reading[0].id, targets)
            if found := frozenset(joining & codes if codes else joining):
                links += [
                    self.link(spell(entry.word), code, word.lower(), fact, wanted)
                    for _, code, word, fact, entry in self.ranked(
                        (reading,), found, wanted, chosen, variety, True
                    )
                    if fact.target in targets
                ]
        return links
