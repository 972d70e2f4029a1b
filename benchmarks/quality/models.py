"""The quality of `fast` and `accurate`, with and without the network.

python -m benchmarks.quality.models DATA_DIR                 the dev splits, for all choices
python -m benchmarks.quality.models DATA_DIR --test          ASSIN's test splits, to report only
python -m benchmarks.quality.models DATA_DIR --other-db DB   also with a database built otherwise
"""

from pathlib import Path

import click
import numpy as np

import lkb
import sts
from sts.datasets.comparison import Answers, compare
from sts.models.shipped.accurate import AccurateScorer
from sts.models.shipped.model import FastScorer
from sts.recipe.corpora import FILES, TEST_FILES
from sts.results import ENTAILMENT, NONE

MODELS = {"fast": FastScorer, "accurate": AccurateScorer}


def calibration_error(data: sts.LabelledPairs, chances: np.ndarray) -> float:
    """Return the expected calibration error of the likeliest label, over ten bins."""
    if data.two_way.all():
        chances = np.column_stack([chances[:, NONE], chances[:, ENTAILMENT:].sum(1)])
    sure, right = chances.max(1), chances.argmax(1) == data.labels
    return float(np.abs(np.bincount((sure * 9.999).astype(int), sure - right)).sum() / len(data))


def figures(scorer: sts.Scorer, data: sts.LabelledPairs) -> str:
    answers = scorer.predict(data.pairs)
    found = compare(data, Answers.of(answers), resamples=0)
    parts = [] if found.pearson is None else [f"r {found.pearson:.3f}, MSE {found.mse:.2f}"]
    if found.accuracy is not None and answers.probabilities is not None:
        error = calibration_error(data, answers.probabilities)
        parts.append(f"{found.accuracy:.1%}, F1 {found.macro_f1:.3f}, ECE {error:.3f}")
    return "; ".join(parts)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--test", is_flag=True, help="Use ASSIN's test splits in place of its dev splits.")
@click.option(
    "--model", "models", type=click.Choice(list(MODELS)), multiple=True, default=list(MODELS)
)
@click.option("--other-db", type=click.Path(exists=True), help="Such as one of PT-LKB alone.")
def main(data: Path, test: bool, models: tuple[str, ...], other_db: str | None) -> None:
    names = [dev for _, dev in FILES.values()]
    if test:
        names[: len(TEST_FILES)] = TEST_FILES
    networks = {"full": lkb.open(), "none": None}
    if other_db:
        networks[Path(other_db).stem] = lkb.open(other_db)
    print("| model | network |", " | ".join(names), "|")
    print("|---" * (len(names) + 2) + "|")
    corpora = [sts.read_labelled(data / name) for name in names]
    for model in models:
        scorer = MODELS[model].shipped(None)
        if isinstance(scorer, AccurateScorer):
            scorer.remember_texts(2 * sum(map(len, corpora)))
        for network, kb in networks.items():
            scorer.kb = kb
            cells = " | ".join(figures(scorer, corpus) for corpus in corpora)
            print(f"| {model} | {network} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
