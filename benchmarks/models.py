"""`fast` and `accurate` beside multilingual MiniLM, from raw text that neither has seen."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import lkb
import sts
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.scoring import MINILM, PEER_PAIRS, minilm_seconds_per_pair, unseen_pairs
from lkb.io.tables.save import save_table
from sts.alignment.embedding import Embedder
from sts.datasets.checks import Pair

# For each model: its target, the pairs to time it on, and the sizes of its two files.
MODELS = {"fast": (150, 4000, (8000, 80_000)), "accurate": (3, 1000, (200, 2000))}


def int8_seconds_per_pair(pairs: list[Pair], context: Context) -> float:
    """Time MiniLM as ONNX Runtime's own tool quantises it, in batches of 32 sorted by length."""
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    from sts.recipe.export import export

    class MiniLM(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = AutoModel.from_pretrained(MINILM, attn_implementation="eager")

        def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            return (self.model(ids, mask).last_hidden_state * mask[..., None]).sum(1)

    tokeniser = AutoTokenizer.from_pretrained(MINILM)

    def inputs(texts: list[str], kind: str) -> dict[str, Any]:
        encoded = tokeniser(texts, padding=True, return_tensors=kind)
        return {"ids": encoded.input_ids, "mask": encoded.attention_mask}

    texts = sorted((text for pair in pairs for text in pair), key=len)
    plain, small = context.scratch / "minilm.onnx", context.scratch / "minilm-int8.onnx"
    export(MiniLM(), [inputs([texts[0], texts[-1]], "pt")], ["vectors"], plain, int8=False)
    quantize_dynamic(plain, small)
    session, starts = onnxruntime.InferenceSession(small), range(0, len(texts), 32)
    seconds = timed(lambda: [session.run(None, inputs(texts[n : n + 32], "np")) for n in starts])
    return seconds / len(pairs)


def run(context: Context) -> Iterator[Result]:
    # The test splits: training never saw these sentences, and no scorer below has either.
    news = sts.read_labelled(*sorted((context.data / "assin").glob("assin-pt??-test.xml"))).pairs
    sentences = sorted({text for pair in news for text in pair})
    sample = news[:: len(news) // PEER_PAIRS]
    peer, int8 = minilm_seconds_per_pair(sample), int8_seconds_per_pair(sample, context)

    for name, (target, count, file_sizes) in MODELS.items():
        scorer, pairs = sts.load(name, lkb.open(context.database)), news[:: len(news) // count]
        seconds = timed(partial(scorer.score_pairs, pairs))
        work = f"{name}, first batch"
        yield Result(work, "python", count, seconds, None, "MiniLM", peer * count, target)
        yield Result(work, "python", count, seconds, None, "MiniLM ONNX int8", int8 * count)
        more = list(unseen_pairs(sentences, count + 100))
        seconds = timed(partial(scorer.score_pairs, more[100:]))
        work = f"{name}, new texts of known words"
        yield Result(work, "python", count, seconds, None, "MiniLM", peer * count, target)
        for work, call, few in (
            ("pair by pair", scorer.score, more[:50]),
            ("explain", scorer.explain, more[50:70]),
        ):
            seconds = timed(lambda call=call, few=few: [call(*pair) for pair in few])
            yield Result(f"{name}, {work}", "python", len(few), seconds)
        for size in (30, 300):
            a, b = (" ".join(side) for side in zip(*news[-size:], strict=True))
            seconds = timed(partial(scorer.score, a, b))
            yield Result(f"{name}, sentences in two long texts", "python", size, seconds)

        score = ["-m", "sts", "score", "--model", name]
        yield Result(f"{name}, one pair", "cli", 1, *python_process([*score, *news[0]], repeats=2))
        for size in file_sizes:
            source, out = context.scratch / "pairs.csv", context.scratch / "scored.csv"
            save_table(unseen_pairs(sentences, size), ("a", "b"), source)
            usage = python_process([*score, "--pairs", source, "--out", out])
            yield Result(f"{name} on a file", "cli", size, *usage, "MiniLM", peer * size)

    embedder, count = Embedder(), len(sentences)
    seconds = timed(lambda: embedder.embed(sentences))
    yield Result(
        "static embeddings", "python", count, seconds, None, "MiniLM", peer * count / 2, 20
    )
    some = sentences[:2000]
    sts.embed(sentences[-1:])
    seconds = timed(partial(sts.embed, some))
    yield Result("sts.embed", "python", len(some), seconds, None, "MiniLM", peer * len(some) / 2, 3)
    source = " ".join(a for a, _ in news[:30])
    seconds = timed(partial(sts.check_all, [b for _, b in news[:30]], source, scorer))
    yield Result("claims against 30 sentences", "python", 30, seconds)
