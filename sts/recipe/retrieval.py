"""The upper layers of `sts.embed`, trained to bring together texts that ask for the same thing."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sts.models.shipped.encoder import MARKS, Text
from sts.models.shipped.head import BACKWARD, BOTH, FORWARD
from sts.recipe.encoder import StateCache, attention_mask, upper_layers
from sts.recipe.fitting import fit
from sts.recipe.written import Block, Intent

_SHARPNESS = 20
_GROUPS_IN_A_BATCH, _TEXTS_IN_A_RUN = 32, 32
_TEACHER_WEIGHT = 8.0


class Group(NamedTuple):
    """Texts that belong together, and others that look as if they did."""

    alike: list[str]
    unlike: list[str]


class SentenceEncoder(nn.Module):  # type: ignore[misc]
    def __init__(self, base: Any) -> None:
        super().__init__()
        self.layers = upper_layers(base)

    def forward(self, states: Tensor, present: Tensor | None = None) -> Tensor:
        mask = None if present is None else attention_mask(present)
        with torch.autocast("cpu", torch.bfloat16, enabled=not torch.jit.is_tracing()):
            for layer in self.layers:
                states = layer(states, [mask])
        kept = states.float() if present is None else states.float() * present[..., None]
        return functional.normalize(kept.sum(1), dim=-1)


def block_batches(blocks: list[Block], draw: random.Random) -> Iterator[list[Group]]:
    """Blocks of one field share a batch, as their texts are the hardest to tell apart."""
    groups = []
    for block in sorted(blocks, key=lambda block: (block.kind, draw.random())):
        same = [line.text for line in block.lines if line.case == BOTH]
        near = [line.text for line in block.lines if line.case in (FORWARD, BACKWARD)]
        other = [line.text for line in block.lines if line.text not in same + near]
        if same or near:
            alike = [
                block.anchor,
                *same[:1],
                *draw.sample(same[1:] + near, min(1, len(same[1:] + near))),
            ]
            groups.append(Group(alike, draw.sample(other, min(1, len(other)))))
    for start in range(0, len(groups), _GROUPS_IN_A_BATCH):
        yield groups[start : start + _GROUPS_IN_A_BATCH]


def intent_batches(
    intents: list[Intent], rounds: int, draw: random.Random
) -> Iterator[list[Group]]:
    """A batch has the intents of one business, as an FAQ would."""
    for business in dict.fromkeys(intent.business for intent in intents):
        own = [intent for intent in intents if intent.business == business]
        for _ in range(rounds):
            texts = ([*one.phrasings, *filter(None, [one.answer])] for one in own)
            yield [Group(draw.sample(each, min(4, len(each))), []) for each in texts]


class RetrievalTrainer:
    """`teacher` gives vectors whose cosines keep the model from forgetting what it knew."""

    def __init__(
        self,
        states: StateCache,
        read: Callable[[str], Text],
        teacher: Callable[[list[str]], np.ndarray],
    ) -> None:
        self._states, self._read, self._teacher = states, read, teacher

    def vectors(self, model: Any, texts: Sequence[str]) -> Tensor:
        words = list(map(self._read, texts))
        self._states.add(words)
        order = torch.tensor(list(map(len, words))).argsort()
        parts = []
        for rows in order.split(_TEXTS_IN_A_RUN):
            states = self._states.padded([words[n] for n in rows])
            lengths = torch.tensor([len(words[n]) + MARKS for n in rows])
            parts.append(model(states, (torch.arange(states.shape[1]) < lengths[:, None]).float()))
        return torch.cat(parts)[order.argsort()]

    def _loss(self, model: Any, batch: list[Group]) -> Tensor:
        texts = [text for group in batch for text in group.alike + group.unlike]
        owners = torch.tensor(
            [
                n if place < len(group.alike) else -1
                for n, group in enumerate(batch)
                for place in range(len(group.alike + group.unlike))
            ]
        )
        vectors, others = self.vectors(model, texts), ~torch.eye(len(texts), dtype=torch.bool)
        cosines = vectors @ vectors.T
        together = (owners[:, None] == owners) & (owners >= 0) & others
        odds = (_SHARPNESS * cosines).exp()
        rivals = (odds * (others & ~together)).sum(1, keepdim=True)
        contrast = (rivals / odds).log1p()[together].mean() if together.any() else 0
        taught = torch.from_numpy(self._teacher(texts))
        apart = (cosines - taught @ taught.T)[others & ~together]
        return contrast + _TEACHER_WEIGHT * apart.var()

    def fit(self, model: Any, epochs: list[list[list[Group]]], rate: float) -> Iterator[Any]:
        texts = [
            text
            for epoch in epochs
            for batch in epoch
            for g in batch
            for text in g.alike + g.unlike
        ]
        self._teacher(texts)
        self._states.add(map(self._read, texts))
        groups = [{"params": model.parameters(), "lr": rate}]
        return fit(model, groups, epochs, lambda batch: self._loss(model, batch))
