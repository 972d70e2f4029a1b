"""Single features as scorers, with nothing learnt from the gold scores."""

import numpy as np

from lkb.errors import InputError
from sts.arrays import Floats
from sts.datasets.comparison import Answers
from sts.datasets.labelled_pairs import UNLABELLED
from sts.models.overlap.measures import overlaps
from sts.network import open_network
from sts.papers.experiments.study import Row, Study, metrics_of
from sts.results import HIGHEST, LOWEST


def _as_a_scorer(study: Study, values: Floats) -> Row:
    """As in the ASAPP paper, 0 to 1 is stretched to 1 to 5. Other features have no MSE."""
    answers = Answers(LOWEST + (HIGHEST - LOWEST) * values, np.full(len(values), UNLABELLED))
    found = metrics_of(study.data if study.test is None else study.test, answers)
    is_similarity = values.min() > -0.5 and values.max() < 1.001 and (found["pearson"] or 0) > 0
    mse = found["mse"] if is_similarity else None
    return {"pearson": found["pearson"], "spearman": found["spearman"], "mse": mse}


def _tested_rows(study: Study) -> slice:
    if not (study.data if study.test is None else study.test).scored.any():
        raise InputError("this needs pairs with similarity scores, and these have only labels")
    return slice(0 if study.test is None else len(study.train), None)


def _best_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -abs(row["pearson"] or 0))


def single_features(study: Study) -> list[Row]:
    """Return how well each feature alone follows the gold scores."""
    pairs = study.data.pairs[_tested_rows(study)]
    columns = zip(study.features.columns_, study.features.transform(pairs).T, strict=True)
    return _best_first([{"feature": name} | _as_a_scorer(study, v) for name, v in columns])


def compare_graphs(study: Study) -> list[Row]:
    """Return Jaccard+ and Cosine+ on every graph, and plain Jaccard and Cosine as graph `none`."""
    kb = open_network(study.kb)
    found = overlaps(study.data.pairs[_tested_rows(study)], kb, kb.graphs)
    matched = {"none": found[0].shared} | {
        graph: overlap.matched for graph, overlap in zip(kb.graphs, found, strict=True)
    }
    rows = []
    for measure, whole in (("jaccard+", found[0].union), ("cosine+", found[0].norm)):
        rows += _best_first(
            [
                {"measure": measure, "graph": graph} | _as_a_scorer(study, part / whole)
                for graph, part in matched.items()
            ]
        )
    return rows
