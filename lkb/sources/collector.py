"""Collects what a reader finds: numbers the words, expands synsets, and counts what is skipped."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from lkb.relations import SYNONYM
from lkb.sources.parsed import ATTESTATION, ParsedSource, Synset

NO_WORD = -1
MALFORMED = "malformed row"
NOT_A_WORD = "not a word"
SAME_WORD = "relates a word to itself"
OTHER_RELATION = "relation that the network does not have"
OTHER_LANGUAGE = "not Portuguese"
OVERSIZED = "synset of more than 200 words"

MAX_WORD_LENGTH = 120
MAX_SYNSET_WORDS = 200
"""A synset's pairs grow with the square of its size. The largest real one has about 50 words."""
MAX_PAIRS = 10_000_000
"""For all the synsets and links of one source. TeP, the largest, has 266,000."""

# Editors' notes, closed or cut short: "água (substância)", "desesperado(a)", "quitanda (".
_NOTE = re.compile(r"\([^()]*(?:\)|$)|''+")
# Markup, control characters, and the mark that a wrong decoding leaves.
_DEBRIS = re.compile(r'[\x00-\x1f\x7f-\x9f<>=|{}\[\]"\\\ud800-\udfff\ufffd-\uffff]|Ã[¡-¿]|^etc\.?$')


def clean_word(raw: str) -> str | None:
    """Return a lemma in NFC with single spaces and no editor's notes, or None if it is junk."""
    if len(raw) > MAX_WORD_LENGTH:
        return None
    if raw.isalpha():
        return raw
    word = " ".join(_NOTE.sub("", raw).replace("_", " ").split()).strip(",;: ")
    if _DEBRIS.search(word) or not any(map(str.isalnum, word)):
        return None
    return unicodedata.normalize("NFC", word)


class _Numbers(dict[str, int]):
    """Numbers each word when first seen. Raw forms that clean to one word share its number."""

    def __init__(self, words: list[str]) -> None:
        self._words = words

    def __missing__(self, raw: str) -> int:
        word = clean_word(raw)
        if word is None:
            number = NO_WORD
        elif word == raw or word not in self:
            number = self[word] = len(self._words)
            self._words.append(word)
        else:
            number = self[word]
        self[raw] = number
        return number


def attestations(
    a: ArrayLike,
    relation: ArrayLike,
    b: ArrayLike,
    pos_a: ArrayLike,
    pos_b: ArrayLike,
    count: ArrayLike = 1,
) -> np.ndarray:
    """Return columns, or values that hold for every row, as an array of attestations."""
    rows = np.empty(np.size(a), ATTESTATION)
    rows["a"], rows["relation"], rows["b"] = a, relation, b
    rows["pos_a"], rows["pos_b"], rows["count"] = pos_a, pos_b, count
    return rows


def word_pairs(synsets: Sequence[Synset], links: ArrayLike) -> np.ndarray:
    """Expand rows of (synset, relation, synset), by position, to each pair of their members."""
    first, relation, second = np.asarray(links, np.int64).reshape(-1, 3).T
    sizes = np.array([len(synset.members) for synset in synsets], np.int64)
    pos = np.array([synset.pos for synset in synsets], np.uint8)
    members = np.fromiter(chain.from_iterable(synset.members for synset in synsets), np.int32)
    starts, counts = np.cumsum(sizes) - sizes, sizes[first] * sizes[second]
    if counts.sum() > MAX_PAIRS:
        raise OverflowError(f"has synsets that imply more than {MAX_PAIRS:,} pairs of words")
    link = np.repeat(np.arange(len(counts)), counts)
    within = np.arange(len(link)) - (np.cumsum(counts) - counts)[link]
    first, second = first[link], second[link]
    row, column = np.divmod(within, sizes[second])
    a, b = members[starts[first] + row], members[starts[second] + column]
    pairs = attestations(a, relation[link], b, pos[first], pos[second])
    kept: np.ndarray = pairs[(a != b) & ((first != second) | (row < column))]
    return kept


class Collector:
    def __init__(self) -> None:
        self.parsed = ParsedSource()
        self.number = _Numbers(self.parsed.words).__getitem__
        """Returns a raw word's index in the parsed source, or NO_WORD."""
        self._batches: list[np.ndarray] = []
        self._keys: set[str] = set()
        self._singles: list[tuple[int, int, int, int, int, int]] = []

    def numbers(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.number, words), np.int32)

    def count(self, rows: int = 1) -> None:
        self.parsed.rows_read += rows

    def skip(self, reason: str, rows: int = 1) -> None:
        if rows:
            self.parsed.skipped[reason] += int(rows)

    def relate(self, a: str, relation: int, b: str, pos_a: int, pos_b: int) -> None:
        self._singles.append((self.number(a), relation, self.number(b), pos_a, pos_b, 1))

    def extend(self, rows: np.ndarray) -> None:
        """Add attestations, less those that have no word at one end or the same at both."""
        words = (rows["a"] != NO_WORD) & (rows["b"] != NO_WORD)
        usable = words & (rows["a"] != rows["b"])
        self.skip(NOT_A_WORD, len(rows) - words.sum())
        self.skip(SAME_WORD, words.sum() - usable.sum())
        self._batches.append(rows if usable.all() else rows[usable])

    def add_synset(self, synset: Synset) -> None:
        """Add a synset, whose members are then synonyms, less any junk or repeats among them."""
        members = synset.members
        if NO_WORD in members or len(set(members)) < len(members):
            places = {word: place for place, word in enumerate(members) if word != NO_WORD}
            weights = tuple(synset.weights[place] for place in places.values() if synset.weights)
            synset = synset._replace(members=tuple(places), weights=weights)
            self.skip(NOT_A_WORD, members.count(NO_WORD))
        if len(synset.members) > MAX_SYNSET_WORDS:
            self.skip(OVERSIZED)
        elif synset.key in self._keys:
            self.skip("synset whose key was used before")
        elif synset.members:
            self._keys.add(synset.key)
            self.parsed.synsets.append(synset)

    def link(self, first: str, relation: int, second: str) -> None:
        """Relate two synsets by key, and so their members."""
        self.parsed.synset_links.append((first, relation, second))

    def finish(self) -> ParsedSource:
        parsed = self.parsed
        self.extend(np.array(self._singles, ATTESTATION))
        place = {synset.key: position for position, synset in enumerate(parsed.synsets)}
        whole = [link for link in parsed.synset_links if link[0] in place and link[2] in place]
        self.skip("link to a synset that is not there", len(parsed.synset_links) - len(whole))
        parsed.synset_links = whole
        links = [(position, SYNONYM, position) for position in range(len(parsed.synsets))]
        links += [(place[first], relation, place[second]) for first, relation, second in whole]
        parsed.attestations = np.concatenate([*self._batches, word_pairs(parsed.synsets, links)])
        return parsed
