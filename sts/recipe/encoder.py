"""Multilingual MiniLM, cut down to Portuguese, and run on sentences packed without padding."""

import json
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
import wordfreq
from huggingface_hub import hf_hub_download
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from sts.models.shipped.pieces import WORD_START, Splitter, Vocabulary

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH, HEADS, LAYERS = 384, 12, 12
PIECES = 24_000
_SPECIAL = ("<s>", "</s>", "<unk>")
_ALWAYS_KEPT = [*string.ascii_lowercase, *string.punctuation, *"áàâãçéêíóôõúüñèöäºª€£°", WORD_START]


def portuguese_vocabulary() -> tuple[Vocabulary, list[int]]:
    """Return the pieces that Portuguese text uses most, and their rows in the base model."""
    listed = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_bytes())
    pieces = [(piece, score) for piece, score in listed["model"]["vocab"]]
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


def run_layers(
    layers: Iterable[Any], states: Tensor, lengths: Tensor, dropout: float = 0
) -> Tensor:
    """Run BERT layers on the pieces of many sentences, one after another in `states`."""
    present = torch.arange(int(lengths.max())) < lengths[:, None]
    packed = present.flatten().nonzero()[:, 0]
    padded = (present.flatten().cumsum(0) - 1).clamp(min=0)
    mask = torch.where(present, 0.0, -1e4)[:, None, None, :]

    def by_head(values: Tensor) -> Tensor:
        spread = values.float().index_select(0, padded)
        return spread.view(*present.shape, HEADS, -1).transpose(1, 2)

    for layer in layers:
        attention, after = layer.attention.self, layer.attention.output
        with torch.autocast("cpu", torch.bfloat16):
            short = states.bfloat16()
            parts = [part(short) for part in (attention.query, attention.key, attention.value)]
        queries, keys, values = map(by_head, parts)
        mixed = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=mask)
        mixed = mixed.transpose(1, 2).reshape(-1, WIDTH).index_select(0, packed)
        with torch.autocast("cpu", torch.bfloat16):
            states = after.LayerNorm(states + functional.dropout(after.dense(mixed), dropout))
            grown = functional.gelu(layer.intermediate.dense(states))
            shrunk = functional.dropout(layer.output.dense(grown), dropout)
            states = layer.output.LayerNorm(states + shrunk)
    return states


@torch.no_grad()  # type: ignore[untyped-decorator]
def read(
    model: Any, sentences: Sequence[list[int]], depth: int, pool: bool = False
) -> list[Tensor]:
    """Return each sentence's states after `depth` layers, or their mean."""
    order = sorted(range(len(sentences)), key=lambda n: len(sentences[n]))
    results: dict[int, Tensor] = {}
    while order:
        count = max(1, 1024 // len(sentences[order[-1]]))
        batch, order = order[-count:], order[:-count]
        lengths = [len(sentences[n]) for n in batch]
        ids = torch.tensor([[piece for n in batch for piece in sentences[n]]])
        positions = torch.tensor([[place for length in lengths for place in range(length)]])
        states = model.embeddings(ids, torch.zeros_like(ids), positions)[0]
        states = run_layers(model.encoder.layer[:depth], states, torch.tensor(lengths))
        for n, own in zip(batch, states.split(lengths), strict=True):
            results[n] = (own.mean(0) if pool else own).half()
    return [results[n] for n in range(len(sentences))]
