"""Indexing, searching and grouping duplicates, from ten thousand sentences to a million."""

import gc
import random
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import lkb
import sts
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.texts import real_sentences

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZES = (10_000, 1_000_000)
_ENCODED, _QUERIES, _BESIDE_BM25S = 3000, 200, 18_000


def with_definitions(sentences: list[str], size: int) -> list[str]:
    """Fill up to `size` with the dictionary's definitions, which are real and often alike."""
    rows = lkb.open().snapshot().database.rows("SELECT DISTINCT text FROM definition ORDER BY id")
    more = [" ".join(text.split()) for (text,) in rows if 4 <= text.count(" ") <= 30]
    texts = (sentences + more)[:size]
    random.Random(0).shuffle(texts)
    return texts


def spliced(sentences: list[str], size: int) -> list[str]:
    """Join the start of one sentence to the end of another, so that each has many near misses."""
    split, chance = [sentence.split() for sentence in sentences], random.Random(size)
    starts, ends = chance.choices(split, k=size), chance.choices(split, k=size)
    return [
        " ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in zip(starts, ends, strict=True)
    ]


def garbled(text: str, chance: random.Random) -> str:
    """Drop a third of the words."""
    words = text.split()
    return " ".join(
        words[n] for n in sorted(chance.sample(range(len(words)), len(words) - len(words) // 3))
    )


def _listed(texts: list[str], path: Path) -> Path:
    path.write_text("text\n" + "\n".join(texts), encoding="utf-8")
    return path


def _searches(index: sts.Index, texts: list[str], chance: random.Random) -> tuple[float, str]:
    index.search_many(chance.sample(texts, 30))
    wanted, found = chance.sample(texts, _QUERIES), []
    queries = [garbled(text, chance) for text in wanted]
    seconds = timed(lambda: found.extend(index.search_many(queries)))
    share = sum(w in [h.text for h in hits] for w, hits in zip(wanted, found, strict=True))
    return seconds, f"the source of {share / _QUERIES:.0%} of queries is in the top 5"


def beside_bm25s(sentences: list[str]) -> Iterator[Result]:
    """Each query is a sentence that is not indexed. The two take turns, as machines drift."""
    import bm25s
    import Stemmer

    texts, others = sentences[:_BESIDE_BM25S], iter(sentences[_BESIDE_BM25S:])
    options = {"stopwords": "pt", "stemmer": Stemmer.Stemmer("portuguese"), "show_progress": False}
    peer, index = bm25s.BM25(), sts.Index(["um"], rerank=None)
    index.search("um")
    gc.collect()  # or whichever goes first pays for the imports
    theirs = timed(lambda: peer.index(bm25s.tokenize(texts, **options), show_progress=False))
    ours = timed(lambda: (index.add(texts), index.search("um")))
    yield Result("index, rerank=None", "python", len(texts), ours, None, "bm25s", theirs, 1)

    def ask_peer(asked: str | list[str]) -> None:
        peer.retrieve(bm25s.tokenize(asked, **options), k=5, show_progress=False)

    def one_by_one(work: str, queries: list[str], target: float | None) -> Result:
        ours = theirs = 0.0
        for some in (queries[n : n + 50] for n in range(0, len(queries), 50)):
            ours += timed(lambda some=some: list(map(index.search, some)))
            theirs += timed(lambda some=some: list(map(ask_peer, some)))
        return Result(work, "python", len(queries), ours, None, "bm25s", theirs, target)

    for rerank, target in ((None, 1 / 2), ("accurate", 1 / 35)):
        index, work = index.reranked_by(rerank), f"search {len(texts):,}, rerank={rerank}"
        index.search_many(islice(others, 5))
        for stage, skipped in (("its first queries", 0), ("after 2,000 others", 2000)):
            index.search_many(islice(others, skipped))
            queries = list(islice(others, _QUERIES))
            yield one_by_one(f"{work}, {stage}", queries, target)
        yield one_by_one(f"{work}, asked again", queries, None)
        queries = list(islice(others, _QUERIES))
        ours, theirs = timed(partial(index.search_many, queries)), timed(partial(ask_peer, queries))
        yield Result(f"{work}, a batch", "python", _QUERIES, ours, None, "bm25s", theirs)


def run(context: Context) -> Iterator[Result]:
    from sentence_transformers import SentenceTransformer

    sentences, chance = real_sentences(context.data), random.Random(0)
    yield from beside_bm25s(sentences)
    encoder, texts = SentenceTransformer(MINILM, device="cpu"), sentences[-_ENCODED:]
    encoder.encode(sentences[:32])
    ours, theirs = timed(lambda: sts.Index(texts)), timed(lambda: encoder.encode(texts))
    yield Result("index", "python", _ENCODED, ours, None, "MiniLM", theirs, 3)

    smallest = 0.0
    for size in SIZES:
        texts, folder = spliced(sentences, size), context.scratch / str(size)
        file = _listed(texts, context.scratch / "texts.txt")
        options = ["--delimiter", "none", "--words-only", "--out", folder]
        usage = python_process(["-m", "sts", "index", file, *options])
        yield Result("index --words-only", "cli", size, *usage)
        usage = python_process(["-m", "sts", "search", folder, texts[0], "--rerank", "none"])
        yield Result(f"one search of {size:,}", "cli", 1, *usage)

        seconds, told = _searches(sts.Index.load(folder, rerank=None), texts, chance)
        peer = (f"a search of {SIZES[0]:,}", smallest, None) if smallest else ("", None, None)
        yield Result(
            f"search {size:,}, rerank=None", "python", _QUERIES, seconds, None, *peer, told
        )
        smallest = smallest or seconds

    for characters in (5_000, 50_000):
        texts = [" ".join(sentences[n * 100 :])[:characters] for n in range(45)]
        search = partial(sts.Index(texts).search, texts[-1][-characters // 10 :])
        yield Result("search, by length of texts and query", "python", characters, timed(search, 2))

    for size in (10_000, 100_000):
        file = _listed(with_definitions(sentences, size), context.scratch / "texts.txt")
        command = ["-m", "sts", "dedupe", file, "--delimiter", "none", "--format", "csv"]
        yield Result("dedupe", "cli", size, *python_process(command))
