"""How well the words of each candidate answer to the query's, as features. Higher is better."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lkb.memo import Memo
from lkb.text.reader import QUESTION
from lkb.text.tokens import NEGATIONS
from sts.alignment.evidence import FULL, SAME_STEM, TRIGRAMS, gather_evidence
from sts.alignment.lexicon import NO_VECTOR, VECTOR_SCALE
from sts.alignment.words import Word, are_numbers, spellings
from sts.datasets.checks import checked_text
from sts.search.acronyms import Initials
from sts.search.courtesy import without_courtesy
from sts.search.expansion import Expansion
from sts.search.questions import kinds_of
from sts.search.terms import salience, shared_reader, term

# `quem está isento` asks what `quem não paga` does.
_NEGATIVES = NEGATIONS.union(
    ("falta", "isenção", "isenções", "dispensa"),
    (
        root + ending
        for root in ("isent", "dispensad", "excluíd", "proibid")
        for ending in ("o", "a", "os", "as")
    ),
)
# Two known words that look alike are often different ones, as venda and renda are.
_BY_VECTOR, _BY_SPELLING_IF_KNOWN, _SHARE_IF_TAKEN = 0.9, 0.5, 0.5
_WORD_PAIRS_AT_A_TIME, _WORD_PAIRS_FOR_A_TEXT = 2_000_000, 500_000
_kinds = Memo(kinds_of, 20_000).__getitem__


class Reading(NamedTuple):
    """A query or an indexed text, without its greetings."""

    text: str
    words: list[Word]
    terms: list[str]
    salience: np.ndarray
    weights: np.ndarray
    """High for a word that is rare both in the index and in the language."""
    negative: bool
    initials: Initials

    @classmethod
    def of(cls, text: str, rarity: Callable[[str], float]) -> "Reading":
        text = checked_text(text)
        words = without_courtesy(shared_reader().read(text))
        words = [word for word in words if word.text != QUESTION] or words
        terms, said = [term(word.lemma) for word in words], salience(words)
        weights = said * np.array(list(map(rarity, terms)), np.float32)
        negative = not _NEGATIVES.isdisjoint(spellings(words))
        return cls(text, words, terms, said, weights, negative, Initials(text, words))

    def likest_stretch(self, query: "Reading") -> "Reading":
        """Return it all or, if that is too much to compare, where the query's words weigh most."""
        size = _WORD_PAIRS_FOR_A_TEXT // len(query.words)
        if len(self.words) <= size:
            return self
        weights = dict(zip(query.terms, query.weights, strict=True))
        sums = np.cumsum([0, *(weights.get(name, 0) for name in self.terms)])
        part = slice(start := (sums[size:] - sums[:-size]).argmax(), start + size)
        return self._replace(
            words=self.words[part], terms=self.terms[part], weights=self.weights[part]
        )


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.asarray(np.minimum(np.maximum(values - low, 0) * np.float32(1 / (high - low)), 1))


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.vecdot(a, b) / (np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)) + 1e-6))


def _expand(
    alike: np.ndarray, expansions: Sequence[Expansion], texts: Sequence[Reading], starts: list[int]
) -> None:
    places: dict[str, list[int]] = {}
    for place, name in enumerate(chain.from_iterable(text.terms for text in texts)):
        places.setdefault(name, []).append(place)
    for start, end, wordings in expansions:
        for terms, weight in wordings:
            if terms[0] not in places:
                continue
            found = places[terms[0]]
            if len(terms) > 1:
                whole = [
                    (s, t) for s, t in zip(starts, texts, strict=True) if {*terms} <= {*t.terms}
                ]
                found = [s + n for s, t in whole for n, name in enumerate(t.terms) if name in terms]
            alike[start:end, found] = np.maximum(alike[start:end, found], weight)


def _features(
    query: Reading, expansions: Sequence[Expansion], texts: Sequence[Reading]
) -> dict[str, np.ndarray]:
    lengths = np.array([len(text.words) for text in texts])
    starts, owners = lengths.cumsum() - lengths, np.arange(len(texts)).repeat(lengths)
    words = list(chain.from_iterable(text.words for text in texts))
    (a,), (b,), cells = gather_evidence([(query.words, words)], None)
    vectors = shared_reader().lexicon.vectors
    ours, theirs = (vectors[side["row"]] * np.float32(1 / VECTOR_SCALE) for side in (a, b))
    numbers_a, numbers_b = are_numbers(a), are_numbers(b)

    same = cells[SAME_STEM, 0] != 0
    alike = _ramp(cells[TRIGRAMS, 0] * np.float32(1 / FULL), 0.25, 0.7)
    alike[np.outer(a["row"] != NO_VECTOR, b["row"] != NO_VECTOR)] *= _BY_SPELLING_IF_KNOWN
    np.maximum(alike, _BY_VECTOR * _ramp(ours @ theirs.T, 0.2, 1), out=alike)
    alike[numbers_a] = alike[:, numbers_b] = 0
    _expand(alike, expansions, texts, starts.tolist())
    missing, spare = ~np.logical_or.reduceat(same, starts, axis=1), ~same.any(0)
    # A word that has its twin in the other text is less likely to stand for anything else there.
    alike[~(missing[:, owners] & spare)] *= _SHARE_IF_TAKEN
    alike[same] = 1

    asked, said = query.weights, np.concatenate([text.weights for text in texts])
    found, used = np.maximum.reduceat(alike, starts, axis=1), alike.max(0)
    by_place = np.array(
        [said, said * used, said**2, said**2 * used, said * spare, numbers_b & spare]
    )
    total, covered, rare, rare_covered, unshared, other_numbers = np.add.reduceat(
        by_place, starts, 1
    )
    recall, precision, lacking = asked @ found / asked.sum(), covered / total, asked @ missing
    members = (owners == np.arange(len(texts))[:, None]) * said
    ours *= asked[:, None]
    in_order = np.zeros_like(alike)
    in_order[1:, 1:] = np.minimum(alike[1:, 1:], alike[:-1, :-1])
    in_order[:, starts] = 0
    wanted = _kinds(spellings(query.words))
    kinds = np.array([wanted and _kinds(spellings(text.words)) for text in texts])
    shared = kinds & wanted != 0
    return {
        "query covered": recall,
        "text covered": precision,
        "both covered": np.sqrt(recall * precision),
        "all words covered": (asked @ found + covered) / (asked.sum() + total),
        "query's rare words covered": asked**2 @ found / (asked @ asked),
        "text's rare words covered": rare_covered / rare,
        "same words": 1 - (lacking + unshared) / (asked.sum() + total),
        "same order": np.maximum.reduceat(in_order, starts, axis=1).sum(0) / len(asked),
        "word vectors alike": _cosine(ours.sum(0), members @ theirs),
        "leftover words alike": _cosine(missing.T @ ours, (members * spare) @ theirs)
        * (lacking / asked.sum()),
        "no lone negation": -1.0 * np.array([text.negative != query.negative for text in texts]),
        "no other number": -1.0 * (missing[numbers_a].any(0) & (other_numbers > 0)),
        "a kind of question shared": 1.0 * shared,
        "no other kind of question": -1.0 * (~shared & (kinds != 0) & (wanted != 0)),
        "same kinds of question": -1.0 * (kinds != wanted),
    }


def word_features(
    query: Reading, expansions: Sequence[Expansion], texts: Sequence[Reading]
) -> dict[str, np.ndarray]:
    texts = [text.likest_stretch(query) for text in texts]
    longest = max(len(text.words) for text in texts)
    step = max(1, min(_WORD_PAIRS_AT_A_TIME // (max(len(query.words), 100) * longest), 64))
    parts = [_features(query, expansions, texts[n : n + step]) for n in range(0, len(texts), step)]
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
