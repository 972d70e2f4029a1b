"""Fitting a shipped model to the user's pairs, without torch.

Each correction is kept only if cross-validation shows that it helps, so that few or noisy pairs
leave the model as it was.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import Ridge

from lkb.errors import InputError
from sts.alignment.lexicon import MODELS
from sts.alignment.passages import MOST_WORDS, length
from sts.arrays import read_arrays
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.shipped.adjustment import (
    LEARNED,
    LOGIT_PARTS,
    LOGIT_WEIGHTS,
    SLOTS,
    WORD_CASES,
    Adjustment,
    differences,
    fingerprint,
    label_shifts,
)
from sts.models.shipped.head import CONTRADICTION, LABEL_OF_CASE, Outputs
from sts.models.training import MIN_PAIRS, TrainOptions
from sts.progress import track
from sts.results import HIGHEST, LOWEST

if TYPE_CHECKING:
    from sts.models.shipped.model import FastScorer

_SCORE_PENALTIES = (300.0, 30.0, 3.0, 0.3)
_LABEL_PENALTIES = (100.0, 10.0, 1.0, 0.1)
_FOLDS, _STANDARD_ERRORS = 5, 2
_ENOUGH_HELD_OUT = 1500

Fit = Callable[[np.ndarray], np.ndarray]
Losses = Callable[[np.ndarray, np.ndarray], np.ndarray]


class _Features(NamedTuple):
    outputs: Outputs
    """With the hidden features centred and scaled to rows of length about 1."""
    words: sparse.csr_array
    """Only the slots that some pair uses."""
    folds: np.ndarray
    """Each pair's fold. A pair that is repeated, even turned round, stays in one."""


def _best(
    fits: list[Fit], losses: Losses, rows: np.ndarray, fold_of: np.ndarray
) -> tuple[int, np.ndarray]:
    """Choose among `fits`, the plainest first. A later one must be clearly better held out."""
    folds = [fold_of[rows] == fold for fold in np.unique(fold_of[rows])]
    if len(folds) < 2:
        return 0, fits[0](rows)
    folds = folds[: -(-_ENOUGH_HELD_OUT // folds[0].sum())]

    def held_out(fit: Fit) -> np.ndarray:
        return np.concatenate([losses(fit(rows[~fold]), rows[fold]) for fold in folds])

    chosen, best = 0, held_out(fits[0])
    for number, fit in enumerate(fits[1:], 1):
        gain = best - (candidate := held_out(fit))
        if gain.mean() > _STANDARD_ERRORS * gain.std() / len(gain) ** 0.5:
            chosen, best = number, candidate
    return chosen, fits[chosen](rows)


def _fit_scores(features: _Features, gold: np.ndarray) -> tuple[int, np.ndarray]:
    """Return which fit won, and its slope, intercept, hidden weights and word weights."""
    shipped = features.outputs.scores.astype(float)
    design = sparse.hstack([features.outputs.hidden[:, 0], features.words], "csr")

    def unchanged(rows: np.ndarray) -> np.ndarray:
        return np.concatenate([[1.0, 0.0], np.zeros(design.shape[1])])

    def rescaled(rows: np.ndarray) -> np.ndarray:
        weights, x, y = unchanged(rows), shipped[rows], gold[rows]
        # Drawn towards a slope of 1 and kept positive, so that the ranking stays.
        slope = max(0.2, ((x - x.mean()) @ (y - y.mean()) + 1) / (x.var() * len(x) + 1))
        weights[:2] = slope, y.mean() - slope * x.mean()
        return weights

    def ridge(penalty: float) -> Fit:
        def fit(rows: np.ndarray) -> np.ndarray:
            slope, intercept = rescaled(rows)[:2]
            left = gold[rows] - slope * shipped[rows] - intercept
            model = Ridge(penalty).fit(design[rows], left)
            return np.concatenate([[slope, intercept + model.intercept_], model.coef_])

        return fit

    def losses(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        scores = weights[0] * shipped[rows] + weights[1] + design[rows] @ weights[2:]
        return np.asarray((scores.clip(LOWEST, HIGHEST) - gold[rows]) ** 2)

    rows = np.flatnonzero(~np.isnan(gold))
    if len(rows) < MIN_PAIRS:
        return 0, unchanged(rows)
    return _best([unchanged, rescaled, *map(ridge, _SCORE_PENALTIES)], losses, rows, features.folds)


def _label_parts(weights: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return views of the biases, the hidden weights and the word weights."""
    bias, by_case, by_word = np.split(weights, [LOGIT_WEIGHTS, LOGIT_WEIGHTS * (1 + width)])
    return bias, by_case.reshape(LOGIT_WEIGHTS, width), by_word.reshape(len(WORD_CASES), -1)


def _fit_labels(features: _Features, data: LabelledPairs) -> tuple[int, np.ndarray]:
    """Return which fit won, and its biases, rows of hidden weights, and word weights."""
    (_, shipped, hidden), words, _ = features
    allowed = data.allowed_labels[:, LABEL_OF_CASE]
    if data.contradiction.any():
        names_them = np.isin(data.origin, data.origin[data.contradiction]) & data.labelled
        allowed[data.contradiction] = False
        allowed[names_them, CONTRADICTION] = data.contradiction[names_them]
    width = hidden.shape[2]
    size = LOGIT_WEIGHTS * (1 + width) + len(WORD_CASES) * words.shape[1]

    def surprise(
        weights: np.ndarray, rows: np.ndarray, own: np.ndarray, own_words: sparse.csr_array
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each pair's loss, and its gradient by the logits."""
        bias, by_case, by_word = _label_parts(weights, width)
        logits = shipped[rows] + label_shifts(own, by_case.astype(np.float32), bias)
        logits += own_words @ by_word.T @ WORD_CASES
        odds = np.exp((logits - logits.max(1, keepdims=True)).clip(-200))
        right = odds * allowed[rows]
        total, total_right = odds.sum(1, keepdims=True), right.sum(1, keepdims=True)
        return np.log(total / total_right)[:, 0], odds / total - right / total_right

    def logistic(penalty: float) -> Fit:
        penalties = np.concatenate([np.ones(LOGIT_WEIGHTS), np.full(size - LOGIT_WEIGHTS, penalty)])

        def fit(rows: np.ndarray) -> np.ndarray:
            own, own_words = hidden[rows], words[rows]

            def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
                loss, slopes = surprise(weights, rows, own, own_words)
                gradient = np.zeros(size)
                bias, by_case, by_word = _label_parts(gradient, width)
                for column, (part, case) in zip(slopes.T, LOGIT_PARTS, strict=True):
                    bias[case] += column.sum()
                    by_case[case] += column.astype(np.float32) @ own[:, part]
                by_word += (own_words.T @ (slopes @ WORD_CASES.T)).T
                return loss.sum() + penalties @ weights**2 / 2, gradient + penalties * weights

            found = optimize.minimize(
                objective, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 60}
            )
            return np.asarray(found.x)

        return fit

    def losses(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return surprise(weights, rows, hidden[rows], words[rows])[0]

    rows = np.flatnonzero(data.labelled)
    # Labels that are all alike say nothing about where the line between them lies.
    if len(rows) < MIN_PAIRS or len(set(data.labels[rows] - data.contradiction[rows])) < 2:
        return 0, np.zeros(size)
    fits = [lambda rows: np.zeros(size), *map(logistic, _LABEL_PENALTIES)]
    return _best(fits, losses, rows, features.folds)


def adapt(scorer: "FastScorer", data: LabelledPairs, options: TrainOptions) -> "FastScorer":
    aligner = scorer.aligner()
    pairs = [scorer.shortened(aligner.read(a, b, scorer.reads_spans)) for a, b in data.pairs]
    short = [n for n, pair in enumerate(pairs) if length(pair) <= MOST_WORDS]
    if len(short) < MIN_PAIRS:
        raise InputError(
            f"{scorer.system} learns from texts of up to {MOST_WORDS} words, and only "
            f"{len(short)} pairs are that short; split the texts into sentences"
        )
    if len(short) < len(pairs):
        options.say(f"Left out {len(pairs) - len(short)} pairs with over {MOST_WORDS} words a text")
    data, pairs = data[short], [pairs[n] for n in short]
    batches = list(zip(scorer.batches(pairs), scorer.batches(data.pairs), strict=True))
    reading = track(batches, "Reading the pairs", options.show_progress)
    parts = [scorer.outputs(words, texts, aligner) for words, texts in reading]
    scores, logits, hidden = map(np.concatenate, zip(*parts, strict=True))

    # Both one-way parts share weights, so they must share a centre too.
    centre = np.stack([hidden[:, 0].mean(0), *[hidden[:, 1:].mean((0, 1))] * 2])
    hidden -= centre
    scale = max(1e-6, float(np.sqrt((hidden**2).sum(2).mean())))
    # On pairs that it was trained on, the model's features give the answer away.
    prints = [
        fingerprint(a, b, score) for (a, b), score in zip(data.pairs, data.scores, strict=True)
    ]
    hidden[np.isin(prints, read_arrays(MODELS / "fast", LEARNED)["pairs"])] = 0
    _, groups = np.unique([fingerprint(a, b) for a, b in data.pairs], return_inverse=True)
    folds = np.random.default_rng(options.seed).permutation(groups.max() + 1)[groups] % _FOLDS
    found = differences(pairs, aligner.reader.function_words)
    slots, columns = np.unique(np.append(found.slots, 0), return_inverse=True)
    words = sparse.csr_array((found.values, (found.rows, columns[:-1])), (len(pairs), len(slots)))
    features = _Features(Outputs(scores, logits, hidden / scale), words, folds)
    score_fit, for_scores = _fit_scores(features, data.scores)
    label_fit, for_labels = _fit_labels(features, data)
    outcome = ("kept as shipped", "rescaled", "adapted")
    options.say(f"Scores: {outcome[min(score_fit, 2)]}. Labels: {outcome[2 * (label_fit > 0)]}")

    width = hidden.shape[2]
    score_hidden = for_scores[2 : 2 + width] / scale
    label_bias, label_hidden, label_words = _label_parts(for_labels, width)
    label_hidden = label_hidden / scale
    by_slot = np.zeros((1 + len(WORD_CASES), SLOTS), np.float32)
    by_slot[:, slots] = np.vstack([for_scores[2 + width :], label_words])
    scorer.adjustment = Adjustment(
        line=for_scores[:2] - (0, centre[0] @ score_hidden),
        score_hidden=score_hidden,
        score_words=by_slot[0],
        label_bias=label_bias - (centre[[0, 1, 0, 0]] * label_hidden).sum(1),
        label_hidden=label_hidden,
        label_words=by_slot[1:],
    )
    return scorer
