"""A judge trained together with the upper layers of the encoder."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from sts.alignment.words import spellings
from sts.models.shipped.pieces import Splitter
from sts.recipe.encoder import WIDTH, read, run_layers
from sts.recipe.fitting import Item
from sts.recipe.judge import Judge
from sts.recipe.lexicon import DIMENSIONS

FROZEN_LAYERS = 3
_DROPOUT = 0.1


class ReadingJudge(nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.upper = encoder.encoder.layer[FROZEN_LAYERS:]
        self.judge = Judge(DIMENSIONS, 96, context=WIDTH)


class LowerLayers:
    """What the frozen layers make of each sentence, worked out once."""

    def __init__(self, encoder: Any, splitter: Splitter, items: Iterable[Item]) -> None:
        sentences = list(dict.fromkeys(spellings(words) for item in items for words in item.words))
        ids, bounds = zip(*map(splitter.sentence, sentences), strict=True)
        self.states = dict(zip(sentences, read(encoder, ids, FROZEN_LAYERS), strict=True))
        self.bounds = dict(zip(sentences, bounds, strict=True))

    def forward(self, model: ReadingJudge, items: Sequence[Item], inputs: list[Tensor]) -> Any:
        sides = [[spellings(item.words[side]) for item in items] for side in (0, 1)]
        sentences = sides[0] + sides[1]
        lower = [self.states[sentence] for sentence in sentences]
        lengths = torch.tensor([len(states) for states in lower])
        pieces = run_layers(
            model.upper, torch.cat(lower).float(), lengths, _DROPOUT * model.training
        )

        # A word's state is the mean of its pieces'. The marks at either end go to a spare row.
        width = max(map(len, sentences))
        spare = len(sentences) * width
        rows, shares = [], []
        for number, sentence in enumerate(sentences):
            counts = [end - start for start, end in pairwise(self.bounds[sentence])]
            rows += [spare, *(number * width + n for n, c in enumerate(counts) for _ in range(c))]
            rows.append(spare)
            shares += [0.0, *(1 / count for count in counts for _ in range(count)), 0.0]
        words = torch.zeros(spare + 1, WIDTH).index_add(
            0, torch.tensor(rows), pieces * torch.tensor(shares)[:, None]
        )
        a, b = words[:spare].view(2, len(items), width, WIDTH)
        return model.judge(*inputs, a[:, : inputs[0].shape[2]], b[:, : inputs[0].shape[3]])
