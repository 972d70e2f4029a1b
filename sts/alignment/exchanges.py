"""Two words that have changed places, and so owners: `3 quartos 2 vagas`, `2 quartos 3 vagas`.

The models learned that a title's words may come in any order, and so miss the orders that count.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product

from lkb.morphology.lists import rows, word_set
from lkb.morphology.nominals import plural
from lkb.pos import ADJECTIVE, NOUN, VERB
from sts.alignment.items import Item, is_participle, items, on_one_scale
from sts.alignment.words import Word, WordPair, spellings

_LONGEST_NAME = 2
_IN_A_LIST = word_set("e ou")
_WITH_OR_WITHOUT = word_set("com sem")


def _key(word: Word) -> str:
    """An adjective takes the gender of its new owner, and dourada may have a lemma of its own."""
    return f"{word.lemma[:-1]}o" if word.lemma[-1] == "a" else word.lemma


@cache
def _trait_kinds() -> dict[str, str]:
    return {
        form: kind
        for kind, words in rows("traits.tsv")
        for word in words.split()
        for singular in (word, re.sub("o$", "a", word))
        for form in (singular, plural(singular))
    }


def are_rival_traits(x: Item, y: Item) -> bool:
    """Whether they are two colours, two materials or the like."""
    ours, theirs = map(_trait_kinds().get, (x.text, y.text))
    return ours is not None and ours == theirs


def _has_two_to_exchange(words: list[Word]) -> bool:
    """A quick test, which spares most pairs the rest."""
    forms, traits = spellings(words), _trait_kinds()
    return "com" in forms or sum([form in traits or form[-1].isdecimal() for form in forms]) > 1


def _shared(a: list[Item], b: list[Item]) -> tuple[list[Item], list[Item]]:
    """Return the items that both texts have as often, each in its own order."""
    ours, theirs = (Counter(_key(item.word) for item in side) for side in (a, b))
    shared = {key for key, count in ours.items() if theirs[key] == count}
    return [x for x in a if _key(x.word) in shared], [x for x in b if _key(x.word) in shared]


def _exchanges(a: list[Item], b: list[Item]) -> Iterator[tuple[slice, slice]]:
    """Yield two places of `a` whose exchange gives `b`."""
    ours, theirs = ([_key(item.word) for item in side] for side in (a, b))
    if not (moved := [n for n, key in enumerate(ours) if key != theirs[n]]):
        return
    start, end = moved[0], moved[-1] + 1
    for left, right in product(range(1, _LONGEST_NAME + 1), repeat=2):
        x, y = slice(start, start + left), slice(end - right, end)
        fits = x.stop <= y.start and ours[y] + ours[x.stop : y.start] + ours[x] == theirs[start:end]
        # A word that takes its preposition along keeps its role: de 5 para 20, para 20 de 5.
        stay = (b[n + right - left].marker == a[n].marker for n in range(x.stop, y.start + 1))
        if fits and all(stay):
            yield x, y


def _of_values(a: list[Item], b: list[Item], x: slice, y: slice) -> bool:
    """Whether each place keeps a value on its scale, and they are not a list: 38, 40 e 42."""
    if not all(map(on_one_scale, a[x] + a[y], b[x] + b[y])):
        return False
    is_labelled = not all(item.is_value for item in a[x.stop : y.start])
    return is_labelled or _IN_A_LIST.isdisjoint(item.marker for item in a[x.stop : y.stop])


def _of_labels(a: list[Item], x: slice, y: slice) -> bool:
    """Whether they name two values that stay: 3 quartos 2 vagas, Braga 2 x 0 Porto."""
    if x.stop == y.start or any(item.is_value for item in a[x] + a[y]):
        return False
    sides = [(x.start - 1, y.start - 1), (x.stop, y.stop)]
    # Further on in a title, they are as likely to stand around its dimensions.
    sides += [(x.stop, y.start - 1)] * (x.start == 0)
    return any(0 <= i < j < len(a) and on_one_scale(a[i], a[j]) for i, j in sides)


def _of_traits(x: Item, between: list[Item], y: Item) -> bool:
    """Whether one describes a thing and the other its part: camisa lisa com gola bordada."""
    if not between or x.marker != y.marker or are_rival_traits(x, owner := between[-1]):
        return False
    if not owner.word.pos & NOUN or any(item.word.pos == VERB for item in between):
        return False
    adjectives = all(item.word.pos & ADJECTIVE or is_participle(item.word) for item in (x, y))
    is_part = any(item.marker == "com" for item in between) and not owner.word.pos & ADJECTIVE
    return are_rival_traits(x, y) or (is_part and (adjectives or x.marker == "de"))


def _trade_with_and_without(a: list[Item], b: list[Item]) -> bool:
    ours, theirs = ({(item.marker[-3:], _key(item.word)) for item in side} for side in (a, b))
    return all(
        any(marker == here and (there, key) in theirs - ours for marker, key in ours - theirs)
        for here, there in permutations(_WITH_OR_WITHOUT)
    )


def _has_an_exchange(a: list[Item], b: list[Item]) -> bool:
    for x, y in _exchanges(a, b):
        if _of_values(a, b, x, y) or _of_labels(a, x, y):
            return True
        if len(a[x]) == len(a[y]) == 1 and _of_traits(a[x.start], a[x.stop : y.start], a[y.start]):
            return True
    return False


def exchange_owners(pair: WordPair) -> bool:
    """Whether two values, or two traits, each belong to the other's thing in the other text."""
    if not all(map(_has_two_to_exchange, pair)):
        return False
    ours, theirs = map(items, pair)
    a, b = _shared(ours, theirs)
    if _trade_with_and_without(a, b):
        return True
    # A rewording moves its values about with the words that it replaces.
    mostly_shared = 3 * len(a) >= 2 * max(len(ours), len(theirs))
    return mostly_shared and (_has_an_exchange(a, b) or _has_an_exchange(b, a))
