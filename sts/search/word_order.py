"""Telling a harmless change of order, as in a title, from one that exchanges roles."""

from collections.abc import Iterator
from itertools import combinations

from rapidfuzz.distance import Indel

from lkb.morphology.lists import listed, word_set
from lkb.morphology.normal_form import unaccented
from lkb.pos import ADJECTIVE, NOUN
from sts.alignment.directions import JOURNEYS
from sts.alignment.exchanges import are_rival_traits
from sts.alignment.items import Item, is_finite_verb, on_one_scale
from sts.alignment.lexicon import NO_VECTOR, VECTOR_SCALE, Lexicon
from sts.alignment.words import FUNCTION_WORDS, records
from sts.search.questions import FRAME_WORDS

MOVED, SCRAMBLED, REVERSED = "moved", "scrambled", "reversed"
"""It is harmless in a title, it may change the meaning, or it surely does."""
MOST_MOVED = 24
_DIRECTIONS = dict.fromkeys(("em", "a", "por"), "para")
_MOVABLE = word_set("ainda já também hoje ontem amanhã agora me se lhe")
_RELATING = word_set("x vs versus como mas quase porém")
_OF_A_KIND, _PLURAL_MARGIN = 0.4, 0.8


def _is_bare_noun(item: Item) -> bool:
    classes = item.word.pos
    return (
        not item.marker and item.text not in FUNCTION_WORDS and (not classes or classes & NOUN > 0)
    )


def _may_be_places(*items: Item) -> bool:
    return all(item.text.isalpha() and not item.marker for item in items)


def _is_one_verb(a: Item, b: Item) -> bool:
    """In another form, it may be the passive."""
    return (
        a.text == b.text and a.text not in FUNCTION_WORDS | FRAME_WORDS and is_finite_verb(a.word)
    )


def _relates(pivot: Item, x: Item, y: Item) -> bool:
    """Whether the meaning changes when `x` and `y` pass to the other sides of `pivot`."""
    if pivot.marker or pivot.text in _RELATING or is_finite_verb(pivot.word):
        return True
    qualify = x.word.pos & y.word.pos & ADJECTIVE or (x.marker and x.marker == y.marker)
    return bool(qualify) and pivot.word.pos == NOUN


def _of_a_kind(x: Item, y: Item, exchanged: bool, lexicon: Lexicon) -> bool:
    """Whether they could fill the same slot: two numbers, cities, colours or names."""
    if x.is_value or y.is_value:
        return on_one_scale(x, y)
    if {unaccented(x.text), unaccented(y.text)} <= listed("person-names.txt"):
        return True
    if are_rival_traits(x, y):
        return True
    table = records([x.word, y.word])
    ours, theirs = lexicon.vectors[table["row"]] / VECTOR_SCALE
    classes = table["traits"][:, 1].tolist()
    # Lisboa Recife and Recife Lisboa are two journeys, and nothing but their order says so.
    bare_nouns = x.marker == y.marker == "" and set(classes) == {NOUN} and x.text != y.text
    return bool(
        (table["row"] == NO_VECTOR).all()
        or (ours @ theirs >= _OF_A_KIND and bool(classes[0]) == bool(classes[1]))
        or (
            exchanged and bare_nouns and not _has_plural(x, lexicon) and not _has_plural(y, lexicon)
        )
    )


def _has_plural(item: Item, lexicon: Lexicon) -> bool:
    """Names have none."""
    text, zipf = item.word.lemma, lexicon.zipf
    plurals = (f"{text}s", f"{text}es", f"{text[:-1]}is", f"{text[:-1]}ns", f"{text[:-2]}ões")
    return max(map(zipf, plurals)) > zipf(text) - _PLURAL_MARGIN


def changes_of_order(pairs: list[tuple[Item, Item, int]], lexicon: Lexicon) -> Iterator[str]:
    """Yield what each two items that changed places or markers do to the meaning."""
    places = [b.place for _, b, _ in pairs]
    in_order = Indel.opcodes(places, sorted(places)).as_matching_blocks()
    still = {start + n for start, _, size in in_order for n in range(size)}
    moved = [n for n, (a, b, _) in enumerate(pairs) if n not in still or a.marker != b.marker]
    if len(moved) > MOST_MOVED:
        yield SCRAMBLED
        return
    for i, j in combinations(moved, 2):
        first, second, third, fourth = (
            _DIRECTIONS.get(item.marker, item.marker) for item in (*pairs[i][:2], *pairs[j][:2])
        )
        if first != second and (first, second) == (fourth, third):
            yield REVERSED
    # No list has every town, so whatever follows a word for a journey may be its two ends.
    journey = next((n for n, (a, *_) in enumerate(pairs) if a.text in JOURNEYS), len(pairs))
    for one in set(moved) - still:
        for other in range(len(pairs)):
            i, j = sorted((one, other))
            if places[i] <= places[j]:
                continue
            (x, x_there, _), (y, y_there, _) = pairs[i], pairs[j]
            between = [pairs[n] for n in range(i, j) if places[j] < places[n] < places[i]]
            pivots = [pivot for pivot, *_ in between]
            exchanged = places[i] - places[j] == j - i == len(pivots) + 1
            nouns = all(map(_is_bare_noun, (x, x_there, y, y_there)))
            if nouns and any(_is_one_verb(a, b) for a, b, _ in between):
                yield REVERSED
            elif (x.marker != x_there.marker and y.marker != y_there.marker) or (
                any(_relates(pivot, x, y) for pivot in pivots)
                or (not {x.text, y.text} & FUNCTION_WORDS and _of_a_kind(x, y, exchanged, lexicon))
            ):
                yield SCRAMBLED
            elif _MOVABLE.isdisjoint((x.text, y.text)):
                yield SCRAMBLED if i > journey and _may_be_places(x, y, x_there, y_there) else MOVED
