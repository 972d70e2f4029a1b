"""Groups the spellings of one word, across the reforms, the two varieties and sources' typos."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from lkb.morphology.archaic import LOOKS_OLD, reformed
from lkb.morphology.endings import inflections
from lkb.morphology.frequency import Zipf
from lkb.morphology.lists import listed, stop_words, word_set
from lkb.morphology.normal_form import SEPARATOR, lacks_only_accents, unaccented
from lkb.morphology.orthography import MAY_CHANGE, has_prefix, listed_spellings, respell
from lkb.morphology.verbs import conjugates_by
from lkb.pos import VERB

Pair = tuple[str, str]

# Typing without accents gives about one use in twenty; a word of its own has more.
_RARER_IN_TEXT = 0.9
_RARER_IN_SOURCES = 3
_MOST = 30
_SHORTEST = 5
_COMMON = 3.5
_WRITTEN_AS_ONE = 3.0
# No word ends like this without an accent before or in the ending.
_NEEDS_AN_ACCENT = ("avel", "ivel", "ovel", "uvel", "ao", "oes", "encia", "logico", "grafico")
_STARTS_A_PHRASE = word_set("a à ao às de em por não")
_WELL_ATTESTED = 10


class Spelling(NamedTuple):
    word: str
    """The form that the whole group shares: the pt-BR one, as most speakers write it."""
    pt_pt: str
    pt_br: str


def unify(attested: Mapping[str, int], zipf: Zipf) -> dict[str, Spelling]:
    """Return today's spellings of each word that has variants or is outdated.

    `attested` holds every normalised word of the sources, with how often they use it.
    """
    today = _respell_all(attested, zipf)
    # Only recepção shows that the varieties differ; receção has to learn it from there.
    varied = {form: pair for pair in sorted(today.values()) if pair[0] != pair[1] for form in pair}
    for word in [*today, *filter(attested.__contains__, varied)]:
        european, brazilian = today.get(word, (word, word))
        if pair := varied.get(european):
            european, brazilian = varied[pair[1]]
        today[word] = european, brazilian

    uses = dict(attested)
    for word, (_, brazilian) in today.items():
        if word != brazilian:
            uses[brazilian] = uses.get(brazilian, 0) + uses.pop(word, 0)
    meant = dict(chain(_stray_hyphens(uses, zipf), _lost_accents(uses, zipf)))

    unified = {}
    for word in chain(today, meant, meant.values()):
        pair = today.get(word, (word, word))
        if right := meant.get(pair[1]):
            right = meant.get(right, right)
            pair = varied.get(right, (right, right))
        if word in attested:
            unified[word] = Spelling(pair[1], *pair)
    for spelling in list(unified.values()):
        if spelling.word in attested:
            unified.setdefault(spelling.word, spelling)
    return unified


def _respell_all(attested: Mapping[str, int], zipf: Zipf) -> dict[str, Pair]:
    """Return the pt-PT and pt-BR spellings of the words that differ from either."""
    compounds = [word for word in attested if " " in word or "-" in word]
    simple = {*attested, *" ".join(compounds).replace("-", " ").split()}.difference(compounds)
    new_letters = {
        word: new
        for word in filter(LOOKS_OLD.search, simple)
        if (new := reformed(word, zipf, attested)) != word
    }
    suspects = {*filter(MAY_CHANGE.search, simple), *new_letters, *listed_spellings()}

    today = {}
    for word in attested:
        if word in suspects:
            today[word] = respell(new_letters.get(word, word))
    for word in compounds:
        parts = SEPARATOR.split(word)
        if word not in today and (has_prefix(word) or not suspects.isdisjoint(parts)):
            new = "".join(new_letters.get(part, part) for part in parts)
            # Old letters in a phrase mostly belong to a name, so the sources must confirm them.
            today[word] = respell(new if " " not in word or new in attested else word)
    return {word: pair for word, pair in today.items() if pair != (word, word)}


def _lost_accents(attested: Mapping[str, int], zipf: Zipf) -> Iterator[tuple[str, str]]:
    """Yield (misspelling, word). Unless it is listed, no word or inflected form is one."""
    accented = defaultdict(list)
    for word in attested:
        if not word.isascii():
            accented[unaccented(word)].append(word)
    for plain, words in accented.items():
        if plain in attested:
            words.append(plain)
        if len(words) > 1:
            best = max(words, key=lambda word: (word != plain, attested[word], word))
            for word in words:
                if word != best and _is_typo(word, best, attested, zipf):
                    yield word, best


def _is_typo(word: str, right: str, attested: Mapping[str, int], zipf: Zipf) -> bool:
    if not lacks_only_accents(word, right) or word in listed("distinct.txt"):
        return False
    if word in listed("typos.txt"):
        return zipf(right) > 0
    if not word.isalpha():
        # The other words of a phrase show what is meant, except with por and pôr, a and à.
        parts = zip(SEPARATOR.split(word), SEPARATOR.split(right), strict=True)
        return all(a == b or (a not in stop_words() and zipf(a) < zipf(b)) for a, b in parts)
    if zipf(word) > max(zipf(right) - _RARER_IN_TEXT, 0) and not word.endswith("vel"):
        return False
    if not word.endswith(_NEEDS_AN_ACCENT):
        # Rare words that differ by a cedilla are often both real: trancador, trançador.
        common = _COMMON if word == right.replace("ç", "c") else 1
        most = min(attested[right] / _RARER_IN_SOURCES, _MOST)
        if len(word) < _SHORTEST or attested[word] > most or zipf(right) < common:
            return False
    return not any(
        attested.get(lemma, 0) >= _WELL_ATTESTED
        and (rule.pos != VERB or conjugates_by(lemma, rule))
        for lemma, rule in inflections().candidates(word)
    )


def _stray_hyphens(attested: Mapping[str, int], zipf: Zipf) -> Iterator[tuple[str, str]]:
    """Yield (spelling, word) where sources differ only in hyphens: guarda chuva, guarda-chuva."""
    variants = defaultdict(list)
    for word in attested:
        if "-" in word.strip("-"):
            variants[word.replace("-", " ")].append(word)
    for spaced, words in variants.items():
        if spaced in attested:
            words.append(spaced)
        # Never both, which would join sobre tudo to sobretudo. Short parts are often pronouns.
        elif (joined := spaced.replace(" ", "")) in attested and min(map(len, spaced.split())) > 3:
            if has_prefix(words[0]) or zipf(joined) < _WRITTEN_AS_ONE:
                yield joined, words[0]
            else:
                yield from ((word, joined) for word in words)
                continue
        if len(words) > 1:
            best = max(words, key=lambda word: (attested[word] * _trust(word), word))
            yield from ((word, best) for word in words if word != best)


def _trust(spelling: str) -> float:
    """Sources lose the hyphen of a two-word compound far more often than they add one."""
    if " " in spelling or "-" not in spelling:
        return 1.0
    if spelling.partition("-")[0] in _STARTS_A_PHRASE:
        return 0.0
    return 2.5 if spelling.count("-") == 1 else 1.1
