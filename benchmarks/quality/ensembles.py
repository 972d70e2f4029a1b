"""The comparison of the transformer-ensembles paper on ASSIN 2: each alone, averaged, stacked.

python -m benchmarks.quality.ensembles DATA_DIR OUT_DIR    # resumes if it is run again
"""

import sys
from pathlib import Path

import sts
from sts.datasets.comparison import Answers, compare
from sts.models.neural import stacking

SETTINGS = {"epochs": 2, "learning_rate": 1e-4}


def main(data_dir: Path, out: Path) -> None:
    assin = data_dir / "assin"
    if not out.exists():
        sts.train(
            assin / "assin2-train-only.xml",
            "ensemble",
            out,
            dev=assin / "assin2-dev.xml",
            show_progress=True,
            join="stack",
            translations=assin / "assin2-english.json",
            **SETTINGS,
        )
    ensemble, test = sts.load(out), sts.read_labelled(assin / "assin2-test.xml")
    alone = [member.predict(test.pairs) for member in ensemble.members]
    systems = dict(zip(("Portuguese", "English"), alone, strict=True))
    systems |= {
        "averaged": stacking.average(alone),
        "stacked": stacking.stack(ensemble.steps, alone),
    }
    names = ("pearson", "mse", "accuracy", "macro_f1", "mcc")
    print("system", *names, sep="\t")
    for system, answers in systems.items():
        answers = answers._replace(scores=answers.scores.clip(1, 5))
        found = compare(test, Answers.of(answers), resamples=0).as_dict()
        print(system, *(f"{found[name]:.3f}" for name in names), sep="\t")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
