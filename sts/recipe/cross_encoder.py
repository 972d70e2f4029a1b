"""The upper layers of `accurate`, in which the two texts meet, with the head on top.

Between pretrained layers, each word is compared with its counterpart in the other text. The layers
above can then tell what a difference bears on: the scope of a negation, or who does what to whom.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sts.alignment.evidence import CHANNELS, FULL
from sts.models.shipped.encoder import MARKS
from sts.recipe.encoder import FAR, WIDTH, attention_mask, upper_layers
from sts.recipe.head import CHANNEL_PULL, TURNED, Head
from sts.recipe.lexicon import DIMENSIONS

_MEETING_LAYERS = (0, 2, 4)
_NARROW, _HEAD_WIDTH = 128, 96


class _Meeting(nn.Module):  # type: ignore[misc]
    """Starts by adding nothing, so that the pretrained layers work as they did."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(WIDTH, _NARROW, bias=False)
        nn.init.orthogonal_(self.narrow.weight)
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        self.compare, self.evidence = (
            nn.Linear(3 * _NARROW, _NARROW),
            nn.Linear(CHANNELS + 1, _NARROW),
        )
        self.widen = nn.Linear(_NARROW, WIDTH)
        nn.init.zeros_(self.widen.weight)
        nn.init.zeros_(self.widen.bias)

    def forward(self, states: Tensor, pull: Tensor, best: Tensor, absent: list[Tensor]) -> Tensor:
        own, first = self.narrow(states).float(), pull.shape[1]
        unit = functional.normalize(own, dim=-1)
        with torch.autocast("cpu", enabled=False):
            cosines = unit[:, :first] @ unit[:, first:].transpose(1, 2)
            logits = 10 * self.sharpness * cosines + pull
            aligned, closest = [], []
            for other, missing in zip((own[:, first:], own[:, :first]), absent[::-1], strict=True):
                weights = (logits + missing).softmax(-1)
                aligned.append(weights @ other)
                closest.append((weights * cosines).sum(-1, keepdim=True))
                logits, cosines = logits.transpose(1, 2), cosines.transpose(1, 2)
        twin, evidence = torch.cat(aligned, 1), torch.cat([best, torch.cat(closest, 1)], -1)
        compared = self.compare(torch.cat([own, own - twin, (own - twin).abs()], -1))
        return states + 0.3 * self.widen((compared + 3 * self.evidence(evidence)).relu())


class CrossEncoder(nn.Module):  # type: ignore[misc]
    def __init__(self, base: Any) -> None:
        super().__init__()
        self.layers = upper_layers(base)
        self.meetings = nn.ModuleDict({str(n): _Meeting() for n in _MEETING_LAYERS})
        self.pull = nn.Parameter(torch.tensor(CHANNEL_PULL) / 2)
        self.head = Head(DIMENSIONS, _HEAD_WIDTH, context=WIDTH)

    def read(
        self,
        cells: Tensor,
        traits_a: Tensor,
        traits_b: Tensor,
        context_a: Tensor,
        context_b: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Return each word's last state. A context has the lower layers', the marks' first."""
        present = [
            functional.pad((traits[..., 0] > 0).float(), (MARKS, 0), value=1.0)
            for traits in (traits_a, traits_b)
        ]
        masks = list(map(attention_mask, present))
        absent = [((1 - there) * FAR)[:, None] for there in present]
        evidence = functional.pad(cells.float() * (1 / FULL), (MARKS, 0, MARKS, 0))
        both_ways = self.pull + self.pull[TURNED]
        pull = (5 * both_ways[None] @ evidence.flatten(1)).view_as(evidence[0])
        best = torch.cat([evidence.amax(3), evidence.amax(2)[TURNED]], 2).permute(1, 2, 0)

        states, first = torch.cat([context_a, context_b], 1), context_a.shape[1]
        with torch.autocast("cpu", torch.bfloat16, enabled=not torch.jit.is_tracing()):
            for n, layer in enumerate(self.layers):
                if str(n) in self.meetings:
                    states = self.meetings[str(n)](states, pull, best, absent)
                states = layer(states, masks)
        return states[:, MARKS:first].float(), states[:, first + MARKS :].float()

    def forward(
        self,
        cells: Tensor,
        vectors_a: Tensor,
        traits_a: Tensor,
        vectors_b: Tensor,
        traits_b: Tensor,
        context_a: Tensor,
        context_b: Tensor,
    ) -> Any:
        states = self.read(cells, traits_a, traits_b, context_a, context_b)
        return self.head(cells, vectors_a, traits_a, vectors_b, traits_b, *states)
