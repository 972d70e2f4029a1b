"""Word similarity beside networkx's personalised PageRank, and the queries on senses."""

import random
from collections.abc import Callable, Iterator

import networkx

import lkb
from benchmarks.harness import Context, Result, python_process, timed

_COMMON_WORDS = 20_000


def _pagerank_seconds_a_pair(kb: lkb.KnowledgeBase, pairs: list[tuple[str, str]]) -> float:
    """Time the cosine of two personalised PageRank vectors, with the graph already built."""
    adjacency, graph = kb.adjacency(), networkx.Graph()
    graph.add_edges_from(
        zip(adjacency.row_words().tolist(), adjacency.targets.tolist(), strict=True)
    )

    def similarity(pair: tuple[str, str]) -> float:
        ids = kb.word_ids(pair).tolist()
        a, b = (networkx.pagerank(graph, personalization={word: 1}) for word in ids)
        sizes = sum(x * x for x in a.values()) * sum(x * x for x in b.values())
        return float(sum(a[word] * b[word] for word in a) / sizes**0.5)

    return timed(lambda: list(map(similarity, pairs))) / len(pairs)


def _similarity(context: Context, words: list[str]) -> Iterator[Result]:
    choose = random.Random(0).choice
    every = [(choose(words), choose(words)) for _ in range(100_000)]
    peer = _pagerank_seconds_a_pair(lkb.open(context.database), [("carro", "ônibus")])
    note = "from a fresh start; the peer's time is scaled from one pair"
    for size in (100, 10_000, 100_000):
        pairs = every[:size]
        seconds = timed(lambda pairs=pairs: lkb.open(context.database).similarities(pairs))
        yield Result(
            "similarity, batch", "python", size, seconds, None, "networkx", peer * size, 20, note
        )
    for size in (10_000, 100_000):
        file = context.scratch / f"{size}.tsv"
        file.write_text("word1\tword2\n" + "".join(f"{a}\t{b}\n" for a, b in every[:size]), "utf-8")
        usage = python_process(["-m", "lkb", "similarity", "--pairs", file, "--format", "csv"])
        yield Result("similarity, batch", "cli", size, *usage, "networkx", peer * size, 20, note)


def _one_at_a_time(context: Context, words: list[str]) -> Iterator[Result]:
    sample = random.Random(1).sample(words, 100)
    queries: dict[str, Callable[[lkb.KnowledgeBase, str], object]] = {
        "senses": lambda kb, word: kb.senses(word),
        "chains": lambda kb, word: kb.hypernym_chains(word),
        "is-a": lambda kb, word: kb.is_a(word, "animal"),
        "wu-palmer": lambda kb, word: kb.similarity(word, "cão", "wu-palmer"),
        "similarity": lambda kb, word: kb.similarity(word, "carro"),
        "nearest": lambda kb, word: kb.nearest(word),
    }
    for name, query in queries.items():
        kb = lkb.open(context.database)
        query(kb, "casa")
        hub = timed(lambda kb=kb, query=query: query(kb, "pessoa"))
        yield Result(f"{name} of pessoa", "python", 1, hub)
        for state in ("new words", "asked before"):
            seconds = timed(lambda kb=kb, query=query: [query(kb, word) for word in sample])
            yield Result(f"{name}, {state}", "python", len(sample), seconds)


def run(context: Context) -> Iterator[Result]:
    words = lkb.open(context.database).words()[:_COMMON_WORDS]
    yield from _similarity(context, words)
    yield from _one_at_a_time(context, words)
    for command in (
        "senses pessoa",
        "related pessoa --sense 1",
        "is-a caniche animal",
        "similarity carro ônibus",
        "nearest pessoa",
    ):
        yield Result(command, "cli", 1, *python_process(["-m", "lkb", *command.split()], 2))
