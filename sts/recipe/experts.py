"""`accurate`'s last step: on text like ASSIN's, a small head that knows only ASSIN has a say.

Its annotators score news and captions more leniently than we score messages, and the two networks
err differently. On other text the small head would do harm, so a gate tells which is at hand.
"""

from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from sts.alignment.words import spellings
from sts.recipe.encoder import WIDTH, StateCache
from sts.recipe.fitting import Item

ASSIN = ("ptpt", "ptbr", "assin2")
_SHARE = 0.45


def _gist(states_a: Tensor, states_b: Tensor) -> Tensor:
    """Padding is zero, so it changes no sum."""
    return nn.functional.normalize(states_a.sum(-2) + states_b.sum(-2), dim=-1) * WIDTH**0.5


class Experts(nn.Module):  # type: ignore[misc]
    def __init__(self, cross_encoder: Any, specialist: Any) -> None:
        super().__init__()
        self.cross_encoder, self.specialist, self.gate = (
            cross_encoder,
            specialist,
            nn.Linear(WIDTH, 1),
        )

    def fit_gate(self, items: list[Item], states: StateCache) -> None:
        texts = [[spellings(words) for words in item.words] for item in items]
        states.add(words for pair in texts for words in pair)
        gists = np.array([_gist(*states.padded(pair)).numpy() for pair in texts])
        fitted = LogisticRegression(C=0.05, max_iter=300)
        fitted.fit(gists, [item.example.corpus in ASSIN for item in items])
        self.gate.weight.data = torch.from_numpy(fitted.coef_).float()
        self.gate.bias.data = torch.from_numpy(fitted.intercept_).float()

    def forward(
        self,
        cells: Tensor,
        vectors_a: Tensor,
        traits_a: Tensor,
        vectors_b: Tensor,
        traits_b: Tensor,
        context_a: Tensor,
        context_b: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        lexical = cells, vectors_a, traits_a, vectors_b, traits_b
        scores, logits, hidden = self.cross_encoder(*lexical, context_a, context_b)
        own_scores, own_logits, own_hidden = self.specialist(*lexical)
        share = _SHARE * self.gate(_gist(context_a, context_b)).sigmoid()
        return (
            scores + share[:, 0] * (own_scores - scores),
            logits + share * (own_logits - logits),
            torch.cat([hidden, own_hidden], -1),
        )
