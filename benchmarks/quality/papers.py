"""The papers' systems on ASSIN, beside the papers' own figures.

python -m benchmarks.quality.papers DATA_DIR [--split dev] [--learners]
"""

from collections.abc import Iterator
from pathlib import Path

import click

import sts
from sts.datasets.comparison import Answers, compare

VARIETIES = ("ptpt", "ptbr")
METRICS = {"pearson": "{:.3f}", "mse": "{:.3f}", "accuracy": "{:.1%}", "macro_f1": "{:.3f}"}
HEADER = ("system", "Pearson pt-PT / pt-BR", "MSE", "accuracy", "macro-F1")
# ASAPP's table 11, the hybrid paper's table 3, and INESC-ID's tables 2 and 3.
PUBLISHED = {
    "asapp": ("0.75 / 0.74", "0.54 / 0.34", "", ""),
    "hybrid": ("- / 0.663", "- / 0.43", "", ""),
    "inesc-id": ("0.74 / 0.73", "0.60 / 0.36", "84.0% / 85.7%", "0.69 / 0.66"),
}
OTHER_LEARNERS = {
    "asapp": [{"learner": name} for name in ("random-subspace", "m5-rules", "m5-tree")],
    "hybrid": [{"learner": name} for name in ("neural-network", "linear")],
    "inesc-id": [{"kernel": "linear"}],
}


def rows(assin: Path, split: str, learners: bool) -> Iterator[tuple[str, ...]]:
    training = sts.read_labelled(*(assin / f"assin-{name}-train.xml" for name in VARIETIES))
    tests = [sts.read_labelled(assin / f"assin-{name}-{split}.xml") for name in VARIETIES]
    for system, published in PUBLISHED.items():
        for settings in [{}, {"features": system}, *(OTHER_LEARNERS[system] * learners)]:
            scorer = sts.train(training, system, **settings)
            results = [compare(test, Answers.of(scorer.predict(test.pairs)), 0) for test in tests]
            flags = "".join(f" --{key} {value}" for key, value in settings.items())
            cells = (
                " / ".join(shape.format(getattr(result, metric)) for result in results)
                for metric, shape in METRICS.items()
            )
            yield f"`{system}{flags}`", *cells
        if split == "test":
            yield f"{system}, in its paper", *published


@click.command(help=__doc__)
@click.argument("data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
@click.option("--learners", is_flag=True, help="Also train each system's other learners.")
def main(data_dir: Path, split: str, learners: bool) -> None:
    click.echo(f"| {' | '.join(HEADER)} |\n|{'---|' * len(HEADER)}")
    for row in rows(data_dir / "assin", split, learners):
        click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
