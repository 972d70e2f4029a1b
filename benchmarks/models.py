"""`fast` and `accurate` beside multilingual MiniLM, from raw text that neither has seen."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import lkb
import sts
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.scoring import MINILM, PEER_PAIRS, minilm_seconds_per_pair, unseen_pairs
from lkb.io.tables.save import save_table
from sts.alignment.embedding import Embedder
from sts.datasets.checks import Pair
from sts.models.shipped.runtime import in_threads, open_session

# For each model: its target, the pairs to time it on, and the sizes of its two files.
MODELS = {"fast": (100, 4000, (8000, 80_000)), "accurate": (3, 1000, (200, 2000))}


def int8_seconds_per_pair(pairs: list[Pair], context: Context) -> float:
    """Time the whole of MiniLM, quantised and run as our own encoder is."""
    from transformers import AutoModel, AutoTokenizer

    from sts.recipe.export import export_encoder

    export_encoder(AutoModel.from_pretrained(MINILM), context.scratch / "minilm.onnx")
    session = open_session(context.scratch / "minilm.onnx")
    tokeniser, texts = AutoTokenizer.from_pretrained(MINILM), [t for pair in pairs for t in pair]

    def embed(ids: list[int]) -> np.ndarray:
        return session.run(None, {"pieces": np.array([ids])})[0].mean(1)

    seconds = timed(lambda: in_threads(embed, tokeniser(texts).input_ids, most_threads=64))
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
