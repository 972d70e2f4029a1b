"""The named graphs of a database, each a rule on a relation's votes and sources."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.storage.database import StoredSource
from lkb.storage.layout import USER_BIT, USER_SOURCE

_ANY_SOURCE = USER_BIT - 1


class Graph(NamedTuple):
    name: str
    least_votes: int
    sources: int

    def holds(self, votes: Any, sources: Any) -> Any:
        """Tell whether a relation, or each of an array of them, belongs to this graph."""
        attested = (votes >= self.least_votes) & (sources & self.sources != 0)
        return attested | (sources & USER_BIT != 0)


ALL = Graph("all", 0, _ANY_SOURCE)


class Graphs:
    def __init__(self, sources: Sequence[StoredSource]) -> None:
        graphs = [ALL, Graph("redun2", 2, _ANY_SOURCE), Graph("redun3", 3, _ANY_SOURCE)]
        graphs += [Graph(source.name, 0, 1 << source.id) for source in sources if source.relations]
        self.by_name = {graph.name: graph for graph in graphs}
        names = {1 << source.id: source.name for source in sources} | {USER_BIT: USER_SOURCE}
        self.source_names = cache(lambda mask: tuple(n for bit, n in names.items() if mask & bit))

    def named(self, name: str) -> Graph:
        graph = self.by_name.get(str(name).strip().lower())
        if graph is None:
            raise InputError(
                f"this database has no graph {name!r}; use one of: {', '.join(self.by_name)}. "
                "`lkb sources` shows which sources it was built from"
            )
        return graph
