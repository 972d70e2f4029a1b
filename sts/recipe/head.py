"""The network that turns the evidence matrix into a score and the logits of the cases.

Both texts go through the same weights, so the score is symmetric by construction.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sts.alignment.evidence import CHANNELS, FIRST_LINK, FULL, SAME_LEMMA, SAME_STEM
from sts.alignment.lexicon import VECTOR_SCALE
from sts.alignment.words import ENDINGS, KINDS

# What the channels become when the texts change places: hypernym and hyponym trade.
TURNED = [*range(FIRST_LINK + 2), FIRST_LINK + 3, FIRST_LINK + 2, FIRST_LINK + 4]
# How much each channel draws two words together at first: form, lemma, stem, trigrams, synonym,
# antonym, hypernym, hyponym, other.
CHANNEL_PULL = [0.1, 0.2, 0.2, 0.2, 0.3, 0.3, 0.3, 0.3, 0.1]
_FAR = -1e4
_PLACE_FEATURES = 7


def _earlier(values: Tensor) -> Tensor:
    return functional.pad(values[:, :-1], (0, 0, 1, 0))


def _later(values: Tensor) -> Tensor:
    return functional.pad(values[:, 1:], (0, 0, 0, 1))


class _Neighbours(nn.Module):  # type: ignore[misc]
    """Adds what the words on either side say: a narrow convolution, without transposes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before, self.after = nn.Linear(width, width // 4), nn.Linear(width, width // 4)
        self.own = nn.Linear(width, width // 2)
        self.mix = nn.Linear(width, width)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        before, after = _earlier(self.before(states)), _later(self.after(states) * present)
        return states + self.mix(torch.cat([before, self.own(states), after], -1)).relu()


class Head(nn.Module):  # type: ignore[misc]
    """With `context`, each word also comes with the encoder's state for it.

    With `gate`, it is told how much the pair is like ASSIN's, whose scale is another.
    """

    def __init__(
        self, dimensions: int, width: int, context: int = 0, dropout: float = 0.1, gate: Any = None
    ) -> None:
        super().__init__()
        self.dropout = dropout
        self.meaning = nn.Linear(dimensions, width, bias=False)
        self.in_context = nn.Linear(context, width, bias=False) if context else None
        self.traits = nn.ModuleList(nn.Embedding(size, width) for size in (KINDS, 16, ENDINGS))
        for table in self.traits:
            nn.init.normal_(table.weight, std=0.05)
        self.rarity = nn.Linear(1, width)
        self.around = _Neighbours(width)
        self.weight, self.key = nn.Linear(width, 1), nn.Linear(width, 16)
        nn.init.zeros_(self.weight.weight)

        cosines = 2 if context else 1
        self.pull = nn.Parameter(torch.tensor(CHANNEL_PULL))
        self.cosine_pull = nn.Parameter(torch.full((cosines + 1,), 0.5 / cosines))
        self.no_match = nn.Parameter(torch.tensor(0.3))
        evidence = CHANNELS + cosines + _PLACE_FEATURES
        self.evidence = nn.Linear(evidence, width)
        self.compare = nn.Linear(2 * width, width)
        self.spread = _Neighbours(width)
        self.side = nn.Linear(3 * width + 2 * evidence + 2 + cosines, 2 * width)
        self.both, self.one_way = nn.Linear(4 * width, width), nn.Linear(4 * width, width)
        self.both_out, self.one_way_out = nn.Linear(width, 4), nn.Linear(width, 1)
        self.direct = nn.Linear(2 * evidence + 2 + cosines, 1)
        self.gate = gate
        if gate is not None:
            self.on_words, self.on_sides = nn.Linear(1, width), nn.Linear(1, 2 * width)

    def _drop(self, values: Tensor, times: float = 1) -> Tensor:
        """Drop the same features in all of a text's words, which is far cheaper on a CPU."""
        if not self.training:
            return values
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1])
        return values * functional.dropout(torch.ones(shape), self.dropout * times)

    def _words(self, vectors: Tensor, traits: Tensor, context: Tensor | None) -> dict[str, Tensor]:
        present = (traits[..., :1] > 0).float()
        vectors = vectors.float() * (1 / VECTOR_SCALE)
        rarity = 2 - traits[..., 3:].float() * (1 / 250)
        states = self.meaning(self._drop(vectors, 2)) + self.rarity(rarity)
        for column, table in enumerate(self.traits):
            states = states + table(traits[..., column])
        if self.in_context is not None and context is not None:
            states = states + self.in_context(self._drop(context, 2))
        states = self.around(states, present)
        weights = functional.softplus(self.weight(states) + 2 * rarity) * present
        share = (weights / weights.sum(1, keepdim=True)).transpose(1, 2)
        words = {"present": present, "states": states, "weights": weights, "share": share}
        words["vectors"], words["gist"] = vectors, functional.normalize(share @ vectors, dim=-1)
        if context is not None:
            words["context"] = functional.normalize(context, dim=-1) * present
            words["context_gist"] = functional.normalize((context * present).sum(1), dim=-1)
        return words

    def _side(
        self,
        own: dict[str, Tensor],
        other: dict[str, Tensor],
        logits: Tensor,
        diagonal: Tensor,
        best: Tensor,
        gists: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Summarise how well the other text covers this one."""
        present, states = own["present"], own["states"]
        logits = logits + (1 - other["present"].transpose(1, 2)) * _FAR
        attention = logits.softmax(-1)
        matched = ((attention * logits).sum(-1, keepdim=True) - 10 * self.no_match).sigmoid()
        place, length = present.cumsum(1), present.sum(1, keepdim=True)
        there = attention @ other["present"].cumsum(1)
        shift = (there - 0.5) / other["present"].sum(1, keepdim=True) - (place - 0.5) / length
        step = ((there - _earlier(there) - 1) * 0.3).tanh() * matched * _earlier(matched)
        placing = [matched, (attention * diagonal).sum(-1, keepdim=True), shift * matched]
        placing += [(shift * matched).abs(), step.relu(), (-step).relu(), place / length]
        evidence = torch.cat([best, *placing], -1)

        aligned = attention @ other["states"]
        compared = self.compare(torch.cat([states, (states - aligned).abs()], -1))
        compared = (compared + 3 * self.evidence(evidence) + 0.3 * own.get("on_words", 0)).relu()
        compared = self.spread(self._drop(compared), present) * present
        lacking = own["weights"].transpose(1, 2) @ (1 - evidence).clamp(min=0)
        sizes = torch.cat([length, own["weights"].sum(1, keepdim=True)], -1)
        plain = torch.cat(
            [3 * own["share"] @ evidence - 1, lacking.log1p() - 2, sizes.log() - 2.5], -1
        )[:, 0]
        plain = torch.cat([plain, 4 * gists - 2], -1)
        missed = (own["weights"] * (1 - matched)).transpose(1, 2) @ compared
        pooled = torch.cat([(own["share"] @ compared)[:, 0], missed[:, 0] * 0.1], -1)
        pooled = torch.cat([pooled, compared.amax(1) * 0.5], -1)
        side = self.side(torch.cat([self._drop(pooled), plain], -1)) + own.get("on_sides", 0)
        return side.relu(), self.direct(plain)

    def forward(
        self,
        cells: Tensor,
        vectors_a: Tensor,
        traits_a: Tensor,
        vectors_b: Tensor,
        traits_b: Tensor,
        context_a: Tensor | None = None,
        context_b: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return scores, the logits of the cases, and hidden features."""
        a = self._words(vectors_a, traits_a, context_a)
        b = self._words(vectors_b, traits_b, context_b)
        if self.gate is not None:
            lean = 2 * self.gate(vectors_a, traits_a, vectors_b, traits_b) - 1
            for words in (a, b):
                words["on_words"], words["on_sides"] = (
                    self.on_words(lean)[:, None],
                    self.on_sides(lean),
                )
        cells = cells.float() * (1 / FULL)
        cosines = [torch.maximum(a["vectors"] @ b["vectors"].transpose(1, 2), cells[SAME_LEMMA])]
        gists = [(a["gist"] * b["gist"]).sum(-1)]
        if context_a is not None:
            cosines.append((a["context"] @ b["context"].transpose(1, 2)).relu())
            gists.append((a["context_gist"] * b["context_gist"]).sum(-1, keepdim=True))
        close = torch.maximum(cosines[0] * cosines[0], cells[SAME_STEM])
        diagonal = functional.pad(close[:, :-1, :-1], (1, 0, 1, 0))
        diagonal = 0.5 * (diagonal + functional.pad(close[:, 1:, 1:], (0, 1, 0, 1)))

        pull = 5 * (self.pull + self.pull[TURNED])
        logits = (pull[None] @ cells.flatten(1)).view_as(close)
        for column, channel in enumerate([*cosines, diagonal]):
            logits = logits + 10 * self.cosine_pull[column] * channel
        logits = logits + 0.1 * self.key(a["states"]) @ self.key(b["states"]).transpose(1, 2)
        best_a = torch.cat([cells.amax(3), *(cosine.amax(2)[None] for cosine in cosines)])
        best_b = torch.cat([cells.amax(2)[TURNED], *(cosine.amax(1)[None] for cosine in cosines)])

        gist = torch.cat(gists, -1)
        side_a, direct_a = self._side(a, b, logits, diagonal, best_a.permute(1, 2, 0), gist)
        turned = logits.transpose(1, 2), diagonal.transpose(1, 2), best_b.permute(1, 2, 0)
        side_b, direct_b = self._side(b, a, *turned, gist)
        both = self.both(torch.cat([side_a + side_b, (side_a - side_b).abs()], -1)).relu()
        forward = self.one_way(torch.cat([side_a, side_b], -1)).relu()
        backward = self.one_way(torch.cat([side_b, side_a], -1)).relu()
        score, neutral, mutual, opposed = self.both_out(both).split(1, -1)
        # A little wider than 1 to 5, so that the ends can be reached.
        score = 0.7 + 4.6 * (score + 0.3 * (direct_a + direct_b)).sigmoid()
        cases = [neutral, self.one_way_out(forward), self.one_way_out(backward), mutual, opposed]
        return score[:, 0], torch.cat(cases, -1), torch.stack([both, forward, backward], 1)
