"""The loops of a search, written for `lkb.kernels`. A term is known by its `hash`."""

import struct
from collections.abc import Iterable

import numpy as np

WORD = np.dtype([("term", "<i8"), ("weight", "<f8")])
pack_word = struct.Struct("<qd").pack
WORDING = np.dtype([("term", "<i8"), ("weight", "<f4"), ("size", "<i4")])
"""A wording of `size` terms takes that many rows."""
_pack_wording = struct.Struct("<qfi").pack

FEATURES = (
    "query covered",
    "text covered",
    "both covered",
    "all words covered",
    "query's rare words covered",
    "text's rare words covered",
    "same words",
    "same order",
    "word vectors alike",
    "leftover words alike",
    "no other number",
)
# Two known words that look alike are often different ones, as venda and renda are.
_BY_VECTOR, _BY_SPELLING_IF_KNOWN, _SHARE_IF_TAKEN = 0.9, 0.5, 0.5
_LEAST_COSINE, _LEAST_SPELLING, _SPELLING_RANGE = 0.2, 0.25, 0.45
UNKNOWN, KNOWN, NUMERAL = range(3)
"""Whether a word has a vector, or is a number."""


def wordings(found: Iterable[tuple[tuple[str, ...], float]]) -> bytes:
    """Pack ways to say something as WORDINGs: terms that must all be there, and their weight."""
    return b"".join(
        [_pack_wording(hash(term), weight, len(terms)) for terms, weight in found for term in terms]
    )


def place_of(ordered: np.ndarray, value: int, low: int, high: int) -> int:
    """Return where `value` is in `ordered[low:high]`, or -1."""
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] == value:
            return middle
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return -1


def cover(
    hashes: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    said: np.ndarray,
    bounds: np.ndarray,
    shares: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add up in `sums[t]` the query's share that text t has, and the weight of those terms.

    The term with `hashes[n]` is in the texts `rows[starts[n]:starts[n + 1]]`. Word w of the query
    has `shares[w]` of it and the wordings `said[bounds[w]:bounds[w + 1]]`, of which the best that
    a text has counts. Three more sums keep the last word that each text had, and what it added.
    """
    terms, worths, sizes = said["term"], said["weight"], said["size"]
    numbers = np.empty(len(said), np.int64)
    for word in range(len(shares)):
        at = bounds[word]
        while at < bounds[word + 1] and shares[word]:
            first, worth, at = at, worths[at], at + sizes[at]
            rarest, fewest, part = 0, len(rows) + 1, 0.0
            for n in range(first, at):
                numbers[n] = number = place_of(hashes, terms[n], 0, len(hashes))
                count = starts[number + 1] - starts[number] if number >= 0 else 0
                if count < fewest:
                    rarest, fewest = number, count
                part += worth * weights[number] if count else 0.0
            for place in range(starts[rarest], starts[rarest] + fewest):
                row, whole = rows[place], True
                for n in range(first, at if at > first + 1 else first):
                    low, high = starts[numbers[n]], starts[numbers[n] + 1]
                    whole = whole and place_of(rows, row, low, high) >= 0
                again = sums[row, 2] == word + 1
                if whole and not (again and sums[row, 3] >= worth):
                    sums[row, 0] += (worth - sums[row, 3] * again) * shares[word]
                    sums[row, 1] += part - sums[row, 4] * again
                    sums[row, 2], sums[row, 3], sums[row, 4] = word + 1, worth, part


def expand(said: np.ndarray, bounds: np.ndarray, terms: np.ndarray, alike: np.ndarray) -> None:
    """Raise `alike[w, n]` where a text's term n is part of a wording of the query's word w."""
    wanted, worths, sizes = said["term"], said["weight"], said["size"]
    # Most wordings are in no text, and one test of these bits tells so.
    present = np.zeros(256, np.bool_)
    for n in range(len(terms)):
        present[terms[n] & 255] = True
    for word in range(len(alike)):
        at = bounds[word] + 1
        while at < bounds[word + 1]:
            first, at = at, at + sizes[at]
            found = 0
            for place in range(first, at):
                for n in range(len(terms) if present[wanted[place] & 255] else 0):
                    if terms[n] == wanted[place]:
                        found += 1
                        break
            for place in range(first, at if found == at - first else first):
                for n in range(len(terms)):
                    if terms[n] == wanted[place]:
                        alike[word, n] = max(alike[word, n], worths[first])


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / (((a @ a) * (b @ b)) ** 0.5 + 1e-6))


def measure(
    words: np.ndarray,
    kinds: np.ndarray,
    vectors: np.ndarray,
    starts: np.ndarray,
    same: np.ndarray,
    spelling: np.ndarray,
    said: np.ndarray,
    bounds: np.ndarray,
    features: np.ndarray,
) -> None:
    """Write the FEATURES of each text in a column.

    The query's WORDs come first, and text t's are `words[starts[t]:starts[t + 1]]`. `same` and
    `spelling` compare each word of the query with each of `words`.
    """
    terms, count = words["term"], starts[0]
    weights, unshared = np.empty(len(words), np.float32), np.empty(len(words), np.float32)
    for n in range(len(words)):
        weights[n] = words[n]["weight"]
    for text in range(len(starts) - 1):
        start, end = starts[text], starts[text + 1]
        alike, used = np.zeros((count, end - start)), np.zeros(end - start)
        ours, theirs = vectors[:count], vectors[start:end]
        cosines = ours @ theirs.T
        expand(said, bounds, terms[start:end], alike)
        for n in range(end - start):
            unshared[start + n] = weights[start + n]
        for i in range(count):
            unshared[i] = weights[i]
            for j in range(start, end):
                if same[i, j]:
                    unshared[i] = unshared[j] = 0

        asked = found = rare_asked = rare_found = lacking = in_order = 0.0
        our_number = their_number = False
        for i in range(count):
            best = best_in_order = 0.0
            for j in range(start, end):
                value = alike[i, j - start]
                if kinds[i] != NUMERAL and kinds[j] != NUMERAL:
                    letters = (spelling[i, j] - _LEAST_SPELLING) / _SPELLING_RANGE
                    known = kinds[i] == KNOWN and kinds[j] == KNOWN
                    meaning = (cosines[i, j - start] - _LEAST_COSINE) / (1 - _LEAST_COSINE)
                    value = max(value, min(letters, 1) * (_BY_SPELLING_IF_KNOWN if known else 1))
                    value = max(value, min(meaning, 1) * _BY_VECTOR)
                # A word that has its twin in the other text less likely stands for anything else.
                if not (unshared[i] and unshared[j]):
                    value = 1 if same[i, j] else value * _SHARE_IF_TAKEN
                alike[i, j - start], best = value, max(best, value)
                used[j - start] = max(used[j - start], value)
                if i and j > start:
                    best_in_order = max(best_in_order, min(value, alike[i - 1, j - start - 1]))
            weight = weights[i]
            asked, found = asked + weight, found + weight * best
            rare_asked, rare_found = rare_asked + weight**2, rare_found + weight**2 * best
            lacking, in_order = lacking + unshared[i], in_order + best_in_order
            our_number |= kinds[i] == NUMERAL and unshared[i] > 0

        total = covered = rare_total = rare_covered = spare = 0.0
        for j in range(start, end):
            weight, best = weights[j], used[j - start]
            total, covered, spare = total + weight, covered + weight * best, spare + unshared[j]
            rare_total, rare_covered = rare_total + weight**2, rare_covered + weight**2 * best
            their_number |= kinds[j] == NUMERAL and unshared[j] > 0

        own = features[:, text]
        own[0], own[1] = found / asked, covered / total
        own[2], own[3] = (own[0] * own[1]) ** 0.5, (found + covered) / (asked + total)
        own[4], own[5] = rare_found / rare_asked, rare_covered / rare_total
        own[6], own[7] = 1 - (lacking + spare) / (asked + total), in_order / count
        own[8] = cosine(weights[:count] @ ours, weights[start:end] @ theirs)
        own[9] = cosine(unshared[:count] @ ours, unshared[start:end] @ theirs) * lacking / asked
        own[10] = -1.0 * (our_number and their_number)
