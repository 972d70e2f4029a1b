"""The whole recipe: train the networks, calibrate them, and write the model folders."""

import json
import random
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import optimize

from sts.alignment.lexicon import LEXICON
from sts.alignment.words import spellings
from sts.arrays import write_arrays
from sts.models.folder import Manifest, read_manifest, write_manifest
from sts.models.large.model import STACK
from sts.models.shipped.accurate import AccurateScorer
from sts.models.shipped.adjustment import LEARNED, fingerprint
from sts.models.shipped.embedder import EMBEDDER
from sts.models.shipped.encoder import ENCODER, PIECES, equal_lengths
from sts.models.shipped.head import CASES, HEAD, softmax
from sts.recipe import distillation, teacher
from sts.recipe.corpora import FILES, unrelated_examples
from sts.recipe.export import Calibrated, export
from sts.recipe.fitting import Item, by_length
from sts.recipe.narrowing import narrow
from sts.recipe.stages import Stages
from sts.recipe.training_data import epochs

_STUDENT_EPOCHS = 6
_SPARE = ("sibling", "simplified", "near ", "cut ")
# So small a head gives most of itself to the largest corpus, so ASSIN gets a last turn.
_LAST_SHARES = {"ptpt": 2, "ptbr": 2.5, "assin2": 1.3, "stsb": 0.6, "close": 1, "core": 0.3}
_LAST_SHARES |= {"written": 0.25, "claim": 0.2, "variation": 0.3, "intent": 0.1, "inferbr": 0.1}
_LAST_SHARES |= {"cut ptpt": 0.2, "cut ptbr": 0.2, "near assin2": 0.3, "unrelated": 0.33}
_CALIBRATED_ON = ("ptpt", "ptbr", "assin2", "hard", "claims")
_SAMPLES = 1500
_OUTPUTS = ("scores", "logits", "hidden")


def _calibrated(stages: Stages, name: str, model: Any) -> Calibrated:
    """Fit one temperature to the labels of the dev sets."""
    rows = stages.dev_answers(name, model)
    examples = [item.example for item in stages.data.dev]
    used = [n for n, example in enumerate(examples) if example.corpus in _CALIBRATED_ON]
    allowed = [[case in examples[n].cases for case in range(CASES)] for n in used]

    def surprise(temperature: float) -> float:
        return float(-np.log(softmax(rows[used, 1:] / temperature).sum(1, where=allowed)).mean())

    temperature = float(optimize.minimize_scalar(surprise, bounds=(0.5, 3)).x)
    stages.say(f"{name} at temperature {temperature:.2f}", rows)
    return Calibrated(model, temperature)


def _sample(stages: Stages) -> list[Item]:
    return random.Random(0).sample(stages.data.train, _SAMPLES)


def _export_heads(stages: Stages, model: Calibrated, folder: Path) -> None:
    items, trainer = _sample(stages), stages.trainer(model.model)
    batches = by_length(items, 1000, random.Random(0))
    export(
        model,
        [trainer.inputs([items[n] for n in rows]) for rows in batches],
        _OUTPUTS,
        folder / HEAD,
    )


def _write_manifest(stages: Stages, folder: Path, shares: dict[str, str]) -> None:
    files = [Path(train).name for train, _ in FILES.values()]
    training = {"files": [*files, "porsimplessent", "data/training"], "recipe": "sts.recipe"}
    settings = {"shares": shares} if shares else {}
    write_manifest(
        folder, Manifest(folder.name, settings, ("all",), stages.kb.content_id, training)
    )


def _ship_encoders(stages: Stages, embedder: Any, folder: Path) -> None:
    texts = [spellings(words) for item in _sample(stages) for words in item.words]
    ids = [stages.splitter.sentence(words)[0] for words in texts]
    pieces = [torch.tensor([ids[n] for n in rows]) for rows in equal_lengths(list(map(len, ids)))]
    # The first sample is traced, and must not be of a size that the graph would take as fixed.
    samples = [{"pieces": batch} for batch in sorted(pieces, key=lambda batch: -min(batch.shape))]
    export(stages.lower, samples, ["states"], folder / ENCODER)
    vocabulary = json.dumps(stages.vocabulary, ensure_ascii=False, separators=(",", ":"))
    (folder / PIECES).write_text(vocabulary, encoding="utf-8")

    stages.states.add(texts)
    groups = sorted(equal_lengths(list(map(len, texts))), key=len, reverse=True)
    samples = [{"states": stages.states.padded([texts[n] for n in rows])} for rows in groups]
    export(embedder, samples, ["vectors"], folder / EMBEDDER)


def ship_accurate(stages: Stages, out: Path) -> None:
    folder = out / "accurate"
    for name in ("accurate", "fast", "large"):
        (out / name).mkdir(parents=True, exist_ok=True)
    stages.aligner.lexicon.save(out / "fast")
    cross_encoder, embedder = narrow(stages)
    experts = stages.experts(cross_encoder)
    _ship_encoders(stages, embedder, folder)
    _export_heads(stages, _calibrated(stages, "accurate", experts), folder)
    _write_manifest(stages, folder, {LEXICON: "fast"})


def _accurate_answers(stages: Stages, out: Path, items: list[Item]) -> np.ndarray:
    """Return a row for each item: the score and logits of `accurate`, as it is in `out`."""
    scorer = AccurateScorer(out / "accurate", read_manifest(out / "accurate"), stages.kb)
    batches = scorer.batches([item.words for item in items])
    parts = (scorer.outputs(batch, None, stages.aligner) for batch in batches)
    return np.concatenate([np.column_stack([part.scores, part.logits]) for part in parts])


def ship_fast(stages: Stages, out: Path) -> None:
    """Train one head on the same pairs, and on more that `accurate` labels."""

    @cache
    def items() -> list[Item]:
        train = stages.taught + stages.data.claims
        extra = distillation.neighbouring_pairs(train, stages.aligner)
        extra += distillation.shortened_pairs(train)
        rows = stages.array("distilled", lambda: _accurate_answers(stages, out, extra))
        return train + distillation.taught(extra, rows)

    def everything() -> list[list[Item]]:
        spare = [item for item in items() if item.example.corpus.startswith(_SPARE)]
        usual = [item for item in items() if not item.example.corpus.startswith(_SPARE)]
        return [usual + spare[epoch % 2 :: 2] for epoch in range(_STUDENT_EPOCHS)]

    def mostly_assin() -> list[list[Item]]:
        unrelated = stages.data.items(unrelated_examples(stages.data.public + stages.data.written))
        return epochs(items() + unrelated, {name: (n,) * 3 for name, n in _LAST_SHARES.items()})

    student = stages.student(("student", 3e-3, everything), ("fast", 1.2e-3, mostly_assin))
    _export_heads(stages, _calibrated(stages, "fast", student), out / "fast")
    prints = [
        fingerprint(e.a, e.b, e.low if e.low == e.high else np.nan) for e in stages.data.public
    ]
    write_arrays(out / "fast", {"pairs": np.unique(np.array(prints, np.uint32))}, LEARNED)
    _write_manifest(stages, out / "fast", {})


def ship_large(stages: Stages, out: Path) -> None:
    """Both members have learned the training pairs, so their weights are fitted on dev pairs."""
    examples = [item.example for item in stages.data.dev]
    items = stages.data.items(
        (e for e in examples if e.corpus not in ("stsb", "inferbr")), spans=True
    )
    own = torch.from_numpy(_accurate_answers(stages, out, items))
    features = stages.features(items) | {"own_scores": own[:, 0], "own_logits": own[:, 1:]}
    rows = [
        n
        for n, item in enumerate(items)
        if item.example.corpus in _CALIBRATED_ON and item.example.corpus != "claims"
    ]
    stack = teacher.fitted(teacher.Stack(stages.large_head()), items, features, rows, 1e-2)
    stages.say("large", teacher.answers_of(stack, features), items)
    export(stack, [features], _OUTPUTS[:2], out / "large" / STACK, int8=False)
    shares = {LEXICON: "fast"} | dict.fromkeys((HEAD, ENCODER, PIECES), "accurate")
    _write_manifest(stages, out / "large", shares)
