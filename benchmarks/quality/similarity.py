"""Spearman's correlation of word similarity with graded pairs.

python -m benchmarks.quality.similarity            the dev set, on which all choices are made
python -m benchmarks.quality.similarity --fit      the same, with weights fitted to it
python -m benchmarks.quality.similarity DATA_DIR   also LX-SimLex and LX-WordSim, to report only
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from scipy.optimize import least_squares
from scipy.stats import spearmanr

import lkb
from lkb.senses.hierarchy import MEASURES
from lkb.similarity.model import Weights, likeness
from lkb.similarity.queries import network_similarity

DEV = Path(__file__).with_name("similarity-dev.tsv")
# Each file with the column of its first word.
EVALUATION = {"LX-SimLex": ("LX-SimLex-half.txt", 0), "LX-WordSim": ("LX-WordSim-353.txt", 1)}
# The parts of a profile say much the same, so a fit is pulled towards an even mix of them.
_PRIOR, _PULL = np.array(Weights(0.25, 0.25, 0.1, 0.2, 0.1, 0.7, 0.4)), 0.7


def _rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8-sig").splitlines():
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) == 4 and cells[3].replace(".", "").isdigit() and line[0] != "#":
            yield cells


def read(path: Path, first: int = 0) -> tuple[list[tuple[str, str]], np.ndarray]:
    rows = list(_rows(path))
    pairs = [(row[first], row[first + 1]) for row in rows]
    return pairs, np.array([float(row[3]) for row in rows])


def fit(kb: lkb.KnowledgeBase) -> Weights:
    pairs, grades = read(DEV)
    ids = kb.word_ids(word for pair in pairs for word in pair).astype(np.int64).reshape(-1, 2)
    known = (ids >= 0).all(axis=1)
    evidence = network_similarity(kb.snapshot(), "all", None).evidence(ids[known])

    def errors(weights: np.ndarray) -> np.ndarray:
        misses = likeness(evidence, Weights(*weights)) - grades[known] / 10
        return np.concatenate([misses, _PULL * (weights - _PRIOR)])

    fitted = least_squares(errors, _PRIOR, bounds=(0, 1)).x
    return Weights(*fitted.round(2).tolist())


@click.command(help=__doc__)
@click.argument("data_dir", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--db", help="Default: LKB_DB.")
@click.option("--fit", "fitting", is_flag=True, help="Print the weights that suit the dev set.")
def main(data_dir: Path | None, db: str | None, fitting: bool) -> None:
    kb = lkb.open(db)
    if fitting:
        click.echo(fit(kb))
    files = {"dev": (DEV, 0)}
    if data_dir:
        folder = data_dir / "word-similarity"
        files |= {name: (folder / file, first) for name, (file, first) in EVALUATION.items()}
    measures = ["network", *MEASURES]
    click.echo(f"| set | pairs | both words known | {' | '.join(measures)} |")
    click.echo("|---" * (3 + len(measures)) + "|")
    for name, file in files.items():
        pairs, grades = read(*file)
        known = sum(all(map(kb.entries, pair)) for pair in pairs)
        figures = (spearmanr(kb.similarities(pairs, m), grades).statistic for m in measures)
        click.echo(
            f"| {name} | {len(pairs)} | {known} | {' | '.join(map('{:.3f}'.format, figures))} |"
        )


if __name__ == "__main__":
    main()
