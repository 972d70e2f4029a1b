"""An index of texts: search it, add to it, save it and load it."""

import copy
import threading
import warnings
from collections.abc import Iterable
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any

from lkb import KnowledgeBase
from lkb.errors import InputError, LimitError
from lkb.io.tables.source import TableOptions
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.models.loading import load
from sts.models.scorer import Scorer
from sts.models.systems import SHIPPED
from sts.network import Network, open_network
from sts.search import storage
from sts.search.expansion import Expander
from sts.search.ranking import ranked
from sts.search.retrieval import Candidates, Collection
from sts.search.rows import Hit, Rows, file_rows, packed_rows, parse_fields, split_rows
from sts.search.segment import with_rows

DEFAULT_RERANKER = "accurate"
MAX_QUERY_CHARACTERS, MAX_HITS = 5_000, 10_000

Reranker = Scorer | StrPath | None

# Indexes share a shipped model. A user's folder may have changed, so it is read each time.
_shipped = lru_cache(maxsize=2)(load)


class Index:
    """Finds the texts that ask or say the same as a query.

    `texts` are strings, dicts or a DataFrame's rows, and `column` says which key holds the text.
    `rerank` is the similarity model that reads the best candidates, or None for none. The network
    is consulted at each search, so edits and rebuilds apply at once. Threads may share an index.
    """

    def __init__(
        self,
        texts: Rows = (),
        column: str | None = None,
        *,
        kb: Network = None,
        rerank: Reranker = DEFAULT_RERANKER,
    ) -> None:
        self._network, self._rerank, self._column = kb, rerank, column
        self._collection = Collection(())
        self._expander: Expander | None = None
        self._adding = threading.Lock()
        self.columns: tuple[str, ...] = ()
        """The names of the rows' other columns."""
        self.add(texts)

    @classmethod
    def from_file(
        cls,
        path: StrPath,
        column: str | None = None,
        *,
        kb: Network = None,
        rerank: Reranker = DEFAULT_RERANKER,
    ) -> "Index":
        """Index a table, or a list with one text on each line."""
        index = cls((), column, kb=kb, rerank=rerank)
        for note in index.add_file(path):
            warnings.warn(note, stacklevel=2)
        return index

    @classmethod
    def load(
        cls, folder: StrPath, *, kb: Network = None, rerank: Reranker = DEFAULT_RERANKER
    ) -> "Index":
        contents = storage.read_index(folder)
        index = cls((), contents.column, kb=kb, rerank=rerank)
        index._collection, index.columns = Collection(contents.segments), contents.columns
        return index

    def save(self, folder: StrPath) -> None:
        """Write the index into `folder`. An earlier one there is replaced, whole or not at all."""
        with self._adding:
            contents = storage.Contents(self._collection.segments, self._column, self.columns)
        storage.write_index(folder, contents)

    def __len__(self) -> int:
        return self._collection.size

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts>"

    def add(self, texts: Rows) -> None:
        """Add all the rows after the present ones, or none."""
        self._add(split_rows(texts, self._column))

    def add_file(
        self, path: StrPath, table: TableOptions | None = None, show_progress: bool = False
    ) -> list[str]:
        """Add all the rows of a file, or none. Return notes on what was skipped."""
        table, notes = table or TableOptions(), list[str]()
        if self._column is not None and not table.columns:
            table = table._replace(columns=(self._column,))
        self._add(file_rows(path, table, notes), show_progress)
        if self._column is None and table.columns and not table.columns[0].isdecimal():
            self._column = table.columns[0]
        return notes

    def _add(self, rows: Iterable[tuple[str, dict[str, Any]]], show_progress: bool = False) -> None:
        texts, fields, names = packed_rows(rows)
        with self._adding:
            segments = with_rows(self._collection.segments, texts, fields, show_progress)
            self.columns = tuple(dict.fromkeys([*self.columns, *names]))
            self._collection = Collection(segments)

    def reranked_by(self, rerank: Reranker) -> "Index":
        """Return the index as it is now, with another model. Nothing large is copied."""
        self._current_expander()
        other = copy.copy(self)
        other._rerank = rerank
        vars(other).pop("_scorer", None)
        return other

    @cached_property
    def kb(self) -> KnowledgeBase:
        return open_network(self._network)

    @cached_property
    def _scorer(self) -> Scorer | None:
        chosen = self._rerank
        if chosen is None or isinstance(chosen, Scorer):
            return chosen
        return _shipped(str(chosen), self.kb) if chosen in SHIPPED else load(chosen, self.kb)

    def _current_expander(self) -> Expander:
        snapshot, expander = self.kb.snapshot(), self._expander
        if expander is None or expander.snapshot is not snapshot:
            expander = self._expander = Expander(snapshot)
        return expander

    def candidates(self, query: str, limit: int = 5) -> Candidates:
        """Return the rows that a search of this index would rank, with the evidence for each."""
        return self._collection.candidates(query, self._current_expander(), limit)

    def search(self, query: str, limit: int = 5, threshold: float = 0.0) -> list[Hit]:
        """Return the best `limit` rows that score `threshold` or more, best first."""
        query = checked_text(query, "the query", MAX_QUERY_CHARACTERS)
        if not isinstance(limit, Integral) or limit < 0:
            raise InputError(f"limit must be a whole number from 0, not {limit!r}")
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, as scores are, not {threshold!r}")
        limit = min(int(limit), len(self))
        if limit > MAX_HITS:
            raise LimitError(f"a search returns at most {MAX_HITS:,} hits; lower the limit")
        if not limit:
            return []
        found = self.candidates(query, limit)
        hits = []
        for place, score in ranked(query, found, self._scorer, limit):
            if score >= threshold:
                segment, row = self._collection.locate(found.positions[place])
                fields = parse_fields(segment.fields.at(row))
                hits.append(Hit(found.texts[place], score, found.positions[place], fields))
        return hits

    def search_many(
        self, queries: Iterable[str], limit: int = 5, threshold: float = 0.0
    ) -> list[list[Hit]]:
        if isinstance(queries, str):
            raise InputError("give a list of queries, or call `search` for one")
        return [self.search(query, limit, threshold) for query in queries]
