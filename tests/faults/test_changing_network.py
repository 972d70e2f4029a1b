"""A rebuild may land between any two reads of one query, and it renumbers words and senses."""

import shutil
from itertools import count

import pytest

import lkb
import sts
from lkb import knowledge_base
from lkb.exports import export
from lkb.graph.snapshot import Snapshot
from tests.support import TINY_SOURCES

TEXT, OTHER = "O dono do carro ficou zangado.", "O dono do bólide ficou fulo."
READS = range(8)


def _rules(kb):
    out = kb.path_on_disk.with_name("rules.txt")
    export(kb, "solr", out, vocabulary=[TEXT, "Fui ao banco levantar dinheiro."], terms=False)
    return out.read_text(encoding="utf-8")


QUERIES = {
    "related": lambda kb: kb.related("banco", context="Sentei no banco do jardim."),
    "senses": lambda kb: kb.senses("banco", context="Sentei no banco do jardim."),
    "substitutes": lambda kb: kb.substitutes(TEXT, "carro"),
    "rules": _rules,
    "score": lambda kb: sts.load("fast", kb).score(TEXT, OTHER),
    "search": lambda kb: sts.Index([OTHER, "Um cão."], kb=kb, rerank=None).search(TEXT),
}


@pytest.fixture(scope="module")
def smaller_db(tmp_path_factory):
    path = tmp_path_factory.mktemp("smaller") / "lkb.db"
    lkb.build(path, sources_dir=TINY_SOURCES, offline=True, without=["core", "papel", "own-pt"])
    return path


@pytest.fixture
def rebuilt_after(own_db, monkeypatch):
    """Gives a function that opens `first`, for which `second` is built after so many reads."""
    lkb.open(own_db).add("bólide", "synonym", "carro")
    monkeypatch.setattr(knowledge_base, "SECONDS_BETWEEN_CHECKS", 0)
    is_current = Snapshot.is_current

    def build(database):
        shutil.copy(database, own_db.with_name("next.db")).replace(own_db)

    def opened(reads, first, second):
        done = count()

        def check(snapshot):
            if next(done) == reads:
                build(second)
            return is_current(snapshot)

        build(first)
        monkeypatch.setattr(Snapshot, "is_current", check)
        return lkb.open(own_db)

    return opened


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_answers_from_one_network(name, rebuilt_after, tiny_db, smaller_db):
    ask, both = QUERIES[name], (tiny_db, smaller_db)
    whole = [ask(rebuilt_after(-1, database, None)) for database in both]
    assert whole[0] != whole[1]
    for first, second in (both, both[::-1]):
        for reads in READS:
            assert ask(rebuilt_after(reads, first, second)) in whole, (first, reads)


def test_a_frozen_network_follows_no_edit(own_db):
    kb = lkb.open(own_db, "pt-PT")
    frozen = kb.frozen()
    kb.add("bólide", "synonym", "carro")
    assert (frozen.synonyms("bólide"), kb.synonyms("bólide")) == ([], ["carro"])
    assert frozen.variety == "pt-PT" and len(frozen.words()) == len(kb.words()) - 1
