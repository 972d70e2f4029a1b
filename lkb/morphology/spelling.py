"""Groups the spellings of one word, across the reforms and the two varieties."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from lkb.morphology.archaic import LOOKS_OLD, Zipf, reformed
from lkb.morphology.misspellings import lost_accents, stray_hyphens
from lkb.morphology.normal_form import SEPARATOR
from lkb.morphology.orthography import MAY_CHANGE, has_prefix, listed_spellings, respell

Pair = tuple[str, str]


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
    meant = dict(chain(stray_hyphens(uses, zipf), lost_accents(uses, zipf)))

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
