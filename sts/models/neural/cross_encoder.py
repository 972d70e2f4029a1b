"""A transformer that reads two texts together and gives their score and entailment."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lkb.errors import LimitError
from lkb.io.files import library_writing
from lkb.paths import StrPath
from sts.datasets.checks import Pair
from sts.models.neural.pretrained import load_pretrained, token_limit
from sts.results import HIGHEST, LABELS, LOWEST, PARAPHRASE, Predictions

MIDDLE = (LOWEST + HIGHEST) / 2
_OUTPUTS = ("score", *LABELS)
_TOKENS_PER_BATCH = 2048

Encoded = dict[str, list[int]]


class CrossEncoder:
    """Its head has one output for the score and one for each label.

    The head of a pretrained entailment model is replaced, so its order of labels plays no part.
    """

    def __init__(self, name: StrPath, device: Any, three_way: bool) -> None:
        self.tokenizer, model = load_pretrained(
            "AutoModelForSequenceClassification",
            name,
            id2label=dict(enumerate(_OUTPUTS)),
            label2id={output: number for number, output in enumerate(_OUTPUTS)},
            ignore_mismatched_sizes=True,
        )
        if self.tokenizer.pad_token is None:  # GPT-2 and its kin have none
            self.tokenizer.pad_token = self.tokenizer.eos_token
            model.config.pad_token_id = self.tokenizer.pad_token_id
        self.model, self.device, self.three_way = model.to(device).eval(), device, three_way
        self._tokenising = threading.Lock()

    def encode(self, pairs: Sequence[Pair]) -> list[Encoded]:
        with self._tokenising:
            columns = self.tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False)
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        limit = token_limit(self.tokenizer, self.model)
        for (a, _), row in zip(pairs, rows, strict=True):
            if len(row["input_ids"]) > limit:
                raise LimitError(
                    f"the pair that starts {a[:40]!r} has {len(row['input_ids'])} tokens, and this "
                    f"model reads {limit}; split it, or use the `accurate` model"
                )
        return rows

    def forward(self, rows: Sequence[Encoded]) -> tuple[Any, Any]:
        """Return tensors of the scores, and of the log-probabilities of the labels in use."""
        batch = self.tokenizer.pad(list(rows), return_tensors="pt").to(self.device)
        outputs = self.model(**batch).logits.float()
        labels = len(LABELS) if self.three_way else PARAPHRASE
        return MIDDLE + outputs[:, 0], outputs[:, 1 : 1 + labels].log_softmax(dim=1)

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        import torch

        rows = self.encode(pairs)
        waiting = sorted(range(len(rows)), key=lambda place: -len(rows[place]["input_ids"]))
        scores, probabilities = np.empty(len(rows)), np.zeros((len(rows), len(LABELS)))
        with torch.inference_mode():
            while waiting:
                size = max(1, _TOKENS_PER_BATCH // len(rows[waiting[0]]["input_ids"]))
                places, waiting = waiting[:size], waiting[size:]
                found, logs = self.forward([rows[place] for place in places])
                scores[places] = found.cpu().numpy()
                probabilities[places, : logs.shape[1]] = logs.exp().cpu().numpy()
        return Predictions(scores, probabilities)

    def save(self, folder: Path) -> None:
        with library_writing(folder):
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
