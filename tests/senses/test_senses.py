import json
import sqlite3
from contextlib import closing

import pytest

import lkb


def test_the_seat_and_the_bank_stay_apart(tiny_kb):
    hypernyms = [sense.hypernyms[0] for sense in tiny_kb.senses("banco")]
    assert sorted(hypernyms) == ["assento", "instituição"]


def test_the_sources_synonyms_and_synsets_make_one_sense(tiny_kb):
    car = tiny_kb.senses("carro")[0]
    assert car.members[:3] == ("carro", "automóvel", "viatura")
    assert car.offsets[0] == "00001400-n" and car.definition_language == "en"
    assert {"tep", "own-pt"} <= set(car.sources)


def test_senses_are_numbered_plain_records(tiny_kb):
    senses = tiny_kb.senses("Bancos")
    assert [(sense.number, sense.lemma) for sense in senses] == [(1, "banco"), (2, "banco")]
    assert json.loads(json.dumps(senses[0]._asdict()))["pos"] == "noun"


@pytest.mark.parametrize("word", ["xyzzy", "", "  "])
def test_an_unknown_word_has_nothing(tiny_kb, word):
    assert tiny_kb.senses(word) == tiny_kb.hypernym_chains(word) == []
    assert tiny_kb.related(word, sense=1) == tiny_kb.is_a(word, "animal") == []
    assert tiny_kb.common_hypernym(word, "cão") is None


def test_pos_filters(tiny_kb):
    assert tiny_kb.senses("banco", "verb") == []
    assert {sense.pos for sense in tiny_kb.senses("comprar", "verb")} == {"verb"}


def test_members_are_spelt_in_the_variety(tiny_kb):
    def members(variety):
        return {
            word for sense in tiny_kb.senses("barato", variety=variety) for word in sense.members
        }

    assert "económico" in members("pt-PT") - members("pt-BR")
    assert "econômico" in members("pt-BR") - members("pt-PT")


def with_definitions(path, word, texts):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM definition")
        # As in a database of format 0002, whose senses are induced when it is opened.
        for table in ("sense", "sound", "doubtful"):
            connection.execute(f"DROP TABLE {table}")
        connection.execute("UPDATE alembic_version SET version_num = '0002'")
        connection.executemany(
            "INSERT INTO definition (word, source, pos, text) "
            "SELECT word.id, source.id, 1, ? FROM word, source WHERE word = ? AND name = 'papel'",
            [(text, word) for text in texts],
        )
    return {sense.hypernyms[0]: sense for sense in lkb.open(path).senses(word)}


def test_a_portuguese_definition_goes_to_the_sense_that_it_describes(own_db):
    seat, other = "Assento comprido, de madeira", "Porção de areia no fundo de um rio"
    senses = with_definitions(own_db, "banco", [other, seat])
    assert senses["assento"][5:7] == (seat, "papel")
    gloss = "an institution that keeps and lends money"
    assert senses["instituição"][5:7] == (gloss, "wordnet-3.0")


def test_a_definition_of_a_phrase_is_not_used(own_db):
    senses = with_definitions(own_db, "banco", ["Banco de jardim, assento público"])
    assert senses["assento"].definition_source == "wordnet-3.0"


@pytest.mark.parametrize("sense", [2, "2", "fruta", "Frutas", "alimento", "polpa", "manga-rosa"])
def test_a_number_or_a_word_chooses_a_sense(tiny_kb, sense):
    assert tiny_kb.hypernyms("manga", sense=sense) == ["fruta"]


def test_an_offset_chooses_a_sense(tiny_kb):
    assert tiny_kb.hypernyms("banco", sense="00001900-n") == ["assento"]


def test_other_relations_follow_their_sense(tiny_kb):
    animal = {related.word for related in tiny_kb.related("cão", sense="animal")}
    part = {related.word for related in tiny_kb.related("cão", sense="peça")}
    assert {"cachorro", "caniche", "mamífero", "matilha"} <= animal - part
    assert "peça" in part - animal


def test_a_sense_only_filters_what_related_gives(either_kb):
    whole = either_kb.related("cão")
    kept = either_kb.related("cão", sense=1)
    assert kept and kept == [related for related in whole if related in kept]
    assert either_kb.related("cão", sense=1, limit=1) == kept[:1]


@pytest.mark.parametrize("sense", [0, 9, -1, 1.5, "99999999-n", "alegria", ""])
def test_a_sense_that_the_word_lacks_is_refused(tiny_kb, sense):
    with pytest.raises(lkb.InputError, match="has no sense"):
        tiny_kb.related("banco", sense=sense)


def test_real_banco(real_kb):
    bank, seat = real_kb.senses("banco")[:2]
    assert "dinheiro" in bank.definition and seat.definition.startswith("assento")
    assert bank.offsets[0] == "08420278-n"
    assert "assento" not in real_kb.synonyms("banco", sense=1)
    assert {"caixa", "cofre"}.isdisjoint(r.word for r in real_kb.related("banco", sense=2))
