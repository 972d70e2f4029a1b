"""Questions about senses, from the text that was typed to the records that answer them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from lkb.errors import InputError
from lkb.pos import NAMES, parse_pos
from lkb.query.lookup import RelationNames
from lkb.query.variety import Variety, parse_variety
from lkb.records import Related
from lkb.relations import BY_CODE, BY_NAME, SYNONYM, parse_relations
from lkb.senses.comparison import MEASURES, Meeting, meetings, wu_palmer
from lkb.senses.concepts import OFFSET
from lkb.senses.hierarchy import Hierarchy, Rung
from lkb.senses.inventory import Inventory
from lkb.senses.meaning import Meaning
from lkb.senses.records import Chain, CommonHypernym, Sense, SenseChoice, Step

if TYPE_CHECKING:
    from lkb.query.snapshot import Snapshot

_HYPERNYMS_SHOWN = 3
_LEAST_MEMBER_SUPPORT = 0.4
Speller = Callable[[int], str]


class SenseQueries:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._graphs = snapshot.lookup, snapshot.graphs
        self._entries = snapshot.vocabulary.entries
        self._variety = cache(lambda name: Variety(snapshot.database, name))
        self.inventory = Inventory(snapshot)
        wordnet = sum(1 << s.id for s in snapshot.database.sources if s.name == "wordnet-3.0")
        self._hierarchy = Hierarchy(self.inventory, wordnet)

    def _speller(self, variety: str | None) -> Speller:
        spell = self._lookup.speller(variety)
        return lambda word: spell(self.inventory.ties.word(word).text)

    def _ids(self, text: str, pos: int = 0) -> list[int]:
        return [entry.id for entry in self._entries(text, pos)]

    def _numbered(self, word: str, pos: str | None, choice: SenseChoice) -> dict[Meaning, int]:
        """Return the chosen senses with their numbers, which a filter does not change."""
        wanted = parse_pos(pos)
        every = [m for lemma in self._ids(word, wanted) for m in self.inventory.meanings(lemma)]
        numbers = {m: n for n, m in enumerate(every, 1) if not wanted or m.pos in (wanted, 0)}
        if choice is None or not self._ids(word, wanted):
            return numbers
        chosen = self._choose(numbers, choice)
        if chosen is None:
            raise InputError(
                f"{word!r} has no {NAMES.get(wanted, '') + ' ' * bool(wanted)}sense {choice!r}; "
                "give a number, an offset or a member that `lkb senses` lists"
            )
        return {chosen: numbers[chosen]}

    def _choose(self, numbers: dict[Meaning, int], choice: int | str) -> Meaning | None:
        text = str(choice).strip()
        if text.isdecimal():
            return next((m for m, number in numbers.items() if str(number) == text), None)
        if OFFSET.fullmatch(text):
            return next((m for m in numbers if any(c.key == text for c in m.concepts)), None)
        hints = self._ids(text)
        reached = [(self._rung_of(meaning, hints), meaning) for meaning in numbers]
        steps = {meaning: rung.steps for rung, meaning in reached if rung}
        return min(steps, key=steps.__getitem__, default=None)

    def _rung_of(self, meaning: Meaning, words: list[int]) -> Rung | None:
        """Return the surest rung, at the sense or above it, that has one of these words."""
        for rung in self._hierarchy.above(meaning).values():
            if any(word in rung.names for word in words):
                return rung
        return next(filter(None, (self._hierarchy.direct(meaning, word) for word in words)), None)

    def _members(self, meaning: Meaning, variety: str | None) -> list[int]:
        ties, members = self.inventory.ties, meaning.members
        name = parse_variety(variety)
        preference = self._variety(name).preference if name else lambda _: 1.0

        def rank(word: int) -> float:
            text, zipf, _ = ties.word(word)
            return (
                -(members[word] ** 0.5)
                * (0.5 + min(zipf, 2.5 if " " in text else 4.5))
                * preference(text)
            )

        least = min(_LEAST_MEMBER_SUPPORT, max(members.values(), default=0))
        return [meaning.word, *sorted((w for w in members if members[w] >= least), key=rank)]

    def senses(self, word: str, pos: str | None, variety: str | None) -> list[Sense]:
        spell, senses = self._speller(variety), []
        for meaning, number in self._numbered(word, pos, None).items():
            members = self._members(meaning, variety)
            above = [
                rung.names[0]
                for rung in self._hierarchy.chain(meaning)
                if rung.names and rung.steps
            ]
            hypernyms = [
                other for other in dict.fromkeys(meaning.parents + above) if other != meaning.word
            ]
            senses.append(
                Sense(
                    number,
                    spell(meaning.word),
                    NAMES.get(meaning.pos),
                    _spelled(members, spell),
                    _spelled(hypernyms[:_HYPERNYMS_SHOWN], spell),
                    *(meaning.definition or (None, None)),
                    tuple(concept.key for concept in meaning.concepts if concept.offset),
                    self._graphs.source_names(meaning.sources),
                    round(meaning.confidence, 3),
                )
            )
        return senses

    def related(
        self,
        word: str,
        relation: RelationNames,
        pos: str | None,
        graph: str,
        variety: str | None,
        sense: SenseChoice,
    ) -> Iterator[Related]:
        codes, chosen = parse_relations(relation), self._graphs.named(graph)
        for meaning in self._numbered(word, pos, sense):
            entries = tuple(e for e in self._entries(word, parse_pos(pos)) if e.id == meaning.word)
            targets = {
                (answer.word, answer.relation): answer.fact.target
                for answer in self._lookup.ranked(entries, codes, 0, chosen, variety)
                if not (answer.fact.own_pos and meaning.pos) or answer.fact.own_pos & meaning.pos
            }
            for related in self._lookup.related(
                entries[0].word, relation, None, graph, variety, None
            ):
                code = BY_NAME[related.relation].code
                target = targets.get((related.word, code))
                if target is not None and self.inventory.goes_with(meaning, code, target):
                    yield related

    def chains(
        self, word: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Chain]:
        spell, chains = self._speller(variety), []
        for meaning, number in self._numbered(word, pos, sense).items():
            way = self._hierarchy.chain(meaning)
            named = _named(way)
            if way[-1].steps and len(named) > 1:
                words = tuple(spell(name) for name, _ in named)
                confidence = round(meaning.confidence * way[-1].confidence, 3)
                chains.append(Chain(number, words, tuple(r.offset for _, r in named), confidence))
        return chains

    def is_a(
        self, a: str, b: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Step]:
        spell, goals = self._speller(variety), self._ids(b, parse_pos(pos))
        reached = {m: self._rung_of(m, goals) for m in self._numbered(a, pos, sense)}
        found = [(m.confidence * rung.confidence, m, rung) for m, rung in reached.items() if rung]
        if not found:
            return []
        _, meaning, top = max(found, key=lambda item: item[0])
        goal = next(word for word in top.names if word in goals)
        named = [pair for pair in _named(top.way()[:-1]) if pair[0] != goal]
        # The relation that was attested names one word, and the goal may be a synonym of it.
        if (top.meaning and top.names[0] != goal) or not named:
            named.append((top.names[0], top))
        steps = []
        for (lower, start), (higher, end) in pairwise([*named, (goal, top)]):
            same = start is end
            steps.append(
                Step(
                    spell(lower),
                    BY_CODE[SYNONYM if same else end.relation].name,
                    spell(higher),
                    start.offset,
                    end.offset,
                    self._graphs.source_names(
                        end.meaning.sources if same and end.meaning else end.sources
                    ),
                    round(meaning.confidence * end.confidence, 3),
                )
            )
        return steps

    def common_hypernym(
        self,
        a: str,
        b: str,
        senses: tuple[SenseChoice, SenseChoice],
        pos: str | None,
        variety: str | None,
    ) -> CommonHypernym | None:
        firsts, seconds = self._numbered(a, pos, senses[0]), self._numbered(b, pos, senses[1])
        spell = self._speller(variety)

        def merit(meeting: Meeting) -> float:
            # Two rare senses may be close, but the user hardly means them.
            sure = meeting.from_a.confidence * meeting.from_b.confidence
            return wu_palmer(meeting) * (meeting.a.weight * meeting.b.weight * sure) ** 0.25

        every = meetings(self._hierarchy, list(firsts), list(seconds))
        best = max((m for m in every if m.from_a.names and m.from_b.names), key=merit, default=None)
        if best is None:
            return None
        top = min(best.from_a, best.from_b, key=lambda rung: rung.steps)
        return CommonHypernym(
            spell(top.names[0]),
            _spelled(top.names, spell),
            top.offset,
            firsts[best.a],
            seconds[best.b],
            *(
                tuple(spell(name) for name, _ in _named(r.way()))
                for r in (best.from_a, best.from_b)
            ),
        )

    def similarity(
        self, a: str, b: str, measure: str, senses: tuple[SenseChoice, SenseChoice], pos: str | None
    ) -> float:
        """Return a measure's value for the closest two senses, and 0 if none meet."""
        firsts, seconds = self._numbered(a, pos, senses[0]), self._numbered(b, pos, senses[1])
        every = meetings(self._hierarchy, list(firsts), list(seconds))
        return max(map(MEASURES[measure], every), default=0.0)


def _spelled(words: Iterable[int], spell: Speller) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(spell, words)))


def _named(way: list[Rung]) -> list[tuple[int, Rung]]:
    """Name each rung by a word that is not below it, and pass over those that have none."""
    named: dict[int, Rung] = {}
    for rung in way:
        if rung.names and rung.names[0] not in named:
            named[rung.names[0]] = rung
    return list(named.items())
