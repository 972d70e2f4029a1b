"""`accurate`'s last step: on text like ASSIN's, two heads that know only ASSIN have most say.

One reads the cross-encoder's states and one the lower layers', so they err differently.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, normalize
from torch.nn.utils.rnn import pad_sequence

from sts.alignment.aligner import Aligner
from sts.alignment.words import spellings
from sts.models.shipped.encoder import MARKS, Text
from sts.models.shipped.head import CONTRADICTION, NEUTRAL
from sts.recipe.encoder import WIDTH, StateCache
from sts.recipe.fitting import Item, PairTrainer
from sts.recipe.gate import fitted_weights

_CONTEXTS = ("context_a", "context_b")
_SHARES = (0.52, 0.43)


class ExpertTrainer(PairTrainer):
    """Gives a head the lower layers' states or, with `cross_encoder`, its last ones."""

    def __init__(self, aligner: Aligner, states: StateCache, cross_encoder: Any = None) -> None:
        super().__init__(aligner, states)
        self._cross_encoder = cross_encoder
        self._read: dict[tuple[Text, ...], list[Tensor]] = {}

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def inputs(self, items: Sequence[Item]) -> dict[str, Tensor]:
        inputs = super().inputs(items)
        if self._cross_encoder is None:
            return inputs | {name: inputs[name][:, MARKS:] for name in _CONTEXTS}
        keys = [tuple(map(spellings, item.words)) for item in items]
        if any(key not in self._read for key in keys):
            names = ("cells", "traits_a", "traits_b", *_CONTEXTS)
            states = self._cross_encoder.read(*map(inputs.get, names))
            for key, *own in zip(keys, *states, strict=True):
                self._read[key] = [
                    x[: len(words)].half() for x, words in zip(own, key, strict=True)
                ]
        for side, name in enumerate(_CONTEXTS):
            inputs[name] = pad_sequence([self._read[key][side] for key in keys], True).float()
        return inputs


def _gist(states_a: Tensor, states_b: Tensor) -> Tensor:
    """Padding is zero, so it changes no sum."""
    return normalize(states_a.sum(-2) + states_b.sum(-2), dim=-1) * WIDTH**0.5


class ContextualGate(nn.Linear):  # type: ignore[misc]
    """A logistic regression on the lower layers' states, which is far surer than `Gate`."""

    def __init__(self) -> None:
        super().__init__(WIDTH, 1)

    def fit(self, items: list[Item], states: StateCache) -> "ContextualGate":
        texts = [list(map(spellings, item.words)) for item in items]
        states.add(words for pair in texts for words in pair)
        gists = [_gist(*states.padded(pair)).numpy() for pair in texts]
        self.weight.data, self.bias.data = fitted_weights(np.array(gists), items, 0.3)
        return self


class Experts(nn.Module):  # type: ignore[misc]
    def __init__(self, cross_encoder: Any, upper: Any, lower: Any, gate: Any) -> None:
        super().__init__()
        self.cross_encoder, self.upper, self.lower, self.gate = cross_encoder, upper, lower, gate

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
        states = self.cross_encoder.read(cells, traits_a, traits_b, context_a, context_b)
        own_scores, own_logits, hidden = self.cross_encoder.head(*lexical, *states)
        answers = (
            self.upper(*lexical, *states),
            self.lower(*lexical, context_a[:, MARKS:], context_b[:, MARKS:]),
        )
        # ASSIN does not tell a contradiction from a neutral pair, so the experts cannot.
        odds = own_logits[:, CONTRADICTION] - own_logits[:, NEUTRAL]
        scores, logits = own_scores, own_logits
        gate = self.gate(_gist(context_a, context_b)).sigmoid()
        for share, (their_scores, theirs, _) in zip(_SHARES, answers, strict=True):
            neither = theirs[:, [NEUTRAL, CONTRADICTION]].logsumexp(1)
            ends = (neither + logsigmoid(-odds))[:, None], (neither + logsigmoid(odds))[:, None]
            theirs = torch.cat([ends[0], theirs[:, NEUTRAL + 1 : CONTRADICTION], ends[1]], 1)
            scores = scores + share * gate[:, 0] * (their_scores - own_scores)
            logits = logits + share * gate * (theirs - own_logits)
        return scores, logits, torch.cat([hidden, answers[1][2]], -1)
