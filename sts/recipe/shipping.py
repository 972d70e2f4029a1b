"""The whole recipe: train the judges, calibrate them, and write the two model folders."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, special

from sts.arrays import write_arrays
from sts.models.folder import Manifest, read_manifest, write_manifest
from sts.models.shipped.accurate import ENCODER, PIECES, AccurateScorer
from sts.models.shipped.adjustment import LEARNED, fingerprint
from sts.models.shipped.judges import JUDGE
from sts.recipe.corpora import FILES
from sts.recipe.distillation import neighbouring_pairs, shortened_pairs, taught, teacher_answers
from sts.recipe.export import Committee, export_encoder, export_judges
from sts.recipe.fitting import report
from sts.recipe.judge import Judge
from sts.recipe.stages import Stages

_PLAIN_EPOCHS, _STUDENT_EPOCHS = 5, 12
_ACCURATE_SHARES = {"reading": 0.6, "plain-1": 0.2, "plain-2": 0.2}


def _calibrated(stages: Stages, judges: list[Judge], shares: dict[str, float]) -> Committee:
    """Fit one temperature to the labels of the dev splits."""
    answers = np.sum([share * stages.dev_answers(name) for name, share in shares.items()], axis=0)
    labelled = [n for n, item in enumerate(stages.dev) if item.example.corpus != "stsb"]
    logits, allowed = answers[labelled, 1:], [stages.dev[n].example.ways for n in labelled]

    def surprise(temperature: float) -> float:
        chances = special.softmax(logits / temperature, axis=1)
        return float(-np.log(chances.sum(1, where=allowed)).mean())

    temperature = float(optimize.minimize_scalar(surprise, bounds=(0.5, 3)).x)
    print(f"{' + '.join(shares)}: {report(stages.dev, answers)} | temperature {temperature:.2f}")
    return Committee(judges, list(shares.values()), temperature)


def _write(stages: Stages, committee: Committee, folder: Path, **settings: Any) -> None:
    export_judges(committee, folder / JUDGE)
    training = {"files": [Path(train).name for train, _ in FILES.values()], "recipe": "sts.recipe"}
    write_manifest(
        folder, Manifest(folder.name, settings, ("all",), stages.kb.content_id, training)
    )


def write_learned(stages: Stages, folder: Path) -> None:
    prints = [
        fingerprint(example.a, example.b, example.low if example.low == example.high else np.nan)
        for example in stages.public_examples
    ]
    write_arrays(folder, {"pairs": np.unique(np.array(prints, np.uint32))}, LEARNED)


def plain_judges(stages: Stages) -> list[Judge]:
    return [stages.plain_judge(f"plain-{n}", n, [stages.train] * _PLAIN_EPOCHS) for n in (1, 2)]


def ship_accurate(stages: Stages, out: Path) -> None:
    folder = out / "accurate"
    for made in (folder, out / "fast"):
        made.mkdir(parents=True, exist_ok=True)
    stages.aligner.lexicon.save(out / "fast")
    write_learned(stages, out / "fast")
    judges = [stages.reading_judge(), *plain_judges(stages)]
    export_encoder(stages.encoder, folder / ENCODER)
    vocabulary = json.dumps(stages.vocabulary, ensure_ascii=False, separators=(",", ":"))
    (folder / PIECES).write_text(vocabulary, encoding="utf-8")
    _write(stages, _calibrated(stages, judges, _ACCURATE_SHARES), folder, shares_lexicon=True)


def ship_fast(stages: Stages, out: Path) -> None:
    """Train one judge on the corpora and on pairs that `accurate`, in `out`, labels."""
    extra = neighbouring_pairs(stages.train, stages.aligner) + shortened_pairs(stages.train)
    if not (answers := stages.work / "teacher.npy").exists():
        teacher = AccurateScorer(out / "accurate", read_manifest(out / "accurate"), stages.kb)
        np.save(answers, teacher_answers(teacher, extra))
    extra = taught(extra, np.load(answers))
    epochs = [stages.train + extra[epoch % 2 :: 2] for epoch in range(_STUDENT_EPOCHS)]
    student = stages.plain_judge("student", 3, epochs, width=80)
    _write(stages, _calibrated(stages, [student], {"student": 1.0}), out / "fast")
