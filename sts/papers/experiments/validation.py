"""How well any system does on pairs that it was not trained on."""

from pathlib import Path

import numpy as np

from lkb.errors import InputError
from sts.datasets.comparison import Answers
from sts.datasets.labelled_pairs import LabelledPairs
from sts.datasets.metrics import METRICS
from sts.models.scorer import Scorer
from sts.models.training import train_with
from sts.papers.experiments.study import Row, Study, metrics_of
from sts.progress import track


def _trained(study: Study, data: LabelledPairs) -> Scorer:
    return train_with(data, study.system, study.settings, None, None, study.kb, study.seed, False)


def cross_validate(study: Study) -> list[Row]:
    """Return the metrics of each fold, of all held-out answers together, and the folds' spread."""
    splits, data = study.splits, study.data
    table = study.table if study.uses_features else None
    predictions = [
        _trained(study, data[seen]).predict(data[unseen].pairs)
        if table is None
        else study.predict(table, (seen, unseen))
        for seen, unseen in track(splits, "Folds", study.show_progress)
    ]
    folds: list[Row] = [
        {"fold": str(number), "pairs": len(unseen)} | metrics_of(data[unseen], Answers.of(found))
        for number, ((_, unseen), found) in enumerate(zip(splits, predictions, strict=True), 1)
    ]
    overall = metrics_of(data[study.tested], study.held_out_answers(predictions))
    spread: Row = {"fold": "sd", "pairs": None}
    for name in METRICS:
        values = [fold[name] for fold in folds if fold[name] is not None]
        spread[name] = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return [*folds, {"fold": "all", "pairs": len(study.tested)} | overall, spread]


def _by_file(data: LabelledPairs) -> list[tuple[str, LabelledPairs]]:
    names = [Path(name).name for name in data.files]
    shown = names if len(set(names)) == len(names) else data.files
    return [(name, data[data.origin == index]) for index, name in enumerate(shown)]


def transfer(study: Study) -> list[Row]:
    """Train on each training file and on all of them, and test each model on each test file."""
    if study.test is None:
        raise InputError("name the files to test on with --test")
    trainings = _by_file(study.train)
    trainings += [("all", study.train)] * (len(trainings) > 1)
    rows = []
    for name, data in track(trainings, "Runs", study.show_progress):
        scorer = _trained(study, data)
        for test_name, test in _by_file(study.test):
            answers = Answers.of(scorer.predict(test.pairs))
            rows.append({"train": name, "test": test_name} | metrics_of(test, answers))
    return rows
