"""How well each candidate answers to the query, as features that are higher when it does."""

from collections.abc import Sequence

import numpy as np

from lkb.text.tokens import NEGATIONS
from sts.search.expansion import StandIn
from sts.search.likeness import Words, likeness

# `quem está isento` asks what `quem não paga` does.
_NEGATIVES = NEGATIONS.union(
    ("falta", "isenção", "isenções", "dispensa"),
    (
        root + ending
        for root in ("isent", "dispensad", "excluíd", "proibid")
        for ending in ("o", "a", "os", "as")
    ),
)


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray((a * b).sum(-1) / (np.sqrt((a * a).sum(-1) * (b * b).sum(-1)) + 1e-6))


def word_features(
    query: Words, stand_ins: Sequence[StandIn], texts: Words
) -> dict[str, np.ndarray]:
    def total(by_place: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_place, texts.starts, dtype=np.float32)

    def best(grid: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(grid, texts.starts, axis=1)

    def vector(by_place: np.ndarray) -> np.ndarray:
        count, words = len(texts.starts), len(texts.texts)
        shares = np.bincount(texts.owners * words + texts.tokens, by_place, count * words)
        return np.asarray(shares.reshape(count, words).astype(np.float32) @ texts.vectors)

    same, alike = likeness(query, stand_ins, texts)
    asked, said = query.weights[query.tokens], texts.weights[texts.tokens]
    found, used, missing, spare = best(alike), alike.max(0), ~best(same), ~same.any(0)
    recall, precision = asked @ found / asked.sum(), total(said * used) / total(said)
    pooled = asked.sum() + total(said)

    asked_vectors = query.vectors[query.tokens] * asked[:, None]
    leftovers = _cosine(missing.T.astype(np.float32) @ asked_vectors, vector(said * spare))
    in_order = np.zeros_like(alike)
    in_order[1:, 1:] = np.minimum(alike[1:, 1:], alike[:-1, :-1])
    in_order[:, texts.starts] = 0
    other_number = total(texts.numeric()[texts.tokens] & spare) > 0
    return {
        "query covered": recall,
        "text covered": precision,
        "both covered": np.sqrt(recall * precision),
        "all words covered": (asked @ found + total(said * used)) / pooled,
        "query's rare words covered": asked**2 @ found / (asked**2).sum(),
        "text's rare words covered": total(said**2 * used) / total(said**2),
        "same words": 1 - (asked @ missing + total(said * spare)) / pooled,
        "same order": best(in_order).mean(0),
        "vectors alike": _cosine(asked_vectors.sum(0), vector(said)),
        "leftover words alike": leftovers * (asked @ missing) / asked.sum(),
        "no lone negation": -1.0
        * ((total(texts.among(_NEGATIVES)) > 0) != query.among(_NEGATIVES).any()),
        "no other number": -1.0 * (missing[query.numeric()[query.tokens]].any(0) & other_number),
    }


def question_features(asked: int, kinds: np.ndarray) -> dict[str, np.ndarray]:
    shared = kinds & asked != 0
    return {
        "a kind of question shared": 1.0 * shared,
        "no other kind of question": -1.0 * (~shared & (kinds != 0) & (asked != 0)),
        "same kinds of question": -1.0 * (kinds != asked),
    }
