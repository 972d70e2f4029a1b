import gc
import weakref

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
