import gc
import math
import random
import weakref
from itertools import pairwise

import networkx as nx
import pytest

import lkb


def oracle(graph, a, b):
    try:
        return nx.shortest_path_length(graph, a, b)
    except nx.NetworkXNoPath:
        return math.inf


def check_against_networkx(kb, name, count, **filters):
    graph = kb.to_networkx(name, **filters)
    choose, nodes = random.Random(7), sorted(graph)
    pairs = [choose.choices(nodes, k=2) for _ in range(count)]
    expected = [oracle(graph, a, b) for a, b in pairs]
    assert len(set(expected)) > 2
    assert kb.distances(pairs, name, **filters).tolist() == expected
    within_two = [steps if steps <= 2 else math.inf for steps in expected]
    assert kb.distances(pairs, name, max=2, **filters).tolist() == within_two
    for (a, b), steps in list(zip(pairs, expected, strict=True))[:300]:
        path = kb.path(a, b, name, **filters)
        assert kb.distance(a, b, name, **filters) == (None if path is None else len(path))
        assert (math.inf if path is None else len(path)) == steps
        if path:
            assert (path[0].a, path[-1].b) == (a, b)
            assert all(first.b == second.a for first, second in pairwise(path))
            assert all(graph.has_edge(step.a, step.b) for step in path)


@pytest.mark.parametrize(
    ("graph", "filters"),
    [
        ("all", {}),
        ("redun2", {}),
        ("papel", {}),
        ("all", {"relation": "hypernym"}),
        ("redun2", {"relation": ["synonymy", "part-of"]}),
        ("redun2", {"pos": "noun"}),
    ],
)
def test_distances_and_paths_equal_networkx(tiny_kb, graph, filters):
    check_against_networkx(tiny_kb, graph, 5000, **filters)


@pytest.mark.parametrize("graph", ["all", "redun3", "papel"])
@pytest.mark.parametrize("most", [None, 2])
def test_a_one_off_gives_the_same_answers(tiny_db, tiny_kb, graph, most):
    one_off, choose = lkb.KnowledgeBase(tiny_db, one_off=True), random.Random(3)
    pairs = [choose.choices([*tiny_kb.words(), "Cães", "xyzzy"], k=2) for _ in range(100)]
    expected = tiny_kb.distances(pairs, graph, max=most).tolist()
    assert one_off.distances(pairs, graph, max=most).tolist() == expected
    for a, b in pairs:
        assert one_off.path(a, b, graph, max=most) == tiny_kb.path(a, b, graph, max=most)
        assert one_off.distance(a, b, graph, max=most) == tiny_kb.distance(a, b, graph, max=most)


def test_a_path_takes_the_surest_relation_at_each_step(real_kb):
    graph, choose = real_kb.to_networkx("redun3"), random.Random(5)
    words = sorted(max(nx.connected_components(graph), key=len))
    for a, b in (choose.sample(words, 2) for _ in range(50)):
        path = real_kb.path(a, b, "redun3")
        assert real_kb.path(a, b, "redun3", max=len(path) - 1) is None
        for step in path:
            rivals = real_kb.between(step.a, step.b, graph="redun3")
            assert all(
                step.confidence >= link.confidence for link in rivals if link[:3:2] == step[:3:2]
            )


def test_old_networks_are_freed_as_edits_replace_them(own_db):
    kb, arrays = lkb.open(own_db), []
    gc.disable()
    try:
        for number in range(5):
            kb.add("carro", "synonym", f"bólide {number}")
            kb.distance("cão", "gato")
            arrays.append(weakref.ref(kb.adjacency()))
        assert [array() is None for array in arrays] == [True] * 4 + [False]
    finally:
        gc.enable()


@pytest.mark.parametrize("graph", ["redun3", "redun2"])
def test_real_distances_and_paths_equal_networkx(real_kb, graph):
    check_against_networkx(real_kb, graph, 500)


def test_typed_forms_unknown_words_and_islands(tiny_kb):
    pairs = [("Cães", "gatos"), ("carro", "carros"), ("carro", "iceberg"), ("xyzzy", "xyzzy")]
    assert [tiny_kb.distance(*pair) for pair in pairs] == [2, 0, None, None]
    assert tiny_kb.distances(iter(pairs)).tolist() == [2, 0, math.inf, math.inf]
    assert tiny_kb.distances([]).tolist() == []


def test_each_step_names_its_relation(tiny_kb):
    steps = [step[:3] for step in tiny_kb.path("caniche", "matilha")]
    assert steps == [("caniche", "hypernym", "cão"), ("cão", "member-of", "matilha")]


@pytest.mark.parametrize(
    "pairs",
    [
        ["ab", "cd"],
        [("cão", "gato"), "ab"],
        [{"a": "cão", "b": "gato"}],
        [("cão",)],
        [("a", "b", "c")],
        [None],
    ],
)
def test_malformed_pairs_are_refused(tiny_kb, pairs):
    with pytest.raises(lkb.InputError, match="two words"):
        tiny_kb.distances(pairs)


def test_views_and_stats_agree(tiny_kb):
    for stats in tiny_kb.stats():
        graph, table = tiny_kb.to_networkx(stats.graph), tiny_kb.to_pandas(stats.graph)
        assert (stats.words, stats.relations) == (len(graph), graph.number_of_edges())
        assert (stats.relations, stats.synonymy) == (len(table), sum(table.relation == "synonym"))
    assert set(tiny_kb.to_pandas("all", "hyponym").relation) == {"hyponym"}
    assert tiny_kb.to_pandas("tep", "part-of").empty
