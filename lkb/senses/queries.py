"""Questions about senses, from the text that was typed to the records that answer them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from lkb.errors import InputError
from lkb.graph.graphs import ALL
from lkb.graph.lookup import Answer, RelationNames, distinct
from lkb.graph.variety import Variety
from lkb.graph.vocabulary import checked_word
from lkb.pos import NAMES, parse_pos
from lkb.records import Related, maker
from lkb.relations import BY_CODE, SYNONYM, parse_relations
from lkb.senses.hierarchy import MEASURES, Ancestor, Hierarchy, Node, Taxonomy, is_in_use
from lkb.senses.inventory import CACHED_WORDS, Inventory, split
from lkb.senses.records import Chain, CommonHypernym, Sense, SenseChoice, Step
from lkb.storage.layout import (
    FULL_CONFIDENCE,
    INTERJECTION,
    LIKELY,
    USER_BIT,
    WITHHELD,
    WORD_SEPARATOR,
    StoredSense,
    answers_id,
)

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

SenseChoices = tuple[SenseChoice, SenseChoice]
Numbered = list[tuple[int, StoredSense]]

_POS_NAMES = NAMES | {INTERJECTION: "interjection"}
_OFFSET = re.compile(r"[0-9]{8}-[nvar]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ENGLISH = "wordnet-3.0"
_CLOSE_MEMBERS = 3
_CACHED_RESULTS = 1 << 12
# What an answer keeps of its confidence when only a sense that was not meant has it.
_SHARE_OF_ANOTHER_SENSE = 0.5
_new_sense, _new_chain = maker(Sense), maker(Chain)


def _has(sense: StoredSense, label: str) -> bool:
    return bool(sense.labels) and label in split(sense.labels)


def _labelled(sense: StoredSense) -> dict[str, tuple[str, ...]]:
    rows = map(split, sense.word_labels.split("\n") if sense.word_labels else ())
    return {word: tuple(labels) for word, *labels in rows}


def _is_foreign(sense: StoredSense, variety: Variety | None) -> bool:
    return variety is not None and _has(sense, variety.other) and not _has(sense, variety.name)


def _name(node: Node, variety: Variety | None) -> str:
    return variety.spell(max(node.names, key=variety.preference)) if variety else node.names[0]


def _names(way: list[Ancestor], variety: Variety | None) -> list[str]:
    """Name each step. The first keeps the word that was asked about."""
    if not variety:
        return [step.node.names[0] for step in way]
    return [variety.spell(way[0].node.names[0]), *(_name(step.node, variety) for step in way[1:])]


class _Senses:
    """The work behind `SenseQueries`, which caches it."""

    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._graphs = snapshot.lookup, snapshot.graphs
        self._readings = snapshot.vocabulary.readings
        self._source_names = {source.id: source.name for source in snapshot.database.sources}
        self._inventory = Inventory(snapshot)
        self._hierarchy = Hierarchy(self._inventory)
        self._places = lru_cache(CACHED_WORDS)(Taxonomy(snapshot.database, self._hierarchy).places)

    # Which senses a query is about

    def _numbered(
        self, word: str, pos: str | None, variety: Variety | None, choice: SenseChoice = None
    ) -> Numbered:
        """Return the chosen senses with their numbers. An unknown word has none."""
        wanted = parse_pos(pos)
        readings = self._readings(word, wanted)
        senses = [
            sense
            for entry, classes in readings
            for sense in self._inventory.senses(entry.id)
            if not classes or sense.pos & classes or not sense.pos
        ]
        if variety or word[:1].isupper():
            senses.sort(key=lambda s: (_is_foreign(s, variety), not _is_named(s, word)))
        numbered = list(enumerate(senses, 1))
        if wanted:
            numbered = [(number, sense) for number, sense in numbered if sense.pos in (wanted, 0)]
        if choice is None or not readings:
            return numbered
        if chosen := self._choose(numbered, checked_word(str(choice))):
            return chosen[:1]
        kind = f"{NAMES[wanted]} sense" if wanted else "sense"
        raise InputError(
            f"{word!r} has no {kind} {choice!r}; "
            "give a number, an offset or a word that `lkb senses` lists"
        )

    def _choose(self, numbered: Numbered, text: str) -> Numbered:
        if text.isdecimal():
            return [pair for pair in numbered if pair[0] == int(text)]
        if _OFFSET.fullmatch(text):
            return [pair for pair in numbered if text in split(pair[1].offsets)]
        entries = [entry for entry, _ in self._readings(text, 0)]
        hints, ids = {text, *(entry.word for entry in entries)}, {entry.id for entry in entries}
        close = {
            name
            for word in ids
            for sense in self._inventory.senses(word)[:1]
            for name in self._hierarchy.node(sense.id).names
        }

        def signs(sense: StoredSense) -> tuple[bool, ...]:
            own = split(sense.members)[1:] + split(sense.hypernyms) + split(sense.labels)
            defining = set(_WORD.findall((sense.definition or "").lower()))
            defining |= {word.removesuffix("s") for word in defining}
            above = {n for step in self._hierarchy.ancestors(sense.id) for n in step.node.names}
            return (
                not hints.isdisjoint(word.lower() for word in own),
                not hints.isdisjoint(defining | above),
                any(key >> 8 in ids for key in self._inventory.answers(sense.id)),
                not close.isdisjoint(defining | above),
            )

        found = [(signs(sense), number, sense) for number, sense in numbered]
        found.sort(key=lambda item: [*item[0], True].index(True))
        return [(number, sense) for evidence, number, sense in found if any(evidence)]

    def _in_use(self, numbered: Numbered) -> Numbered:
        first: dict[int, StoredSense] = {}
        return [(n, s) for n, s in numbered if is_in_use(s, first.setdefault(s.id >> 8, s))]

    def _share(self, sense: StoredSense) -> float:
        """Return a sense's confidence beside that of its word's first sense."""
        return min(1.0, sense.confidence / self._inventory.senses(sense.id >> 8)[0].confidence)

    # Senses and their relations

    def _record(self, number: int, stored: StoredSense, variety: Variety | None) -> Sense:
        members, hypernyms = stored.members.split(WORD_SEPARATOR), split(stored.hypernyms)
        source = (
            None
            if stored.definition_source is None
            else self._source_names[stored.definition_source]
        )
        attributes: dict[str, Any] = {}
        if source:
            attributes["definition_language"] = "en" if source == _ENGLISH else "pt"
        if stored.example or stored.labels or stored.antonyms or stored.word_labels:
            attributes["word_labels"] = _labelled(stored)
            attributes["labels"] = tuple(split(stored.labels))
            attributes["antonyms"] = tuple(split(stored.antonyms))
        attributes["example"], attributes["gender"] = stored.example, stored.gender
        if variety:
            labels, spell = attributes.get("word_labels", {}), variety.spell

            def local(words: list[str]) -> list[str]:
                words.sort(
                    key=lambda w: (variety.other in labels.get(w, ()), -variety.preference(w))
                )
                return list(dict.fromkeys(map(spell, words)))

            members = list(dict.fromkeys([spell(members[0]), *local(members[1:])]))
            hypernyms = list(dict.fromkeys(map(spell, hypernyms)))
            attributes["antonyms"] = tuple(local(split(stored.antonyms)))
            attributes["word_labels"] = {spell(word): marks for word, marks in labels.items()}
        sense = _new_sense(
            (
                number,
                members[0],
                _POS_NAMES.get(stored.pos),
                tuple(members),
                tuple(hypernyms),
                stored.definition,
                source,
                tuple(split(stored.offsets)),
                self._graphs.source_names(stored.sources),
                stored.confidence / FULL_CONFIDENCE,
            )
        )
        sense.__dict__ = attributes
        return sense

    def senses(self, word: str, pos: str | None, variety: str | None) -> list[Sense]:
        local = self._lookup.variety(variety)
        return [self._record(n, sense, local) for n, sense in self._numbered(word, pos, local)]

    def _of_sense(self, sense: StoredSense, answers: list[Answer]) -> list[Answer]:
        keys, word = self._inventory.answers(sense.id), sense.id >> 8
        return [a for a in answers if a[4].id == word and answers_id(a[3].target, a[1]) in keys]

    def _in_sense_order(
        self, sense: StoredSense, answers: list[Answer], variety: Variety | None
    ) -> list[Answer]:
        """A word that several core senses share takes the place that this one gives it."""
        found = self._of_sense(sense, answers)
        if not sense.example:
            return found
        record = self._record(0, sense, variety)
        listed = record.members + record.antonyms + record.hypernyms[:1]
        return _in_order(found, {text.lower(): place for place, text in enumerate(listed)})

    def _of_names(self, names: list[StoredSense], every: list[Answer]) -> list[Answer]:
        """Return the answers of a name that the same word in lower case hides."""
        return [
            answer._replace(confidence=sense.confidence / FULL_CONFIDENCE)
            for sense in names
            for answer in self._of_sense(sense, every)
            if WITHHELD < answer.fact.confidence < LIKELY
        ]

    def _favoured(self, word: str, answers: list[Answer], variety: Variety | None) -> list[Answer]:
        """Demote the answers that only another variety's senses have, or only a name's homonyms.

        A false friend, which has a sense of its own in this variety, loses them.
        """
        senses = [sense for _, sense in self._numbered(word, None, variety)]
        meant = [sense for sense in senses if not _is_foreign(sense, variety)]
        meant = [sense for sense in meant if _is_named(sense, word)] or meant
        if variety:
            marked = (row for sense in senses for row in _labelled(sense).items())
            foreign = {variety.spell(text) for text, labels in marked if variety.other in labels}
            answers = [
                a._replace(confidence=a.confidence * _SHARE_OF_ANOTHER_SENSE)
                if a.word in foreign
                and variety.preference(a.word) == 1
                and a.fact.sources < USER_BIT
                else a
                for a in answers
            ]
        if len(meant) in (0, len(senses)):
            return sorted(answers, key=itemgetter(0), reverse=True)
        is_false_friend = variety is not None and any(_has(s, variety.name) for s in meant)
        share = 0 if is_false_friend else _SHARE_OF_ANOTHER_SENSE
        theirs = {a[1:3] for sense in senses for a in self._of_sense(sense, answers)}
        theirs -= {a[1:3] for sense in meant for a in self._of_sense(sense, answers)}
        answers = [
            a._replace(confidence=a.confidence * share)
            if a[1:3] in theirs and not a.fact.sources & USER_BIT
            else a
            for a in answers
        ]
        return sorted(filter(itemgetter(0), answers), key=itemgetter(0), reverse=True)

    def _ranked(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
        doubtful: bool,
    ) -> list[Answer]:
        wanted, codes, chosen = parse_pos(pos), parse_relations(relation), self._graphs.named(graph)
        readings = self._lookup.readings(word, wanted, doubtful or chosen is not ALL)
        answers = self._lookup.ranked(readings, codes, wanted, chosen, variety, doubtful)
        own = {self._lookup.speller(variety)(entry.word) for entry, _ in readings}
        return [answer for answer in answers if answer.word not in own] if variety else answers

    def related(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
        sense: SenseChoice,
        doubtful: bool,
    ) -> list[Related]:
        local = self._lookup.variety(variety)
        # A sense's own words stand even where the word as a whole hides them.
        answers = self._ranked(word, relation, pos, graph, variety, doubtful or sense is not None)
        if sense is not None:
            chosen = self._numbered(word, pos, local, sense)
            answers = [
                a for _, stored in chosen for a in self._in_sense_order(stored, answers, local)
            ]
        elif not doubtful:
            numbered = self._numbered(word, pos, local)
            if names := [stored for _, stored in numbered if _is_named(stored, word)]:
                every = self._ranked(word, relation, pos, graph, variety, True)
                answers = self._of_names(names, every) + answers
            answers = self._favoured(word, answers, local)
        return self._lookup.records(distinct(answers), parse_pos(pos), variety)

    def grouped(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
        doubtful: bool,
    ) -> list[tuple[Sense | None, list[Related]]]:
        local, query = self._lookup.variety(variety), (word, relation, pos, graph, variety)
        every = self._ranked(*query, True)
        rest = every if doubtful else self._ranked(*query, False)
        groups: list[tuple[Sense | None, list[Answer]]] = []
        for number, stored in self._numbered(word, pos, local):
            own = self._in_sense_order(stored, every, local)
            if not doubtful:
                own = [answer for answer in own if answer.fact.confidence > WITHHELD]
            groups.append((self._record(number, stored, local), own))
        placed = {answer[1:3] for _, answers in groups for answer in answers}
        if rest := [answer for answer in rest if answer[1:3] not in placed]:
            groups.append((None, rest))
        records, wanted = self._lookup.records, parse_pos(pos)
        return [(sense, records(distinct(answers), wanted, variety)) for sense, answers in groups]

    # The hierarchy

    def chains(
        self, word: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Chain]:
        local, chains = self._lookup.variety(variety), []
        for number, stored in self._numbered(word, pos, local, sense):
            if stored.parents and (way := self._hierarchy.chain(stored.id))[-1].steps:
                steps = dict(zip(_names(way, local), [s.node.offset for s in way], strict=True))
                confidence = round(self._share(stored) * way[-1].confidence, 3)
                chains.append(_new_chain((number, (*steps,), (*steps.values(),), confidence)))
        return chains

    def _mainly_means(self, word: str, lemma: str) -> bool:
        """A synonym stands for a hypernym only in its main sense: not every objeto is a peça."""
        entries = (entry for entry, _ in self._readings(word, 0))
        senses = [sense for entry in entries for sense in self._inventory.senses(entry.id)]
        main = senses[:1] + [sense for sense in senses if sense.sources & USER_BIT]
        return not main or any(lemma in split(sense.members)[:_CLOSE_MEMBERS] for sense in main)

    def _reach(self, sense: StoredSense, goals: set[str], climb: bool) -> Ancestor | None:
        may_reach = self._hierarchy.may_reach(sense.id, goals)
        for step in self._hierarchy.ancestors(sense.id) if may_reach else ():
            if step.steps > 1 and not climb:
                break
            lemma, *others = step.node.names
            if lemma in goals or any(
                not step.steps or self._mainly_means(name, lemma)
                for name in goals.intersection(others)
            ):
                return step
        return None

    def is_a(
        self, a: str, b: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Step]:
        local, words = self._lookup.variety(variety), self._readings(b, parse_pos(pos))
        goals = {form for e, _ in words for form in (e.word, e.word.title(), e.word.upper())}
        numbered = self._numbered(a, pos, local, sense)
        in_use, best = self._in_use(numbered), None
        for pair in numbered:
            if step := self._reach(pair[1], goals, pair in in_use):
                found = self._share(pair[1]) * step.confidence, self._share(pair[1]), step
                best = max(best or found, found, key=itemgetter(0))
        return list(self._steps(best[2], best[1], goals, local)) if best else []

    def _steps(
        self, top: Ancestor, share: float, goals: set[str], variety: Variety | None
    ) -> Iterator[Step]:
        way, spell = top.way(), variety.spell if variety else str
        goal = spell(next(name for name in top.node.names if name in goals))
        named = list(zip(_names(way, variety), way, strict=True))
        # The link leads to one word of the sense, and the goal may be another.
        if named[-1][0] != goal or len(named) == 1:
            sense = self._inventory.senses(top.node.id >> 8)[(top.node.id & 255) - 1]
            named.append((goal, top._replace(relation=SYNONYM, sources=sense.sources)))
        for (lower, start), (higher, end) in pairwise(named):
            yield Step(
                lower,
                BY_CODE[end.relation].name,
                higher,
                start.node.offset,
                end.node.offset,
                self._graphs.source_names(end.sources),
                round(share * end.confidence, 3),
            )

    def _meetings(self, a: StoredSense, b: StoredSense) -> list[tuple[Ancestor, Ancestor]]:
        """Return the lowest places where two senses meet, as each reaches them."""
        above_b = {step.node.id: step for step in self._hierarchy.ancestors(b.id)}
        above_a = list(self._hierarchy.ancestors(a.id))
        own_a, own_b = above_a[0], above_b[b.id]
        if own_b.node.names[0] in own_a.node.names and own_a.node.names[0] in own_b.node.names:
            return [(own_a, own_b)]
        met = [step for step in above_a if step.node.id in above_b]
        higher = {link[0] for step in met for link in step.node.parents}
        lowest = [step for step in met if step.node.id not in higher] or met
        return [(step, above_b[step.node.id]) for step in lowest]

    def common_hypernym(
        self, a: str, b: str, senses: SenseChoices, pos: str | None, variety: str | None
    ) -> CommonHypernym | None:
        local, best, most = self._lookup.variety(variety), None, 0.0
        firsts = self._in_use(self._numbered(a, pos, local, senses[0]))
        seconds = self._in_use(self._numbered(b, pos, local, senses[1]))
        for (n, first), (m, second) in product(firsts, seconds):
            for from_a, from_b in self._meetings(first, second) if first.pos == second.pos else ():
                # Two rare senses may be close, but the user hardly means them.
                merit = (from_a.confidence * from_b.confidence / (n * m)) ** 0.5
                merit *= len(self._hierarchy.chain(from_a.node.id)) ** 0.5
                if (merit := merit / (2 + from_a.steps + from_b.steps)) > most:
                    best, most = (n, m, from_a, from_b), merit
        if best is None:
            return None
        n, m, from_a, from_b = best
        name, spell = _name(from_a.node, local), local.spell if local else str
        ways = (_names(step.way(), local)[: -1 if step.below else 1] for step in (from_a, from_b))
        chain_a, chain_b = (tuple(dict.fromkeys([*way, name])) for way in ways)
        members = tuple(dict.fromkeys([name, *map(spell, from_a.node.names)]))
        return CommonHypernym(name, members, from_a.node.offset, n, m, chain_a, chain_b)

    def similarity(
        self, a: str, b: str, measure: str, senses: SenseChoices, pos: str | None
    ) -> float:
        """Return a measure's value for the closest two senses in use, and 0 if none meet."""
        firsts = self._in_use(self._numbered(a, pos, None, senses[0]))
        seconds = self._in_use(self._numbered(b, pos, None, senses[1]))
        formula, node, values = MEASURES[measure], self._hierarchy.node, [0.0]
        for (_, first), (_, second) in product(firsts, seconds):
            if first.pos == second.pos or not (first.pos and second.pos):
                own, other = self._places(first.id), self._places(second.id)
                names_a, names_b = node(first.id).names, node(second.id).names
                if names_a[0] in names_b and names_b[0] in names_a:
                    values.append(formula(0, 1, first.pos))
                values += [
                    formula(own[key][0] + other[key][0], own[key][1], first.pos)
                    for key in own.keys() & other.keys()
                ]
        return max(values)


def _is_named(sense: StoredSense, typed: str) -> bool:
    """Tell whether `typed` has a name's capitals: Peru is the country, but Ir is not the tax IR."""
    capitals = [letter.isupper() for letter in sense.members[:2]]
    return capitals[0] and capitals == [letter.isupper() for letter in typed[:2]]


def _in_order(answers: list[Answer], places: dict[str, int]) -> list[Answer]:
    """Put the listed words of each relation in the list's order, with that order's confidences."""
    ordered = answers.copy()
    for code in {answer.relation for answer in answers}:
        slots = [n for n, a in enumerate(answers) if a[1] == code and a.word.lower() in places]
        found = sorted((answers[n] for n in slots), key=lambda a: places[a.word.lower()])
        for slot, answer in zip(slots, found, strict=True):
            ordered[slot] = answer._replace(confidence=answers[slot].confidence)
    return ordered


class SenseQueries:
    """Results are shared between callers, who must copy a list before handing it on."""

    def __init__(self, snapshot: "Snapshot") -> None:
        work, cached = _Senses(snapshot), lru_cache(_CACHED_RESULTS, typed=True)
        self.senses, self.related = cached(work.senses), cached(work.related)
        self.chains, self.is_a = cached(work.chains), cached(work.is_a)
        self.common_hypernym, self.similarity = (
            cached(work.common_hypernym),
            cached(work.similarity),
        )
        self.grouped = work.grouped
