"""The training loop that all the models share, and the loss on pairs."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from sts.alignment.aligner import Aligner
from sts.alignment.evidence import FIRST_LINK, gather_evidence
from sts.alignment.words import WordPair, spellings
from sts.models.shipped.head import (
    BACKWARD,
    BOTH,
    CASES,
    CONTRADICTION,
    FORWARD,
    NEUTRAL,
    head_inputs,
)
from sts.recipe.corpora import Example
from sts.recipe.encoder import StateCache

Batch = TypeVar("Batch")

# STSb's scale is not ASSIN's: its middle is lower, and it spreads unrelated pairs out.
_STSB_SLOPE, _STSB_SHIFT = 1.1, -0.55
# Our own news is scored more strictly than ASSIN's, from which no model could tell it apart.
_SCORE_WEIGHT = {"news": 0.1, "ptpt": 2.0, "ptbr": 2.0, "assin2": 1.5, "stsb": 0.6}
_LABEL_WEIGHT = {"stsb": 0.2, "variation": 0.5, "intent": 0.4, "simplified": 0.5}
_TURNED_CASES = [NEUTRAL, BACKWARD, FORWARD, BOTH, CONTRADICTION]
_WITHOUT_LINKS = 0.1
_WORDS_IN_A_BATCH = 1400


class Item(NamedTuple):
    example: Example
    words: WordPair
    taught: np.ndarray | None = None
    """A teacher's probability for each case."""


def by_length(items: Sequence[Item], words: int, shuffle: random.Random) -> list[list[int]]:
    """Group the places of items whose texts are of about the same lengths, in random order."""

    def shape(n: int) -> tuple[int, float]:
        a, b = items[n].words
        return round(6 * np.log(len(a) + 2) + shuffle.random()), len(b) + 3 * shuffle.random()

    batches: list[list[int]] = [[]]
    rows = columns = 0
    for n in sorted(range(len(items)), key=shape):
        a, b = map(len, items[n].words)
        rows, columns = max(rows, a), max(columns, b)
        if len(batches[-1]) * (rows + columns + 4) > words:
            batches.append([])
            rows, columns = a, b
        batches[-1].append(n)
    shuffle.shuffle(batches)
    return batches


def _longer_first(item: Item) -> Item:
    """The models are symmetric, and batches then need less padding."""
    if len(item.words[0]) >= len(item.words[1]):
        return item
    turned = frozenset(_TURNED_CASES[case] for case in item.example.cases)
    taught = None if item.taught is None else item.taught[_TURNED_CASES]
    return Item(item.example._replace(cases=turned), item.words[::-1], taught)


def pair_loss(items: Sequence[Item], scores: Tensor, logits: Tensor) -> Tensor:
    examples = [item.example for item in items]
    low, high = torch.tensor([(e.low, e.high) for e in examples]).T
    from_stsb = torch.tensor([e.corpus == "stsb" for e in examples])
    scores = torch.where(from_stsb, scores * _STSB_SLOPE + _STSB_SHIFT, scores)
    error = (low - scores).relu() + (scores - high).relu()
    weights = torch.tensor([_SCORE_WEIGHT.get(e.corpus, 0.7) for e in examples])
    chances = logits.log_softmax(-1)
    allowed = torch.tensor([[case in e.cases for case in range(CASES)] for e in examples])
    surprise = -chances.masked_fill(~allowed, -1e4).logsumexp(-1)
    taught = np.array([np.zeros(CASES) if item.taught is None else item.taught for item in items])
    soft = torch.from_numpy(taught).float()
    halved = 1 - 0.5 * soft.sum(-1) * ~allowed.all(-1)
    surprise = (surprise - (soft * chances).sum(-1)) * halved
    label_weights = torch.tensor([_LABEL_WEIGHT.get(e.corpus, 1.0) for e in examples])
    return (weights * error**2 + label_weights * surprise).mean()


def fit(
    model: Any,
    groups: list[dict[str, Any]],
    epochs: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    quiet: bool = False,
) -> Iterator[Any]:
    """Train on each epoch's batches, and yield the moving average of the weights after each."""
    steps = sum(map(len, epochs))
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1.05 - step / steps)
    )
    every = 8
    decay = max(0.0, 1 - 10 * every / steps)
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(decay))
    for epoch, batches in enumerate(epochs, 1):
        model.train()
        started, total = time.process_time(), 0.0
        for step, batch in enumerate(batches):
            loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
            if step % every == 0:
                average.update_parameters(model)
        seconds = time.process_time() - started
        if not quiet:
            print(f"epoch {epoch}: loss {total / len(batches):.3f}, {seconds:.0f} s", flush=True)
        yield average.module.eval()


class PairTrainer:
    """Feeds items to a head or, with `states`, to a cross-encoder."""

    def __init__(self, aligner: Aligner, states: StateCache | None = None) -> None:
        self._aligner, self._states = aligner, states

    def inputs(self, items: Sequence[Item]) -> dict[str, Tensor]:
        evidence = gather_evidence([item.words for item in items], self._aligner.links)
        arrays = head_inputs(evidence, self._aligner.lexicon)
        inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if self._states is not None:
            for side, name in enumerate(("context_a", "context_b")):
                inputs[name] = self._states.padded([spellings(item.words[side]) for item in items])
        return inputs

    def _prepare(self, items: Sequence[Item]) -> None:
        if self._states is not None:
            self._states.add(spellings(words) for item in items for words in item.words)

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def predict(self, model: Any, items: Sequence[Item]) -> np.ndarray:
        """Return a row for each item: its score and its logits."""
        self._prepare(items)
        answers = np.zeros((len(items), 1 + CASES), np.float32)
        for rows in by_length(items, _WORDS_IN_A_BATCH, random.Random(0)):
            scores, logits, _ = model.eval()(**self.inputs([items[n] for n in rows]))
            answers[rows] = torch.cat([scores[:, None], logits], 1).numpy()
        return answers

    def fit(
        self, model: Any, groups: list[dict[str, Any]], epochs: Sequence[Sequence[Item]]
    ) -> Iterator[Any]:
        shuffle, plan = random.Random(0), []
        for epoch in epochs:
            self._prepare(items := list(map(_longer_first, epoch)))
            batches = by_length(items, _WORDS_IN_A_BATCH, shuffle)
            plan.append([[items[n] for n in rows] for rows in batches])

        def loss_of(batch: list[Item]) -> Tensor:
            inputs = self.inputs(batch)
            # Databases differ in their sources, so links come weaker, or not at all.
            kept = torch.rand(len(batch), 1, 1)
            kept = (kept > _WITHOUT_LINKS) * (0.7 + 0.5 * kept).clamp(max=1)
            inputs["cells"][FIRST_LINK:] = inputs["cells"][FIRST_LINK:] * kept
            scores, logits, _ = model(**inputs)
            return pair_loss(batch, scores, logits)

        return fit(model, groups, plan, loss_of)
