"""How answers compare with the dev examples, corpus by corpus."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import f1_score

from sts.models.shipped.head import LABEL_OF_CASE, Answers
from sts.recipe.corpora import IMPLIED, OPPOSED, Example
from sts.results import LABELS, NONE


def figures(examples: Sequence[Example], answers: Answers) -> dict[str, float]:
    """Return Pearson's r, the accuracy of the labels and the F1 of contradiction, where defined."""
    corpus, gold, found = examples[0].corpus, [e.low for e in examples], {}
    if examples[0].low == examples[0].high and len(set(gold)) > 1:
        found["pearson"] = float(np.corrcoef(gold, answers.scores)[0, 1])
    predictions = answers.predictions()
    labels = np.array([LABELS.index(str(label)) for label in predictions.labels()])
    if corpus == "ntrex":  # either translation may imply the other
        backward = answers.implied(backward=True) > 0.5
        found["implied"] = float(np.mean((labels != NONE) | backward))
    elif corpus in ("ptpt", "ptbr"):
        allowed = [{LABEL_OF_CASE[case] for case in e.cases} for e in examples]
        found["accuracy"] = float(np.mean([x in y for x, y in zip(labels, allowed, strict=True)]))
    elif corpus != "stsb":
        found["accuracy"] = float(
            np.mean((labels != NONE) == [e.cases <= IMPLIED for e in examples])
        )
    if any(opposed := [e.cases == OPPOSED for e in examples]):
        said = [relation == "contradiction" for relation in predictions.relations()]
        found["contradiction"] = float(f1_score(opposed, said))
    return found


def report(examples: Sequence[Example], answers: Answers) -> str:
    parts = []
    for corpus in dict.fromkeys(example.corpus for example in examples):
        rows = [n for n, example in enumerate(examples) if example.corpus == corpus]
        own = Answers(answers.scores[rows], answers.chances[rows])
        values = figures([examples[n] for n in rows], own).values()
        parts.append(f"{corpus} {' '.join(f'{value:.3f}' for value in values)}")
    return " | ".join(parts)
