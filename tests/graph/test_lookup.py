import multiprocessing
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lkb
from lkb.morphology.lists import obscene_words
from lkb.relations import BY_CODE, BY_NAME


@pytest.mark.parametrize(
    ("typed", "lemma"),
    [
        ("CARRO", "carro"),
        (" carros ", "carro"),
        (unicodedata.normalize("NFD", "Avião"), "avião"),
        ("aviao", "avião"),
        ("instituição_financeira", "instituição financeira"),
        ("acções", "ação"),
        ("trabalharam", "trabalhar"),
        ("vê-la", "ver"),
        ("pais", "pai"),
        ("avó", "avó"),
    ],
)
def test_words_are_found_as_people_type_them(tiny_kb, typed, lemma):
    assert tiny_kb.related(typed)[0].lemma == lemma


def test_an_ambiguous_form_answers_for_each_lemma(tiny_kb):
    assert {r.lemma for r in tiny_kb.related("fomos", "synonym")} == {"ir", "ser"}


def test_relations_read_as_documented(tiny_kb):
    assert "animal" in tiny_kb.hypernyms("cão")
    assert tiny_kb.hyponyms("cão") == ["caniche"]
    assert [r.word for r in tiny_kb.related("núcleo", "part-of")] == ["átomo"]
    assert [r.word for r in tiny_kb.related("átomo", "TEM_PARTE")] == ["núcleo"]
    assert tiny_kb.related("cão", "HIPERONIMO_DE") == tiny_kb.related("cão", "hipônimos")
    assert {r.relation for r in tiny_kb.related("cão", "hypernymy")} == {"hypernym", "hyponym"}


def test_every_link_is_found_from_both_ends(tiny_kb):
    for link in tiny_kb.links():
        assert link in tiny_kb.between(link.a, link.b)
        inverse = BY_CODE[BY_NAME[link.relation].inverse].name
        back = tiny_kb.between(link.b, link.a, inverse)
        assert [found.votes for found in back if found[:3:2] == (link.b, link.a)] == [link.votes]


def test_word_lists_are_the_words_of_related(tiny_kb):
    for word in tiny_kb.words():
        assert tiny_kb.synonyms(word) == [r.word for r in tiny_kb.related(word, "synonym")]


def test_filters(tiny_kb):
    assert {r.votes >= 3 for r in tiny_kb.related("carro", graph="Redun3")} == {True}
    assert {"tep" in r.sources for r in tiny_kb.related("carro", graph="tep")} == {True}
    assert [r.word for r in tiny_kb.related("frio", pos="verb")] == ["crestar"]
    assert tiny_kb.synonyms("casa", pos="verb") == ["desposar"]


def test_a_limit_gives_the_first_of_all_answers(tiny_kb):
    for word in [*tiny_kb.words(), "fomos"]:
        assert tiny_kb.related(word, limit=2) == tiny_kb.related(word)[:2]


def test_a_variety_chooses_spelling_and_words(tiny_db, real_kb):
    assert "económico" in lkb.open(tiny_db, variety="pt-PT").synonyms("barato")
    assert "econômico" in lkb.open(tiny_db).synonyms("barato", variety="pt_br")
    european, brazilian = (real_kb.hyponyms("veículo", variety=v) for v in ("pt-PT", "pt-BR"))
    assert european.index("autocarro") < european.index("ónibus")
    assert brazilian.index("ônibus") < brazilian.index("autocarro")


def test_changing_a_result_does_not_change_the_next(tiny_kb):
    tiny_kb.synonyms("carro").clear()
    assert tiny_kb.synonyms("carro")[0] == "automóvel"


def test_completions_ignore_accents(tiny_kb):
    assert "avião" in tiny_kb.completions("AVIA")
    assert tiny_kb.completions("%") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"word": None}, "must be text"),
        ({"word": "a" * 501}, "500 characters"),
        ({"word": "\udce3"}, "not valid Unicode"),
        ({"word": "xyzzy", "relation": "cousin"}, "unknown relation 'cousin'"),
        ({"word": "xyzzy", "graph": "redun9"}, "no graph 'redun9'"),
        ({"word": "xyzzy", "pos": "article"}, "unknown part of speech"),
        ({"word": "xyzzy", "variety": "pt-AO"}, "unknown variety"),
        ({"word": "carro", "limit": -1}, "limit must be"),
    ],
)
def test_bad_arguments_are_named(tiny_kb, arguments, message):
    with pytest.raises(lkb.InputError, match=message):
        tiny_kb.related(**arguments)


@given(st.text(max_size=30))
def test_any_text_gives_ranked_results(tiny_kb, text):
    confidences = [r.confidence for r in tiny_kb.related(text)]
    assert confidences == sorted(confidences, reverse=True)


def test_threads_share_one_knowledge_base(tiny_db, tiny_kb):
    def ask(kb, word):
        return kb.related(word), kb.distance(word, "carro")

    kb, words = lkb.open(tiny_db), tiny_kb.words()
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda word: ask(kb, word), words))
    assert found == [ask(tiny_kb, word) for word in words]


def test_it_can_be_pickled(tiny_db):
    copy = pickle.loads(pickle.dumps(lkb.open(tiny_db, "pt-PT")))
    assert "económico" in copy.synonyms("barato")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_it_works_after_a_fork(tiny_db):
    kb, forks = lkb.open(tiny_db), multiprocessing.get_context("fork")
    answers = forks.SimpleQueue()
    child = forks.Process(target=lambda: answers.put(kb.synonyms("avião")))
    child.start()
    child.join(30)
    assert child.exitcode == 0
    assert answers.get() == kb.synonyms("avião") == ["aeronave"]


@pytest.mark.parametrize(
    "triple",
    [
        "realçar synonym sublinhar",
        "tristeza antonym alegria",
        "mover hyponym tremer",
        "núcleo part-of átomo",
        "frio causes crestar",
        "polir purpose-of lixa",
    ],
)
def test_the_papers_examples_are_in_redun3(real_kb, triple):
    a, relation, b = triple.split()
    assert relation in [link.relation for link in real_kb.between(a, b, graph="redun3")]


def test_common_and_right_answers_lead(real_kb):
    assert real_kb.synonyms("carro")[0] == "automóvel"
    assert real_kb.between("núcleo", "átomo")[0].relation == "part-of"
    assert "esperma" not in real_kb.synonyms("leite")


def test_obscene_words_answer_only_for_each_other(real_kb):
    rude = obscene_words()
    asked = {r.word for word in rude for r in real_kb.related(word, "synonym", doubtful=True)}
    fit = set(real_kb.snapshot().vocabulary.suggestible)
    readings = real_kb.snapshot().vocabulary.readings
    polite = [word for word in asked if {entry.word for entry, _ in readings(word, 0)} <= fit]
    offered = {
        w: rude.intersection(real_kb.synonyms(w, graph=g))
        for w in polite
        for g in ("all", "pt-lkb")
    }
    assert len(polite) > 200
    assert {word: found for word, found in offered.items() if found} == {}
    assert not {"caralhinho", "puta-pobre"} & {*real_kb.completions("caralh"), *fit}
