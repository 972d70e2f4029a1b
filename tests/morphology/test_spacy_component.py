import multiprocessing
from importlib.util import find_spec

import pytest

from lkb.errors import DatabaseError, InputError
from tests.support import require


@pytest.fixture(scope="module")
def spacy():
    require(find_spec("spacy"), "spaCy")
    import spacy

    return spacy


@pytest.fixture
def nlp(spacy, tiny_db):
    nlp = spacy.blank("pt")
    nlp.add_pipe("lkb", config={"db": str(tiny_db)})
    return nlp


def tagged(nlp, word, lemma, pos):
    from spacy.tokens import Doc

    return nlp(Doc(nlp.vocab, words=[word], lemmas=[lemma], pos=[pos]))[0]


def test_tokens_have_their_relations_without_a_tagger(nlp, tiny_kb):
    car, comma = nlp("Carros,")
    assert car._.lkb_lemma == "carro"
    assert "automóvel" in car._.synonyms
    assert car._.synonyms == tiny_kb.synonyms("carro")[:10]
    assert car._.related("hypernym") == tiny_kb.related("carro", "hypernym", limit=10)
    assert (comma._.lkb_lemma, comma._.synonyms) == ("", [])


def test_the_lemma_and_the_tag_decide(nlp):
    assert "automóvel" in tagged(nlp, "bólides", "carro", "NOUN")._.synonyms
    assert tagged(nlp, "carro", "carro", "VERB")._.synonyms == []
    assert tagged(nlp, "carro", "carro", "DET")._.synonyms == []


def test_a_made_up_lemma_gives_way_to_the_token(nlp):
    assert tagged(nlp, "carros", "carrx", "NOUN")._.lkb_lemma == "carro"


def test_settings_survive_saving_and_loading(spacy, tiny_db, tmp_path):
    nlp = spacy.blank("pt")
    nlp.add_pipe("lkb", config={"db": str(tiny_db), "limit": 1})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)("carro")[0]._.synonyms == ["automóvel"]


def test_several_processes_give_the_same_answers(nlp, monkeypatch):
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context("spawn"))
    expected = nlp("carros")[0]._.synonyms
    docs = nlp.pipe(["carros"] * 4, n_process=2, batch_size=1)
    assert [doc[0]._.synonyms for doc in docs] == [expected] * 4


def test_a_missing_database_or_a_wrong_graph_fails_at_once(spacy, tiny_db, tmp_path):
    with pytest.raises(DatabaseError, match="lkb build"):
        spacy.blank("pt").add_pipe("lkb", config={"db": str(tmp_path / "none.db")})
    with pytest.raises(InputError, match="redun9"):
        spacy.blank("pt").add_pipe("lkb", config={"db": str(tiny_db), "graph": "redun9"})


def test_a_doc_from_another_pipeline_says_what_is_missing(spacy, nlp):
    with pytest.raises(InputError, match="add_pipe"):
        _ = spacy.blank("pt")("carro")[0]._.synonyms


def test_a_matcher_can_use_the_attributes(nlp):
    from spacy.matcher import Matcher

    matcher = Matcher(nlp.vocab)
    matcher.add("lemma", [[{"_": {"lkb_lemma": "carro"}}]])
    matcher.add("listed", [[{"_": {"lkb_lemma": {"IN": ["carro"]}}}]])
    matcher.add("synonym", [[{"_": {"synonyms": {"INTERSECTS": ["automóvel"]}}}]])
    assert [start for _, start, _ in matcher(nlp("Xyz, os carros!"))] == [3, 3, 3]


@pytest.mark.filterwarnings("error")
def test_joined_and_cut_docs_keep_the_attributes(nlp):
    from spacy.tokens import Doc

    docs = [nlp("Vi carros."), nlp("Outros carros.")]
    expected = docs[0][1]._.synonyms
    assert expected
    assert Doc.from_docs(docs)[4]._.synonyms == expected
    assert docs[0][1:].as_doc()[0]._.synonyms == expected
    assert docs[0][1:].as_doc(copy_user_data=True)[0]._.synonyms == expected
