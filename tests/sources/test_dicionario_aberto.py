import pytest

from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.relations import BY_CODE
from lkb.sources.definitions import Extractor
from lkb.sources.old_spelling import OldSpelling
from tests.sources.samples import DICTIONARY, labels, parsed_source, put, triples

HEADWORDS = {
    **dict.fromkeys(
        ("anel", "círculo", "barco", "planta", "animal", "navio", "pressa", "parte"), NOUN
    ),
    **dict.fromkeys(("lavar", "comer", "cortar", "dar"), VERB),
    **dict.fromkeys(("doce", "útil"), ADJECTIVE),
    "alto": NOUN | ADJECTIVE,
}


@pytest.mark.parametrize(
    ("definition", "pos", "expected"),
    [
        ("Anel, círculo.", NOUN, "synonym anel, synonym círculo"),
        ("Anel.", VERB, ""),
        ("Pequeno barco de pesca.", NOUN, "hypernym barco"),
        ("Planta, o mesmo que _urze_.", NOUN, "synonym urze, hypernym planta"),
        ("Alto navio de guerra.", NOUN, ""),
        ("Gênero de plantas (do Brasil).", NOUN, "hypernym planta"),
        ("Grupo de animaes.", NOUN, "has-member animal"),
        ("Parte anterior do navio.", NOUN, "part-of navio"),
        ("Acto ou effeito de lavar.", NOUN, "caused-by lavar"),
        ("Acto de lavar.", NOUN, "nominalisation-of lavar"),
        ("Acto de dar corda.", NOUN, ""),
        ("Qualidade daquillo que é doce.", NOUN, "quality-of doce"),
        ("Instrumento, para cortar pão.", NOUN, "has-purpose cortar"),
        ("Relativo aos navios.", ADJECTIVE, "refers-to navio"),
        ("Que não é útil.", ADJECTIVE, "antonym útil"),
        ("Que não é útil ao homem.", ADJECTIVE, ""),
        ("De modo _doce_; sem pressa.", ADVERB, "manner-of doce, manner-without pressa"),
        ("Comer depressamente.", VERB, "hypernym comer"),
    ],
)
def test_patterns(definition, pos, expected):
    found = Extractor(HEADWORDS).relations(definition, pos)
    assert ", ".join(f"{BY_CODE[code].name} {word}" for code, word, _ in found) == expected


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    folder = put(tmp_path_factory.mktemp("sources"), "dicionario-aberto/A.xml", DICTIONARY)
    return parsed_source("dicionario-aberto", folder)


def test_a_local_sense_of_an_everyday_word_gives_no_relation(parsed):
    assert triples(parsed) == {
        ("cão", "hypernym", "animal"),
        ("zorrango", "synonym", "cão"),
        ("botica", "synonym", "pharmácia"),
        ("pharmácia", "synonym", "botica"),
        ("queixar-se", "synonym", "gemer"),
    }


def test_definitions_are_in_todays_spelling_without_examples_or_etymologies(parsed):
    def definitions(word):
        return [found.text for found in parsed.definitions if parsed.words[found.word] == word]

    assert definitions("cão") == ["Animal, que ladra", "(Bras. do N) O mesmo que diabo"]
    assert definitions("botica") == ["Loja, em que se vendem remédios; farmácia"]
    assert definitions("zorrango") == ["(Ant.) O mesmo que cão"]


def test_labels_and_skips(parsed):
    assert labels(parsed) == {("zorrango", "archaic")}
    assert parsed.rows_read == 10
    assert parsed.skipped == {"prefix or suffix": 1, "proper name": 1}


def test_old_forms_that_are_also_foreign_words_are_respelled():
    spelling = OldSpelling()
    assert spelling.text("Typo de pelle commum") == "Tipo de pele comum"
    assert [*map(spelling.headword, ["mappa", "peixe-gallo", "hobby"])] == [
        "mapa",
        "peixe-galo",
        "hobby",
    ]
