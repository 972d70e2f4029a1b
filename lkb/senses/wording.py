"""From word ids to the words of an answer, in the spelling and vocabulary of one variety."""

from collections.abc import Iterable

from lkb.graph.variety import Variety
from lkb.morphology.normal_form import unaccented
from lkb.relations import SYNONYM
from lkb.senses.hierarchy import Rung
from lkb.senses.meaning import Meaning
from lkb.senses.ties import Ties

_LEAST_MEMBER_SUPPORT = 0.9


class Wording:
    def __init__(self, ties: Ties, variety: Variety | None) -> None:
        self._ties, self._word, self._variety = ties, ties.word, variety

    def spell(self, word: int) -> str:
        text = self._word(word).text
        return self._variety.spell(text) if self._variety else text

    def spell_all(self, words: Iterable[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.spell, words)))

    def _preference(self, word: int) -> float:
        return self._variety.preference(self._word(word).text) if self._variety else 1.0

    def members(self, meaning: Meaning) -> tuple[str, ...]:
        """Return the sense's word, then its well attested members, those in use first."""
        support = meaning.members
        least = min(_LEAST_MEMBER_SUPPORT, max(support.values(), default=0))
        added = self._ties.edited(meaning.word, SYNONYM, added=True)
        ranked = sorted(
            (word for word in support if support[word] >= least),
            key=lambda w: -(support[w] ** 0.5) * self._word(w).use ** 2 * self._preference(w),
        )
        texts = self.spell_all(
            [meaning.word, *(word for word in added if word in support), *ranked]
        )
        # Wordnets hold some words twice, once with the accents left off.
        slips = {plain for text in texts if (plain := unaccented(text)) != text}
        return texts[:1] + tuple(text for text in texts[1:] if text not in slips)

    def name(self, rung: Rung) -> int:
        """Return the word that the climb came by, or else the concept's best in this variety."""
        return rung.names[0] if rung.meaning else max(rung.names, key=self._preference)

    def named(self, way: Iterable[Rung]) -> list[tuple[int, Rung]]:
        """Name the rungs, passing over those with no word or only that of a lower one."""
        named: dict[int, Rung] = {}
        for rung in way:
            if rung.names:
                named.setdefault(self.name(rung), rung)
        return list(named.items())
