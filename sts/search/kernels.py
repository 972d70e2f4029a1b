"""The loops of a search, written for `lkb.kernels`. A term is known by its `hash`."""

import struct
from collections.abc import Iterable

import numpy as np

from sts.alignment.lexicon import NO_VECTOR

WORD = np.dtype(
    [
        ("term", "<i8"),
        ("trigrams", "<u8"),
        ("lemma", "<i8"),
        ("other_lemma", "<i8"),
        ("weight", "<f4"),
        ("row", "<i4"),  # of its vector, or NUMERAL
    ]
)
NUMERAL = -1
pack_word = struct.Struct("<qQ2qfi").pack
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
_SHARE_OF_THE_BEST = 0.35
_LEAST_COSINE, _LEAST_SPELLING, _SPELLING_RANGE = 0.2, 0.25, 0.45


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
) -> np.ndarray:
    """Add up in `sums[t]` the query's share that text t has, and the weight of those terms.

    The term with `hashes[n]` is in the texts `rows[starts[n]:starts[n + 1]]`. Word w of the query
    has `shares[w]` of it and the wordings `said[bounds[w]:bounds[w + 1]]`, of which the best that
    a text has counts. Three more sums keep the last word that each text had, and what it added.
    Returns the texts whose share is a good part of the largest.
    """
    terms, worths, sizes = said["term"], said["weight"], said["size"]
    numbers, most = np.empty(len(said), np.int64), 0.0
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
                    most = max(most, sums[row, 0])
    leaders, size = np.empty(len(sums), np.int64), 0
    for text in range(len(sums)):
        leaders[size] = text
        size += sums[text, 0] > _SHARE_OF_THE_BEST * most
    return leaders[:size]


def expand(said: np.ndarray, bounds: np.ndarray, words: np.ndarray, alike: np.ndarray) -> None:
    """Raise `alike[w, n]` where a text's word n is part of a wording of the query's word w."""
    # Most wordings are in no text, and one look at these flags tells so.
    present = np.zeros(256, np.bool_)
    for n in range(len(words)):
        present[words[n]["term"] & 255] = True
    for word in range(len(alike)):
        at = bounds[word] + 1
        while at < bounds[word + 1]:
            first, at, found = at, at + said[at]["size"], 0
            for place in range(first, at):
                for n in range(len(words) if present[said[place]["term"] & 255] else 0):
                    if words[n]["term"] == said[place]["term"]:
                        found += 1
                        break
            for place in range(first, at if found == at - first else first):
                for n in range(len(words)):
                    if words[n]["term"] == said[place]["term"]:
                        alike[word, n] = max(alike[word, n], said[first]["weight"])


def are_same(a: np.void, b: np.void) -> bool:
    lemmas = a["lemma"] == b["lemma"] or a["lemma"] == b["other_lemma"]
    return bool(lemmas or a["other_lemma"] == b["lemma"] or a["term"] == b["term"])


def bit_count(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - np.uint64(1)), count + 1
    return count


def likeness(a: np.void, b: np.void, cosine: float) -> float:
    """Return how alike two words are in their letters or their vectors, up to 1."""
    if a["row"] == NUMERAL or b["row"] == NUMERAL:
        return 0.0
    ours, theirs = a["trigrams"], b["trigrams"]
    spelling = bit_count(ours & theirs) ** 2 / (bit_count(ours) * bit_count(theirs))
    letters = min((spelling - _LEAST_SPELLING) / _SPELLING_RANGE, 1.0)
    if a["row"] != NO_VECTOR and b["row"] != NO_VECTOR:
        letters *= _BY_SPELLING_IF_KNOWN
    return max(letters, _BY_VECTOR * min((cosine - _LEAST_COSINE) / (1 - _LEAST_COSINE), 1.0))


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / (((a @ a) * (b @ b)) ** 0.5 + 1e-6))


def measure(
    words: np.ndarray,
    vectors: np.ndarray,
    starts: np.ndarray,
    said: np.ndarray,
    bounds: np.ndarray,
    features: np.ndarray,
) -> None:
    """Write the FEATURES of each text in a column.

    The query's WORDs come first, and text t's are `words[starts[t]:starts[t + 1]]`.
    """
    count, weights = starts[0], np.zeros((2, len(words)), np.float32)
    # The second row keeps only the words that have no twin in the other text.
    every, unshared = weights[0], weights[1]
    for text in range(len(starts) - 1):
        start, end = starts[text], starts[text + 1]
        ours, theirs = vectors[:count], vectors[start:end]
        alike, used = np.zeros((count, end - start)), np.zeros(end - start)
        cosines = ours @ theirs.T
        expand(said, bounds, words[start:end], alike)
        for j in range(start, end):
            every[j] = unshared[j] = words[j]["weight"]
        for i in range(count):
            every[i] = unshared[i] = words[i]["weight"]
            for j in range(start, end):
                if are_same(words[i], words[j]):
                    unshared[i] = unshared[j] = 0

        asked = found = rare_asked = rare_found = lacking = in_order = 0.0
        our_number = their_number = False
        for i in range(count):
            best = best_in_order = 0.0
            for n, j in enumerate(range(start, end)):
                value = max(alike[i, n], likeness(words[i], words[j], cosines[i, n]))
                # A word that has its twin in the other text less likely stands for anything else.
                if not (unshared[i] and unshared[j]):
                    value = 1.0 if are_same(words[i], words[j]) else value * _SHARE_IF_TAKEN
                alike[i, n], best, used[n] = value, max(best, value), max(used[n], value)
                if i and n:
                    best_in_order = max(best_in_order, min(value, alike[i - 1, n - 1]))
            weight = every[i]
            asked, found = asked + weight, found + weight * best
            rare_asked, rare_found = rare_asked + weight**2, rare_found + weight**2 * best
            lacking, in_order = lacking + unshared[i], in_order + best_in_order
            our_number |= words[i]["row"] == NUMERAL and unshared[i] > 0

        total = covered = rare_total = rare_covered = spare = 0.0
        for j in range(start, end):
            weight, best = every[j], used[j - start]
            total, covered, spare = total + weight, covered + weight * best, spare + unshared[j]
            rare_total, rare_covered = rare_total + weight**2, rare_covered + weight**2 * best
            their_number |= words[j]["row"] == NUMERAL and unshared[j] > 0

        own = features[:, text]
        own[0], own[1] = found / asked, covered / total
        own[2], own[3] = (own[0] * own[1]) ** 0.5, (found + covered) / (asked + total)
        own[4], own[5] = rare_found / rare_asked, rare_covered / rare_total
        own[6], own[7] = 1 - (lacking + spare) / (asked + total), in_order / count
        own[8] = cosine(every[:count] @ ours, every[start:end] @ theirs)
        own[9] = cosine(unshared[:count] @ ours, unshared[start:end] @ theirs) * lacking / asked
        own[10] = -1.0 * (our_number and their_number)


MEASURE_CALLS = expand, are_same, bit_count, likeness, cosine
