"""The steps from public data to trained judges. Each keeps its result, so a run can resume."""

import json
import random
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from lkb import KnowledgeBase
from lkb.io.files import replacing_file
from lkb.morphology.frequency import commonest_forms
from lkb.morphology.normal_form import unaccented
from sts.alignment.aligner import Aligner
from sts.alignment.lexicon import LEXICON, load_lexicon
from sts.alignment.passages import is_long
from sts.models.shipped.pieces import Splitter
from sts.recipe.corpora import Example, read_corpora
from sts.recipe.encoder import LAYERS, portuguese_vocabulary, pruned_model, read
from sts.recipe.fitting import Forward, Item, fit, plain_forward, predict, report
from sts.recipe.judge import Judge
from sts.recipe.lexicon import DIMENSIONS, FORMS, build_lexicon
from sts.recipe.reading_judge import LowerLayers, ReadingJudge
from sts.recipe.roles import role_examples
from sts.recipe.variations import Variations

VARIATIONS, ROLES = 9000, 1600
_UNACCENTED = 0.06
# The share of each corpus that the encoder sees in each epoch. It soon learns ASSIN's few, noisy
# scores by heart, so it meets most of them late, and each only twice.
_ENCODER_SHARES = {
    "ptpt": (0.2, 0.3, 0.6, 0.9),
    "ptbr": (0.2, 0.3, 0.6, 0.9),
    "assin2": (1.0, 1.0, 1.0, 0.7),
    "stsb": (0.9, 0.7, 0.4, 0.4),
    "inferbr": (0.7, 0.6, 0.4, 0.3),
    "variation": (0.35, 0.35, 0.3, 0.25),
}


def _encoder_epochs(train: list[Item]) -> list[list[Item]]:
    """Deal each corpus out in turn, so that no pair comes again before all have come."""
    epochs: dict[int, list[Item]] = {}
    for corpus, shares in _ENCODER_SHARES.items():
        own = [item for item in train if item.example.corpus == corpus]
        random.Random(0).shuffle(own)
        turns = cycle(own)
        for epoch, share in enumerate(shares):
            epochs.setdefault(epoch, []).extend(islice(turns, round(share * len(own))))
    return list(epochs.values())


class Stages:
    def __init__(self, data: Path, kb: KnowledgeBase, work: Path) -> None:
        self.kb, self.work = kb, work
        work.mkdir(parents=True, exist_ok=True)
        self.vocabulary, self._rows = portuguese_vocabulary()
        self.splitter = Splitter(self.vocabulary)
        self.aligner = Aligner(self._lexicon(), kb)
        train, dev = read_corpora(data)
        self.public_examples = train
        self.train = self.items(train + self._variations(train), _UNACCENTED)
        self.dev = self.items(dev)

    @cached_property
    def encoder(self) -> Any:
        return pruned_model(self._rows)

    def _lexicon(self) -> Any:
        vectors = self.work / "form-vectors.npy"
        if not vectors.exists():
            forms = [self.splitter.sentence([form])[0] for form in commonest_forms(FORMS)]
            np.save(vectors, torch.stack(read(self.encoder, forms, LAYERS, pool=True)).numpy())
        if not (self.work / LEXICON).exists():
            build_lexicon(self.kb, np.load(vectors)).save(self.work)
        return load_lexicon(self.work)

    def _variations(self, train: list[Example]) -> list[Example]:
        path = self.work / "variations.json"
        if not path.exists():
            made = Variations(self.kb, self.aligner.reader, seed=0).examples(train, VARIATIONS)
            path.write_text(json.dumps(made + role_examples(ROLES, seed=0)))
        return [Example._make([*row[:-1], tuple(row[-1])]) for row in json.loads(path.read_text())]

    def items(self, examples: list[Example], without_accents: float = 0) -> list[Item]:
        draw, items = random.Random(0), []
        for example in examples:
            a, b = (unaccented(t) if draw.random() < without_accents else t for t in example[:2])
            if not is_long(words := self.aligner.read(a, b)):
                items.append(Item(example, words))
        return items

    def restored(self, name: str, model: Any) -> bool:
        if found := (path := self.work / f"{name}.safetensors").exists():
            model.load_state_dict(load_file(path))
        return found

    def dev_answers(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.work / f"{name}-dev.npy"))

    def run(self, name: str, model: Any, epochs: Any, forward: Forward = plain_forward) -> None:
        """Report on the dev splits after each epoch, and keep the last."""
        for average in epochs:
            answers = predict(average, self.aligner, self.dev, forward)
            print(f"{name}: {report(self.dev, answers)}", flush=True)
        model.load_state_dict(average.state_dict())
        np.save(self.work / f"{name}-dev.npy", answers)
        with replacing_file(self.work / f"{name}.safetensors") as draft:
            save_file(model.state_dict(), draft)

    def reading_judge(self) -> Judge:
        """Train a judge together with `self.encoder`."""
        torch.manual_seed(0)
        model = ReadingJudge(self.encoder)
        if not self.restored("reading", model):
            epochs = _encoder_epochs(self.train)
            lower = LowerLayers(self.encoder, self.splitter, self.train + self.dev)
            groups = [
                {"params": model.judge.parameters(), "lr": 1.5e-3},
                {"params": model.upper.parameters(), "lr": 7e-5},
            ]
            steps = fit(model, groups, self.aligner, epochs, 32, 0, lower.forward)
            self.run("reading", model, steps, lower.forward)
        return model.judge

    def plain_judge(self, name: str, seed: int, epochs: list[list[Item]], width: int = 64) -> Judge:
        torch.manual_seed(seed)
        judge = Judge(DIMENSIONS, width)
        if not self.restored(name, judge):
            groups = [{"params": judge.parameters(), "lr": 3e-3}]
            self.run(name, judge, fit(judge, groups, self.aligner, epochs, 64, seed))
        return judge
