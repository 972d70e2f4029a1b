"""Answers that come from rules, where heads fail: long texts, other scripts, look-alikes."""

import re
from collections import Counter
from collections.abc import Set
from itertools import pairwise

import numpy as np

from lkb.memo import Memo
from lkb.morphology.normal_form import unaccented
from lkb.pos import NOUN
from lkb.text.phrases import Phrases
from lkb.text.tokens import NEGATIONS
from lkb.text.values import UNIT_WORDS, is_numeral
from sts.alignment.directions import run_opposite_ways
from sts.alignment.exchanges import exchange_owners
from sts.alignment.passages import Passages
from sts.alignment.variants import are_other_variants
from sts.alignment.words import FUNCTION_WORDS, Word, WordPair, lemmas, spellings
from sts.models.shipped.head import CONTRADICTION, NEUTRAL, Answers
from sts.results import HIGHEST, LOWEST

# The share of its worst passage's loss that a long pair bears at the least.
_WORST_PASSAGE = 0.4
_OPAQUE_DIFFERENCE, _LOOK_ALIKE = 3.5, 3.0
_OTHER_VALUE = 0.9
_UPPER = "até, no máximo, máximo de, menos de, abaixo de, inferior a, inferiores a, antes de"
_LOWER = """pelo menos, ao menos, no mínimo, mínimo de, mais de, acima de, superior a, superiores a,
    a partir de, depois de"""
_BOUNDS = Phrases(
    (tuple(cue.split()), cues == _UPPER) for cues in (_UPPER, _LOWER) for cue in cues.split(",")
)
_GENDER_MARK = re.compile("(?<=...)[oa](?=s?$)")


def combined(passages: Passages, answers: Answers) -> tuple[float, np.ndarray]:
    """Join the answers for a long pair's passages. A text is implied only if all of them are."""
    of_a, of_b = slice(passages.of_a), slice(passages.of_a, None)
    forward, backward = answers.implied()[of_b].min(), answers.implied(backward=True)[of_a].min()
    # Most passages of the longer text have no counterpart, and so cannot contradict one.
    more_in_a = 2 * passages.of_a - len(passages.pairs)
    paired = of_b if more_in_a > 0 else of_a if more_in_a < 0 else slice(None)
    denied, either = answers.chances[paired, CONTRADICTION], max(forward, backward)
    both, contradiction = min(forward, backward), min(denied.max(), 1 - either)
    chances = [1 - either - contradiction, forward - both, backward - both, both, contradiction]

    mean = passages.shares() @ answers.scores
    score = min(
        mean - (denied * (mean - answers.scores[paired])).max(),
        HIGHEST - _WORST_PASSAGE * (HIGHEST - answers.scores.min()),
        mean,
    )
    return float(score), np.array(chances).clip(0, 1)


def mind_opaque_words(pair: WordPair, answers: Answers, row: int) -> None:
    """Emoji, addresses and words in other scripts look alike to a head, so count them here."""
    a, b = (Counter(lemmas(words)) for words in pair)
    if any(2 * sum(word.opaque for word in words) > len(words) for words in pair):
        shared = 2 * (a & b).total() / (a + b).total()
        score, denied = LOWEST + (_OPAQUE_DIFFERENCE - LOWEST) * shared, 0.0
    elif all(
        any(word.opaque and word.lemma not in other for word in words)
        for words, other in zip(pair, (b, a), strict=True)
    ):
        score = min(answers.scores[row], _OPAQUE_DIFFERENCE)
        denied = answers.chances[row, CONTRADICTION]
    else:
        return
    _imply_nothing(answers, row, score, denied)


def _is_other_noun(word: Word, twin: Word) -> bool:
    if word.lemma == twin.lemma or word.text in FUNCTION_WORDS or twin.text in FUNCTION_WORDS:
        return False
    return word.pos == twin.pos == NOUN


_look = Memo[str, str](lambda form: _GENDER_MARK.sub("o", unaccented(form))).__getitem__


def _measures(words: list[Word]) -> dict[str, str]:
    return {a: b for a, b in pairwise(spellings(words)) if b in UNIT_WORDS and is_numeral(a)}


def _bounds(words: list[Word]) -> set[tuple[str, bool]]:
    """Return each number that is given as a limit, and whether it is an upper one."""
    forms = (*spellings(words), "")
    found = {(forms[end], upper) for _, end, upper in _BOUNDS.matches(forms) if forms[end]}
    return {bound for bound in found if is_numeral(bound[0])}


def _reverse_a_bound(pair: WordPair) -> bool:
    """Whether one text has as its most what the other has as its least. A negation may undo it."""
    if not (ours := _bounds(pair[0])) or not NEGATIONS.isdisjoint(spellings(pair[0] + pair[1])):
        return False
    theirs = _bounds(pair[1])
    return any((number, not upper) in theirs - ours for number, upper in ours - theirs)


def _differ_in_a_sign(only_a: Set[str], only_b: Set[str]) -> bool:
    """Whether one text has the negative of the other's number, and no word says the sign."""
    sides = (only_a, only_b), (only_b, only_a)
    return any(
        form[0] == "-" and form[1:] in other and other <= {form[1:], "+"}
        for own, other in sides
        for form in own
    )


def mind_look_alikes(pair: WordPair, answers: Answers, row: int) -> None:
    """Another gender or accent makes another noun; a unit, code or order, another value."""
    a, b = ({word.text: word for word in words} for words in pair)
    only_a, only_b = a.keys() - b.keys(), b.keys() - a.keys()
    twins = {_look(form): b[form] for form in only_b}
    score, denied = min(answers.scores[row], _LOOK_ALIKE), answers.chances[row, CONTRADICTION]
    if (
        _reverse_a_bound(pair)
        or _differ_in_a_sign(only_a, only_b)
        or are_other_variants(pair, only_a, only_b)
        or run_opposite_ways(pair)
        or exchange_owners(pair)
    ):
        _imply_nothing(answers, row, score, _OTHER_VALUE)
    for form in only_a:
        if (twin := twins.get(_look(form))) and _is_other_noun(a[form], twin):
            _imply_nothing(answers, row, score, denied)
        elif form in UNIT_WORDS:
            own, other = map(_measures, pair)
            if any(unit == form and n in other and other[n] not in a for n, unit in own.items()):
                _imply_nothing(answers, row, score, _OTHER_VALUE)


def _imply_nothing(answers: Answers, row: int, score: float, denied: float) -> None:
    answers.scores[row], answers.chances[row] = score, 0
    answers.chances[row, [NEUTRAL, CONTRADICTION]] = 1 - denied, denied
