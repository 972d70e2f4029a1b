"""The part of `KnowledgeBase` that is about senses, their hierarchy and similarity."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lkb.facade.base import Facade, checked_count
from lkb.senses.records import Chain, CommonHypernym, Neighbour, Sense, SenseChoice, Step

if TYPE_CHECKING:
    import numpy as np

    from lkb.senses.queries import SenseQueries
    from lkb.similarity.queries import SimilarityQueries


class MeaningQueries(Facade):
    def _senses(self) -> "SenseQueries":
        from lkb.senses.queries import SenseQueries

        return self.snapshot().derived(SenseQueries)

    def _similarity(self) -> "SimilarityQueries":
        from lkb.similarity.queries import SimilarityQueries

        return self.snapshot().derived(SimilarityQueries)

    def senses(
        self, word: str, pos: str | None = None, *, variety: str | None = None
    ) -> list[Sense]:
        """Return the meanings of `word`, the best attested first."""
        return self._senses().senses(word, pos, variety or self.variety)

    def hypernym_chains(
        self,
        word: str,
        *,
        sense: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Chain]:
        """Return a chain of ever more general words for each sense that has a hypernym."""
        return self._senses().chains(word, sense, pos, variety or self.variety)

    def is_a(
        self,
        a: str,
        b: str,
        *,
        sense: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Step]:
        """Return the steps that show some sense of `a` to be a `b`. No steps means no."""
        return self._senses().is_a(a, b, sense, pos, variety or self.variety)

    def common_hypernym(
        self,
        a: str,
        b: str,
        *,
        sense_a: SenseChoice = None,
        sense_b: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> CommonHypernym | None:
        """Return the most specific thing that both words are, or None."""
        senses = self._senses()
        return senses.common_hypernym(a, b, (sense_a, sense_b), pos, variety or self.variety)

    def similarity(
        self,
        a: str,
        b: str,
        measure: str = "network",
        *,
        graph: str = "all",
        pos: str | None = None,
        sense_a: SenseChoice = None,
        sense_b: SenseChoice = None,
    ) -> float:
        """Return how alike two words are in meaning, from 0 to 1. An unknown word gives 0.

        The measures on senses are "path", "wu-palmer" and "leacock-chodorow" (0 to 3.64).
        """
        similarity = self._similarity()
        return similarity.scores([(a, b)], measure, graph, pos, (sense_a, sense_b))[0]

    def similarities(
        self,
        pairs: Iterable[Sequence[str]],
        measure: str = "network",
        *,
        graph: str = "all",
        pos: str | None = None,
    ) -> "np.ndarray":
        """Return the `similarity` of each pair."""
        import numpy as np

        return np.array(self._similarity().scores(pairs, measure, graph, pos), np.float64)

    def nearest(
        self,
        word: str,
        limit: int = 10,
        *,
        graph: str = "all",
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Neighbour]:
        """Return the words in use that have the highest `similarity` to `word`."""
        most, variety = checked_count("limit", limit), variety or self.variety
        return self._similarity().nearest(word, most, graph, pos, variety)
