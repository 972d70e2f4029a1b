"""The part of `KnowledgeBase` that hands over whole graphs."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lkb.facade.base import Facade, relation_names
from lkb.records import Link
from lkb.relations import Relations

if TYPE_CHECKING:
    import networkx
    import numpy as np
    import pandas
    import rdflib

    from lkb.graph.adjacency import Adjacency


class GraphViews(Facade):
    def words(self) -> list[str]:
        """Return every word, in the order of their ids. The list is shared: do not change it."""
        return self.snapshot().vocabulary.words

    def word_ids(self, words: Iterable[str]) -> "np.ndarray":
        """Return the id of each word's likeliest entry, and -1 for an unknown word."""
        import numpy as np

        return np.array(self.snapshot().vocabulary.first_ids(words), np.int32)

    def adjacency(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "Adjacency":
        """Return a graph as read-only arrays over word ids."""
        return self.snapshot().adjacency(graph, relation_names(relation), pos)

    def _link_columns(
        self, graph: str, relation: Relations, pos: str | None
    ) -> Iterator[list["np.ndarray"]]:
        from lkb.graph import views

        return views.link_columns(
            self.snapshot(), graph, relation_names(relation), pos, self.variety
        )

    def links(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> Iterator[Link]:
        """Yield each relation of a graph once."""
        from lkb.graph import views

        return views.links(self._link_columns(graph, relation, pos))

    def to_pandas(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "pandas.DataFrame":
        """Return a graph as a table with the columns of `Link`."""
        from lkb.graph import views

        return views.to_pandas(self._link_columns(graph, relation, pos))

    def to_networkx(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "networkx.MultiGraph":
        """Return a graph with one undirected edge for each relation, carrying its `Link` fields."""
        from lkb.graph import views

        return views.to_networkx(self._link_columns(graph, relation, pos))

    def to_rdflib(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "rdflib.Graph":
        """Return a graph as OntoLex-Lemon RDF."""
        from lkb.exports.rdf import to_rdflib
        from lkb.exports.selection import Selection

        return to_rdflib(Selection(self.snapshot(), graph, relation, pos, self.variety))
