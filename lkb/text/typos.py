"""Mending typos and stretched words. A real word is never changed."""

import re
from collections.abc import Callable, Iterator

from lkb.morphology.lists import word_pairs
from lkb.text.tokens import stem

_LETTERS = "abcdefghijlmnopqrstuvxz"
# Letters that sound alike, or lie side by side on a keyboard.
_SOUNDS = word_pairs(
    "ss:ç ss:c sc:ss xc:ss ch:x s:z s:c s:ç c:ç x:z x:s g:j m:n t:d p:b f:v e:i o:u l:u lh:li qu:k "
    "ão:aum ao:aum"
)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_ENDINGS = ("ar", "er", "ir", "a", "o", "e")
_STRETCH = re.compile(r"(\w)\1{2,}|([aeiou])\2$")
_LAUGHTER = re.compile(r"k{3,}|(?:rs){2,}r?|[ah]?(?:h[aeu]+){2,}h?")
_SHORTEST, _SHORTEST_NAME, _LONGEST = 6, 9, 24
# On the Zipf scale. Brands and names that no dictionary lists are at least this common.
_COMMON, _MARGIN = 3.0, 1.8


def _intended(form: str) -> Iterator[tuple[str, float]]:
    """Yield what `form` may be a typo for, and how likely that kind of typo is, as a log10."""
    for place in range(len(form)):
        head, letter, tail = form[:place], form[place], form[place + 1 :]
        yield head + tail[:1] + letter + tail[1:], 1.2
        for one, other in _SOUNDS:
            for typed, meant in ((one, other), (other, one)):
                if form.startswith(typed, place) and (place or len(typed + meant) > 2):
                    yield head + meant + form[place + len(typed) :], 1.2
        # Another first letter is more often another word, and another last one another form.
        if place:
            yield from ((head + lost + letter + tail, 1 + (lost == letter)) for lost in _LETTERS)
        if place and (tail or letter == head[-1]):
            yield head + tail, 2 * (letter == head[-1])
        if place and tail and (key := _KEYBOARD.find(letter)) > 0:
            yield from ((head + near + tail, 0) for near in _KEYBOARD[key - 1 : key + 2 : 2])


class Speller:
    def __init__(self, zipf: Callable[[str], float], is_word: Callable[[str], bool]) -> None:
        """`zipf` says how common a form is, and is 0 for one that was never seen."""
        self._zipf, self._is_word = zipf, is_word

    def unstretched(self, form: str) -> str:
        """Return muito for muuuito, and carro for carrrro."""
        if _LAUGHTER.fullmatch(form):
            return "kkk"
        if (
            not _STRETCH.search(form)
            or len(set(form)) == 1
            or set(form) <= set("ivx")
            or self._is_word(form)
        ):
            return form
        single, double = (_STRETCH.sub(lambda run: run[0][:n], form) for n in (1, 2))  # noqa: B023
        return max(single, double, form, key=self._zipf)

    def corrected(self, form: str, may_be_name: bool = False) -> str:
        """Return the common word that `form` is one typo away from, unless it is a word itself."""
        seen = self._zipf(form)
        shortest = _SHORTEST_NAME if may_be_name else _SHORTEST
        if seen >= _COMMON or (seen and may_be_name) or not shortest <= len(form) <= _LONGEST:
            return form
        if self._is_word(form):
            return form
        least, meant = max(_COMMON, seen + _MARGIN), self.intended(form)
        near = [word for word in meant if self._zipf(word) >= least]
        return max(near, key=lambda word: (self._zipf(word) + meant[word], word), default=form)

    def intended(self, form: str) -> dict[str, float]:
        """Return the strings that `form` may be a typo for, each with how likely the typo is."""
        # No list has every derivative, such as desmarcação. So no letter is added to or
        # taken from one, unless it is doubled.
        root = stem(form)
        derived = root != form and any(self._is_word(root + ending) for ending in _ENDINGS)
        found = sorted(_intended(form), key=lambda candidate: candidate[1])
        return {word: odds for word, odds in found if odds > 1 or not derived}
