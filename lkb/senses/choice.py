"""Which senses a query is about."""

from collections.abc import Iterable

from lkb.errors import InputError
from lkb.graph.vocabulary import Vocabulary, checked_word
from lkb.pos import NAMES, parse_pos
from lkb.senses.concepts import OFFSET
from lkb.senses.hierarchy import Hierarchy
from lkb.senses.inventory import Inventory
from lkb.senses.meaning import Meaning
from lkb.senses.records import SenseChoice
from lkb.storage.layout import USER_BIT

_SHARE_OF_EACH_STEP, _STEPS_FOR_A_MENTION = 0.5, 2
_WEIGHT_IN_USE = 2.0
_SHARE_IN_USE, _SHARE_IN_USE_FOR_A_SYNSET = 0.5, 0.3


class Chooser:
    def __init__(self, vocabulary: Vocabulary, inventory: Inventory, hierarchy: Hierarchy) -> None:
        self._entries, self._hierarchy = vocabulary.entries, hierarchy
        self._meanings, self._mentions = inventory.meanings, inventory.dictionary.mentions

    def ids(self, text: str, pos: int = 0) -> list[int]:
        return [entry.id for entry in self._entries(checked_word(text), pos)]

    def numbered(self, word: str, pos: str | None, choice: SenseChoice) -> dict[Meaning, int]:
        """Return the chosen senses with their numbers. An unknown word has none."""
        wanted = parse_pos(pos)
        lemmas = self.ids(word, wanted)
        every = enumerate((meaning for lemma in lemmas for meaning in self._meanings(lemma)), 1)
        numbers = {m: number for number, m in every if not wanted or m.pos in (wanted, 0)}
        if choice is None or not lemmas:
            return numbers
        if (chosen := self._choose(numbers, checked_word(str(choice)))) is None:
            kind = f"{NAMES[wanted]} sense" if wanted else "sense"
            raise InputError(
                f"{word!r} has no {kind} {choice!r}; "
                "give a number, an offset or a word that `lkb senses` lists"
            )
        return {chosen: numbers[chosen]}

    def _choose(self, numbers: dict[Meaning, int], text: str) -> Meaning | None:
        if text.isdecimal():
            return next((m for m, number in numbers.items() if number == int(text)), None)
        if OFFSET.fullmatch(text):
            return next((m for m in numbers if any(c.key == text for c in m.concepts)), None)
        hints, steps = self.ids(text), {}
        for meaning in numbers:
            if any(hint in meaning.members or hint in meaning.parents for hint in hints):
                steps[meaning] = 1
            elif rung := self._hierarchy.rung_of(meaning, hints):
                steps[meaning] = max(1, rung.steps)
            elif any(self._mentions(meaning, hint) for hint in hints):
                steps[meaning] = _STEPS_FOR_A_MENTION
        return max(steps, key=lambda m: m.weight * _SHARE_OF_EACH_STEP ** steps[m], default=None)


def in_common_use(meanings: Iterable[Meaning]) -> list[Meaning]:
    """Leave out senses that are faint beside the first: alecrim is no fish to most people."""
    kept: list[Meaning] = []
    first: dict[int, float] = {}
    for meaning in meanings:
        share = meaning.weight / first.setdefault(meaning.word, meaning.weight)
        least = _SHARE_IN_USE_FOR_A_SYNSET if meaning.offset else _SHARE_IN_USE
        if share >= least or meaning.weight >= _WEIGHT_IN_USE or meaning.sources & USER_BIT:
            kept.append(meaning)
    return kept
