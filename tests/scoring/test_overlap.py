import math
import random

import networkx as nx
import pytest

import lkb
import sts
from lkb.text.tokens import plain_stem, words
from sts.alignment.stems import network_ids
from sts.models.overlap.measures import plus_measures
from sts.models.overlap.substitution import Substituter


@pytest.mark.parametrize(
    ("a", "b", "gamma"),
    [
        ("o carro", "o automóvel", 0.75),
        ("os carros", "os Automóveis!", 0.75),
        ("o gato", "o cavalo", 0.05),
        ("o carro", "o iceberg", 0),
        ("o carro", "o vagão", 0.05),  # Synonyms with two votes, but both are a veículo.
    ],
)
def test_the_papers_weights(tiny_kb, a, b, gamma):
    assert sts.jaccard_plus(a, b, kb=tiny_kb) == pytest.approx((1 + gamma) / 3)
    assert sts.cosine_plus(a, b, kb=tiny_kb) == pytest.approx((1 + gamma) / 2)


def test_the_graph_is_chosen(tiny_kb):
    assert sts.cosine_plus("carro", "vagão", kb=tiny_kb, graph="redun2") == 0.75
    with pytest.raises(lkb.InputError, match="redun3"):
        sts.cosine_plus("?", "!", kb=tiny_kb, graph="nope")


def by_the_book(a, b, kb, graph):
    ids = [{}, {}]
    for side, text in zip(ids, (a, b), strict=True):
        for word in words(text):
            side.setdefault(plain_stem(word), set()).update(
                network_ids(kb.snapshot().vocabulary, word)
            )
    shared = ids[0].keys() & ids[1].keys()
    rest = [[found for stem, found in side.items() if stem not in shared] for side in ids]

    def weight(own, others):
        near = nx.multi_source_dijkstra_path_length(graph, own, cutoff=2) if own else {}
        steps = min((near.get(node, 3) for other in others for node in other), default=3)
        return (0.75, 0.75, 0.05, 0)[steps]

    top = len(shared) + min(sum(weight(own, rest[1 - s]) for own in rest[s]) for s in (0, 1))
    sizes = [len(side) for side in ids]
    return top / max(sum(sizes) - len(shared), 1), top / math.sqrt(max(math.prod(sizes), 1))


@pytest.mark.parametrize("name", ["all", "redun3"])
def test_batches_agree_with_networkx(tiny_kb, name, monkeypatch):
    monkeypatch.setattr("sts.models.overlap.encoding.MAX_PAIRS", 64)
    adjacency, generator = tiny_kb.adjacency(name), random.Random(0)
    graph = nx.empty_graph(len(tiny_kb.words()))
    graph.add_edges_from(
        zip(adjacency.row_words().tolist(), adjacency.targets.tolist(), strict=True)
    )
    pool = [*tiny_kb.words(), "casas", "END", "não", "o", "…", "3,5", "(cão/gato)"]
    texts = [" ".join(generator.choices(pool, k=generator.randint(1, 14))) for _ in range(400)]
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    found = plus_measures(pairs, tiny_kb, name)
    for pair, measures in zip(pairs, found, strict=True):
        assert measures == pytest.approx(by_the_book(*pair, tiny_kb, graph)), pair
    assert (plus_measures([(b, a) for a, b in pairs], tiny_kb, name) == found).all()


def test_no_pairs_and_no_words(tiny_kb):
    assert plus_measures([], tiny_kb, ["all", "tep"]).shape == (0, 2, 2)
    assert sts.jaccard_plus("?", "!", kb=tiny_kb) == 0


def test_an_added_synonym_counts_at_once(own_db):
    kb = lkb.open(own_db)
    assert sts.cosine_plus("carro", "popó", kb=kb) == 0
    kb.add("carro", "synonym", "popó")
    assert sts.cosine_plus("carro", "popó", kb=kb) == 0.75
    assert sts.substitute("o carro", "o popó", kb=kb) == ("o carro", "o carro")


def test_relation_counts(tiny_kb):
    a, b = "O cão comprou carros e viu o núcleo", "O animal vendeu automóveis, viaturas e um átomo"
    expected = {"synonymy": 2, "hypernymy": 1, "antonymy": 1, "other": 1}
    assert sts.relation_counts(a, b, tiny_kb) == expected
    assert sts.relation_counts(b, a, tiny_kb) == expected


def test_substitution_keeps_the_first_synonym_and_the_general_word(tiny_kb):
    a, b = "O cão viu um carro, e a pessoa.", "Automóvel: o animal viu a mulher!"
    result = sts.substitute(a, b, kb=tiny_kb)
    assert result == ("O animal viu um carro, e a pessoa.", "Carro: o animal viu a pessoa!")
    assert [change.relation for change in result.replacements] == [
        "hypernym",
        "synonym",
        "hypernym",
    ]
    only_synonyms = sts.substitute(a, b, kb=tiny_kb, hypernyms=False)
    assert only_synonyms == (a, "Carro: o animal viu a mulher!")


def test_substitution_leaves_antonyms_and_shared_words(tiny_kb):
    a, b = "O carro é bom", "O carro e o automóvel são maus"
    assert sts.substitute(a, b, kb=tiny_kb) == (a, b)


def test_substitution_is_one_to_one_and_surest_first(tiny_kb):
    _, b, _ = Substituter(tiny_kb).on_words(["carro"], ["vagão", "automóvel", "viatura"])
    assert b == ["vagão", "carro", "viatura"]


def test_cosine_plus_on_assin(real_kb, shared_data):
    for variety, least in (("ptpt", 0.72), ("ptbr", 0.67)):
        file = shared_data / "assin" / f"assin-{variety}-dev.xml"
        assert sts.evaluate(file, "cosine+", kb=real_kb, resamples=0).pearson > least
