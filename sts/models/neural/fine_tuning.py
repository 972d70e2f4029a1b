"""Fine-tuning a cross-encoder on scores and labels together."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from lkb.errors import ModelError
from lkb.io.files import replacing_file
from sts.datasets.comparison import Answers, compare
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.neural.cross_encoder import CrossEncoder, Encoded
from sts.models.training import TrainOptions
from sts.progress import progress_bar

SECONDS_BETWEEN_CHECKPOINTS = 120.0
_WARM_UP_SHARE = 0.1
_BATCHES_SORTED_TOGETHER = 20


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    train_embeddings: bool
    bf16: bool


def _epoch_batches(lengths: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffle, then group pairs of like length, so that little work goes into padding."""
    order, span = random.permutation(len(lengths)), size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(order), span):
        part = order[start : start + span]
        part[:] = part[np.argsort(lengths[part], kind="stable")]
    return [order[start : start + size] for start in random.permutation(range(0, len(order), size))]


def _loss(encoder: CrossEncoder, rows: Sequence[Encoded], gold: LabelledPairs) -> Any:
    scores, logs = encoder.forward(rows)

    def on_device(values: np.ndarray) -> Any:
        return torch.as_tensor(values, device=encoder.device)

    wanted = on_device(np.nan_to_num(gold.scores).astype(np.float32))
    error = (scores - wanted) * on_device(gold.scored)
    right = gold.allowed_labels[:, : logs.shape[1]]
    surprise = -logs.masked_fill(on_device(~right), -torch.inf).logsumexp(dim=1)
    return (error**2 + surprise).mean()


def _merit(encoder: CrossEncoder, dev: LabelledPairs) -> float:
    found = compare(dev, Answers.of(encoder.predict(dev.pairs)), resamples=0).as_dict()
    return float((found["pearson"] or 0) + (found["accuracy"] or 0))


class _Run:
    """Everything that a checkpoint must hold."""

    def __init__(self, encoder: CrossEncoder, schedule: Schedule, file: Path | None) -> None:
        encoder.model.get_input_embeddings().requires_grad_(schedule.train_embeddings)
        self.weights = {n: p for n, p in encoder.model.named_parameters() if p.requires_grad}
        self.optimiser = torch.optim.AdamW(self.weights.values(), fused=True)
        self.step, self.best_merit = 0, -np.inf
        self.best_weights: dict[str, Any] = {}
        self._model, self._file, self._saved_at = encoder.model, file, time.monotonic()
        if file and file.exists():
            try:
                stored = torch.load(file, map_location="cpu", weights_only=True)
                self.restore(stored["weights"])
                self.optimiser.load_state_dict(stored["optimiser"])
                self.step, self.best_merit, self.best_weights = stored["progress"]
            except Exception as error:  # torch has one for each way that a file can be wrong
                raise ModelError(f"cannot resume from {file}; delete it to start afresh") from error

    def copy_of_weights(self) -> dict[str, Any]:
        return {name: weight.detach().cpu().clone() for name, weight in self.weights.items()}

    def restore(self, weights: dict[str, Any]) -> None:
        self._model.load_state_dict(weights, strict=False)

    def save_if_due(self) -> None:
        if self._file and time.monotonic() - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            state = {
                "weights": self.copy_of_weights(),
                "optimiser": self.optimiser.state_dict(),
                "progress": (self.step, self.best_merit, self.best_weights),
            }
            with replacing_file(self._file) as draft, draft.open("wb") as file:
                torch.save(state, file)
            self._saved_at = time.monotonic()


def fine_tune(
    encoder: CrossEncoder,
    data: LabelledPairs,
    dev: LabelledPairs | None,
    schedule: Schedule,
    options: TrainOptions,
    checkpoint: Path | None,
) -> None:
    """Train in place. With `dev`, the best epoch is kept. A resumed run ends as an unbroken one."""
    rows, random = encoder.encode(data.pairs), np.random.default_rng(options.seed)
    lengths = np.array([len(row["input_ids"]) for row in rows])
    epochs = [_epoch_batches(lengths, schedule.batch_size, random) for _ in range(schedule.epochs)]
    batches = [batch for epoch in epochs for batch in epoch]
    run = _Run(encoder, schedule, checkpoint / "progress.pt" if checkpoint else None)
    if run.step:
        options.say(f"Resuming at step {run.step} of {len(batches)}")
    with progress_bar("Fine-tuning", len(batches), options.show_progress) as advance:
        advance(run.step)
        for batch in batches[run.step :]:
            torch.manual_seed(options.seed * len(batches) + run.step)
            done = (run.step + 0.5) / len(batches)
            share = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
            run.optimiser.param_groups[0]["lr"] = schedule.learning_rate * share
            encoder.model.train()
            with torch.autocast(encoder.device.type, torch.bfloat16, enabled=schedule.bf16):
                loss = _loss(encoder, [rows[place] for place in batch], data[batch])
            if not loss.isfinite():
                raise ModelError("training has diverged; lower --learning-rate")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(run.weights.values(), 1.0)
            run.optimiser.step()
            run.optimiser.zero_grad()
            encoder.model.eval()
            run.step += 1
            if dev and run.step % len(epochs[0]) == 0:
                merit = _merit(encoder, dev)
                options.say(f"Epoch {run.step // len(epochs[0])}: Pearson + accuracy {merit:.3f}")
                if merit > run.best_merit:
                    run.best_merit, run.best_weights = merit, run.copy_of_weights()
            run.save_if_due()
            advance(1)
    run.restore(run.best_weights)
