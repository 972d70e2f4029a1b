"""Narrower copies of the trained layers of `accurate` and the embedder, which are faster."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from sts.alignment.words import spellings
from sts.models.shipped.encoder import Text, equal_lengths
from sts.recipe import pruning
from sts.recipe.encoder import StateCache
from sts.recipe.fitting import PairTrainer, by_length
from sts.recipe.stages import Stages

# Of 1,536 neurons a layer. An error in the lower layers reaches all that reads them.
_LOWER_WIDTH, _CROSS_WIDTH, _EMBEDDER_WIDTH = 896, 768, 1024
_PAIRS, _TOKENS_IN_A_BATCH = 36_000, 1200


def _batches(texts: Sequence[Text], lengths: list[int]) -> list[list[Text]]:
    groups = list(equal_lengths(lengths, _TOKENS_IN_A_BATCH))
    return [[texts[n] for n in rows] for rows in random.Random(0).sample(groups, len(groups))]


def narrow(stages: Stages) -> tuple[Any, Any]:
    """Return the cross-encoder and the embedder, and replace `stages.lower`."""
    cross_encoder, embedder, wide = stages.cross_encoder(), stages.embedder(), stages.states
    items = random.Random(0).sample(stages.data.train, min(_PAIRS, len(stages.data.train)))
    items += stages.data.claims
    texts = list(dict.fromkeys(spellings(words) for item in items for words in item.words))

    def trained(name: str, model: Any, width: int, batches: Any, inputs: Callable[..., Any]) -> Any:
        empty = pruning.resized(model, width)
        return stages.trained(name, empty, lambda: pruning.narrowed(model, width, batches, inputs))

    def pieces(batch: list[Text], is_narrow: bool) -> list[Tensor]:
        return [torch.tensor([stages.splitter.sentence(text)[0] for text in batch])]

    def states(batch: list[Text], is_narrow: bool) -> list[Tensor]:
        return [(stages.states if is_narrow else wide).padded(batch)]

    def pairs(rows: list[int], is_narrow: bool) -> list[Tensor]:
        trainer = PairTrainer(stages.aligner, stages.states if is_narrow else wide)
        return list(trainer.inputs([items[n] for n in rows]).values())

    batches = _batches(texts, [len(stages.splitter.sentence(text)[0]) for text in texts])
    stages.lower = trained("narrow-lower", stages.lower, _LOWER_WIDTH, batches, pieces)
    stages.states = StateCache(stages.lower, stages.splitter)
    for cache in (wide, stages.states):
        cache.add(texts)

    groups = by_length(items, _TOKENS_IN_A_BATCH, random.Random(0))
    upper = trained("narrow-cross", cross_encoder, _CROSS_WIDTH, groups, pairs)
    batches = _batches(texts, list(map(len, texts)))
    return upper, trained("narrow-embedder", embedder, _EMBEDDER_WIDTH, batches, states)
