"""The queries of the `lkb` command, with its option names and its rows."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from fastapi import Response
from pydantic import Field

from lkb import KnowledgeBase, records
from lkb.records import Form, GraphStats, Link, Related, SourceInfo, Substitute
from lkb.senses.records import Chain, CommonHypernym, Neighbour, Sense, Step
from lkb.service.limits import (
    BATCH_ITEMS,
    ONE_OR_MORE,
    PATH_STEPS,
    Context,
    Few,
    Graph,
    Limit,
    Name,
    OneSense,
    Pos,
    Relations,
    Steps,
    Text,
    Variety,
    Word,
)
from lkb.service.query import Edit, Measure, Progress, Query, Upload
from lkb.service.responses import rows_response

if TYPE_CHECKING:
    from lkb.service.service import Service


class Lemma(NamedTuple):
    lemma: str


class Inflected(NamedTuple):
    form: str


class Rewritten(NamedTuple):
    text: str


class KnownWord(NamedTuple):
    word: str


class SenseGroup(NamedTuple):
    sense: Sense | None
    related: list[Related]


class Distance(NamedTuple):
    a: str
    b: str
    distance: int | None


class Similarity(NamedTuple):
    a: str
    b: str
    similarity: float


# Words


class LemmasQuery(Query):
    """List the dictionary forms of a word, the likeliest first."""

    is_lookup = True
    word: Word
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[Lemma]:
        return list(map(Lemma, service.kb.lemmas(**self.arguments())))


class FormsQuery(Query):
    """List every form of a word, with its features."""

    word: Word
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[Form]:
        return service.kb.forms(**self.arguments())


class InflectQuery(Query):
    """Give the form of a lemma that has these features, or no row if there is none."""

    word: Word
    features: Annotated[str, Field(max_length=500, description="As in Gender=Fem|Number=Plur.")]
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[Inflected]:
        form = service.kb.inflect(self.word, self.pos, self.features, variety=self.variety)
        return [Inflected(form)] if form else []


class CompletionsQuery(Query):
    """List the most common words that start with these letters."""

    is_lookup = True
    word: Word
    limit: Few = 10
    variety: Variety = None

    def answer(self, service: "Service") -> list[KnownWord]:
        found = service.kb.completions(self.word, **self.arguments("word"))
        return list(map(KnownWord, found))


class SuggestionsQuery(Query):
    """List the words that an unknown word may be a misspelling of."""

    word: Word
    limit: Few = 3

    def answer(self, service: "Service") -> list[KnownWord]:
        return list(map(KnownWord, service.kb.suggestions(**self.arguments())))


# Running text


class AnalyseQuery(Query):
    """Give each token of a text its lemma, class and features, from its context."""

    text: Text

    def answer(self, service: "Service") -> list[dict[str, Any]]:
        from lkb.text.analysis import as_row

        return list(map(as_row, service.kb.analyse(self.text)))


class SubstitutesQuery(Query):
    """List the synonyms that can replace a word in a text, best first, each with the new text."""

    text: Text
    word: Word
    limit: Few = 10
    variety: Variety = None
    start: Annotated[int, Field(ge=0, description="Look for the word from this character on.")] = 0

    def answer(self, service: "Service") -> list[Substitute]:
        return service.kb.substitutes(**self.arguments())


class ConvertQuery(Query):
    """Write a text in the spelling, the words and the progressive of pt-PT or of pt-BR."""

    text: Text
    to: Annotated[Name, Field(description="pt-PT or pt-BR.")]

    def answer(self, service: "Service") -> list[Rewritten]:
        return [Rewritten(service.kb.convert(self.text, self.to))]


# Relations


class InGraph(Query):
    relation: Relations = ()
    pos: Pos = None
    graph: Graph = "all"


class RelatedQuery(InGraph):
    """List the words related to a word, best first."""

    is_lookup = True
    word: Word
    limit: Limit = None
    variety: Variety = None
    sense: OneSense = None
    doubtful: bool = False
    context: Context = None
    inflect: bool = False

    def answer(self, service: "Service") -> list[Related]:
        return service.kb.related(**self.arguments())


class BetweenQuery(InGraph):
    """List the relations from A to B."""

    is_lookup = True
    a: Word
    b: Word
    variety: Variety = None

    def answer(self, service: "Service") -> list[Link]:
        return service.kb.between(**self.arguments())


class DistanceQuery(InGraph, Measure):
    """Count the fewest relations from A to B. With no path, the distance is null."""

    a: Word
    b: Word
    max: Steps = PATH_STEPS

    def rows(self, service: "Service", pairs: Sequence[tuple[str, str]]) -> list[Distance]:
        found = service.kb.distances(pairs, **self.arguments("a", "b")).tolist()
        return [
            Distance(a, b, None if math.isinf(steps) else int(steps))
            for (a, b), steps in zip(pairs, found, strict=True)
        ]


class PathQuery(InGraph):
    """Show a shortest chain of relations from A to B."""

    a: Word
    b: Word
    max: Steps = PATH_STEPS
    variety: Variety = None

    def answer(self, service: "Service") -> list[Link]:
        return service.kb.path(**self.arguments()) or []


# Senses, their hierarchy, and similarity


class SensesQuery(Query):
    """List the meanings of a word, the best attested first."""

    word: Word
    pos: Pos = None
    variety: Variety = None
    context: Context = None

    def answer(self, service: "Service") -> list[Sense]:
        return service.kb.senses(**self.arguments())


class RelatedBySenseQuery(InGraph):
    """List each sense of a word with its related words. Those of no sense come last."""

    word: Word
    limit: Limit = None
    variety: Variety = None
    doubtful: bool = False

    def answer(self, service: "Service") -> list[SenseGroup]:
        return list(map(SenseGroup._make, service.kb.related_by_sense(**self.arguments())))


class ChainsQuery(Query):
    """List ever more general words for each sense of a word."""

    word: Word
    sense: OneSense = None
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[Chain]:
        return service.kb.hypernym_chains(**self.arguments())


class IsAQuery(Query):
    """Show the steps by which A is a kind of B. With none, it is not."""

    a: Word
    b: Word
    sense: OneSense = None
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[Step]:
        return service.kb.is_a(**self.arguments())


class CommonHypernymQuery(Query):
    """Find the most specific word that both are kinds of."""

    a: Word
    b: Word
    sense_a: OneSense = None
    sense_b: OneSense = None
    pos: Pos = None
    variety: Variety = None

    def answer(self, service: "Service") -> list[CommonHypernym]:
        found = service.kb.common_hypernym(**self.arguments())
        return [found] if found else []


class SimilarityQuery(Measure):
    """Score how alike A and B are in meaning, from 0 to 1. An unknown word gives 0."""

    a: Word
    b: Word
    measure: Annotated[Name, Field(description="network, path, wu-palmer or leacock-chodorow.")] = (
        "network"
    )
    graph: Graph = "all"
    pos: Pos = None
    sense_a: OneSense = None
    sense_b: OneSense = None

    def rows(self, service: "Service", pairs: Sequence[tuple[str, str]]) -> list[Similarity]:
        if self.sense_a is None and self.sense_b is None:
            options = self.arguments("a", "b", "sense_a", "sense_b")
            found = service.kb.similarities(pairs, **options).tolist()
        else:
            found = [service.kb.similarity(a, b, **self.arguments("a", "b")) for a, b in pairs]
        return [Similarity(a, b, value) for (a, b), value in zip(pairs, found, strict=True)]


class NearestQuery(Query):
    """List the words that are most alike in meaning to a word."""

    word: Word
    limit: Few = 10
    pos: Pos = None
    graph: Graph = "all"
    variety: Variety = None

    def answer(self, service: "Service") -> list[Neighbour]:
        return service.kb.nearest(**self.arguments())


# The database


def _last_stats(service: "Service") -> Callable[[Hashable], list[GraphStats]]:
    """The page asks at each visit, and counting goes through every graph."""
    return lru_cache(1)(lambda _revision: service.kb.stats())


class StatsQuery(Query):
    """Show how many words and relations each graph has."""

    def answer(self, service: "Service") -> list[GraphStats]:
        return service.shared(_last_stats)(service.kb.revision)


class SourcesQuery(Query):
    """List the sources, their licences, and the credit that this database owes them."""

    def answer(self, service: "Service") -> list[SourceInfo]:
        return service.kb.sources()


# The user's edits


class EditsQuery(Query):
    """List the user's edits, oldest first. Beyond loopback it needs the token."""

    is_private = True

    def answer(self, service: "Service") -> list[records.Edit]:
        return service.kb.edits()


class AddQuery(Edit):
    """Add a relation to every graph."""

    a: Word
    relation: Name
    b: Word

    def answer(self, service: "Service") -> list[records.Edit]:
        return [service.kb.add(**self.arguments())]


class BlockQuery(AddQuery):
    """Hide a relation from every graph."""

    def answer(self, service: "Service") -> list[records.Edit]:
        return [service.kb.block(**self.arguments())]


class UndoQuery(Edit):
    """Take back the edits with these ids, or the last one or the last import."""

    ids: Annotated[tuple[int, ...], Field(max_length=BATCH_ITEMS, fail_fast=True), ONE_OR_MORE] = ()

    def answer(self, service: "Service") -> list[records.Edit]:
        return service.kb.undo(*self.ids)


class ImportQuery(Edit, Upload):
    """Add the glossary in the body. If a row is wrong, nothing is added."""

    relation: Name = "synonym"

    def file_response(self, service: "Service", path: Path, progress: Progress) -> Response:
        added = service.kb.import_glossary(path, self.relation, self.table_options())
        return rows_response(added, self.format, lambda: records.Edit)


# Routes are tried in order, so the look-ups come first.
QUERIES: dict[str, type[Query]] = {
    "related": RelatedQuery,
    "lemmas": LemmasQuery,
    "between": BetweenQuery,
    "completions": CompletionsQuery,
    "suggestions": SuggestionsQuery,
    "distance": DistanceQuery,
    "path": PathQuery,
    "senses": SensesQuery,
    "related-by-sense": RelatedBySenseQuery,
    "chains": ChainsQuery,
    "is-a": IsAQuery,
    "common-hypernym": CommonHypernymQuery,
    "similarity": SimilarityQuery,
    "nearest": NearestQuery,
    "forms": FormsQuery,
    "inflect": InflectQuery,
    "analyse": AnalyseQuery,
    "substitutes": SubstitutesQuery,
    "convert": ConvertQuery,
    "stats": StatsQuery,
    "sources": SourcesQuery,
    "edits": EditsQuery,
}
# Offered only when the operator sets a token.
EDITS: dict[str, type[Query]] = {
    "add": AddQuery,
    "block": BlockQuery,
    "undo": UndoQuery,
    "import": ImportQuery,
}


def warm_up(kb: KnowledgeBase) -> None:
    if len(ends := kb.words()[:2]) == 2:
        a, b = ends
        kb.senses(a)
        kb.distances([(a, b)])
        kb.path(a, b)
        kb.similarities([(a, b)])
