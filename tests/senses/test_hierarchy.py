import math
from itertools import pairwise

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import lkb
from lkb.senses import inventory


def test_a_caniche_is_an_animal_and_no_gun_part(either_kb):
    assert either_kb.is_a("caniche", "cão") and either_kb.is_a("caniches", "animais")
    assert not either_kb.is_a("caniche", "peça")
    assert not either_kb.is_a("animal", "caniche")


def test_the_evidence_is_an_unbroken_chain_with_sources(either_kb):
    steps = either_kb.is_a("caniche", "animal")
    assert (steps[0].a, steps[0].b, steps[-1].b) == ("caniche", "cão", "animal")
    assert all(step.sources and step.relation == "hypernym" for step in steps)
    assert all(x.b == y.a and x.confidence >= y.confidence for x, y in pairwise(steps))


def test_is_a_keeps_to_a_sense(tiny_kb):
    assert tiny_kb.is_a("cão", "peça") and tiny_kb.is_a("cão", "peça", sense="peça")
    assert not tiny_kb.is_a("cão", "animal", sense="peça")


def test_a_synonym_is_reached_in_one_step(tiny_kb):
    [step] = tiny_kb.is_a("cão", "cachorro")
    assert step[:5] == ("cão", "synonym", "cachorro", "00000500-n", "00000500-n")


def test_a_chain_for_each_sense_passes_over_concepts_with_no_word(tiny_kb):
    animal, part = tiny_kb.hypernym_chains("cão")
    assert animal.words[:3] == ("cão", "mamífero", "animal")
    assert animal.offsets[:3] == ("00000500-n", "00000300-n", "00000200-n")
    assert (part.sense, part.words) == (2, ("cão", "peça"))


def test_the_lowest_common_hypernym(tiny_kb, either_kb):
    common = tiny_kb.common_hypernym("caniche", "gato")
    assert common.word == "mamífero"
    assert (common.chain_a, common.chain_b) == (
        ("caniche", "cão", "mamífero"),
        ("gato", "mamífero"),
    )
    assert either_kb.common_hypernym("caniche", "cão").word == "cão"
    assert either_kb.common_hypernym("banco", "cadeira").word == "assento"
    assert either_kb.common_hypernym("manga", "fruta", sense_a=1) is None


def test_the_classic_measures(tiny_kb):
    # caniche, cão, carnivore, gato: 3 steps, and carnivore is the 4th concept from the top.
    def measured(measure):
        return tiny_kb.similarity("caniche", "gato", measure)

    assert measured("path") == 1 / 4
    assert measured("wu-palmer") == pytest.approx(8 / 11, abs=1e-4)
    assert measured("leacock-chodorow") == pytest.approx(-math.log(4 / 38), abs=1e-4)
    assert tiny_kb.similarity("cão", "cachorro", "path") == 1
    assert tiny_kb.similarity("cão", "gato", "path", sense_a="peça") == 1 / 8
    assert tiny_kb.similarity("cão", "comprar", "wu-palmer") == 0


def test_a_stray_hypernym_is_not_inherited(kb_of):
    kb = kb_of([("caniche", "cão", 2), ("cão", "peça", 1), ("cão", "animal", 3)])
    assert kb.is_a("caniche", "animal") and not kb.is_a("caniche", "peça")


WORDS = st.sampled_from(["pedra", "rocha", "seixo", "calhau", "laje", "penedo"])


@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(st.tuples(WORDS, WORDS, st.integers(1, 4)), min_size=4, max_size=15))
def test_chains_end_and_agree_with_is_a_whatever_the_cycles(kb_of, relations):
    kb = kb_of([("mármore", "pedra", 2), *relations])
    for word in kb.words():
        for chain in kb.hypernym_chains(word):
            assert len(set(chain.words)) == len(chain.words)
            assert all(kb.is_a(word, above, sense=chain.sense) for above in chain.words[1:])


@pytest.fixture(scope="module")
def real_triples_kb(shared_data, tmp_path_factory):
    path = tmp_path_factory.mktemp("pt-lkb") / "lkb.db"
    lkb.build(path, sources_dir=shared_data / "sources", offline=True, only=["pt-lkb"])
    return lkb.open(path)


@pytest.mark.parametrize("network", ["real_kb", "real_triples_kb"])
def test_real_chains_do_not_drift(request, network):
    kb = request.getfixturevalue(network)
    assert all(kb.is_a("caniche", kind) for kind in ("cão", "mamífero", "animal"))
    assert not any(kb.is_a("caniche", kind) for kind in ("peça", "pessoa", "espingarda", "peixe"))
    assert kb.is_a("carvalho", "planta") and not kb.is_a("carvalho", "peça")
    assert kb.common_hypernym("cão", "cavalo").word in ("mamífero", "animal")


def test_answers_do_not_depend_on_what_is_cached(triples_kb, monkeypatch):
    expected = triples_kb.common_hypernym("caniche", "gato")
    monkeypatch.setattr(inventory, "CACHED_WORDS", 1)
    assert lkb.open(triples_kb.path_on_disk).common_hypernym("caniche", "gato") == expected
