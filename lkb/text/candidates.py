"""What a token may be before its context is seen: the choices that the tagger decides among."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from lkb.morphology.analyses import Analysis
from lkb.morphology.clitics import bare_verbs
from lkb.morphology.lists import rows, word_pairs
from lkb.morphology.normal_form import normalise
from lkb.morphology.rules import format_features, parse_features
from lkb.morphology.verbs import AGREEMENTS
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.text.shorthand import is_ambiguous, shorthand
from lkb.text.tokens import ADDRESS

MOST_CANDIDATES = 10
UPOS = {NOUN: "NOUN", VERB: "VERB", ADJECTIVE: "ADJ", ADVERB: "ADV"}
_LONGEST_WORD = 60
_PUNCTUATION = frozenset(".,;:!?…()[]{}\"'«»“”‘’-–—/¿¡")
_ORDINAL = re.compile(r"\d+\.?[ºª]")
# Scores, as powers of ten below the likeliest candidate.
_NEXT_IN_THE_LIST = -0.5
_OPEN_CLASS = -1.0
_ACCENT_LEFT_OUT = -2.0


class Candidate(NamedTuple):
    score: float
    lemma: str
    upos: str
    features: str
    second: str = ""
    """The other word of a contraction, whose lemma is the preposition."""


class _Table(NamedTuple):
    candidates: dict[str, list[Candidate]]
    open_forms: frozenset[str]
    accented: dict[str, str]
    contractions: dict[tuple[str, str], str]


@cache
def function_words() -> _Table:
    found: dict[str, list[Candidate]] = {}
    lists, contractions = {}, {}

    def add(form: str, lemma: str, upos: str, features: str, second: str = "") -> None:
        known = found.setdefault(form, [])
        known.append(Candidate(_NEXT_IN_THE_LIST * len(known), lemma, upos, features, second))

    for upos, features, words in rows("function-words.tsv"):
        for item, other in word_pairs(words):
            if upos in ("OPEN", "UNACCENTED"):
                lists[upos] = dict(word_pairs(words))
            elif upos == "CONTRACTION":
                contractions[features, other] = item
                add(item, features, "ADP", found[other][0].features, other)
            elif "," not in item:
                add(item, other or item, upos, features.strip("_"))
            else:
                for form, cell in zip(item.split(","), AGREEMENTS, strict=True):
                    both = format_features(parse_features(f"{features}|{cell}"))
                    add(form, item.partition(",")[0], upos, both)
    return _Table(found, frozenset(lists["OPEN"]), lists["UNACCENTED"], contractions)


def written_out(text: str) -> str:
    """Return a token in its normal form, and as the word that it is shorthand for."""
    form = normalise(text)
    full = None if form.endswith(".") else shorthand().get(form)
    if not full or " " in full or form in function_words().candidates or text[1:].isupper():
        return form
    return full if not is_ambiguous(form) or text in ("q", "n", "tb") else form


def candidates(text: str, form: str, analyses: Callable[[str], list[Analysis]]) -> list[Candidate]:
    """Return what the token `text`, which `written_out` makes `form`, may be, likeliest first."""
    if not form or not form[0].isalnum():
        return [Candidate(0.0, text, "PUNCT" if _PUNCTUATION.issuperset(text) else "SYM", "")]
    if form[-1] == ".":
        return [
            Candidate(0.0, text.lower(), "NOUN", "Abbr=Yes"),
            Candidate(-1.0, text, "PROPN", ""),
        ]
    if _ORDINAL.fullmatch(form):
        gender = "Fem" if form[-1] == "ª" else "Masc"
        return [Candidate(0.0, text, "ADJ", f"Gender={gender}|Number=Sing|NumType=Ord")]
    if form[0].isnumeric():
        return [Candidate(0.0, text, "NUM", "NumType=Card")]
    if len(form) > _LONGEST_WORD or (
        not form.isalpha() and (form[-1] == "$" or ADDRESS.match(form))
    ):
        return [Candidate(0.0, text, "SYM", "")]
    found, is_known = _of_word(form, analyses)
    if accented := function_words().accented.get(form):
        shift = _ACCENT_LEFT_OUT * (form in function_words().candidates)
        others = _of_word(accented, analyses)[0][:2]
        found = [*(found if shift else ()), *(c._replace(score=c.score + shift) for c in others)]
    found = found[: MOST_CANDIDATES - 1]
    is_function_word = (
        form in function_words().candidates and form not in function_words().open_forms
    )
    if (text[0].isupper() or not is_known) and not is_function_word and not bare_verbs(form):
        found.append(Candidate(-1.0 if is_known else 0.0, text, "PROPN", ""))
    return found or [Candidate(0.0, text, "X", "")]


def _of_word(form: str, analyses: Callable[[str], list[Analysis]]) -> tuple[list[Candidate], bool]:
    table = function_words()
    closed = table.candidates.get(form, [])
    if closed and form not in table.open_forms:
        return closed, True
    found = analyses(form)
    top = (found[0].score if found else 0.0) - _OPEN_CLASS * bool(closed)
    classes = {candidate.upos for candidate in closed}
    return closed + [
        Candidate(one.score - top, one.lemma, UPOS[one.pos], one.features)
        for one in found
        if UPOS[one.pos] not in classes
    ], bool(closed) or any(one.entry for one in found)
