"""Questions about similarity, from the text that was typed to scores and nearest words."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lkb.errors import InputError
from lkb.pos import parse_pos
from lkb.query.vocabulary import checked_word
from lkb.senses.comparison import MEASURES
from lkb.senses.records import Neighbour, SenseChoice
from lkb.storage.layout import LABELS

if TYPE_CHECKING:
    import numpy as np

    from lkb.query.snapshot import Snapshot
    from lkb.similarity.ancestry import Ancestry
    from lkb.similarity.network import NetworkSimilarity

NETWORK = "network"
_DECIMALS = 4
_CACHED_SELECTIONS = 4
_LEAST_CANDIDATES = 200
# Zipf frequency of about one use in two million words. Rarer ones would crowd out useful answers.
_IN_USE = 2.7
_UNFIT = LABELS["archaic"] | LABELS["obscene"]


def _parse_measure(name: str) -> str:
    measure = str(name).strip().lower().replace("_", "-")
    measure = {"wup": "wu-palmer", "lch": "leacock-chodorow"}.get(measure, measure)
    if measure != NETWORK and measure not in MEASURES:
        raise InputError(f"unknown measure {name!r}; use one of: {', '.join([NETWORK, *MEASURES])}")
    return measure


def _checked_pairs(pairs: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    try:
        # Unpacking None refuses a word of two letters, which would pass for a pair.
        checked = [(a, b) for a, b in ((None,) if isinstance(p, str) else p for p in pairs)]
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
            compare = self._snapshot.senses.similarity
            return [round(compare(a, b, measure, senses, pos), _DECIMALS) for a, b in listed]
        if senses != (None, None):
            raise InputError(f"to compare senses, choose a measure: {', '.join(MEASURES)}")
        import numpy as np

        ids = np.array([self._id(word, wanted) for pair in listed for word in pair], np.int64)
        ids = ids.reshape(-1, 2)
        known, scores = (ids >= 0).all(axis=1), np.zeros(len(ids))
        scores[known] = self.network(graph, pos).scores(ids[known])
        rounded: list[float] = scores.round(_DECIMALS).tolist()
        return rounded

    @cached_property
    def _commonness(self) -> "np.ndarray":
        """Return each word's Zipf frequency, as nearest words count it."""
        import numpy as np

        from lkb.similarity.ancestry import columns

        # Text has no count for a phrase, whose frequency is only that of its rarest word.
        tenths = f"CAST(10 * (zipf - 2 * (word LIKE '% %')) AS INTEGER) * (labels & {_UNFIT} = 0)"
        words, counted = columns(self._snapshot.database, f"id, {tenths}", "word")
        commonness = np.full(len(words) + len(self._snapshot.overlay.new_words), _IN_USE)
        commonness[words] = counted / 10
        commonness[list(self._snapshot.overlay.changes)] = _IN_USE
        return commonness

    def nearest(
        self, text: str, limit: int | None, graph: str, pos: str | None, variety: str | None
    ) -> list[Neighbour]:
        import numpy as np

        wording, network = self._snapshot.senses.wording(variety), self.network(graph, pos)
        if (word := self._id(text, parse_pos(pos))) < 0:
            return []
        closeness = network.profiles.closeness(word)
        closeness[word] = 0
        reached = np.flatnonzero(closeness)
        in_use = reached[self._commonness[reached] >= _IN_USE]
        candidates = in_use if len(in_use) else reached
        most = max(_LEAST_CANDIDATES, 3 * (limit or 0))
        candidates = candidates[np.argsort(-closeness[candidates], kind="stable")[:most]]
        pairs = np.column_stack([np.full(len(candidates), word), candidates])
        scores = network.scores(pairs).round(_DECIMALS)
        best = [place for place in np.lexsort((candidates, -scores))[:limit] if scores[place]]
        return [Neighbour(wording.spell(int(candidates[i])), float(scores[i])) for i in best]
