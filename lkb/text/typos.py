"""Mending typos and stretched words. A real word is never changed."""

import re
from collections.abc import Callable, Iterator

_LETTERS = "abcdefghijlmnopqrstuvxzç"
# Letters that sound alike, where the mistake is more than one letter.
_SOUNDS = (("ss", "ç"), ("ch", "x"), ("ss", "c"), ("sc", "ss"), ("xc", "ss"), ("lh", "li"))
_SOUNDS += (("qu", "k"), ("ão", "aum"), ("ao", "aum"))
_STRETCH = re.compile(r"(\w)\1{2,}|([aeiou])\2$")
_LAUGHTER = re.compile(r"k{3,}|(?:rs){2,}r?|[ah]?(?:h[aeu]+){2,}h?")
_SHORTEST, _LONGEST = 5, 24
# On the Zipf scale. Brands and names that no dictionary lists are at least this common.
_COMMON, _MARGIN = 3.0, 2.0


def _one_edit_away(form: str) -> Iterator[str]:
    for place in range(len(form) + 1):
        head, tail = form[:place], form[place:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        # Another first letter is more often another word, and another last one another form.
        if place:
            yield from (head + letter + tail for letter in _LETTERS)
        if 0 < place < len(form) - 1:
            yield from (head + letter + tail[1:] for letter in _LETTERS)
    for one, other in _SOUNDS:
        yield from (form.replace(one, other), form.replace(other, one))


class Speller:
    def __init__(self, zipf: Callable[[str], float], is_word: Callable[[str], bool]) -> None:
        """`zipf` says how common a form is, and is 0 for one that was never seen."""
        self._zipf, self._is_word = zipf, is_word

    def unstretched(self, form: str) -> str:
        """Return muito for muuuito, and carro for carrrro."""
        if _LAUGHTER.fullmatch(form):
            return "kkk"
        if not _STRETCH.search(form) or set(form) <= set("ivxw") or self._is_word(form):
            return form
        single, double = (_STRETCH.sub(lambda run: run[0][:n], form) for n in (1, 2))  # noqa: B023
        return max(single, double, form, key=self._zipf)

    def corrected(self, form: str, may_be_name: bool = False) -> str:
        """Return the common word that `form` is one slip away from, unless it is a word itself."""
        seen = self._zipf(form)
        if seen >= _COMMON or (seen and may_be_name) or not _SHORTEST <= len(form) <= _LONGEST:
            return form
        least = max(_COMMON, seen + _MARGIN)
        near = [word for word in set(_one_edit_away(form)) if self._zipf(word) >= least]
        if not near or self._is_word(form):
            return form
        # A lost or swapped letter is likelier than a stray or a wrong one.
        return max(near, key=lambda word: (self._zipf(word) + (set(form) <= set(word)), word))
