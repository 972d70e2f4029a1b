"""A whole graph as links, as a pandas table and as a networkx graph, and its size."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lkb.extras import import_extra
from lkb.graph.adjacency import Adjacency
from lkb.graph.lookup import RelationNames, pos_names
from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.pos import parse_pos
from lkb.records import GraphStats, Link
from lkb.relations import BY_CODE, GROUPS, parse_relations
from lkb.storage.layout import FULL_CONFIDENCE

if TYPE_CHECKING:
    import networkx
    import pandas

_LINKS_AT_A_TIME = 50_000

Coded = tuple[np.ndarray, np.ndarray]
"""A field's possible values, and the place among them of each link's."""


def _places_once(adjacency: Adjacency, words: np.ndarray, codes: frozenset[int]) -> np.ndarray:
    """Choose one direction of each relation: the one named in `codes`, else the stored one."""
    forward, symmetric = np.zeros((2, 256), bool)
    for kind in BY_CODE.values():
        symmetric[kind.code] = kind.symmetric
        forward[kind.code] = (kind.code in codes, kind.inverse) > (kind.inverse in codes, kind.code)
    relation = adjacency.relation
    return np.flatnonzero(forward[relation] | symmetric[relation] & (words < adjacency.targets))


def _objects(values: Sequence[object]) -> np.ndarray:
    return np.fromiter(values, object, len(values))


@per_snapshot
def spelled_words(snapshot: Snapshot, variety: str | None) -> list[str]:
    """Return every word by id, as a variety spells it."""
    words = snapshot.vocabulary.words
    return list(map(snapshot.lookup.speller(variety), words)) if variety else words


@per_snapshot
def _texts(snapshot: Snapshot, variety: str | None) -> np.ndarray:
    return _objects(spelled_words(snapshot, variety))


def coded_links(
    snapshot: Snapshot, graph: str, relations: RelationNames, pos: str | None, variety: str | None
) -> list[Coded]:
    """Return the fields of `Link`."""
    adjacency = snapshot.adjacency(graph, relations, pos)
    words = adjacency.row_words()
    places = _places_once(adjacency, words, parse_relations(relations) or frozenset())
    texts = _texts(snapshot, variety)
    names = _objects([BY_CODE[code].name if code in BY_CODE else None for code in range(256)])
    classes = _objects(pos_names(parse_pos(pos)))
    masks, mask_of_link = np.unique(adjacency.sources[places], return_inverse=True)
    return [
        (texts, words[places]),
        (names, adjacency.relation[places]),
        (texts, adjacency.targets[places]),
        (classes, adjacency.own_pos[places]),
        (classes, adjacency.pos[places]),
        (np.arange(256, dtype=np.int64), adjacency.votes[places]),
        (_objects(list(map(snapshot.graphs.source_names, masks.tolist()))), mask_of_link),
        (np.arange(FULL_CONFIDENCE + 1) / FULL_CONFIDENCE, adjacency.thousandths[places]),
    ]


def decoded(fields: list[Coded]) -> Iterator[list[np.ndarray]]:
    """Yield the fields as arrays, for a part of the links at a time."""
    parts = len(fields[0][1]) // _LINKS_AT_A_TIME + 1
    for codes in zip(*(np.array_split(codes, parts) for _, codes in fields), strict=True):
        yield [values[part] for (values, _), part in zip(fields, codes, strict=True)]


def link_columns(
    snapshot: Snapshot, graph: str, relations: RelationNames, pos: str | None, variety: str | None
) -> Iterator[list[np.ndarray]]:
    return decoded(coded_links(snapshot, graph, relations, pos, variety))


def links(parts: Iterator[list[np.ndarray]]) -> Iterator[Link]:
    for columns in parts:
        yield from map(Link._make, zip(*(column.tolist() for column in columns), strict=True))


def to_pandas(parts: Iterator[list[np.ndarray]]) -> "pandas.DataFrame":
    pandas = import_extra("pandas", "interop")
    columns = map(np.concatenate, zip(*parts, strict=True))
    return pandas.DataFrame(dict(zip(Link._fields, columns, strict=True)))


def to_networkx(parts: Iterator[list[np.ndarray]]) -> "networkx.MultiGraph":
    graph = import_extra("networkx", "interop").MultiGraph()
    for link in links(parts):
        graph.add_edge(link.a, link.b, **link._asdict())
    return graph


def stats(snapshot: Snapshot) -> Iterator[GraphStats]:
    whole = snapshot.adjacency("all", None, None)
    words = whole.row_words()
    group_of = np.zeros(256, np.uint8)
    group_of[list(BY_CODE)] = [GROUPS.index(kind.group) for kind in BY_CODE.values()]
    groups = group_of[whole.relation]
    for name, graph in snapshot.graphs.by_name.items():
        held = graph.holds(whole.votes, whole.sources)
        by_group = (np.bincount(groups[held], minlength=len(GROUPS)) // 2).tolist()
        word_count = int(np.count_nonzero(np.diff(words[held], prepend=-1)))
        yield GraphStats(name, word_count, sum(by_group), *by_group)
