"""Measures over two token sequences, most of them from machine translation and summarisation.

They take sequences as `as_letters` writes them, one character for each token. An n-gram is then a
substring, and rapidfuzz compares tokens exactly and at full speed.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from rapidfuzz.distance import Levenshtein

from sts.papers.bags import ratio

_SKIP = 4
_LONGEST_SHIFT, _FARTHEST_SHIFT, _MOST_SHIFT_TRIALS = 10, 50, 1000


def as_letters(first: Iterable[Hashable], second: Iterable[Hashable]) -> tuple[str, str]:
    letters: dict[Hashable, str] = {}
    a, b = (
        "".join([letters.setdefault(token, chr(len(letters))) for token in tokens])
        for tokens in (first, second)
    )
    return a, b


def _clipped_matches(first: Iterable[str], second: Iterable[str]) -> int:
    unused = Counter(first)
    matches = 0
    for gram in second:
        if unused.get(gram):
            unused[gram] -= 1
            matches += 1
    return matches


def _ngrams(letters: str, size: int) -> list[str]:
    return [letters[start : start + size] for start in range(len(letters) - size + 1)]


def bleu(reference: str, candidate: str, longest: int = 3) -> float:
    """BLEU, with one added to the counts of the longer n-grams (Lin and Och, 2004)."""
    if not candidate:
        return 0.0
    product = _clipped_matches(reference, candidate) / len(candidate)
    for size in range(2, longest + 1):
        grams = _ngrams(candidate, size)
        product *= (_clipped_matches(_ngrams(reference, size), grams) + 1) / (len(grams) + 1)
    return math.pow(product, 1 / longest) * math.exp(min(0, 1 - len(reference) / len(candidate)))


def rouge_n(reference: str, candidate: str, size: int = 1) -> float:
    """The share of the reference's n-grams that the candidate has."""
    grams = _ngrams(reference, size)
    return ratio(_clipped_matches(grams, _ngrams(candidate, size)), len(grams))


def rouge_s(reference: str, candidate: str) -> float:
    """The share of the reference's skip-bigrams, over at most 4 tokens, that the candidate has."""
    wanted, found = (
        [
            first + second
            for at, first in enumerate(text)
            for second in text[at + 1 : at + _SKIP + 2]
        ]
        for text in (reference, candidate)
    )
    return ratio(_clipped_matches(wanted, found), len(wanted))


def _longest_run(reference: str, candidate: str) -> int:
    size = 0
    for start in range(len(candidate)):
        while start + size < len(candidate) and candidate[start : start + size + 1] in reference:
            size += 1
    return size


def meteor(reference: str, candidate: str) -> float:
    """METEOR (Banerjee and Lavie, 2005) on exact matches, aligned longest run first."""
    # Tokens that are used up become characters that as_letters never reaches.
    used_here, used_there = "\U0010fffe", "\U0010ffff"
    matches = chunks = 0
    while length := _longest_run(reference, candidate):
        for start in range(len(candidate) - length + 1):
            if (run := candidate[start : start + length]) in reference:
                reference = reference.replace(run, used_there * length, 1)
                candidate = candidate[:start] + used_here * length + candidate[start + length :]
                matches, chunks = matches + length, chunks + 1
    if not matches:
        return 0.0
    mean = 10 * matches / (9 * len(reference) + len(candidate))
    return mean * (1 - 0.5 * (chunks / matches) ** 3)


def _shifted(reference: str, candidate: str) -> Iterator[str]:
    """Yield the candidate with a misplaced run moved to where the reference has it."""
    lies_at = [0] * len(reference)
    wrong_in_reference, wrong_in_candidate = [True] * len(reference), [True] * len(candidate)
    for edit, start, end, from_, to in Levenshtein.opcodes(candidate, reference).as_list():
        lies_at[from_:to] = [start] * (to - from_) if edit == "insert" else range(start, end)
        if edit == "equal":
            wrong_in_reference[from_:to] = wrong_in_candidate[start:end] = [False] * (end - start)
    for start, token in enumerate(candidate):
        home = reference.find(token, max(0, start - _FARTHEST_SHIFT))
        while 0 <= home <= start + _FARTHEST_SHIFT:
            for end in range(start + 1, min(start + _LONGEST_SHIFT, len(candidate)) + 1):
                run, goal = candidate[start:end], lies_at[home]
                if not reference.startswith(run, home) or start <= goal < end:
                    break
                if any(wrong_in_candidate[start:end]) and any(
                    wrong_in_reference[home : home + len(run)]
                ):
                    rest = candidate[:start] + candidate[end:]
                    goal -= len(run) if goal > start else 0
                    for place in range(goal, goal + len(run) + 1):
                        yield rest[:place] + run + rest[place:]
            home = reference.find(token, home + 1)


def ter(reference: str, candidate: str) -> float:
    """Translation edit rate (Snover et al., 2006): edits and greedy shifts per reference token."""
    shifts = trials = 0
    edits = Levenshtein.distance(candidate, reference)
    while edits and trials < _MOST_SHIFT_TRIALS:
        best, fewest = candidate, edits
        for moved in _shifted(reference, candidate):
            if (distance := Levenshtein.distance(moved, reference)) < fewest:
                best, fewest = moved, distance
            if (trials := trials + 1) >= _MOST_SHIFT_TRIALS:
                break
        if fewest == edits:
            break
        candidate, edits, shifts = best, fewest, shifts + 1
    return (edits + shifts) / len(reference) if reference else float(bool(candidate))
