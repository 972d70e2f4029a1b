"""Reading any system's answers from a file, and matching them to the gold pairs."""

from collections.abc import Callable

import numpy as np

from lkb.errors import InputError, warn
from lkb.io.tables.read import Row, Table
from lkb.paths import StrPath
from lkb.text.tokens import words
from sts.datasets.comparison import Answers
from sts.datasets.labelled_files import LABEL, SCORE, Gold, parse_labels, parse_scores
from sts.datasets.labelled_pairs import (
    LABEL_CODES,
    UNLABELLED,
    ScoreRange,
    on_our_scale,
    usual_range,
)
from sts.datasets.pair_files import FIRST, ID, SECOND, open_pairs
from sts.results import HIGHEST, LOWEST

_OVERSHOOT = 0.1
_ROLES = (
    SCORE._replace(aliases="predicted_score prediction predicted pred previsão score similarity"),
    LABEL._replace(aliases="predicted_label entailment"),
    ID,
    FIRST._replace(required=False),
    SECOND._replace(required=False),
)


def _in_gold_order(table: Table, gold: Gold) -> list[Row]:
    rows = list(table)
    by_id = {row.values[2]: row for row in rows}
    if all(gold.ids) and len(set(gold.ids)) == len(gold.ids) and "id" in table.positions:
        if len(by_id) < len(rows):
            repeated = next(row for row in rows if by_id[row.values[2]] is not row)
            raise InputError(f"{table.place(repeated.line)}: its id comes again further down")
        if lacking := [name for name in gold.ids if name not in by_id]:
            raise InputError(f"{table.name} lacks {len(lacking)} pairs, from id {lacking[0]}")
        return [by_id[name] for name in gold.ids]
    if len(rows) != len(gold.ids):
        raise InputError(
            f"{table.name} has {len(rows)} answers, and {gold.data.files[0]} {len(gold.ids)} pairs"
        )
    return rows


def _all_or_none(missing: np.ndarray, table: Table, rows: list[Row], kind: str) -> None:
    """Leaving the hard pairs unanswered must not raise a system's figures."""
    if missing.any() and not missing.all():
        raise InputError(f"{table.place(rows[missing.argmax()].line)}: no predicted {kind}")


def _likely_range(scores: np.ndarray, gold_range: ScoreRange) -> ScoreRange:
    """Return the first scale that the scores fit. A regression may overshoot its ends a little."""
    low, high, ours = float(scores.min()), float(scores.max()), (LOWEST, HIGHEST)
    if low >= LOWEST and high <= HIGHEST:
        return ours
    for bottom, top in ((0.0, 1.0), (-1.0, 1.0), gold_range, ours):
        slack = _OVERSHOOT * (top - bottom)
        if low >= bottom - slack and (bottom + top) / 2 <= high <= top + slack:
            return bottom, top
    return usual_range(scores)


def read_predictions(
    path: StrPath,
    gold: Gold,
    score_range: ScoreRange | None = None,
    say: Callable[[str], None] = warn,
) -> Answers:
    """Match rows by `id` where both files have one, else by order."""
    with open_pairs(path, None, _ROLES) as table:
        rows = _in_gold_order(table, gold)
    for row, pair in zip(rows, gold.data.pairs, strict=True):
        texts = row.values[3:]
        if all(texts) and texts != pair and list(map(words, texts)) != list(map(words, pair)):
            raise InputError(f"{table.place(row.line)}: the texts differ from the gold pair's")

    scores = np.array(parse_scores(table, [(row.line, row.values[0]) for row in rows]), float)
    names = parse_labels(table, [(row.line, row.values[1]) for row in rows])
    labels = np.array([LABEL_CODES.get(name or "", UNLABELLED) for name in names])
    _all_or_none(np.isnan(scores), table, rows, "score")
    _all_or_none(labels == UNLABELLED, table, rows, "label")
    for note in table.notes:
        say(note)
    if not np.isnan(scores).all():
        gold_range = gold.data.score_ranges[0]
        low, high = scale = score_range or _likely_range(scores, gold_range)
        if score_range is None and not scale == gold_range == (LOWEST, HIGHEST):
            advice = "if not, give --predictions-range"
            say(f"{table.name}: predictions read as {low:g} to {high:g}; {advice}")
        scores = on_our_scale(scores, scale)
    return Answers(scores, labels)
