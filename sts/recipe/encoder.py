"""Multilingual MiniLM, cut down to Portuguese, in two parts.

The lower layers read pieces, and keep their pretrained weights. The upper ones read a state for
each word, and are trained twice: to compare two texts, and to embed one.
"""

import json
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import wordfreq
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from sts.models.shipped.encoder import word_states
from sts.models.shipped.pieces import WORD_START, Splitter, Vocabulary

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH, HEADS, LOWER_LAYERS = 384, 12, 5
PIECES = 24_000
FAR = -1e4
_SPECIAL = ("<s>", "</s>", "<unk>")
_ALWAYS_KEPT = [*string.ascii_lowercase, *string.punctuation, *"áàâãçéêíóôõúüñèöäºª€£°", WORD_START]
_ALWAYS_KEPT += [f"{WORD_START}{sign}" for sign in "?,%+"]
_PIECES_IN_A_BATCH = 2048


def portuguese_vocabulary() -> tuple[Vocabulary, list[int]]:
    """Return the pieces that Portuguese text uses most, and their rows in the base model."""
    listed = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_bytes())
    pieces = [(piece, round(score, 3)) for piece, score in listed["model"]["vocab"]]
    row_of = {piece: row for row, (piece, _) in enumerate(pieces)}
    name_rows: dict[str, int] = {}
    for row, (piece, _) in enumerate(pieces):
        # Short capitalised pieces are too often another word: "Ave" is an avenue, "ave" a bird.
        telling = len(piece) > (3 if piece.isupper() else 5)
        if piece.startswith(WORD_START) and telling and piece.lower() not in row_of:
            name_rows.setdefault(piece[1:].lower(), row)
    lower = [pieces[row_of[piece]] for piece in _SPECIAL]
    lower += [entry for entry in pieces if entry[0] == entry[0].lower() and entry[0][0] != "<"]
    names = list(name_rows)
    splitter = Splitter({"pieces": lower, "names": names})

    use: defaultdict[int, float] = defaultdict(float)
    numbers = {str(number): 1e-5 for number in range(2031)}
    for word, frequency in (wordfreq.get_frequency_dict("pt") | numbers).items():
        for piece_id in splitter.split(word):
            use[piece_id] += frequency
    for piece_id, (piece, _) in enumerate(lower):
        if piece in _SPECIAL or piece in _ALWAYS_KEPT or piece.isdigit():
            use[piece_id] += 1
    kept = sorted(sorted(use, key=use.__getitem__, reverse=True)[:PIECES])
    kept_pieces = [lower[piece_id] for piece_id in kept if piece_id < len(lower)]
    kept_names = [names[piece_id - len(lower)] for piece_id in kept[len(kept_pieces) :]]
    rows = [row_of[piece] for piece, _ in kept_pieces] + [name_rows[name] for name in kept_names]
    return {"pieces": kept_pieces, "names": kept_names}, rows


def pruned_model(rows: list[int]) -> Any:
    model = AutoModel.from_pretrained(BASE, add_pooling_layer=False).eval()
    kept = model.embeddings.word_embeddings.weight.detach()[rows].clone()
    model.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(kept)
    return model


class Layer(nn.Module):  # type: ignore[misc]
    """A copy of one of BERT's layers, for several padded batches that each attend to themselves."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        own, after = layer.attention.self, layer.attention.output
        self.projections = nn.Linear(WIDTH, 3 * WIDTH)
        parts = own.query, own.key, own.value
        self.projections.weight.data = torch.cat([part.weight.data for part in parts])
        self.projections.bias.data = torch.cat([part.bias.data for part in parts])
        rest = after.dense, after.LayerNorm, layer.intermediate.dense, layer.output.dense
        self.mix, self.first_norm, self.grow, self.shrink = deepcopy(rest)
        self.last_norm = deepcopy(layer.output.LayerNorm)

    def _drop(self, values: Tensor) -> Tensor:
        """Drop the same features in all of a text's words, which is far cheaper on a CPU."""
        if not self.training:
            return values
        return values * functional.dropout(torch.ones_like(values[:, :1]), 0.1)

    def forward(self, states: Tensor, masks: Sequence[Tensor | None]) -> Tensor:
        """`states` has a row for each pair, with its texts end to end, and `masks` one for each."""
        projected = self.projections(states)
        if len(masks) > 1:
            first = masks[0].shape[-1]  # type: ignore[union-attr]
            texts = [projected[:, :first], projected[:, first:]]
            mixed = torch.cat(list(map(_attend, texts, masks)), 1)
        else:
            mixed = _attend(projected, masks[0])
        states = self.first_norm(states + self._drop(self.mix(mixed)))
        return self.last_norm(states + self._drop(self.shrink(functional.gelu(self.grow(states)))))


def _attend(projected: Tensor, mask: Tensor | None) -> Tensor:
    queries, keys, values = projected.unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
    logits = queries @ keys.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
    weights = (logits if mask is None else logits + mask).softmax(-1)
    return (weights @ values).transpose(1, 2).flatten(2)


def attention_mask(present: Tensor) -> Tensor:
    return ((1 - present) * FAR)[:, None, None, :]


def upper_layers(base: Any) -> nn.ModuleList:
    return nn.ModuleList(map(Layer, base.encoder.layer[LOWER_LAYERS:]))


class LowerLayers(nn.Module):  # type: ignore[misc]
    """Reads texts that have the same number of pieces."""

    def __init__(self, base: Any, depth: int = LOWER_LAYERS) -> None:
        super().__init__()
        start = base.embeddings
        weights = start.word_embeddings.weight.detach()
        self.register_buffer("scales", weights.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("table", (weights / self.scales).round().to(torch.int8))
        places = start.position_embeddings.weight + start.token_type_embeddings.weight[0]
        self.register_buffer("places", places.detach().half())
        self.norm = start.LayerNorm
        self.layers = nn.ModuleList(map(Layer, base.encoder.layer[:depth]))
        self.eval()

    def forward(self, pieces: Tensor) -> Tensor:
        rows = self.table[pieces].float() * self.scales[pieces]
        states = self.norm(rows + self.places[: pieces.shape[1]].float())
        for layer in self.layers:
            states = layer(states, [None])
        return states

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def read(self, sentences: Sequence[tuple[list[int], list[int]]]) -> list[Tensor]:
        """Return the states of each sentence's marks and words, given its ids and bounds."""
        results: dict[int, Tensor] = {}
        order = sorted(range(len(sentences)), key=lambda n: len(sentences[n][0]))
        for length, run in groupby(order, lambda n: len(sentences[n][0])):
            for batch in torch.tensor(list(run)).split(_PIECES_IN_A_BATCH // length):
                with torch.autocast("cpu", torch.bfloat16):
                    states = self(torch.tensor([sentences[n][0] for n in batch]))
                for n, own in zip(batch.tolist(), states.float().numpy(), strict=True):
                    results[n] = torch.from_numpy(word_states(own, sentences[n][1])).half()
        return [results[n] for n in range(len(sentences))]


class StateCache:
    """What the lower layers make of each sentence, worked out once."""

    def __init__(self, lower: LowerLayers, splitter: Splitter) -> None:
        self._lower, self._splitter = lower, splitter
        self._states: dict[tuple[str, ...], Tensor] = {}

    def add(self, sentences: Iterable[tuple[str, ...]]) -> None:
        new = [words for words in dict.fromkeys(sentences) if words not in self._states]
        states = self._lower.read(list(map(self._splitter.sentence, new)))
        self._states.update(zip(new, states, strict=True))

    def padded(self, sentences: list[tuple[str, ...]]) -> Tensor:
        self.add(sentences)
        return pad_sequence([self._states[words] for words in sentences], batch_first=True).float()
