"""Questions about similarity, from the text that was typed to scores and nearest words."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lkb.errors import InputError
from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.graph.vocabulary import checked_word
from lkb.pos import parse_pos
from lkb.senses.hierarchy import MEASURES
from lkb.senses.queries import SenseQueries
from lkb.senses.records import Neighbour, SenseChoice

if TYPE_CHECKING:
    from lkb.similarity.network import NetworkSimilarity

NETWORK = "network"
_DECIMALS = 4


def _parse_measure(name: str) -> str:
    measure = str(name).strip().lower().replace("_", "-")
    measure = {"wup": "wu-palmer", "lch": "leacock-chodorow"}.get(measure, measure)
    if measure != NETWORK and measure not in MEASURES:
        raise InputError(f"unknown measure {name!r}; use one of: {', '.join([NETWORK, *MEASURES])}")
    return measure


def _checked_pairs(pairs: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    try:
        # A word of two letters would pass for a pair, so text is refused by unpacking nothing.
        checked = [(a, b) for a, b in ([] if isinstance(pair, str) else pair for pair in pairs)]
    except (TypeError, ValueError):
        raise InputError("each pair must be two words, as in [('cão', 'gato')]") from None
    for pair in checked:
        for word in pair:
            if not isinstance(word, str):
                checked_word(word)
    return checked


@per_snapshot
def network_similarity(snapshot: Snapshot, graph: str, pos: str | None) -> "NetworkSimilarity":
    from lkb.similarity.ancestry import Ancestry
    from lkb.similarity.network import NetworkSimilarity

    whole = snapshot.graphs.named(graph).name == "all"
    return NetworkSimilarity(snapshot, graph, pos, snapshot.derived(Ancestry) if whole else None)


def _id(snapshot: Snapshot, text: str, pos: int) -> int:
    readings = snapshot.vocabulary.readings(text, pos)
    return readings[0][0].id if readings else -1


def scores(
    snapshot: Snapshot,
    pairs: Iterable[Sequence[str]],
    measure: str,
    graph: str,
    pos: str | None,
    senses: tuple[SenseChoice, SenseChoice] = (None, None),
) -> list[float]:
    measure, listed, wanted = _parse_measure(measure), _checked_pairs(pairs), parse_pos(pos)
    if measure != NETWORK:
        if snapshot.graphs.named(graph).name != "all":
            raise InputError(f"{measure} compares senses, which come from the graph all")
        compare = snapshot.derived(SenseQueries).similarity
        return [round(compare(a, b, measure, senses, pos), _DECIMALS) for a, b in listed]
    if senses != (None, None):
        raise InputError(f"to compare senses, choose a measure: {', '.join(MEASURES)}")
    import numpy as np

    ids = np.array([_id(snapshot, word, wanted) for pair in listed for word in pair], np.int64)
    ids = ids.reshape(-1, 2)
    known, found = (ids >= 0).all(axis=1), np.zeros(len(ids))
    found[known] = network_similarity(snapshot, graph, pos).scores(ids[known])
    return [round(score, _DECIMALS) for score in found.tolist()]


def nearest(
    snapshot: Snapshot,
    text: str,
    limit: int | None,
    graph: str,
    pos: str | None,
    variety: str | None,
) -> list[Neighbour]:
    from lkb.similarity.nearest import Nearest

    spell, wanted = snapshot.lookup.speller(variety), parse_pos(pos)
    network, word = network_similarity(snapshot, graph, pos), _id(snapshot, text, wanted)
    found = snapshot.derived(Nearest).of(word, wanted, network, limit) if word >= 0 else []
    texts = snapshot.overlay.texts([other for other, _ in found])
    return [Neighbour(spell(texts[other]), round(score, _DECIMALS)) for other, score in found]
