"""A graph of words recast as synsets, which imply its relations and no others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, groupby, product

from lkb.exports.selection import Selection
from lkb.pos import parse_pos
from lkb.relations import BY_CODE, BY_NAME, HYPERNYM, SYNONYM
from lkb.senses.inventory import split
from lkb.sources.catalogue import WORDNET
from lkb.sources.core import CORE
from lkb.storage.layout import INTERJECTION, PARENT

Triple = tuple[int, int, int]
_INVERSE = {kind.code: kind.inverse for kind in BY_CODE.values()}


@dataclass(slots=True)
class Synset:
    name: str
    pos: int
    members: list[int]
    definition: str | None = None
    offset: str | None = None
    """Its key in WordNet 3.0."""
    portuguese: str | None = None
    """The core lexicon's definition. `definition` is WordNet's, in English."""
    example: str | None = None
    links: list[tuple[int, "Synset", float | None]] = field(default_factory=list)
    """(relation, target, confidence), in both directions."""

    def link(self, code: int, target: "Synset", confidence: float | None = None) -> None:
        self.links.append((code, target, confidence))
        target.links.append((_INVERSE[code], self, confidence))


def _stored(a: int, code: int, b: int) -> Triple:
    inverse = _INVERSE[code]
    return (a, code, b) if code < inverse or (code == inverse and a < b) else (b, inverse, a)


class _Grouping:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        ids = {word: number for number, word in enumerate(selection.words)}
        bits = {None: 0} | {
            name: parse_pos(name) for name in ("noun", "verb", "adjective", "adverb")
        }
        # (pos of a, pos of b, confidence), or None once a synset or a link implies the relation.
        self.facts: dict[Triple, tuple[int, int, float] | None] = {}
        self.synonyms: defaultdict[int, set[int]] = defaultdict(set)
        shared: dict[tuple[int, int, float], tuple[int, int, float]] = {}
        for a, relation, b, pos_a, pos_b, _, _, confidence in selection.classed_links():
            first, code, second = triple = _stored(ids[a], BY_NAME[relation].code, ids[b])
            if first != ids[a]:
                pos_a, pos_b = pos_b, pos_a
            fact = bits[pos_a], bits[pos_b], confidence
            self.facts[triple] = shared.setdefault(fact, fact)
            if code == SYNONYM:
                self.synonyms[first].add(second)
                self.synonyms[second].add(first)
        self.words = {word for a, _, b in self.facts for word in (a, b)}

    def _clique(self, candidates: list[int]) -> list[int]:
        """Keep, in order, the words that are synonyms of all those kept before them."""
        members: list[int] = []
        for word in candidates:
            if self.synonyms[word].issuperset(members):
                members.append(word)
        return members

    def _cover(self, triples: list[Triple]) -> bool:
        """Mark relations as implied, and tell whether any was not yet."""
        news = any(map(self.facts.get, triples))
        self.facts.update(dict.fromkeys(triples))
        return news

    def _cover_synonyms(self, members: list[int]) -> bool:
        return self._cover([(a, SYNONYM, b) for a, b in combinations(sorted(members), 2)])

    def from_sources(self) -> list[Synset]:
        """Take the sources' synsets, less the members and links that the graph does not hold."""
        database, wanted_pos = self._selection.snapshot.database, parse_pos(self._selection.pos)
        names = {source.id: source.name for source in database.sources}
        glosses, rows = database.glosses(), database.synset_members(self._selection.graph.sources)
        # Wordnets that are aligned to WordNet share its keys, and the first to fill one gives it.
        found: dict[tuple[str, str], Synset] = {}
        for (number, source, key, pos), group in groupby(rows, lambda row: row[:4]):
            place = (WORDNET if key in glosses else names[source]), key
            words = [row[4] for row in group if row[4] in self.words]
            if place in found or not words or wanted_pos not in (0, pos):
                continue
            support = {word: len(self.synonyms[word].intersection(words)) for word in words}
            members = self._clique(sorted(words, key=support.__getitem__, reverse=True))
            news = self._cover_synonyms(members)
            if key in glosses:
                found[place] = Synset(key, pos, members, glosses[key], key)
            elif news:
                found[place] = Synset(f"s{number}", pos, members)
        self._link(found, names)
        return list(found.values())

    def _link(self, synsets: dict[tuple[str, str], Synset], names: dict[int, str]) -> None:
        rows = self._selection.snapshot.database.synset_links()
        codes = {code for _, code, _ in self.facts}
        for source, key, code, other in rows:
            a, b = synsets.get((names[source], key)), synsets.get((names[source], other))
            if a and b and a is not b and code in codes:
                self._join(a, code, b)

    def _join(self, a: Synset, code: int, b: Synset) -> None:
        """Link two synsets if the graph has that relation between all their words."""
        implied = [_stored(x, code, y) for x, y in product(a.members, b.members) if x != y]
        if all(triple in self.facts for triple in implied):
            self._cover(implied)
            a.link(code, b)

    def from_core(self, known: list[Synset]) -> list[Synset]:
        """Define the synsets that core senses are linked to, and make one for each other sense."""
        database, wanted = self._selection.snapshot.database, parse_pos(self._selection.pos)
        if not self._selection.graph.sources & database.source_bit(CORE):
            return []
        senses = [
            sense
            for sense in database.senses_defined_by(CORE)
            if sense.example and sense.id >> 8 in self.words and wanted in (0, sense.pos)
        ]
        ids = database.spelled({m for sense in senses for m in split(sense.members.lower())})
        by_offset = {synset.offset: synset for synset in known}
        made: dict[int, Synset] = {}
        for sense in senses:
            word, offset = sense.id >> 8, next(iter(split(sense.offsets)), None)
            synset = by_offset.get(offset) if offset else None
            if not synset or word not in synset.members:
                listed = (ids[text].id for text in split(sense.members.lower()) if text in ids)
                members = self._clique(list(dict.fromkeys([word, *listed])))
                self._cover_synonyms(members)
                # An ILI id may stand on only one synset.
                own_offset, pos = None if synset else offset, sense.pos & ~INTERJECTION
                synset = made[sense.id] = Synset(f"c{sense.id}", pos, members, None, own_offset)
                by_offset.setdefault(offset, synset)
            if not synset.portuguese:
                synset.portuguese, synset.example = sense.definition, sense.example
        for sense in senses:
            for above, _, _, code in list(PARENT.iter_unpack(sense.parents))[:1]:
                if sense.id in made and above in made and code == HYPERNYM:
                    self._join(made[sense.id], code, made[above])
        return list(made.values())

    def from_pairs(self) -> Iterator[Synset]:
        """Grow each remaining pair of synonyms, the surest first, into mutual synonyms."""
        facts = self.facts
        pairs = [
            (-fact[2], a, b) for (a, code, b), fact in facts.items() if fact and code == SYNONYM
        ]
        for _, a, b in sorted(pairs):
            if fact := facts[a, SYNONYM, b]:
                others = [
                    word
                    for word in sorted(self.synonyms[a] & self.synonyms[b])
                    if (
                        unused := facts[_stored(a, SYNONYM, word)]
                        or facts[_stored(b, SYNONYM, word)]
                    )
                    and unused[0] == fact[0]
                ]
                members = self._clique([a, b, *others])
                self._cover_synonyms(members)
                yield Synset(f"p{a}-{b}", fact[0], members)

    def from_words(self) -> list[Synset]:
        """Hang what remains, whose senses no source tells, on one synset for each word."""
        alone: dict[tuple[int, int], Synset] = {}
        for (a, code, b), fact in self.facts.items():
            if fact:
                for word, pos in ((a, fact[0]), (b, fact[1])):
                    if (word, pos) not in alone:
                        alone[word, pos] = Synset(f"w{word}-{pos}", pos, [word])
                alone[a, fact[0]].link(code, alone[b, fact[1]], fact[2])
        return list(alone.values())


def group_into_synsets(selection: Selection) -> tuple[list[Synset], int]:
    """Return the synsets, and how many relations between words they imply."""
    grouping = _Grouping(selection)
    synsets = grouping.from_sources()
    synsets += [*grouping.from_core(synsets), *grouping.from_pairs(), *grouping.from_words()]
    return synsets, len(grouping.facts)
