"""Questions about senses, from the text that was typed to the records that answer them."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

from lkb.graph.lookup import RelationNames
from lkb.graph.variety import Variety, parse_variety
from lkb.pos import NAMES, parse_pos
from lkb.records import Related
from lkb.relations import BY_CODE, BY_NAME, SYNONYM, parse_relations
from lkb.senses.choice import Chooser, in_common_use
from lkb.senses.comparison import MEASURES, Meeting, meetings, wu_palmer
from lkb.senses.hierarchy import Hierarchy, Rung
from lkb.senses.inventory import Inventory
from lkb.senses.meaning import Meaning
from lkb.senses.records import Chain, CommonHypernym, Sense, SenseChoice, Step
from lkb.senses.ties import CACHED_WORDS
from lkb.senses.wording import Wording
from lkb.storage.layout import USER_BIT

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

_HYPERNYMS_SHOWN = 3
SenseChoices = tuple[SenseChoice, SenseChoice]


class SenseQueries:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._graphs = snapshot.lookup, snapshot.graphs
        self._entries = snapshot.vocabulary.entries
        self.inventory = Inventory(snapshot)
        wordnet = sum(1 << s.id for s in snapshot.database.sources if s.name == "wordnet-3.0")
        self._hierarchy = Hierarchy(self.inventory, wordnet)
        self._chooser = Chooser(snapshot.vocabulary, self.inventory, self._hierarchy)
        self._variety = cache(lambda name: Variety(snapshot.database, name) if name else None)
        self._sense = lru_cache(CACHED_WORDS)(self._describe)
        self._chain = lru_cache(CACHED_WORDS)(self._climb)

    def wording(self, variety: str | None) -> Wording:
        return Wording(self.inventory.ties, self._variety(parse_variety(variety)))

    def senses(self, word: str, pos: str | None, variety: str | None) -> list[Sense]:
        name, numbers = parse_variety(variety), self._chooser.numbered(word, pos, None)
        return [self._sense(meaning, number, name) for meaning, number in numbers.items()]

    def _describe(self, meaning: Meaning, number: int, variety: str | None) -> Sense:
        wording = self.wording(variety)
        named = (rung for rung in self._hierarchy.chain(meaning) if rung.names and rung.steps)
        above = (name for name in map(wording.name, named) if name != meaning.word)
        # Climbing on by word relations would work out the senses of each hypernym too.
        climbs = meaning.in_hierarchy or (meaning.sources & USER_BIT and not meaning.parents)
        hypernyms = islice(chain(meaning.parents, above if climbs else ()), _HYPERNYMS_SHOWN)
        definition, definition_source = meaning.definition or (None, None)
        return Sense(
            number,
            wording.spell(meaning.word),
            NAMES.get(meaning.pos),
            wording.members(meaning),
            wording.spell_all(hypernyms),
            definition,
            definition_source,
            tuple(concept.key for concept in meaning.concepts if concept.offset),
            self._graphs.source_names(meaning.sources),
            round(meaning.confidence, 3),
        )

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
        for meaning in self._chooser.numbered(word, pos, sense):
            entries = tuple(e for e in self._entries(word, parse_pos(pos)) if e.id == meaning.word)
            targets = {
                (answer.word, answer.relation): answer.fact.target
                for answer in self._lookup.ranked(entries, codes, 0, chosen, variety)
                if not (answer.fact.own_pos and meaning.pos) or answer.fact.own_pos & meaning.pos
            }
            lemma = entries[0].word
            for related in self._lookup.related(lemma, relation, None, graph, variety, None):
                code = BY_NAME[related.relation].code
                target = targets.get((related.word, code))
                if target is not None and self.inventory.goes_with(meaning, code, target):
                    yield related

    def _share(self, meaning: Meaning) -> float:
        """Return a sense's confidence beside that of its word's first sense."""
        return meaning.confidence / self.inventory.meanings(meaning.word)[0].confidence

    def chains(
        self, word: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Chain]:
        name, numbers = parse_variety(variety), self._chooser.numbered(word, pos, sense)
        chains = (self._chain(meaning, number, name) for meaning, number in numbers.items())
        return list(filter(None, chains))

    def _climb(self, meaning: Meaning, number: int, variety: str | None) -> Chain | None:
        wording, way = self.wording(variety), list(self._hierarchy.chain(meaning))
        named = wording.named(way)
        if not named[-1][1].steps:
            return None
        words = tuple(wording.spell(name) for name, _ in named)
        confidence = round(self._share(meaning) * way[-1].confidence, 3)
        return Chain(number, words, tuple(rung.offset for _, rung in named), confidence)

    def is_a(
        self, a: str, b: str, sense: SenseChoice, pos: str | None, variety: str | None
    ) -> list[Step]:
        wording, goals = self.wording(variety), self._chooser.ids(b, parse_pos(pos))
        meanings = self._chooser.numbered(a, pos, sense)
        in_use, climb, direct = (
            in_common_use(meanings),
            self._hierarchy.rung_of,
            self._hierarchy.direct,
        )
        rungs = ((m, (climb if m in in_use else direct)(m, goals)) for m in meanings)
        reached = {meaning: rung for meaning, rung in rungs if rung}
        if not reached:
            return []
        meaning = max(reached, key=lambda m: self._share(m) * reached[m].confidence)
        top = reached[meaning]
        goal = next(word for word in top.names if word in goals)
        named = [pair for pair in wording.named(top.way()[:-1]) if pair[0] != goal]
        # The relation that a source gives names one word, and the goal may be its synonym.
        if (top.meaning and top.names[0] != goal) or not named:
            named.append((top.names[0], top))
        steps = pairwise([*named, (goal, top)])
        return [self._step(meaning, *lower, *higher, wording) for lower, higher in steps]

    def _step(
        self, meaning: Meaning, a: int, start: Rung, b: int, end: Rung, wording: Wording
    ) -> Step:
        relation, sources = end.relation, end.sources
        if start is end:
            tie = self.inventory.ties.of(a, SYNONYM).get(b)
            relation, sources = SYNONYM, tie.sources if tie else 0
        return Step(
            wording.spell(a),
            BY_CODE[relation].name,
            wording.spell(b),
            start.offset,
            end.offset,
            self._graphs.source_names(sources),
            round(self._share(meaning) * end.confidence, 3),
        )

    def common_hypernym(
        self, a: str, b: str, senses: SenseChoices, pos: str | None, variety: str | None
    ) -> CommonHypernym | None:
        wording = self.wording(variety)
        firsts = self._chooser.numbered(a, pos, senses[0])
        seconds = self._chooser.numbered(b, pos, senses[1])
        every = meetings(self._hierarchy, in_common_use(firsts), in_common_use(seconds))
        named = (meeting for meeting in every if meeting.from_a.names and meeting.from_b.names)
        if (best := max(named, key=_merit, default=None)) is None:
            return None
        top = min(best.from_a, best.from_b, key=lambda rung: (not rung.meaning, rung.steps))
        name = wording.name(top)
        # Both chains end in one word, though each may have come by another of the sense's words.
        ways = (wording.named(rung.way()[:-1] or [rung]) for rung in (best.from_a, best.from_b))
        chain_a, chain_b = (wording.spell_all([*dict(way), name]) for way in ways)
        members = wording.spell_all([name, *top.names])
        numbers = firsts[best.a], seconds[best.b]
        return CommonHypernym(members[0], members, top.offset, *numbers, chain_a, chain_b)

    def similarity(
        self, a: str, b: str, measure: str, senses: SenseChoices, pos: str | None
    ) -> float:
        """Return a measure's value for the closest two senses in use, and 0 if none meet."""
        firsts = in_common_use(self._chooser.numbered(a, pos, senses[0]))
        seconds = in_common_use(self._chooser.numbered(b, pos, senses[1]))
        return max(map(MEASURES[measure], meetings(self._hierarchy, firsts, seconds)), default=0.0)


def _merit(meeting: Meeting) -> float:
    """Two rare senses may be close, but the user hardly means them."""
    sure = meeting.from_a.confidence * meeting.from_b.confidence
    return float(wu_palmer(meeting) * (meeting.a.weight * meeting.b.weight * sure) ** 0.25)
