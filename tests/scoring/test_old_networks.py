import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import lkb
import sts


def test_nothing_keeps_the_network_from_before_an_edit(own_db):
    kb, pair = lkb.open(own_db), ("O carro é rápido.", "O automóvel é veloz.")
    scorers = [sts.load(name, kb) for name in ("cosine+", "fast", "accurate")]
    index = sts.Index(list(pair), kb=kb, rerank=None)

    def use_everything():
        for scorer in scorers:
            scorer.explain(*pair)
        sts.substitute(*pair, kb=kb), sts.relation_counts(*pair, kb=kb), index.search("carro")
        kb.senses("banco"), kb.nearest("carro"), kb.path("cão", "gato")

    use_everything()
    before = weakref.ref(kb.snapshot())
    kb.add("bólide", "synonym", "carro")
    use_everything()
    gc.collect()
    assert before() is None


def test_old_networks_do_not_pile_up_between_garbage_collections(own_db):
    kb = lkb.open(own_db)
    scorer, index = sts.load("fast", kb), sts.Index(["um carro"], kb=kb, rerank=None)
    held = []
    gc.disable()
    try:
        for number in range(5):
            kb.add(f"modelo {number}", "synonym", "carro")
            scorer.score("um carro", "um automóvel"), index.search("automóvel")
            held.append(weakref.ref(kb.adjacency()))
        assert [ref() for ref in held[:-2]] == [None] * 3
    finally:
        gc.enable()


def test_threads_that_meet_an_edit_together_read_the_network_once(own_db):
    kb = lkb.open(own_db)
    scorer, start = sts.load("fast", kb), Barrier(4)
    kb.add("bólide", "synonym", "carro")
    kb.snapshot()
    with ThreadPoolExecutor(4) as pool:
        aligners = list(pool.map(lambda _: (start.wait(), scorer.aligner())[1], range(4)))
    assert len(set(aligners)) == 1
