"""Mending typos and stretched words. A real word is never changed."""

import re
from collections.abc import Callable, Set
from itertools import repeat

from lkb.morphology.lists import word_pairs
from lkb.text.tokens import stem

_LETTERS = "abcdefghijlmnopqrstuvxz"
# Letters that sound alike, or lie side by side on a keyboard.
_SOUNDS = word_pairs(
    "ss:ç ss:c sc:ss xc:ss ch:x s:z s:c s:ç c:ç x:z x:s g:j m:n t:d p:b f:v e:i o:u l:u lh:li qu:k "
    "ão:aum ao:aum"
)
_SOUNDS += [(other, one) for one, other in _SOUNDS]
_BESIDE = {
    key: row[max(0, place - 1) : place] + row[place + 1 : place + 2]
    for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    for place, key in enumerate(row)
}
_ENDINGS = ("ar", "er", "ir", "a", "o", "e")
_STRETCH = re.compile(r"(.)\1(?:\1+|(?<=[aeiou])$)")
_LAUGHTER = re.compile(r"k{3,}|(?:rs){2,}r?|[ah]?(?:h[aeu]+){2,}h?")
_SHORTEST, _SHORTEST_NAME, _LONGEST = 6, 9, 24
MOST_EDITS = 3
"""No typo is further from its word than aum is from ão."""
# On the Zipf scale. Brands and names that no dictionary lists are at least this common.
COMMON, _MARGIN = 3.0, 1.8


def _intended(form: str) -> list[tuple[float, list[str]]]:
    """Return how likely each kind of typo is, as a log10, and what `form` would be one for."""
    # Another first letter is more often another word, and another last one another form.
    cuts = [(form[:place], form[place], form[place + 1 :]) for place in range(1, len(form))]
    stray = [head + tail for head, _, tail in cuts[:-1]]
    wrong = [head + key + tail for head, typed, tail in cuts[:-1] for key in _BESIDE.get(typed, "")]
    halves = [(head, after + tail) for head, after, tail in cuts]
    lost = [word for half in halves for word in map(str.join, _LETTERS, repeat(half))]
    swapped = [head[:-1] + letter + head[-1] + tail for head, letter, tail in cuts]
    heard = [
        form[:place] + meant + form[place + len(typed) :]
        for typed, meant in _SOUNDS
        if typed in form
        for place in range(len(typed + meant) == 2, len(form))
        if form.startswith(typed, place)
    ]
    doubled = [head + letter * (1 + (letter != head[-1])) + tail for head, letter, tail in cuts]
    doubled += [head + tail for head, letter, tail in cuts if letter == head[-1]]
    return [(0, stray + wrong), (1, lost), (1.2, swapped + heard), (2, doubled)]


class Speller:
    def __init__(
        self, forms: Set[str], zipf: Callable[[str], float], is_word: Callable[[str], bool]
    ) -> None:
        """`forms` has every form whose `zipf` is COMMON or more. An unknown one has 0."""
        self._forms, self._zipf, self._is_word = forms, zipf, is_word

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
        if not (_SHORTEST_NAME if may_be_name else _SHORTEST) <= len(form) <= _LONGEST:
            return form
        seen = self._zipf(form)
        if seen >= COMMON or (seen and may_be_name) or self._is_word(form):
            return form
        least, meant = max(COMMON, seen + _MARGIN), self.intended(form, self._forms)
        near = [word for word in meant if self._zipf(word) >= least]
        return max(near, key=lambda word: (self._zipf(word) + meant[word], word), default=form)

    def intended(self, form: str, among: Set[str]) -> dict[str, float]:
        """Return the words `among` that `form` may be a typo for, with how likely each typo is."""
        found = {word: odds for odds, words in _intended(form) for word in words if word in among}
        # No list has every derivative, such as desmarcação. So no letter is added to or
        # taken from one, unless it is doubled.
        likely = {word: odds for word, odds in found.items() if odds > 1}
        return likely if likely != found and self._is_derived(form) else found

    def _is_derived(self, form: str) -> bool:
        root = stem(form)
        return root != form and any(self._is_word(root + ending) for ending in _ENDINGS)
