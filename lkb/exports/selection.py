"""The part of the network that one export writes, and what every writer needs to know of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, TextIO

import numpy as np

from lkb.errors import InputError
from lkb.pos import NAMES
from lkb.query import views
from lkb.query.provenance import describe_sources
from lkb.query.snapshot import Snapshot
from lkb.query.variety import parse_variety
from lkb.records import Link, SourceInfo
from lkb.relations import Relations
from lkb.sources.catalogue import catalogue

_WITHIN_ONE_CLASS = {"synonym", "antonym", "hypernym", "hyponym"}
_LINES_AT_A_TIME = 10_000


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
        return list(map(self.snapshot.lookup.speller(self.variety), self.snapshot.vocabulary.words))

    def spellings(self) -> dict[int, list[str]]:
        """Return the other spellings of each word that has any, by its id."""
        rows = self.snapshot.database.rows(
            "SELECT word, form FROM spelling WHERE word IN "
            "(SELECT word FROM spelling GROUP BY word HAVING count(*) > 1) ORDER BY word, form"
        )
        others: dict[int, list[str]] = {}
        for word, form in rows:
            if form != self.words[word]:
                others.setdefault(word, []).append(form)
        return others

    def columns(self) -> Iterator[list[np.ndarray]]:
        """Yield the fields of `Link` as arrays, for a part of the selection at a time."""
        graph = self.graph.name
        for part in views.link_columns(self.snapshot, graph, self.relation, self.pos, self.variety):
            yield (
                [column[part[-1] >= self.min_confidence] for column in part]
                if self.min_confidence
                else part
            )

    def links(self) -> Iterator[Link]:
        return views.links(self.columns())

    @cached_property
    def _usual_pos(self) -> dict[str, str]:
        whole = self.snapshot.adjacency("all", None, None)
        rows, size = whole.row_words(), len(self.words)
        uses = np.stack(
            [np.bincount(rows[whole.own_pos >> 4 == bit], minlength=size) for bit in NAMES]
        )
        names, usual = list(NAMES.values()), uses.argmax(axis=0).tolist()
        return {self.words[word]: names[usual[word]] for word in np.flatnonzero(uses.any(axis=0))}

    def classed_links(self) -> Iterator[Link]:
        """Yield the links for a format that needs parts of speech, which some sources lack."""

        def usual(word: str) -> str | None:
            return self._usual_pos.get(word)

        for link in self.links():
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


Piece = tuple[int, Callable[[Any], str]]
"""A field of `Link`, by position, and what turns its value into a piece of a line."""


def write_pieces(selection: Selection, pieces: Sequence[Piece], stream: TextIO) -> int:
    """Write each link as its pieces in a row. Values repeat, so each is rendered only once."""
    renderers = [(field, cache(render)) for field, render in pieces]
    written = 0
    for columns in selection.columns():
        for start in range(0, len(columns[0]), _LINES_AT_A_TIME):
            part = [column[start : start + _LINES_AT_A_TIME].tolist() for column in columns]
            flat = [""] * (len(part[0]) * len(pieces))
            for place, (field, render) in enumerate(renderers):
                flat[place :: len(pieces)] = map(render, part[field])
            stream.write("".join(flat))
        written += len(columns[0])
    return written
