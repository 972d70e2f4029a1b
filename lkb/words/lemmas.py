"""From a word as it is typed to the words of the network."""

from collections.abc import Collection
from typing import Protocol

from lkb.records import Entry
from lkb.words.text import unaccented

_ENDINGS = (
    [("", ""), ("s", ""), ("es", ""), ("ões", "ão"), ("is", "l"), ("a", "o"), ("as", "o")]
    + [
        (vowel + ending, vowel + "r")
        for vowel in "aei"
        for ending in ("", "m", "mos", "ram", "ndo", "do", "u", "va")
    ]
    + [("ou", "ar")]
)


class Lexicon(Protocol):
    def spelled(self, forms: Collection[str]) -> dict[str, Entry]: ...

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]: ...


class Lemmatiser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def entries(self, text: str, pos: int = 0) -> list[Entry]:
        forms = [text.removesuffix(old) + new for old, new in _ENDINGS if text.endswith(old)]
        found = self._lexicon.spelled(forms)
        if text in found:
            return [found[text]]
        entries = found.values() or self._lexicon.unaccented([unaccented(text)]).get(text, [])
        return sorted(set(entries), key=lambda entry: -entry.votes)

    def lemmas(self, text: str, pos: int = 0) -> list[str]:
        return [entry.word for entry in self.entries(text, pos)]
