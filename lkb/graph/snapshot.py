"""One database file with one state of the user's edits, and everything derived from them."""

import gc
import os
from collections.abc import Callable
from functools import cached_property, lru_cache, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakSet

from lkb.graph.graphs import Graphs
from lkb.graph.lookup import Lookup, RelationNames
from lkb.graph.overlay import Overlay
from lkb.graph.vocabulary import Vocabulary
from lkb.paths import edits_path
from lkb.pos import parse_pos
from lkb.relations import parse_relations
from lkb.storage.database import Database
from lkb.storage.edits import read_edits

if TYPE_CHECKING:
    from lkb.graph.adjacency import Adjacency
    from lkb.graph.routes import Routes

Derived = TypeVar("Derived")
Arguments = ParamSpec("Arguments")
Stamp = tuple[int, int, int] | None
_CACHED_SELECTIONS = 16
_CACHED_ROUTES = 6  # Each has its own index of words, of up to 20 MB.
_holding_arrays: "WeakSet[Snapshot]" = WeakSet()


def stamp(path: str) -> Stamp:
    """Return what changes when a file is replaced, or None if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib would triple the cost)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class Snapshot:
    """Never changes, so a query that holds one is not disturbed by an edit or a rebuild."""

    def __init__(self, path: Path, previous: "Snapshot | None" = None) -> None:
        self._files = (str(path), str(edits_path(path)))
        # Stamped before reading: a change in between then causes a reload, and is not missed.
        self.revision = built, _ = stamp(self._files[0]), stamp(self._files[1])
        if previous and built in (None, previous.revision[0]):
            self.database: Database = previous.database
        else:
            self.database = Database(path)
        self.edits = read_edits(edits_path(path)).edits
        self.overlay = Overlay(self.database, self.edits)
        self.graphs = Graphs(self.database.sources)
        self.vocabulary = Vocabulary(self.database, self.overlay)
        self.lookup = Lookup(self.database, self.overlay, self.vocabulary, self.graphs)
        self.adjacency = lru_cache(_CACHED_SELECTIONS)(self._adjacency)
        self.prepared_routes = lru_cache(_CACHED_ROUTES)(self.routes)
        self._derived: dict[object, object] = {}

    def is_current(self) -> bool:
        return (stamp(self._files[0]), stamp(self._files[1])) == self.revision

    def derived(self, make: Callable[["Snapshot"], Derived]) -> Derived:
        """Return `make(self)`, made once and kept for as long as this snapshot."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(Derived, self._derived[make])

    @cached_property
    def _whole(self) -> "Adjacency":
        from lkb.graph.adjacency import load_adjacency

        # A snapshot and its caches form cycles, and the collector cannot see how large arrays are.
        if _holding_arrays:
            gc.collect()
        _holding_arrays.add(self)
        return load_adjacency(self.database, self.overlay)

    def _adjacency(self, graph: str, relations: RelationNames, pos: str | None) -> "Adjacency":
        selection = self.graphs.named(graph), parse_relations(relations), parse_pos(pos)
        return self._whole.select(*selection)

    def routes(
        self, graph: str, relations: RelationNames, pos: str | None, prepared: bool = True
    ) -> "Routes":
        adjacency = self.adjacency(graph, relations, pos)
        from lkb.graph.routes import Routes

        return Routes(adjacency, self.vocabulary, parse_pos(pos), prepared)


def per_snapshot(
    make: Callable[Concatenate[Snapshot, Arguments], Derived],
) -> Callable[Concatenate[Snapshot, Arguments], Derived]:
    """Cache a function inside its snapshot. A cache outside would keep old networks alive."""

    def cache_for(snapshot: Snapshot) -> Callable[..., Derived]:
        return lru_cache(_CACHED_SELECTIONS)(partial(make, snapshot))

    @wraps(make)
    def cached(snapshot: Snapshot, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Derived:
        return snapshot.derived(cache_for)(*args, **kwargs)

    return cached
