"""The sources' synsets. Those that share a WordNet 3.0 offset are read as one concept."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lkb.morphology.normal_form import unaccented
from lkb.relations import BY_CODE, HYPERNYM, HYPONYM
from lkb.senses.ties import CACHED_WORDS, Ties

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

OFFSET = re.compile(r"[0-9]{8}-[nvar]")
_IS_OFFSET = f"GLOB '{'[0-9]' * 8}-[nvar]'"
_KEY = f"CASE WHEN key {_IS_OFFSET} THEN key ELSE CAST(id AS TEXT) END"
_WORDS_BELOW = f"""
    WITH RECURSIVE below (id) AS (
        SELECT id FROM synset WHERE id IN ({{}})
        UNION SELECT same.id FROM below
        CROSS JOIN synset_link ON b = below.id AND type = {HYPERNYM}
        CROSS JOIN synset AS kind ON kind.id = a
        CROSS JOIN synset AS same ON same.key = kind.key
        WHERE same.id = kind.id OR kind.key {_IS_OFFSET}
    )
    SELECT word FROM below CROSS JOIN synset_member ON synset = below.id
"""


class Definition(NamedTuple):
    text: str
    source: str


@dataclass(eq=False, slots=True)
class Concept:
    key: str
    """Its offset, or its synset's id where it has none."""
    pos: int = 0
    members: dict[int, float] = field(default_factory=dict)
    """For each word, how many sources put it here. A source's doubtful member counts half."""
    sources: int = 0
    english: tuple[str, ...] = ()
    gloss: Definition | None = None
    """In English."""
    definition: Definition | None = None
    synsets: list[int] = field(default_factory=list)

    @property
    def offset(self) -> str | None:
        return self.key if "-" in self.key else None


def _column(key: str) -> str:
    return "key" if "-" in key else "id"


class Concepts:
    def __init__(self, snapshot: "Snapshot", ties: Ties) -> None:
        self._database, self._ties = snapshot.database, ties
        self._source_names = {source.id: source.name for source in self._database.sources}
        self.get = lru_cache(CACHED_WORDS)(self._get)
        self.keys_of = lru_cache(CACHED_WORDS)(self._keys_of)
        self.links = lru_cache(CACHED_WORDS)(self._links)
        self.parents = lru_cache(CACHED_WORDS)(self._parents)
        self.ancestors = lru_cache(CACHED_WORDS)(self._ancestors)
        self.depth = lru_cache(CACHED_WORDS)(self._depth)
        self.names = lru_cache(CACHED_WORDS)(self._names)

    def _keys_of(self, word: int) -> dict[str, float]:
        """Return a word's concepts in order, each with its support for the word as a member."""
        sql = (
            f"SELECT {_KEY}, sum(weight) FROM synset_member JOIN synset ON id = synset "
            "WHERE word = ? GROUP BY 1 ORDER BY 1"
        )
        return dict(self._database.rows(sql, (word,)))

    def _get(self, key: str) -> Concept:
        concept = Concept(key)
        for synset, source, pos, text, english in self._database.rows(
            f"SELECT id, source, pos, definition, english FROM synset WHERE {_column(key)} = ?",
            (key,),
        ):
            concept.pos = pos
            concept.synsets.append(synset)
            definition = Definition(text, self._source_names[source]) if text else None
            if english:
                concept.english, concept.gloss = tuple(english.split("\t")), definition
            else:
                concept.sources |= 1 << source
                concept.definition = concept.definition or definition
        sql = "SELECT word, weight FROM synset_member WHERE synset IN ({})"
        for word, weight in self._database.rows_for(sql, concept.synsets):
            concept.members[word] = concept.members.get(word, 0.0) + weight
        return concept

    def _linked(self, key: str, end: str, other_end: str) -> list[tuple[int, str]]:
        return self._database.rows(
            f"SELECT type, {_KEY} FROM synset_link JOIN synset ON id = {other_end} "
            f"WHERE {end} IN (SELECT id FROM synset WHERE {_column(key)} = ?)",
            (key,),
        )

    def _links(self, key: str) -> list[tuple[int, str]]:
        """Return (relation, concept) for every link, in either direction."""
        inward = [(BY_CODE[code].inverse, other) for code, other in self._linked(key, "b", "a")]
        return self._linked(key, "a", "b") + inward

    def _parents(self, key: str) -> list[str]:
        return sorted({other for code, other in self._linked(key, "a", "b") if code == HYPERNYM})

    def _ancestors(self, key: str) -> dict[str, int]:
        """Return the steps up to each concept above `key`, nearest first, from itself at 0."""
        steps, queue = {key: 0}, [key]
        for lower in queue:
            for parent in self.parents(lower):
                if parent not in steps:
                    steps[parent] = steps[lower] + 1
                    queue.append(parent)
        return steps

    def _depth(self, key: str) -> int:
        """Count the concepts on the longest way from `key` to the top, both included."""
        # A parent on a cycle has the same ancestors as its child, and is passed over.
        size = len(self.ancestors(key))
        higher = (parent for parent in self.parents(key) if len(self.ancestors(parent)) < size)
        return 1 + max(map(self.depth, higher), default=0)

    def _is_too_narrow(self, word: int, concept: Concept) -> bool:
        """Tell whether more sources give the word to a kind of this concept: médico, enfermeiro."""
        support = concept.members[word]
        return support < 2 and any(
            more >= support + 1 and concept.key in self.ancestors(own)
            for own, more in self.keys_of(word).items()
        )

    def _names(self, key: str) -> list[int]:
        """Return the members that can stand for a concept, the most fitting first."""
        concept = self.get(key)
        stems = {stem(word) for word in concept.english}

        def fitness(member: int) -> float:
            word, kinds = self._ties.word(member), min(self._ties.kinds(member), 100)
            is_cognate = stem(word.text) in stems
            return (
                concept.members[member] + 1.5 * word.use + 0.7 * is_cognate + math.sqrt(kinds) / 25
            )

        least = min(1.0, max(concept.members.values(), default=0))
        sure = (word for word, support in concept.members.items() if support >= least)
        fitting = (word for word in sure if not self._is_too_narrow(word, concept))
        return sorted(fitting, key=lambda word: (-fitness(word), word))

    def words_below(self, concepts: list[Concept]) -> set[int]:
        """Return the members of these concepts, and of all that are kinds of them."""
        synsets = [synset for concept in concepts for synset in concept.synsets]
        return {word for (word,) in self._database.rows_for(_WORDS_BELOW, synsets)}

    def children(self, key: str) -> int:
        return sum(relation == HYPONYM for relation, _ in self.links(key))


@lru_cache(CACHED_WORDS)
def stem(word: str) -> str:
    """Return a start that Portuguese and English cognates share: instituição, institution."""
    return unaccented(word.lower()).replace("ph", "f").replace("th", "t").replace("y", "i")[:5]
