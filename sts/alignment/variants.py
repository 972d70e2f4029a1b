"""Variants of a product that a code tells apart: `tamanho G` and `GG`, `S23` and `S23 Plus`.

Codes are short and have no vector to speak of, so the models overlook them.
"""

from collections.abc import Iterator, Set
from itertools import pairwise

from lkb.morphology.lists import word_set
from lkb.pos import ADJECTIVE, ADVERB, VERB
from lkb.text.values import is_numeral
from sts.alignment.words import FUNCTION_WORDS, Word, WordPair, spellings

# Sizes, batteries and ordinals. Those joined by / are one size.
_SERIES = """rn pp/xs p/s m g/l gg/xg/xl/eg xgg/xxg/xxl/egg xxxl aa aaa
    i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi"""
_CODES = {form: code for code in _SERIES.split() for form in code.split("/")}
# Fan Edition is read as fé.
_TIERS = word_set(
    """pro max plus ultra mini lite air slim neo fé se ti xt xl xr xs gt super power play prime
    premium turbo sport fusion edge fold flip oled"""
)
# Before these classes they are ordinary words: se tiver defeito, super barato.
_PLAIN_BEFORE = {"se": VERB | ADVERB, "super": ADJECTIVE | ADVERB | VERB}
_LONGEST_MODEL, _LONGEST_TRIM = 4, 4


def _differ_in_a_size(pair: WordPair, only_a: Set[str], only_b: Set[str]) -> bool:
    """Whether one word is followed by two codes."""
    if _CODES.keys().isdisjoint(only_a) or _CODES.keys().isdisjoint(only_b):
        return False
    ours, theirs = (
        [(before, _CODES[form]) for before, form in pairwise(spellings(words)) if form in codes]
        for words, codes in zip(pair, (only_a & _CODES.keys(), only_b & _CODES.keys()), strict=True)
    )
    return any(a[0] == b[0] and a != b for a in ours for b in theirs)


def _ends_a_model(words: list[Word]) -> bool:
    """Whether a name leads up to the last word, with no little word between: Galaxy A 54."""
    for word in reversed(words[-_LONGEST_MODEL:]):
        if word.text in _TIERS or word.text == "a":
            continue
        if word.text in FUNCTION_WORDS:
            break
        if word.text.isalpha() and (not word.pos or len(word.text) == 1):
            return True
    return False


def _tiers(words: list[Word], own: Set[str]) -> Iterator[str]:
    """Yield the word before each tier that is the text's `own`, if they share that word."""
    for place, word in enumerate(words[1:], 1):
        if word.text in _TIERS and word.text in own:
            before, after = words[place - 1].text, words[place + 1 : place + 2]
            is_plain = any(next_word.pos & _PLAIN_BEFORE.get(word.text, 0) for next_word in after)
            if not is_plain and before not in own and _ends_a_model(words[:place]):
                yield before


def _trims(words: list[Word], own: Set[str]) -> set[tuple[str, str]]:
    """Return the neighbours of each unknown code before a number: Onix LT 1.0."""
    return {
        (before.text, after.text)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word.text in own and len(word.text) <= _LONGEST_TRIM and not word.pos
        if word.text.isalpha() and is_numeral(after.text)
        if FUNCTION_WORDS.isdisjoint((before.text, word.text))
    }


def are_other_variants(pair: WordPair, only_a: Set[str], only_b: Set[str]) -> bool:
    """`only_a` and `only_b` are the forms that the other text lacks."""
    if not (_TIERS.isdisjoint(only_a) and _TIERS.isdisjoint(only_b)):
        ours, theirs = set(_tiers(pair[0], only_a)), set(_tiers(pair[1], only_b))
        # A MacBook Pro is a MacBook, but an iPhone 15 Pro is no iPhone 15.
        if ours & theirs or any(is_numeral(form) or form in _TIERS for form in ours | theirs):
            return True
    if (trims := _trims(pair[0], only_a)) and trims & _trims(pair[1], only_b):
        return True
    return _differ_in_a_size(pair, only_a, only_b)
