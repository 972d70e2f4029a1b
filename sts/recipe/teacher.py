"""The head of `large`, on the two large encoders. It is also the teacher of the other models."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sts.models.shipped.head import CASES
from sts.recipe.fitting import Item, fit, pair_loss

_STATE, _LOGITS, _WIDTH = 768, 3, 96
_EPOCHS, _BATCH, _FOLDS = 8, 128, 5

Features = dict[str, Tensor]


class LargeHead(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.state, self.verdict = nn.Linear(_STATE, _WIDTH), nn.Linear(_LOGITS, _WIDTH)
        self.contrast, self.cosine = nn.Linear(2 * _STATE, _WIDTH), nn.Linear(2, _WIDTH)
        self.both, self.one_way = nn.Linear(3 * _WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.both_out, self.one_way_out = nn.Linear(_WIDTH, 4), nn.Linear(_WIDTH, 1)

    def _direction(self, features: Tensor) -> Tensor:
        state = functional.dropout(features[:, _LOGITS:], 0.2, self.training)
        return functional.gelu(self.state(state) + self.verdict(features[:, :_LOGITS] / 2))

    def forward(
        self, forward: Tensor, backward: Tensor, first: Tensor, second: Tensor
    ) -> tuple[Tensor, Tensor]:
        ahead, back = self._direction(forward), self._direction(backward)
        cosine = (first * second).sum(1, keepdim=True)
        contrast = torch.cat([15 * (first - second).abs(), 100 * first * second], 1)
        alike = self.contrast(functional.dropout(contrast, 0.3, self.training))
        alike = functional.gelu(alike + 3 * self.cosine(torch.cat([cosine, cosine**4], 1) - 0.6))
        both = functional.gelu(self.both(torch.cat([ahead + back, (ahead - back).abs(), alike], 1)))
        score, neutral, mutual, opposed = self.both_out(both).split(1, 1)
        one_way = [
            self.one_way_out(functional.gelu(self.one_way(torch.cat([own, other, alike], 1))))
            for own, other in ((ahead, back), (back, ahead))
        ]
        score = 0.7 + 4.6 * (score + 3 * cosine - 2).sigmoid()
        return score[:, 0], torch.cat([neutral, *one_way, mutual, opposed], 1)


class Stack(nn.Module):  # type: ignore[misc]
    """Joins the head's answer with `accurate`'s, by a few weights."""

    def __init__(self, head: LargeHead) -> None:
        super().__init__()
        self.head = head.requires_grad_(False)
        self.score_weights = nn.Parameter(torch.tensor([0.5, 0.5, 0.0]))
        self.logit_weights = nn.Parameter(torch.tensor([0.5, 0.5]))

    def forward(
        self,
        forward: Tensor,
        backward: Tensor,
        first: Tensor,
        second: Tensor,
        own_scores: Tensor,
        own_logits: Tensor,
    ) -> tuple[Tensor, Tensor]:
        scores, logits = self.head.eval()(forward, backward, first, second)
        x, y = self.score_weights, self.logit_weights
        return 3 + x[0] * (scores - 3) + x[1] * (own_scores - 3) + x[2], y[0] * logits + y[
            1
        ] * own_logits


def _rows(features: Features, rows: Sequence[int]) -> Features:
    return {name: values[rows] for name, values in features.items()}


def fitted(
    model: Any, items: Sequence[Item], features: Features, rows: list[int], rate: float
) -> Any:
    shuffle, epochs = random.Random(0), []
    for _ in range(_EPOCHS):
        order = shuffle.sample(rows, len(rows))
        epochs.append([order[start : start + _BATCH] for start in range(0, len(order), _BATCH)])

    def loss_of(batch: list[int]) -> Tensor:
        return pair_loss([items[n] for n in batch], *model(**_rows(features, batch)))

    trained = [weights for weights in model.parameters() if weights.requires_grad]
    *_, average = fit(model, [{"params": trained, "lr": rate}], epochs, loss_of, quiet=True)
    return average


@torch.no_grad()  # type: ignore[untyped-decorator]
def answers_of(model: Any, features: Features) -> np.ndarray:
    scores, logits = model(**features)
    return np.column_stack([scores, logits])


def fit_head(items: Sequence[Item], features: Features, rows: list[int] | None = None) -> Any:
    torch.manual_seed(0)
    return fitted(LargeHead(), items, features, rows or list(range(len(items))), 1e-3)


def held_out_answers(items: Sequence[Item], features: Features) -> np.ndarray:
    """Answer each pair with a head that was trained without any pair of its first text."""
    anchors = list(dict.fromkeys(item.example.a for item in items))
    fold_of = {anchor: n % _FOLDS for n, anchor in enumerate(anchors)}
    folds = np.array([fold_of[item.example.a] for item in items])
    answers = np.zeros((len(items), 1 + CASES), np.float32)
    for fold in range(_FOLDS):
        inside, outside = (np.flatnonzero(mask).tolist() for mask in (folds != fold, folds == fold))
        answers[outside] = answers_of(fit_head(items, features, inside), _rows(features, outside))
    return answers
