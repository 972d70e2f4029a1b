"""The quality of the shipped models, with and without the network.

python -m benchmarks.quality.models DATA            the dev sets, for all choices
python -m benchmarks.quality.models DATA --test     ASSIN's test splits, and more of RTE and NTREX
python -m benchmarks.quality.models DATA --kinds    our hard pairs, kind by kind
python -m benchmarks.quality.models DATA --claims   `sts.check` on our claims
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import lkb
import sts
from sts.models.checking import VERDICTS
from sts.models.shipped.head import CONTRADICTION, FORWARD, NEUTRAL
from sts.recipe import corpora
from sts.recipe.corpora import FILES, OPPOSED, TEST_FILES, Example
from sts.recipe.report import figures
from sts.recipe.written import TRAINING, read_blocks

_VERDICT_OF_CASE = dict(zip((FORWARD, CONTRADICTION, NEUTRAL), VERDICTS, strict=True))


def calibration_error(chances: np.ndarray, true: np.ndarray) -> float:
    """Return the expected calibration error, over ten bins."""
    return float(
        np.abs(np.bincount((chances * 9.999).astype(int), chances - true)).sum() / len(true)
    )


def _sets(data: Path, test: bool, kinds: bool) -> dict[str, list[Example]]:
    if kinds:
        blocks = read_blocks(TRAINING / "dev/pairs.txt")
        examples = [e for block in blocks for e in corpora.block_examples([block], block.kind)]
    elif test:
        named = zip(FILES, TEST_FILES, strict=False)
        examples = [e for name, file in named for e in corpora.labelled_examples(data / file, name)]
        examples += corpora.translated_examples(data, slice(500, 1000))
    else:
        examples = corpora.read_corpora(data)[1] + corpora.other_dev_examples(data)
    names = dict.fromkeys(example.corpus for example in examples)
    return {name: [example for example in examples if example.corpus == name] for name in names}


def _pair_figures(scorer: sts.Scorer, sets: dict[str, list[Example]]) -> Iterator[str]:
    for name, examples in sets.items():
        answers = scorer.answers([example[:2] for example in examples])
        found = figures(examples, answers)
        if "pearson" in found:
            found["MSE"] = np.mean((answers.scores - [example.low for example in examples]) ** 2)
        if "contradiction" in found:
            opposed = np.array([example.cases == OPPOSED for example in examples])
            found["its ECE"] = calibration_error(answers.chances[:, CONTRADICTION], opposed)
        yield f"{name}: {', '.join(f'{key} {value:.3f}' for key, value in found.items())}"


def _claim_figures(scorer: sts.Scorer) -> Iterator[str]:
    blocks = read_blocks(TRAINING / "dev/claims.txt")
    gold = np.array([_VERDICT_OF_CASE[line.case] for block in blocks for line in block.lines])
    checks = (sts.check_all([line.text for line in b.lines], b.anchor, scorer) for b in blocks)
    said = np.array([found.verdict for part in checks for found in part])
    passed = np.mean(said[gold == "contradicted"] == "supported")
    yield f"claims: accuracy {np.mean(said == gold):.3f}, contradicted but passed {passed:.3f}"


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--test", is_flag=True)
@click.option("--kinds", is_flag=True)
@click.option("--claims", is_flag=True)
@click.option("--model", "models", multiple=True, default=["fast", "accurate"], show_default=True)
@click.option("--without-network", is_flag=True, help="Also score with no database.")
def main(
    data: Path,
    test: bool,
    kinds: bool,
    claims: bool,
    models: tuple[str, ...],
    without_network: bool,
) -> None:
    for model in models:
        scorer = sts.load(model)
        for scorer.kb in [lkb.open(), *[None] * without_network]:
            lines = (
                _claim_figures(scorer)
                if claims
                else _pair_figures(scorer, _sets(data, test, kinds))
            )
            for line in lines:
                print(model if scorer.kb else f"{model}, no network", line, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
