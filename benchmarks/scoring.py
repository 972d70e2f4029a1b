"""Scoring pairs with Jaccard+, evaluating and substituting."""

import random
from collections.abc import Iterator

import sts
from benchmarks.harness import Context, Result, python_process, timed
from lkb.io.tables.save import save_table
from sts.datasets.checks import Pair

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PEER_PAIRS = 300
SIZES = (40_000, 400_000)


def unseen_pairs(sentences: list[str], count: int) -> Iterator[Pair]:
    """Splice news sentences into new ones, so that no text repeats. A pair shares one half."""
    generator = random.Random(0)
    split = [sentence.split() for sentence in sentences]
    for _ in range(count):
        shared, one, other = generator.sample(split, 3)
        start = shared[: len(shared) // 2]
        yield " ".join(start + one[len(one) // 2 :]), " ".join(other[: len(other) // 2] + start)


def minilm_seconds_per_pair(pairs: list[Pair]) -> float:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MINILM, device="cpu")
    texts = [text for pair in pairs for text in pair]
    model.encode(texts[:32])
    return timed(lambda: model.encode(texts)) / len(pairs)


def run(context: Context) -> Iterator[Result]:
    files = sorted((context.data / "assin").glob("assin-pt??-*.xml"))
    news = sts.read_labelled(*files).pairs
    sentences = sorted({text for pair in news for text in pair})
    pairs = list(unseen_pairs(sentences, SIZES[0]))
    peer = minilm_seconds_per_pair(pairs[:PEER_PAIRS])
    score = ["-m", "sts", "score", "--model", "jaccard+"]

    usage = python_process([*score, *news[0]], repeats=3)
    yield Result("jaccard+, one pair", "cli", 1, *usage)
    for size in SIZES:
        source, out = context.scratch / f"pairs-{size}.csv", context.scratch / "scored.csv"
        save_table(unseen_pairs(sentences, size), ("a", "b"), source)
        usage = python_process([*score, "--pairs", source, "--out", out])
        yield Result("jaccard+ on a file", "cli", size, *usage, "MiniLM", peer * size, 200)

    scorer = sts.load("jaccard+")
    for work, batch in (("words not met before", news), ("known words", pairs)):
        seconds, size = timed(lambda batch=batch: scorer.score_pairs(batch)), len(batch)
        yield Result(f"jaccard+, {work}", "python", size, seconds, None, "MiniLM", peer * size, 200)
    few = pairs[:2000]
    for work, call in (("jaccard+, pair by pair", scorer.score), ("substitute", sts.substitute)):
        yield Result(work, "python", len(few), timed(lambda f=call: [f(*pair) for pair in few]))

    evaluate = ["-m", "sts", "evaluate", "--model", "cosine+", "--format", "json"]
    yield Result("evaluate, with intervals", "cli", len(news), *python_process([*evaluate, *files]))
