"""One database file with one state of the user's edits, and everything derived from them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from lkb.graph.graphs import Graphs
from lkb.graph.lookup import Lookup, RelationNames
from lkb.graph.overlay import Overlay
from lkb.graph.vocabulary import Vocabulary
from lkb.paths import edits_path, stamp
from lkb.pos import parse_pos
from lkb.records import Edit
from lkb.relations import parse_relations
from lkb.storage.database import Database
from lkb.storage.edits import read_edits

if TYPE_CHECKING:
    from lkb.graph.adjacency import Adjacency
    from lkb.graph.routes import Routes

Derived = TypeVar("Derived")
Arguments = ParamSpec("Arguments")
_CACHED_SELECTIONS = 16
_CACHED_ROUTES = 6  # Each has its own index of words, of up to 20 MB.
_CACHED_WORD_LISTS, _CACHED_RESULTS = 1 << 14, 1 << 10


def _selection(
    whole: Callable[[], "Adjacency"],
    graphs: Graphs,
    graph: str,
    relations: RelationNames,
    pos: str | None,
) -> "Adjacency":
    selection = graphs.named(graph), parse_relations(relations), parse_pos(pos)
    return whole().select(*selection)


def _routes(
    adjacency: Callable[..., "Adjacency"],
    vocabulary: Vocabulary,
    graph: str,
    relations: RelationNames,
    pos: str | None,
    prepared: bool = True,
) -> "Routes":
    selected = adjacency(graph, relations, pos)
    from lkb.graph.routes import Routes

    return Routes(selected, vocabulary, parse_pos(pos), prepared)


class Snapshot:
    """The edited network. It never changes, so no edit or rebuild disturbs a query that holds one.

    Nothing that it holds refers back to it, so its arrays are freed as soon as it is dropped.
    """

    def __init__(self, path: Path, previous: "Snapshot | None" = None) -> None:
        self.edits_path = edits_path(path)
        self._files = (str(path), str(self.edits_path))
        # Stamped before reading: a change in between then causes a reload, and is not missed.
        self.revision = built, _ = stamp(self._files[0]), stamp(self._files[1])
        if previous and built in (None, previous.revision[0]):
            self.database: Database = previous.database
        else:
            self.database = Database(path)
        self._log = read_edits(self.edits_path)
        self.overlay = Overlay.load(self.database, self._log)
        self.graphs = Graphs(self.database.sources)
        self.vocabulary = Vocabulary(self.database, self.overlay)
        self.lookup = Lookup(self.database, self.overlay, self.vocabulary, self.graphs)
        self.related = lru_cache(_CACHED_RESULTS)(self.lookup.related)
        self.related_words = lru_cache(_CACHED_WORD_LISTS)(self.lookup.words)
        select = partial(_selection, cache(self.overlay.adjacency), self.graphs)
        self.adjacency = lru_cache(_CACHED_SELECTIONS)(select)
        self.routes = partial(_routes, self.adjacency, self.vocabulary)
        self.prepared_routes = lru_cache(_CACHED_ROUTES)(self.routes)
        self._derived: dict[object, Any] = {}

    @property
    def edits(self) -> list[Edit]:
        return self._log.edits

    def is_current(self) -> bool:
        return (stamp(self._files[0]), stamp(self._files[1])) == self.revision

    def derived(self, make: Callable[["Snapshot"], Derived]) -> Derived:
        """Return `make(self)`, made once. It should keep parts of the snapshot, not the whole."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(Derived, self._derived[make])


def per_snapshot(
    make: Callable[Concatenate[Snapshot, Arguments], Derived],
) -> Callable[Concatenate[Snapshot, Arguments], Derived]:
    """Cache a function inside its snapshot. A cache outside would keep old networks alive."""

    def results(_: Snapshot) -> dict[object, Derived]:
        return {}

    @wraps(make)
    def cached(snapshot: Snapshot, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Derived:
        kept, key = snapshot.derived(results), (args, *kwargs.items())
        with suppress(KeyError):
            return kept[key]
        if len(kept) >= _CACHED_SELECTIONS:
            kept.clear()
        made = kept[key] = make(snapshot, *args, **kwargs)
        return made

    return cached
