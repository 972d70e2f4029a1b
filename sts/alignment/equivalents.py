"""Wordings that mean exactly the same, which are made the same before a model sees them.

They are the user's own synonyms and the pairs of pt-PT and pt-BR words. A model would only
weigh them as evidence, and it has never met the user's jargon.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from lkb.morphology.lists import listed
from lkb.morphology.nominals import diminutive
from lkb.morphology.normal_form import unaccented
from lkb.morphology.varieties import exclusive_words, variety_pairs
from lkb.text.phrases import Phrase, PhraseMatch, Phrases
from lkb.text.typos import MOST_EDITS
from sts.alignment.words import FUNCTION_WORDS, Word, WordPair, WordReader, lemmas, spellings

if TYPE_CHECKING:
    from lkb import KnowledgeBase

_DIMINUTIVE = ("inho", "inha", "inhos", "inhas")

Matches = list[PhraseMatch[Phrase]]


def _with_plurals(phrase: Phrase) -> Iterator[Phrase]:
    """The user's words may be new, and so have no lemma."""
    yield phrase
    yield (f"{phrase[0]}s", *phrase[1:])
    yield tuple(word if word in FUNCTION_WORDS else f"{word}s" for word in phrase)


class Equivalents:
    def __init__(self, reader: WordReader, kb: "KnowledgeBase | None") -> None:
        self._reader = reader
        # Where both varieties use both words (copiar, colar), they are synonyms in one sense only.
        exclusive = exclusive_words().keys()
        in_force = {
            self._phrases(a, b): True
            for a, b, _ in variety_pairs()
            if reader.is_format_1 or not exclusive.isdisjoint((a, b))
        }
        for edit in kb.edits() if kb is not None else ():
            if edit.relation == "synonym":
                in_force[self._phrases(edit.a, edit.b)] = edit.action == "add"
        self._commoner: dict[Phrase, list[Phrase]] = {}
        for (common, rare), holds in in_force.items():
            if holds and rare != common:
                self._commoner.setdefault(rare, []).append(common)
        phrases = [phrase for pair in in_force for phrase in pair]
        plurals = [(form, phrase) for phrase in phrases for form in _with_plurals(phrase)]
        self._known = Phrases([*plurals, *zip(phrases, phrases, strict=True)])

    def _rank(self, form: str) -> int:
        return self._reader.lexicon.index.get(form, len(self._reader.lexicon.forms))

    def _phrases(self, a: str, b: str) -> tuple[Phrase, Phrase]:
        """Return both as words, with first the one that the models know better."""
        phrases = [spellings(self._reader.read(text)) for text in (a, b)]
        common, rare = sorted(phrases, key=lambda phrase: (max(map(self._rank, phrase)), phrase))
        return common, rare

    def _rewritten(self, pair: WordPair, own: Matches, others: Matches) -> list[Word]:
        (words, other), there = pair, {match.value: match for match in reversed(others)}
        result = list(words)
        for start, end, phrase in reversed(own):
            twins = [there[common] for common in self._commoner.get(phrase, ()) if common in there]
            if twins and phrase not in there:
                first, last = words[start].span, words[end - 1].span
                span = first and last and (first[0], last[1])
                result[start:end] = [w._replace(span=span) for w in other[slice(*twins[0][:2])]]
        return result

    def commonest(self, words: list[Word]) -> list[Word]:
        """Give a text alone the most common wordings, so that its equivalents can be looked for."""
        result = list(words)
        for start, end, phrase in reversed(self._known.longest(spellings(words), lemmas(words))):
            while commoner := self._commoner.get(phrase):
                phrase = commoner[0]
            result[start:end] = map(self._reader.word, phrase)
        return result

    def unified(self, a: list[Word], b: list[Word]) -> WordPair:
        """Give each text the other's wording, where that is equivalent and more common."""
        if not (in_a := self._known.longest(spellings(a), lemmas(a))):
            return a, b
        if not (in_b := self._known.longest(spellings(b), lemmas(b))):
            return a, b
        return self._rewritten((a, b), in_a, in_b), self._rewritten((b, a), in_b, in_a)


def with_accents(
    words: list[Word], other: list[Word], reader: WordReader, bare: bool
) -> list[Word]:
    """Give a text typed without accents those of the other text: `e` may be `é`.

    A content word that is right as it stands (maca, pais) changes only between words that the
    texts share, and only if the text is `bare`: it is known to have lost other accents.
    """
    accented = {unaccented(w.text): n for n, w in enumerate(other) if not w.text.isascii()}
    result, there = list(words), set(spellings(other)) if accented else set()
    for place, word in enumerate(words if accented else ()):
        if (twin := accented.get(word.text)) is None or word.text in there:
            continue
        safe = word.text in FUNCTION_WORDS or not reader.is_word(word.text)
        # As a verb's form, it is hardly what was meant: duvida, secretaria, pratica.
        doubtful = bare or word.lemma.endswith("r")
        if safe or (doubtful and _company(words, place) & _company(other, twin)):
            result[place] = other[twin]._replace(span=word.span)
    return result


def without_typos(words: list[Word], other: list[Word], reader: WordReader) -> list[Word]:
    """Read a form that is no word as the other text's word that is one typo away."""
    result, there = list(words), {word.text: word for word in other}
    for place, word in enumerate(words):
        if word.suspect and word.text not in there:
            near = {text for text in there if OSA.distance(word.text, text) <= MOST_EDITS}
            for meant in sorted(near and reader.speller.intended(word.text, near))[:1]:
                if not there[meant].suspect:
                    result[place] = there[meant]._replace(span=word.span)
    return result


def without_diminutives(words: list[Word], other: list[Word]) -> list[Word]:
    """Read a diminutive as the other text's plain word: `cafezinho` is `café`."""
    small = [
        (place, word)
        for place, word in enumerate(words)
        if word.text.endswith(_DIMINUTIVE) and word.text not in FUNCTION_WORDS
        if word.text.removesuffix("s") not in listed("false-diminutives.txt")
    ]
    if not small:
        return words
    result, own, by_lemma = list(words), set(spellings(words)), dict[str, dict[str, Word]]()
    for plain in other:
        if plain.text not in own and plain.text not in FUNCTION_WORDS:
            by_lemma.setdefault(plain.lemma, {})[plain.text] = plain
    for place, word in small:
        forms = by_lemma.get(word.lemma, {}) | by_lemma.get(word.other_lemma, {})
        for plain in forms.values():
            if _is_diminutive(word, plain):
                result[place] = plain._replace(span=word.span)
    return result


def _is_diminutive(word: Word, plain: Word) -> bool:
    is_feminine, is_plural = word.text.endswith(("a", "as")), word.text.endswith("s")
    singulars = {plain.lemma, plain.text[:-1]} - {plain.text, ""} if is_plural else {plain.text}
    return any(
        diminutive(singular, is_feminine, is_plural) == word.text
        for singular in singulars
        if not is_plural or plain.text.endswith("s")
    )


def _company(words: list[Word], place: int) -> set[tuple[int, str]]:
    near = (n for n in (place - 1, place + 1) if 0 <= n < len(words))
    return {(n - place, unaccented(words[n].text)) for n in near}


def same_words(pair: WordPair) -> bool:
    a, b = pair
    return len(a) == len(b) and spellings(a) == spellings(b)
