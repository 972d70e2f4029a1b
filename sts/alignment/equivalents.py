"""Wordings that mean exactly the same, which are made the same before a model sees them.

They are the user's own synonyms and the pairs of pt-PT and pt-BR words. A model would only
weigh them as evidence, and it has never met the user's jargon.
"""

from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from lkb.morphology.normal_form import unaccented
from lkb.morphology.varieties import variety_pairs
from sts.alignment.closed_classes import FUNCTION_WORDS
from sts.alignment.grid import WordPair
from sts.alignment.words import Reader, Word, spellings

if TYPE_CHECKING:
    from lkb import KnowledgeBase

Phrase = tuple[str, ...]
_TEXT, _LEMMA = attrgetter("text"), attrgetter("lemma")


class _Rule(NamedTuple):
    rare: Phrase
    common: Phrase
    sign: str
    """A word of `common` to test for before searching."""


def _find(phrase: Phrase, words: list[Word]) -> list[int]:
    """Return where `phrase` starts in `words`, inflected or not, without overlaps."""
    found: list[int] = []
    first = {phrase[0], f"{phrase[0]}s"}
    for start, word in enumerate(words[: max(0, len(words) - len(phrase) + 1)]):
        if word.text not in first and word.lemma not in first and word.other_lemma not in first:
            continue
        clear = not found or start >= found[-1] + len(phrase)
        if clear and all(
            wanted in words[start + n][:3] or words[start + n].text == f"{wanted}s"
            for n, wanted in enumerate(phrase)
        ):
            found.append(start)
    return found


def _rewritten(rule: _Rule, words: list[Word], other: list[Word]) -> list[Word]:
    there = _find(rule.common, other)
    if not there or _find(rule.rare, other):
        return words
    # "cartão" must not be found inside "cartão multibanco" when that is its replacement.
    kept = {start + n for start in _find(rule.common, words) for n in range(len(rule.common))}
    replacement, result = other[there[0] : there[0] + len(rule.common)], list(words)
    for start in reversed(_find(rule.rare, words)):
        end = start + len(rule.rare)
        if not kept.issuperset(range(start, end)):
            first, last = words[start].span, words[end - 1].span
            span = first and last and (first[0], last[1])
            result[start:end] = [word._replace(span=span) for word in replacement]
    return result


class Equivalents:
    def __init__(self, reader: Reader, kb: "KnowledgeBase | None") -> None:
        self._reader = reader
        in_force = {self._phrases(a, b): True for a, b, _ in variety_pairs()}
        for edit in kb.edits() if kb is not None else ():
            if edit.relation == "synonym":
                in_force[self._phrases(edit.a, edit.b)] = edit.action == "add"
        self._rules: dict[str, list[_Rule]] = {}
        for (common, rare), holds in in_force.items():
            if holds and rare != common:
                key, rule = max(rare, key=self._rank), _Rule(rare, common, max(common, key=len))
                self._rules.setdefault(key, []).append(rule)
                self._rules.setdefault(f"{key}s", []).append(rule)
        self._keys = frozenset(self._rules)

    def _rank(self, form: str) -> int:
        return self._reader.lexicon.index.get(form, len(self._reader.lexicon.forms))

    def _phrases(self, a: str, b: str) -> tuple[Phrase, Phrase]:
        """Return both as words, with first the one that the models know better."""
        phrases = [spellings(self._reader.read(text)) for text in (a, b)]
        common, rare = sorted(phrases, key=lambda phrase: (max(map(self._rank, phrase)), phrase))
        return common, rare

    def unified(self, words: list[Word], other: list[Word]) -> list[Word]:
        """Return `words`, with the wording of `other` where that is equivalent and more common."""
        keys = self._keys.intersection(map(_LEMMA, words))
        keys |= self._keys.intersection(map(_TEXT, words))
        if keys:
            there = {*map(_TEXT, other), *map(_LEMMA, other)}
            rules = {
                rule
                for key in keys
                for rule in self._rules[key]
                if rule.sign in there or f"{rule.sign}s" in there
            }
            for rule in sorted(rules, key=lambda rule: (-len(rule.rare), rule)):
                words = _rewritten(rule, words, other)
        return words


def with_accents(words: list[Word], other: list[Word]) -> list[Word]:
    """Give a text typed without accents those of the other text: `e` may be `é`."""
    accented = {unaccented(w.text): n for n, w in enumerate(other) if not w.text.isascii()}
    if not accented:
        return words
    plain = [unaccented(word.text) for word in words]
    if len(words) == len(other) > 1 and plain == [unaccented(word.text) for word in other]:
        return [twin._replace(span=word.span) for word, twin in zip(words, other, strict=True)]
    result, there = list(words), set(map(_TEXT, other))
    for place, word in enumerate(words):
        if (twin := accented.get(plain[place])) is None or word.text in there:
            continue
        # Most such words are spelled right in both texts: `os pais` is not `o país`.
        if word.text in FUNCTION_WORDS or _company(words, place) & _company(other, twin):
            result[place] = other[twin]._replace(span=word.span)
    return result


def _company(words: list[Word], place: int) -> set[tuple[int, str]]:
    near = (n for n in (place - 1, place + 1) if 0 <= n < len(words))
    return {(n - place, unaccented(words[n].text)) for n in near}


def same_words(pair: WordPair) -> bool:
    a, b = pair
    return len(a) == len(b) and spellings(a) == spellings(b)
