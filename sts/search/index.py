"""An index of texts: search it, change it, save it and load it."""

import copy
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from lkb import KnowledgeBase
from lkb.errors import InputError, LimitError, warn
from lkb.io.tables.source import TableOptions
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.models.loading import scorer_for
from sts.models.scorer import Scorer
from sts.network import Network, open_network
from sts.search import rasa, storage
from sts.search.contents import Contents, Settings
from sts.search.differences import Comparer
from sts.search.expansion import Expander
from sts.search.ranking import fitted, ranked
from sts.search.retrieval import Candidates, Collection
from sts.search.rows import Hit, Row, Rows, column_named, file_rows, group_key, split_rows

DEFAULT_RERANKER = "accurate"
MAX_QUERY_CHARACTERS, MAX_HITS = 5_000, 10_000
_HITS_IN_A_BLOCK = 1500

Reranker = Scorer | StrPath | None
Names = str | Sequence[str]


def _names(given: Names | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given or ()))


def _checked_threshold(threshold: object) -> float:
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise InputError(f"threshold must be from 0 to 1, as scores are, not {threshold!r}")
    return float(threshold)


class Index:
    """Finds the texts that ask or say the same as a query.

    `texts` are strings, dicts or a DataFrame's rows, and `column` says which key holds the text.
    Rows with one value in the column `group` are phrasings of one entry. `also` names other columns
    to search, such as the answer. `rerank` is the similarity model that reads the best candidates;
    with None, an index without groups goes by words alone, which is much quicker. The network is
    consulted at each search, so edits and rebuilds apply at once. Threads may share an index.
    """

    def __init__(
        self,
        texts: Rows = (),
        column: str | None = None,
        *,
        group: str | None = None,
        also: Names = (),
        kb: Network = None,
        rerank: Reranker = DEFAULT_RERANKER,
    ) -> None:
        self._network, self._rerank, self._one_off = kb, rerank, False
        self._settings = Settings(column, None if group is None else str(group), _names(also))
        self._parts: tuple[Contents, ...] = (Contents.of((), self._settings),)
        self._collection: Collection | None = None
        self._origin: tuple[Path, storage.Stored] | None = None
        self._tools: dict[Hashable, tuple[Comparer, Expander]] = {}
        self._changing = threading.RLock()
        self.columns: tuple[str, ...] = ()
        """The names of the rows' other columns."""
        self.add(texts)

    @classmethod
    def from_file(
        cls,
        path: StrPath,
        column: str | None = None,
        *,
        group: str | None = None,
        also: Names = (),
        kb: Network = None,
        rerank: Reranker = DEFAULT_RERANKER,
    ) -> "Index":
        """Index a table, a list with one text on each line, or Rasa's intents."""
        index = cls((), column, group=group, also=also, kb=kb, rerank=rerank)
        index.add_file(path)
        return index

    @classmethod
    def load(
        cls,
        folder: StrPath,
        *,
        kb: Network = None,
        rerank: Reranker = DEFAULT_RERANKER,
        one_off: bool = False,
    ) -> "Index":
        """Open an index that `save` or `sts index` wrote.

        `one_off` suits a process that asks once: a small search then skips its compiled code.
        """
        index, stored = cls(kb=kb, rerank=rerank), storage.read_index(folder)
        index._become(stored, folder)
        index._one_off = one_off
        return index

    def _become(self, stored: storage.Stored, folder: StrPath) -> None:
        self._settings, self.columns = stored.settings, stored.columns
        self._hold(stored.contents)
        self._origin = storage.index_file(folder).resolve(), stored

    def save(self, folder: StrPath) -> None:
        """Write the index into `folder`, whole or not at all. Any other index there is replaced.

        If this one came from there, it takes in the changes that other writers have saved since.
        """
        file = storage.index_file(folder)
        with self._changing:
            stored = storage.Stored(self.collection().contents, self._settings, self.columns)
            with storage.taking_turns(folder):
                if self._origin and self._origin[0] == file.resolve() and file.exists():
                    theirs = storage.read_index(folder, quietly=True)
                    stored = storage.merged(self._origin[1], stored, theirs)
                storage.write_index(folder, stored)
            self._become(stored, folder)

    def __len__(self) -> int:
        return sum(part.size for part in self._parts)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts>"

    @property
    def group(self) -> str | None:
        """The column that joins the phrasings of an entry."""
        return self._settings.group

    @property
    def threshold(self) -> float:
        """The least score of an answer. It can be set, and is saved with the index."""
        own = self._settings.threshold
        return float(fitted()["threshold"] if own is None else own)

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        with self._changing:
            self._settings = self._settings._replace(threshold=_checked_threshold(threshold))

    @property
    def _by_vector(self) -> bool:
        return self._rerank is not None or self.group is not None

    def _hold(self, *parts: Contents) -> None:
        self._parts, self._collection = parts, None

    def collection(self) -> Collection:
        # Additions are joined only when they are needed, so that many small ones stay cheap.
        with self._changing:
            if self._collection is None or (self._by_vector and not self._parts[0].has_vectors):
                parts = [p.embedded(self._settings) if self._by_vector else p for p in self._parts]
                self._parts = (Contents.joined(parts),)
                self._collection = Collection(self._parts[0], self.group is not None, self._one_off)
            return self._collection

    def _contents_of(
        self, rows: Iterable[Row], settings: Settings, show_progress: bool = False
    ) -> tuple[Contents, Settings, tuple[str, ...]]:
        """Also return the settings and columns that the index would have with these rows."""
        # In two lists, as a tuple for each row would keep the garbage collector busy.
        texts, fields = list[str](), list[dict[str, Any]]()
        for text, own in rows:
            texts.append(text)
            fields.append(own)
        columns = tuple(dict.fromkeys(chain(self.columns, chain.from_iterable(fields))))
        if texts or len(self):
            group = settings.group and column_named(settings.group, columns)
            also = tuple(column_named(name, columns) for name in settings.also)
            settings = settings._replace(group=group, also=also)
        contents = Contents.of(zip(texts, fields, strict=True), settings)
        had_vectors = len(self) and self._parts[-1].has_vectors
        if texts and (self._rerank is not None or settings.group or had_vectors):
            contents = contents.embedded(settings, show_progress)
        return contents, settings, columns

    def _add(self, rows: Iterable[Row], show_progress: bool = False, **changes: Any) -> None:
        with self._changing:
            wanted, kept = self._settings._replace(**changes), self._parts
            if len(self) and wanted[1:3] != self._settings[1:3]:
                rows, kept = [*Contents.joined(kept).rows(), *rows], ()
            added, self._settings, self.columns = self._contents_of(rows, wanted, show_progress)
            self._hold(*(part for part in kept if part.size), added)

    def add(self, texts: Rows) -> None:
        """Add all the rows after the present ones, or none."""
        self._add(split_rows(texts, self._settings.column))

    def add_file(
        self,
        path: StrPath,
        table: TableOptions | None = None,
        show_progress: bool = False,
        *,
        say: Callable[[str], None] = warn,
    ) -> list[str]:
        """Add all the rows of a file, or none. Notes on what was skipped are said and returned."""
        table, notes, (column, group, also, _) = (
            table or TableOptions(),
            list[str](),
            self._settings,
        )
        if (intents := rasa.rasa_rows(path, table)) is not None:
            if group and group != rasa.INTENT:
                intents = [(text, {group: row.pop(rasa.INTENT)} | row) for text, row in intents]
            answered = any(rasa.ANSWER in row for _, row in intents)
            self._add(intents, group=group or rasa.INTENT, also=also or (rasa.ANSWER,) * answered)
            return notes
        if column is not None and not table.columns:
            table = table._replace(columns=(column,))
        elif column is None and table.columns and not table.columns[0].isdecimal():
            column = table.columns[0]
        others = [*filter(None, [group]), *also]
        self._add(file_rows(path, table, notes, others), show_progress, column=column)
        for note in notes:
            say(note)
        return notes

    def regroup(self, group: str | None, also: Names = ()) -> None:
        """Choose other columns for `group` and `also`. The rows are indexed again."""
        self._add((), group=group, also=_names(also))

    def _position(self, position: object) -> int:
        if not isinstance(position, Integral) or not 0 <= int(position) < len(self):
            raise InputError(f"there is no row {position!r}; the index has {len(self):,}, from 0")
        return int(position)

    def update(self, position: int, row: str | dict[str, Any]) -> None:
        """Put a text or a dict in the place of a row. A text keeps the row's other columns."""
        with self._changing:
            place, old = self._position(position), Contents.joined(self._parts)
            [(text, fields)] = split_rows([row], self._settings.column)  # type: ignore[arg-type]
            if isinstance(row, str):
                [(_, fields)] = old.taken([place]).rows()
            new, _, self.columns = self._contents_of([(text, fields)], self._settings)
            order = np.arange(old.size)
            order[place] = old.size
            self._hold(Contents.joined([old, new]).taken(order))

    def remove(self, positions: int | Iterable[int] = (), *, group: Any = None) -> int:
        """Remove the rows at `positions`, or all of a group, and count them. Later rows move up."""
        with self._changing:
            listed = positions if isinstance(positions, Iterable) else [positions]
            gone, old = set(map(self._position, listed)), Contents.joined(self._parts)
            if group is not None:
                wanted, labels = group_key(group), map(group_key, old.labels.each())
                found = [n for n, label in enumerate(labels) if label and label == wanted]
                if not found:
                    raise InputError(f"the index has no group {group!r}")
                gone.update(found)
            self._hold(old.taken(np.delete(np.arange(old.size), sorted(gone))))
            return len(gone)

    def reranked_by(self, rerank: Reranker) -> "Index":
        """Return the index as it is now, with another model. Nothing large is copied."""
        with self._changing:
            other = copy.copy(self)
            other._rerank = rerank
            vars(other).pop("_scorer", None)
            self._collection = other.collection()
            self._parts = other._parts
        return other

    @cached_property
    def kb(self) -> KnowledgeBase:
        return open_network(self._network)

    @cached_property
    def _scorer(self) -> Scorer | None:
        return None if self._rerank is None else scorer_for(self._rerank, self.kb)

    def tools(self) -> tuple[Comparer, Expander]:
        # For the network as it is now. Copies of the index share them.
        if (found := self._tools.get(revision := self.kb.revision)) is None:
            comparer = Comparer(self.kb)
            assert comparer.aligner.links is not None
            self._tools.clear()
            found = self._tools[revision] = comparer, Expander(comparer.aligner.links)
        return found

    def candidates(self, query: str, limit: int = 5) -> Candidates:
        # What a search would rank, with the evidence for each. The recipe fits its weights on it.
        return self.collection().candidates([query], self.tools()[1], limit, self._by_vector)[0]

    def searches(self, queries: Sequence[str], limit: int, threshold: float) -> Iterator[list[Hit]]:
        # As `search_many`, lazily. The models read a block of queries at once, which is faster.
        if not isinstance(limit, Integral) or limit < 0:
            raise InputError(f"limit must be a whole number from 0, not {limit!r}")
        threshold, collection = _checked_threshold(threshold), self.collection()
        limit = min(int(limit), collection.entries)
        if limit > MAX_HITS:
            raise LimitError(f"a search returns at most {MAX_HITS:,} hits; lower the limit")
        name = "the query" if len(queries) == 1 else "queries[{}]"
        checked = (
            checked_text(query, name.format(n), MAX_QUERY_CHARACTERS)
            for n, query in enumerate(queries)
        )
        if not limit:
            yield from ([] for _ in checked)
        while block := list(islice(checked, 1 + _HITS_IN_A_BLOCK // max(limit, 5))):
            comparer, expander = self.tools()
            each = collection.candidates(block, expander, limit, self._by_vector)
            orders = ranked(each, collection, comparer, self._scorer, limit)
            for found, order in zip(each, orders, strict=True):
                yield [
                    Hit(collection.contents.texts.at(row), score, row, collection.fields(row), mark)
                    for place, score, mark in order
                    if score >= threshold
                    for row in [found.rows[place]]
                ]

    def search(self, query: str, limit: int = 5, threshold: float = 0.0) -> list[Hit]:
        """Return the best `limit` entries that score `threshold` or more, best first."""
        return self.search_many([query], limit, threshold)[0]

    def search_many(
        self, queries: Iterable[str], limit: int = 5, threshold: float = 0.0
    ) -> list[list[Hit]]:
        """Return `search` for each query, faster."""
        return list(self.searches(_listed(queries, "search"), limit, threshold))

    def answer(self, query: str, threshold: float | None = None) -> Hit | None:
        """Return the entry that answers the query, or None if none is likely enough to.

        A hit that contradicts or reverses the query, or only shares its frame, is never returned.
        """
        return self.answer_many([query], threshold)[0]

    def answer_many(
        self, queries: Iterable[str], threshold: float | None = None
    ) -> list[Hit | None]:
        """Return `answer` for each query, faster."""
        least = self.threshold if threshold is None else threshold
        found = search_given(self, _listed(queries, "answer"), 1, least)
        return [hits[0] if hits and hits[0].mismatch is None else None for hits in found]


def _listed(queries: Iterable[str], for_one: str) -> list[str]:
    if isinstance(queries, str):
        raise InputError(f"give a list of queries, or call `{for_one}` for one")
    return list(queries)


def _is_blank(query: object) -> bool:
    return isinstance(query, str) and not query.strip()


def search_given(
    index: Index, queries: Sequence[str], limit: int, threshold: float
) -> Iterator[list[Hit]]:
    """Yield each query's hits as they are found. A blank one, such as an empty cell, has none."""
    found = index.searches([query for query in queries if not _is_blank(query)], limit, threshold)
    return ([] if _is_blank(query) else next(found) for query in queries)
