"""The public face of a database: every query and edit, each handed to the module that does it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from lkb.facade.base import checked_count, relation_names
from lkb.facade.graph_views import GraphViews
from lkb.facade.meaning import MeaningQueries
from lkb.graph import editing
from lkb.graph.snapshot import Snapshot
from lkb.graph.variety import parse_variety
from lkb.graph.vocabulary import checked_word
from lkb.paths import StrPath, database_path, edits_path
from lkb.pos import parse_pos
from lkb.records import Edit, Entry, GraphStats, Link, Related, SourceInfo
from lkb.relations import ANTONYM, BY_CODE, HYPERNYM, HYPONYM, SYNONYM, Relations
from lkb.storage.layout import SECONDS_BETWEEN_CHECKS

if TYPE_CHECKING:
    import numpy as np

    from lkb.graph.routes import Routes
    from lkb.io.tables.read import TableOptions
    from lkb.senses.records import SenseChoice

_FEW_PAIRS = 300


class Filters(TypedDict, total=False):
    pos: str | None
    graph: str
    limit: int | None
    variety: str | None
    sense: "SenseChoice"


class KnowledgeBase(MeaningQueries, GraphViews):
    """A built network with the user's edits. It follows rebuilds and edits by any process.

    It can be shared between threads, used after a fork, and pickled.
    """

    def __init__(
        self, path: StrPath | None = None, variety: str | None = None, *, one_off: bool = False
    ) -> None:
        """`one_off` suits a process that asks once: a few walks then skip their preparation."""
        self._one_off = one_off
        self.path_on_disk = database_path(path)
        self.variety = parse_variety(variety)
        self._snapshot = Snapshot(self.path_on_disk)
        self._next_check = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return KnowledgeBase, (self.path_on_disk, self.variety)

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.path_on_disk)!r})"

    def snapshot(self) -> Snapshot:
        """Return the network as it is now. A snapshot never changes."""
        if (now := monotonic()) >= self._next_check:
            if not self._snapshot.is_current():
                self._snapshot = Snapshot(self.path_on_disk, self._snapshot)
            self._next_check = now + SECONDS_BETWEEN_CHECKS
        return self._snapshot

    # What the database holds

    @property
    def graphs(self) -> list[str]:
        return list(self.snapshot().graphs.by_name)

    @property
    def content_id(self) -> str:
        """A hash of what was built, without the user's edits."""
        return self.snapshot().database.meta["content_id"]

    @property
    def revision(self) -> Hashable:
        """A value that changes with each edit and rebuild, to key caches on."""
        return self.snapshot().revision

    def stats(self) -> list[GraphStats]:
        """Return the size of each graph."""
        from lkb.graph import views

        return list(views.stats(self.snapshot()))

    def sources(self) -> list[SourceInfo]:
        """Return each source of the catalogue, with its part in this database."""
        from lkb.graph.provenance import describe_sources

        return describe_sources(self.snapshot().database.sources)

    # Words

    def lemmas(self, word: str, pos: str | None = None, *, variety: str | None = None) -> list[str]:
        """Return the dictionary forms that `word` may have, the likeliest first."""
        now, variety = self.snapshot(), variety or self.variety
        found = now.vocabulary.lemmas(word, parse_pos(pos))
        return list(map(now.lookup.speller(variety), found) if variety else found)

    def entries(self, word: str, pos: str | None = None) -> tuple[Entry, ...]:
        """Return the words of the network that a query for `word` answers for."""
        return self.snapshot().vocabulary.entries(word, parse_pos(pos))

    def spellings(self, word: str) -> list[str]:
        """Return the word's spelling in results, then the other ones that are known."""
        return self.snapshot().vocabulary.spellings(word)

    def suggestions(self, word: str, limit: int = 3) -> list[str]:
        """Return the known words that `word` may be a misspelling of."""
        from lkb.morphology.suggest import suggest

        return suggest(checked_word(word), self.words(), checked_count("limit", limit) or 0)

    def completions(self, prefix: str, limit: int = 10) -> list[str]:
        """Return the most common words that start with `prefix`."""
        return self.snapshot().vocabulary.completions(prefix, checked_count("limit", limit) or 0)

    # Look-ups

    def related(
        self,
        word: str,
        relation: Relations = None,
        *,
        pos: str | None = None,
        graph: str = "all",
        limit: int | None = None,
        variety: str | None = None,
        sense: "SenseChoice" = None,
    ) -> list[Related]:
        """Return the words related to `word`, or to one sense of it, best first.

        An unknown word has none.
        """
        if sense is not None:
            query = word, relation_names(relation), pos, graph, variety or self.variety, sense
            found = self._senses().related(*query)
            return list(islice(found, checked_count("limit", limit)))
        related, most = self.snapshot().lookup.related, checked_count("limit", limit)
        return list(
            related(word, relation_names(relation), pos, graph, variety or self.variety, most)
        )

    def _words(
        self,
        code: int,
        word: str,
        pos: str | None = None,
        graph: str = "all",
        limit: int | None = None,
        variety: str | None = None,
        sense: "SenseChoice" = None,
    ) -> list[str]:
        if sense is not None:
            name = BY_CODE[code].name
            found = self.related(
                word, name, pos=pos, graph=graph, limit=limit, variety=variety, sense=sense
            )
            return [related.word for related in found]
        words = self.snapshot().lookup.words(word, code, pos, graph, variety or self.variety)
        return words.copy() if limit is None else words[: checked_count("limit", limit)]

    def synonyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the words that mean the same as `word`, best first."""
        return self._words(SYNONYM, word, **filters)

    def antonyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the opposites of `word`, best first."""
        return self._words(ANTONYM, word, **filters)

    def hypernyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the more general words for `word`, best first."""
        return self._words(HYPERNYM, word, **filters)

    def hyponyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the kinds of `word`, best first."""
        return self._words(HYPONYM, word, **filters)

    def between(
        self,
        a: str,
        b: str,
        relation: Relations = None,
        *,
        pos: str | None = None,
        graph: str = "all",
        variety: str | None = None,
    ) -> list[Link]:
        """Return the relations from `a` to `b`, best first."""
        lookup = self.snapshot().lookup
        return lookup.between(a, b, relation_names(relation), pos, graph, variety or self.variety)

    # Walks. They follow relations in both directions.

    def _routes(
        self, now: Snapshot, graph: str, relation: Relations, pos: str | None, pairs: int = 1
    ) -> "Routes":
        if self._one_off and pairs <= _FEW_PAIRS:
            return now.routes(graph, relation_names(relation), pos, prepared=False)
        self._one_off = False  # The preparation is about to be paid for.
        return now.prepared_routes(graph, relation_names(relation), pos)

    def distance(
        self,
        a: str,
        b: str,
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
    ) -> int | None:
        """Return the fewest relations from `a` to `b`, or None if no path of up to `max` exists."""
        routes = self._routes(self.snapshot(), graph, relation, pos)
        return routes.distance(a, b, checked_count("max", max))

    def distances(
        self,
        pairs: Iterable[Sequence[str]],
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
    ) -> "np.ndarray":
        """Return each pair's distance as a float, with infinity where there is no path."""
        listed = pairs if isinstance(pairs, list) else list(pairs)
        routes = self._routes(self.snapshot(), graph, relation, pos, len(listed))
        return routes.distances(listed, checked_count("max", max))

    def path(
        self,
        a: str,
        b: str,
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
        variety: str | None = None,
    ) -> list[Link] | None:
        """Return the steps of a shortest path, favouring sure relations, or None."""
        now = self.snapshot()
        routes = self._routes(now, graph, relation, pos)
        found = routes.path(a, b, checked_count("max", max))
        return found and now.lookup.chain(*found, pos, variety or self.variety)

    # The user's own words

    def edits(self) -> list[Edit]:
        """Return the user's edits, oldest first. Of two on one relation, the later holds."""
        return list(self.snapshot().edits)

    def add(self, a: str, relation: str, b: str) -> Edit:
        """Make `b` an answer to `related(a, relation)` in every graph. Words may be new."""
        return self._record("add", [editing.checked_triple(self.snapshot(), a, relation, b)])[0]

    def block(self, a: str, relation: str, b: str) -> Edit:
        """Hide a relation from every graph."""
        triple = editing.blockable_triple(self.snapshot(), a, relation, b)
        return self._record("block", [triple])[0]

    def import_glossary(
        self,
        file: StrPath,
        relation: str = "synonym",
        table: "TableOptions | None" = None,
        *,
        say: Callable[[str], object] | None = None,
    ) -> list[Edit]:
        """Add every row of a table, or none. `relation` serves the rows that name none.

        `say` is told how the file was read, such as that a title was skipped.
        """
        from lkb.graph.glossary import read_glossary

        triples, notes = read_glossary(self.snapshot(), file, relation, table)
        for note in notes:
            if say:
                say(note)
        return self._record("add", triples)

    def undo(self, *ids: int) -> list[Edit]:
        """Take back the edits with these ids, or the last call's: one edit or a whole import."""
        return editing.undo(edits_path(self.path_on_disk), ids)

    def _record(self, action: str, triples: list[editing.Triple]) -> list[Edit]:
        return editing.record(edits_path(self.path_on_disk), action, triples)
