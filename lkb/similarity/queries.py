"""Questions about similarity, from the text that was typed to scores and nearest words."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lkb.errors import InputError
from lkb.graph.vocabulary import checked_word
from lkb.pos import parse_pos
from lkb.senses.comparison import MEASURES
from lkb.senses.queries import SenseQueries
from lkb.senses.records import Neighbour, SenseChoice

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot
    from lkb.similarity.ancestry import Ancestry
    from lkb.similarity.nearest import Nearest
    from lkb.similarity.network import NetworkSimilarity

NETWORK = "network"
_DECIMALS = 4
_CACHED_SELECTIONS = 4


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


class SimilarityQueries:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._snapshot = snapshot
        self.network = lru_cache(_CACHED_SELECTIONS)(self._network)

    @cached_property
    def _ancestry(self) -> "Ancestry":
        from lkb.similarity.ancestry import Ancestry

        database, new_words = self._snapshot.database, self._snapshot.overlay.new_words
        return Ancestry(database, database.word_count + len(new_words))

    def _network(self, graph: str, pos: str | None) -> "NetworkSimilarity":
        from lkb.similarity.network import NetworkSimilarity

        whole = self._snapshot.graphs.named(graph).name == "all"
        return NetworkSimilarity(self._snapshot, graph, pos, self._ancestry if whole else None)

    def _id(self, text: str, pos: int) -> int:
        entries = self._snapshot.vocabulary.entries(text, pos)
        return entries[0].id if entries else -1

    def scores(
        self,
        pairs: Iterable[Sequence[str]],
        measure: str,
        graph: str,
        pos: str | None,
        senses: tuple[SenseChoice, SenseChoice] = (None, None),
    ) -> list[float]:
        measure, listed, wanted = _parse_measure(measure), _checked_pairs(pairs), parse_pos(pos)
        if measure != NETWORK:
            if self._snapshot.graphs.named(graph).name != "all":
                raise InputError(f"{measure} compares senses, which come from the graph all")
            compare = self._snapshot.derived(SenseQueries).similarity
            return [round(compare(a, b, measure, senses, pos), _DECIMALS) for a, b in listed]
        if senses != (None, None):
            raise InputError(f"to compare senses, choose a measure: {', '.join(MEASURES)}")
        import numpy as np

        ids = np.array([self._id(word, wanted) for pair in listed for word in pair], np.int64)
        ids = ids.reshape(-1, 2)
        known, scores = (ids >= 0).all(axis=1), np.zeros(len(ids))
        scores[known] = self.network(graph, pos).scores(ids[known])
        return [round(score, _DECIMALS) for score in scores.tolist()]

    @cached_property
    def _nearest(self) -> "Nearest":
        from lkb.similarity.nearest import Nearest

        return Nearest(self._snapshot)

    def nearest(
        self, text: str, limit: int | None, graph: str, pos: str | None, variety: str | None
    ) -> list[Neighbour]:
        spell, wanted = self._snapshot.derived(SenseQueries).wording(variety).spell, parse_pos(pos)
        network, word = self.network(graph, pos), self._id(text, wanted)
        found = self._nearest.of(word, wanted, network, limit) if word >= 0 else []
        return [Neighbour(spell(other), round(score, _DECIMALS)) for other, score in found]
