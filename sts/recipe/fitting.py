"""The training loop that both models share."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from sts.alignment.aligner import Aligner
from sts.alignment.grid import FIRST_LINK, WordPair, build_grid
from sts.models.shipped.judges import judge_inputs
from sts.recipe.corpora import ANY, BOTH, FILES, IMPLIED, ONE_WAY, Example

# STSb's scale is not ASSIN's: its middle is lower, and it spreads unrelated pairs out.
_STSB_SLOPE, _STSB_SHIFT = 1.1, -0.55
_SCORE_WEIGHT = {"ptpt": 2.0, "ptbr": 2.0, "stsb": 0.6}
_LABEL_WEIGHT = {"stsb": 0.15, "variation": 0.3}
_WITHOUT_LINKS = 0.1


class Item(NamedTuple):
    example: Example
    words: WordPair
    taught: np.ndarray | None = None
    """A teacher's probabilities for the four ways."""


Forward = Callable[[Any, Sequence[Item], list[Tensor]], tuple[Tensor, Tensor, Tensor]]


def plain_forward(model: Any, items: Sequence[Item], inputs: list[Tensor]) -> Any:
    return model(*inputs)


def _batches(items: Sequence[Item], size: int, shuffle: random.Random) -> list[list[Item]]:
    """Group items of about the same length, in random order."""

    def length(item: Item) -> float:
        return max(map(len, item.words)) * shuffle.uniform(0.8, 1.25)

    ordered = sorted(items, key=length)
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    shuffle.shuffle(batches)
    return batches


def _inputs(aligner: Aligner, items: Sequence[Item]) -> list[Tensor]:
    grid = build_grid([item.words for item in items], aligner.links)
    return [torch.from_numpy(array) for array in judge_inputs(grid, aligner.lexicon).values()]


def _loss(items: Sequence[Item], scores: Tensor, logits: Tensor) -> Tensor:
    examples = [item.example for item in items]
    low, high = torch.tensor([(e.low, e.high) for e in examples]).T
    from_stsb = torch.tensor([e.corpus == "stsb" for e in examples])
    scores = torch.where(from_stsb, scores * _STSB_SLOPE + _STSB_SHIFT, scores)
    error = (low - scores).relu() + (scores - high).relu()
    weights = torch.tensor([_SCORE_WEIGHT.get(e.corpus, 1.0) for e in examples])
    chances = logits.log_softmax(-1)
    surprise = -chances.masked_fill(~torch.tensor([e.ways for e in examples]), -1e4).logsumexp(-1)
    taught = np.array([np.zeros(4) if item.taught is None else item.taught for item in items])
    surprise = surprise - (torch.from_numpy(taught).float() * chances).sum(-1)
    label_weights = torch.tensor([_LABEL_WEIGHT.get(e.corpus, 0.6) for e in examples])
    return (weights * error**2 + label_weights * surprise).mean()


@torch.no_grad()  # type: ignore[untyped-decorator]
def predict(
    model: Any, aligner: Aligner, items: Sequence[Item], forward: Forward = plain_forward
) -> np.ndarray:
    """Return a row for each item: its score and its four logits."""
    model.eval()
    order = sorted(range(len(items)), key=lambda n: max(map(len, items[n].words)))
    answers = np.zeros((len(items), 5), np.float32)
    for start in range(0, len(order), 64):
        batch = [items[n] for n in order[start : start + 64]]
        scores, logits, _ = forward(model, batch, _inputs(aligner, batch))
        answers[order[start : start + 64]] = torch.cat([scores[:, None], logits], 1).numpy()
    return answers


def report(items: Sequence[Item], answers: np.ndarray) -> str:
    """Return Pearson's r and the accuracy of the labels, for each corpus."""
    chances = torch.from_numpy(answers[:, 1:]).softmax(-1).numpy()
    three_way = np.stack([chances[:, 0] + chances[:, 2], chances[:, 1], chances[:, 3]], 1).argmax(1)
    parts = []
    for corpus in FILES:
        rows = [n for n, item in enumerate(items) if item.example.corpus == corpus]
        examples = [items[n].example for n in rows]
        figures = []
        if examples[0].low == examples[0].high:
            pearson = np.corrcoef([e.low for e in examples], answers[rows, 0])[0, 1]
            figures.append(f"{pearson:.3f}")
        if all(e.ways != ANY for e in examples):
            allowed = {ONE_WAY: (1,), BOTH: (2,), IMPLIED: (1, 2)}
            right = [three_way[n] in allowed.get(items[n].example.ways, (0,)) for n in rows]
            figures.append(f"{np.mean(right):.1%}")
        parts.append(f"{corpus} {' '.join(figures)}")
    return " | ".join(parts)


def fit(
    model: Any,
    groups: list[dict[str, Any]],
    aligner: Aligner,
    epochs: Sequence[Sequence[Item]],
    batch_size: int,
    seed: int,
    forward: Forward = plain_forward,
) -> Iterator[Any]:
    """Train on each epoch's items, and yield the moving average of the weights after each."""
    shuffle = random.Random(seed)
    plan = [_batches(items, batch_size, shuffle) for items in epochs]
    steps = sum(map(len, plan))
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * steps), 1.05 - step / steps)
    )
    every = 8
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(1 - 10 * every / steps))
    for epoch, batches in enumerate(plan, 1):
        model.train()
        started, total = time.process_time(), 0.0
        for step, batch in enumerate(batches):
            inputs = _inputs(aligner, batch)
            # Databases differ in their sources, so links come weaker, or not at all.
            kept = torch.rand(len(batch), 1, 1)
            kept = (kept > _WITHOUT_LINKS) * (0.7 + 0.5 * kept).clamp(max=1)
            inputs[0][FIRST_LINK:] = inputs[0][FIRST_LINK:] * kept
            scores, logits, _ = forward(model, batch, inputs)
            loss = _loss(batch, scores, logits)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
            if step % every == 0:
                average.update_parameters(model)
        seconds = time.process_time() - started
        print(f"epoch {epoch}: loss {total / len(batches):.3f}, {seconds:.0f} s", flush=True)
        yield average.module
