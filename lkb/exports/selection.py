"""The part of the network that one export writes, and what every writer needs to know of it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lkb.errors import InputError
from lkb.graph import views
from lkb.graph.provenance import describe_sources
from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.graph.variety import parse_variety
from lkb.pos import NAMES
from lkb.records import Link, SourceInfo
from lkb.relations import Relations
from lkb.sources.catalogue import catalogue

_WITHIN_ONE_CLASS = {"synonym", "antonym", "hypernym", "hyponym"}


@per_snapshot
def _spellings(snapshot: Snapshot, variety: str | None) -> dict[int, list[str]]:
    words, others = views.spelled_words(snapshot, variety), dict[int, list[str]]()
    for word, form in snapshot.database.several_spellings():
        if form != words[word]:
            others.setdefault(word, []).append(form)
    return others


@per_snapshot
def _usual_pos(snapshot: Snapshot, variety: str | None) -> dict[str, str]:
    whole, words = snapshot.adjacency("all", None, None), views.spelled_words(snapshot, variety)
    rows, size = whole.row_words(), len(words)
    uses = np.stack([np.bincount(rows[whole.own_pos >> 4 == bit], minlength=size) for bit in NAMES])
    names, usual = list(NAMES.values()), uses.argmax(axis=0).tolist()
    return {words[word]: names[usual[word]] for word in np.flatnonzero(uses.any(axis=0))}


class Selection:
    """One state of the network, so that an edit or a rebuild cannot tear an export."""

    def __init__(
        self,
        snapshot: Snapshot,
        graph: str,
        relation: Relations,
        pos: str | None,
        variety: str | None,
        min_confidence: float | None = None,
    ) -> None:
        if min_confidence is not None and not (
            isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
        ):
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence!r}")
        self.snapshot, self.graph = snapshot, snapshot.graphs.named(graph)
        self.relation = (relation,) if isinstance(relation, str) else tuple(relation or ())
        self.pos, self.variety, self.min_confidence = pos, parse_variety(variety), min_confidence
        self.adjacency = snapshot.adjacency(graph, self.relation, pos)
        self.notes: list[str] = []

    @property
    def title(self) -> str:
        return f"lkb-pt, a lexical knowledge base of Portuguese: graph {self.graph.name}"

    @cached_property
    def sources(self) -> list[SourceInfo]:
        """The sources that attest a selected relation, with those that they stand on."""
        mask = int(np.bitwise_or.reduce(self.adjacency.sources)) & self.graph.sources
        names = set(self.snapshot.graphs.source_names(mask))
        for source in catalogue().values():
            if source.name in names or source.through in names:
                names.update((source.name, *source.needs))
        described = describe_sources(self.snapshot.database.sources)
        return [source for source in described if source.name in names]

    @cached_property
    def words(self) -> list[str]:
        """Every word of the network by id, as this export spells it."""
        return views.spelled_words(self.snapshot, self.variety)

    def spellings(self) -> dict[int, list[str]]:
        """Return the other spellings of each word that has any, by its id."""
        return _spellings(self.snapshot, self.variety)

    @cached_property
    def fields(self) -> list[views.Coded]:
        """The fields of `Link`, for every selected relation."""
        graph = self.graph.name
        fields = views.coded_links(self.snapshot, graph, self.relation, self.pos, self.variety)
        confidences, codes = fields[-1]
        kept = (confidences >= (self.min_confidence or 0))[codes]
        return [(values, codes[kept]) for values, codes in fields]

    def classed_links(self) -> Iterator[Link]:
        """Yield the links for a format that needs parts of speech, which some sources lack."""

        def usual(word: str) -> str | None:
            return _usual_pos(self.snapshot, self.variety).get(word)

        for link in views.links(views.decoded(self.fields)):
            a, relation, b, pos_a, pos_b = link[:5]
            if relation in _WITHIN_ONE_CLASS:
                pos_a = pos_b = pos_a or pos_b or usual(a) or usual(b)
            else:
                pos_a, pos_b = pos_a or usual(a), pos_b or usual(b)
            yield (
                link
                if (pos_a, pos_b) == link[3:5]
                else Link(a, relation, b, pos_a, pos_b, *link[5:])
            )
