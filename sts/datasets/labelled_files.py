"""Reading gold scores and labels from files of pairs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lkb.errors import InputError, warn
from lkb.io.tables.read import Role, Table, TableOptions
from lkb.io.tables.roles import MISSING_MARKS, header_key, is_number, parse_number
from lkb.paths import StrPath
from sts.datasets.labelled_pairs import LABEL_CODES, LabelledPairs, ScoreRange, label_key
from sts.datasets.pair_files import FIRST, ID, SECOND, checked_rows, open_pairs

SCORE = Role(
    "score",
    "gold gold_score input_score similarity similaridade semelhança similarity_score "
    "relatedness_score relatedness nota pontuação sim sts is_duplicate duplicate duplicado",
    required=False,
    accepts=is_number,
)
LABEL = Role(
    "label",
    "gold_label input_entailment entailment entailment_judgment entailment_label inferência "
    "implicação acarretamento label rótulo etiqueta classe class relação relation",
    required=False,
    accepts=lambda cell: label_key(cell) in LABEL_CODES,
)
# Corpora number their labels in different orders. These are known by a column that only they have.
_NUMBERED_LABELS = {
    "reviwersoutput": ("contradiction", "entailment", "neutral"),  # InferBR, spelled so.
    "entailmentjudgment": ("none", "entailment", "paraphrase"),  # ASSIN on Hugging Face.
}

Cells = Sequence[tuple[int, str]]


class Gold(NamedTuple):
    data: LabelledPairs
    ids: list[str]
    """Each is "" if the file has no such column."""


def parse_scores(table: Table, cells: Cells) -> list[float | None]:
    scores = []
    for line, cell in cells:
        try:
            scores.append(parse_number(cell))
        except ValueError:
            table.reject(line, InputError(f"the score {cell!r} is not a number"))
            scores.append(None)
    return scores


def parse_labels(table: Table, cells: Cells, names: Sequence[str] = ()) -> list[str | None]:
    """Return each label's name. `names` says what 0, 1 and 2 stand for."""
    present = {cell.removesuffix(".0") for _, cell in cells}
    known = (_NUMBERED_LABELS.get(header_key(column)) for column in table.columns)
    names = names or next(filter(None, known), ())
    if not names and "2" not in present:
        names = ("none", "entailment")
    numbers = {str(number): name for number, name in enumerate(names)}
    labels: list[str | None] = []
    for line, cell in cells:
        # Corpora mark a pair whose annotators did not agree with - or -1.
        if cell.lower() in MISSING_MARKS or cell == "-1":
            labels.append(None)
        elif (key := label_key(numbers.get(cell.removesuffix(".0"), cell))) in LABEL_CODES:
            labels.append(key)
        elif is_number(cell):
            raise InputError(
                f"{table.place(line)}: cannot tell what the label {cell} stands for; give the "
                "names for 0, 1 and 2, as in --labels contradiction,entailment,neutral"
            )
        else:
            known_labels = "none, entailment, paraphrase, neutral or contradiction"
            table.reject(line, InputError(f"unknown label {cell!r}; use {known_labels}"))
            labels.append(None)
    return labels


def _holds_scores(cells: Cells) -> bool:
    """Whether a column named `label` holds similarity scores, as it does in GLUE's STSb."""
    present = {cell for _, cell in cells if cell.lower() not in MISSING_MARKS}
    return all(map(is_number, present)) and not set(map(parse_number, present)) <= {-1, 0, 1, 2}


def read_gold(
    path: StrPath,
    options: TableOptions | None,
    score_range: ScoreRange | None,
    label_names: Sequence[str],
    say: Callable[[str], None],
) -> Gold:
    pairs, score_cells, label_cells, ids = [], [], [], []
    with open_pairs(path, options, (FIRST, SECOND, SCORE, LABEL, ID)) as table:
        for row, pair in checked_rows(table):
            if pair is None:
                continue
            pairs.append(pair)
            score_cells.append((row.line, row.values[2]))
            label_cells.append((row.line, row.values[3]))
            ids.append(row.values[4])
    if not pairs:
        raise InputError(f"{table.name} has no pairs")
    if "score" not in table.positions and not label_names and _holds_scores(label_cells):
        score_cells, label_cells = label_cells, score_cells
    scores = parse_scores(table, score_cells)
    labels = parse_labels(table, label_cells, label_names)
    for (line, cell), score in zip(score_cells, scores, strict=True):
        if score_range and score is not None and not min(score_range) <= score <= max(score_range):
            raise InputError(f"{table.place(line)}: the score {cell} is outside --score-range")
    data = LabelledPairs.of(pairs, scores, labels, score_range, table.name)
    if not (data.scored | data.labelled).any():
        raise InputError(
            f"found no gold scores or labels in {table.name}, whose columns are "
            f"{', '.join(table.columns)}; name them with --columns A,B,SCORE,LABEL"
        )
    low, high = data.score_ranges[0]
    if score_range is None and (low, high) != (1, 5):
        say(f"{table.name}: scores read as {low:g} to {high:g}; if not, give --score-range")
    for note in table.notes:
        say(note)
    return Gold(data, ids)


def read_labelled(
    *paths: StrPath,
    options: TableOptions | None = None,
    score_range: ScoreRange | None = None,
    label_names: Sequence[str] = (),
    say: Callable[[str], None] = warn,
) -> LabelledPairs:
    """Read pairs with scores, labels or both. Each file's scores are mapped to 1 to 5.

    `say` is told what was assumed or skipped, such as a score scale. By default it warns.
    """
    if not paths:
        raise InputError("give at least one file")
    parts = [read_gold(path, options, score_range, label_names, say).data for path in paths]
    return LabelledPairs.join(parts)
