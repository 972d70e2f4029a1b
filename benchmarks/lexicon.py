"""Building, look-ups, distances and edits, beside networkx, NLTK and wn."""

import random
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise, starmap

import networkx as nx

import lkb
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.wordnets import nltk_wordnet, wn_wordnet

LOAD_WITH_NETWORKX = """
import sys, networkx
graph = networkx.Graph()
for line in open(sys.argv[1], encoding="utf-8"):
    triple, count = line.rsplit("\\t", 1)
    if len(parts := triple.split(" ")) == 3:
        graph.add_edge(parts[0], parts[2], relation=parts[1], votes=int(count))
"""
WORDS = 3000


def _whole_processes(context: Context) -> Iterator[Result]:
    sources = context.data / "sources"
    load = python_process(["-c", LOAD_WITH_NETWORKX, *sources.glob("pt-lkb/triplos*")], 2)
    peer = {"peer": "networkx loads PT-LKB", "peer_seconds": load.seconds}
    build = ["-m", "lkb", "build", "--offline", "--sources-dir", sources, "--db"]
    alone = python_process([*build, context.scratch / "one.db", "--only", "pt-lkb"])
    yield Result("build PT-LKB alone", "cli", 1, *alone, **peer)
    full = python_process([*build, context.scratch / "all.db"])
    yield Result("build every source", "cli", 1, *full, **peer, target=1 / 8)
    for command, target in {
        "related carros": 20,
        "related pessoa --format json": None,
        "related carrro": None,
        "lemmas fomos": None,
        "distance cão gato": None,
        "path caniche democracia": None,
        "stats": None,
    }.items():
        usage = python_process(["-m", "lkb", *command.split()], 3)
        yield Result(f"lkb {command}", "cli", 1, *usage, **peer, target=target)


def _synonyms(context: Context) -> Iterator[Result]:
    reader, wordnet, kb = nltk_wordnet(context), wn_wordnet(context), lkb.open()
    askers = {
        "lkb": kb.synonyms,
        "NLTK": lambda word: reader.synonyms(word, lang="por"),
        "wn": lambda word: [synset.lemmas() for synset in wordnet.synsets(word)],
    }
    lemmas, choose = set(reader.all_lemma_names(lang="por")), random.Random(1)
    common = choose.sample([word for word in kb.words()[:20_000] if word in lemmas], WORDS)
    words = choose.sample(sorted(lemmas - set(common)), WORDS)
    for ask in askers.values():
        assert ask("carro")
    for work, sample in {
        "synonyms of a common word, first time": common,
        "synonyms of any other lemma, first time": words,
        "synonyms, again": common,
    }.items():
        times = {name: timed(partial(list, map(ask, sample))) for name, ask in askers.items()}
        for peer in ("NLTK", "wn"):
            yield Result(work, "python", WORDS, times["lkb"], None, peer, times[peer], 2)
    kb = lkb.open()
    yield Result(
        "related, first time", "python", WORDS, timed(lambda: list(map(kb.related, words)))
    )
    yield Result("related pessoa, first time", "python", 1, timed(lambda: kb.related("pessoa")))


def _distances(context: Context, name: str) -> Iterator[Result]:
    kb, choose = lkb.open(), random.Random(2)
    graph = nx.Graph(link[:3:2] for link in kb.links(name))
    nodes = sorted(graph)
    # Copies, so that neither side finds the words by identity or with their hashes cached.
    pairs = [[word.encode().decode() for word in choose.sample(nodes, 2)] for _ in range(200_000)]
    few = pairs[-3000:]

    mainland = max(nx.connected_components(graph), key=len)
    islands = [word for word in nodes if word not in mainland]
    apart = [(a, choose.choice(islands)) for a, _ in few if a in mainland]

    def length(a: str, b: str) -> None:
        with suppress(nx.NetworkXNoPath):
            nx.shortest_path_length(graph, a, b)

    def path(a: str, b: str) -> None:
        with suppress(nx.NetworkXNoPath):
            [graph.edges[step] for step in pairwise(nx.shortest_path(graph, a, b))]

    each = timed(lambda: list(starmap(length, few))) / len(few)
    (
        kb.distances([("cão", "gato")], name),
        kb.distance("cão", "gato", name),
        kb.path("cão", "gato", name),
    )
    for work, ask, peer, asked, target in (
        ("one distance", kb.distance, length, few, 10),
        ("one distance from pessoa", kb.distance, length, [("pessoa", b) for _, b in few], None),
        ("one distance with no path", kb.distance, length, apart, None),
        ("path", kb.path, path, pairs[-6000:-3000], 2),
    ):
        ours = timed(lambda ask=ask, asked=asked: [ask(a, b, name) for a, b in asked])
        theirs = timed(lambda peer=peer, asked=asked: [peer(a, b) for a, b in asked])
        yield Result(
            f"{work}, {name}", "python", len(asked), ours, None, "networkx", theirs, target
        )
    for size in (20_000, 200_000):
        batch = pairs[:size]
        ours = timed(lambda batch=batch: kb.distances(batch, name))
        yield Result(f"distances, {name}", "python", size, ours, None, "networkx", each * size, 40)
    for size in (20_000, 200_000) if name == "all" else ():
        file = context.scratch / "pairs.tsv"
        file.write_text("a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in pairs[:size]), "utf-8")
        usage = python_process(["-m", "lkb", "distance", "--pairs", file, "--format", "tsv"])
        yield Result("distance --pairs", "cli", size, *usage, "networkx", each * size)


def _edits(context: Context) -> Iterator[Result]:
    kb = lkb.open(shutil.copyfile(context.database, context.scratch / "added.db"))
    seconds = timed(lambda: [kb.add(f"produto{n}", "synonym", f"item{n}") for n in range(2000)])
    yield Result("kb.add, one at a time", "python", 2000, seconds)
    plain = python_process(["-m", "lkb", "related", "carros"], 2)
    for size in (2_000, 50_000):
        database = shutil.copyfile(context.database, context.scratch / f"edited{size}.db")
        glossary = context.scratch / "glossary.tsv"
        rows = (
            f"produto{n}\tsynonym\t{word}\n" for n, word in enumerate(lkb.open().words()[:size])
        )
        glossary.write_text("".join(rows), "utf-8")
        command = ["-m", "lkb", "--db", database]
        yield Result(
            "import a glossary", "cli", size, *python_process([*command, "import", glossary])
        )
        usage = python_process([*command, "related", "carros"])
        yield Result(
            "lkb related carros, with edits", "cli", size, *usage, "no edits", plain.seconds, 0.5
        )


def run(context: Context) -> Iterator[Result]:
    yield from _whole_processes(context)
    yield from _synonyms(context)
    yield from _distances(context, "redun3")
    yield from _distances(context, "all")
    yield from _edits(context)
