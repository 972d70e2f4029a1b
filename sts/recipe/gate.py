"""Telling text like ASSIN's, news and captions, from the rest.

ASSIN's annotators score more leniently than we do, so the models must know which is at hand.
"""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from sts.alignment.lexicon import VECTOR_SCALE
from sts.alignment.words import KINDS
from sts.recipe.fitting import Item, PairTrainer
from sts.recipe.lexicon import DIMENSIONS

ASSIN = ("ptpt", "ptbr", "assin2")


def fitted_weights(rows: np.ndarray, items: list[Item], freedom: float) -> tuple[Tensor, Tensor]:
    """Return the weights and the bias of a logistic regression that tells ASSIN's items."""
    fitted = LogisticRegression(C=freedom, max_iter=200)
    fitted.fit(rows, [item.example.corpus in ASSIN for item in items])
    return torch.from_numpy(fitted.coef_).float(), torch.from_numpy(fitted.intercept_).float()


class Gate(nn.Module):  # type: ignore[misc]
    """A logistic regression on the common forms and the vectors of both texts' words."""

    def __init__(self) -> None:
        super().__init__()
        self.kinds, self.vectors = nn.Embedding(KINDS, 1), nn.Linear(DIMENSIONS, 1)
        self.requires_grad_(False)

    def fit(self, items: list[Item], trainer: PairTrainer) -> "Gate":
        rows = []
        for start in range(0, len(items), 256):
            inputs = trainer.inputs(items[start : start + 256])
            kinds = torch.cat([inputs["traits_a"], inputs["traits_b"]], 1)[..., 0].long()
            counts = torch.zeros(len(kinds), KINDS).scatter_add(1, kinds, (kinds > 0).float())
            sums = torch.cat([inputs["vectors_a"], inputs["vectors_b"]], 1).float().sum(1)
            rows.append(torch.cat([counts, sums / VECTOR_SCALE], 1) / counts.sum(1, True).sqrt())
        weights, self.vectors.bias.data = fitted_weights(np.concatenate(rows), items, 10)
        self.kinds.weight.data, self.vectors.weight.data = (
            weights[0, :KINDS, None].clone(),
            weights[:, KINDS:].clone(),
        )
        self.kinds.weight.data[0] = 0
        return self

    def forward(
        self, vectors_a: Tensor, traits_a: Tensor, vectors_b: Tensor, traits_b: Tensor
    ) -> Tensor:
        kinds = torch.cat([traits_a, traits_b], 1)[..., 0]
        scale = (kinds > 0).float().sum(1, keepdim=True) ** -0.5
        sums = vectors_a.float().sum(1) + vectors_b.float().sum(1)
        return (
            self.vectors(sums * scale / VECTOR_SCALE) + self.kinds(kinds).sum(1) * scale
        ).sigmoid()
