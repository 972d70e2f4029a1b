import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lkb.errors import InputError
from lkb.morphology.clitics import attach
from lkb.morphology.endings import inflections
from lkb.morphology.inflection import noun_gender, paradigm
from lkb.pos import ADJECTIVE, NOUN, VERB
from tests.morphology.conftest import ADJECTIVES, NOUNS, VERBS
from tests.support import run_lkb


def pairs(text):
    return [item.replace("_", " ").split(":") for item in text.split()]


@pytest.mark.parametrize(
    ("lemma", "plural"),
    pairs(
        """casa:casas pão:pães mão:mãos avião:aviões órgão:órgãos papel:papéis nível:níveis
        funil:funis fóssil:fósseis farol:faróis homem:homens mês:meses país:países lápis:lápis
        ônibus:ônibus juiz:juízes nariz:narizes tórax:tórax mal:males gol:gols hacker:hackers
        e-mail:e-mails show:shows férias:férias pôr_do_sol:pores_do_sol guarda-chuva:guarda-chuvas
        segunda-feira:segundas-feiras palavra-chave:palavras-chave ex-ministro:ex-ministros
        fim_de_semana:fins_de_semana conta_corrente:contas_correntes CD:CDs Casa:Casas"""
    ),
)
def test_plurals(tiny_kb, lemma, plural):
    assert tiny_kb.inflect(lemma, "noun", "Number=Plur") == plural


@pytest.mark.parametrize(
    ("lemma", "form"),
    pairs(
        """bonito:bonitas bom:boas inglês:inglesas europeu:europeias alemão:alemãs chorão:choronas
        feliz:felizes melhor:melhores trabalhador:trabalhadoras simples:simples azul:azuis
        luso-brasileiro:luso-brasileiras azul-marinho:azul-marinho sem_graça:sem_graça"""
    ),
)
def test_adjectives_in_the_feminine_plural(tiny_kb, lemma, form):
    assert tiny_kb.inflect(lemma, "adjective", {"Gender": "Fem", "Number": "Plur"}) == form


@pytest.mark.parametrize(
    ("lemma", "features", "form"),
    [
        ("comprar", "Mood=Ind|Number=Plur|Person=3|Tense=Past", "compraram"),
        ("comprar", "Gender=Fem|Mood=Ind|Number=Sing|Person=1|Tense=Fut|Voice=Act", "comprarei"),
        ("printar", "Mood=Ind|Number=Sing|Person=3|Tense=Past", "printou"),
        ("hackear", "Mood=Sub|Number=Plur|Person=1|Tense=Pres", "hackeemos"),
        ("ficar", "Mood=Ind|Number=Sing|Person=1|Tense=Past", "fiquei"),
        ("manter", "Mood=Sub|Number=Sing|Person=3|Tense=Fut", "mantiver"),
        ("ir", "Mood=Sub|Number=Plur|Person=3|Tense=Pres", "vão"),
        ("sair", "Number=Plur|Person=3|VerbForm=Inf", "saírem"),
        ("pôr", "VerbForm=Ger", "pondo"),
        ("fazer", "Mood=Cnd|Number=Plur|Person=1", "faríamos"),
        ("ser", "Mood=Imp|Number=Sing|Person=2", "sê"),
        ("eleger", "VerbForm=Part", "elegido"),
        ("eleger", "Gender=Fem|VerbForm=Part", "eleita"),
        ("queixar-se", "Mood=Ind|Number=Plur|Person=1|Tense=Pres", "queixamo-nos"),
        ("abrir mão", "Mood=Ind|Number=Sing|Person=3|Tense=Past", "abriu mão"),
        ("comprar", "Mood=Imp|Number=Sing|Person=1", None),
        ("casa", "Mood=Ind|Tense=Past", None),
    ],
)
def test_verbs(tiny_kb, lemma, features, form):
    assert tiny_kb.inflect(lemma, "verb", features) == form


def test_gender_and_degree_of_nouns(tiny_kb):
    assert tiny_kb.inflect("professor", "noun", "Gender=Fem|Number=Plur") == "professoras"
    assert tiny_kb.inflect("primeiro-ministro", "noun", "Gender=Fem") == "primeira-ministra"
    assert tiny_kb.inflect("carro", "noun", "Gender=Fem|Number=Plur") == "carros"
    assert tiny_kb.inflect("computador", "noun", "Gender=Fem") == "computador"
    assert tiny_kb.inflect("cão", "noun", "Degree=Dim|Number=Plur") == "cãezinhos"
    assert tiny_kb.inflect("casa", "noun", "Degree=Dim") == "casinha"
    assert tiny_kb.inflect("amável", "adjective", "Degree=Abs|Gender=Fem") == "amabilíssima"
    nouns = ["problema", "viagem", "dentista", "guarda-chuva", "casa de banho", "férias"]
    assert list(map(noun_gender, nouns)) == ["Masc", "Fem", None, "Masc", "Fem", "Fem"]


def test_each_variety_has_its_own_forms(real_kb):
    past = "Mood=Ind|Number=Plur|Person=1|Tense=Past"
    assert real_kb.inflect("comprar", "verb", past) == "compramos"
    assert real_kb.inflect("comprar", "verb", past, variety="pt-PT") == "comprámos"
    assert real_kb.inflect("econômico", "adjective", "Gender=Fem", variety="pt-PT") == "económica"
    assert (
        real_kb.inflect("aceitar", "verb", "VerbForm=Part|Voice=Pass", variety="pt-PT") == "aceite"
    )
    assert "comprámos" not in [form.form for form in real_kb.forms("comprar", variety="pt-BR")]


@pytest.mark.parametrize("features", ["Plur", "Number=Plural", "Colour=Red", "Number=", 3])
def test_a_wrong_feature_is_named(tiny_kb, features):
    with pytest.raises(InputError, match=r"feature|Number"):
        tiny_kb.inflect("casa", "noun", features)


def test_every_generated_form_is_read_back_to_its_lemma():
    for pos, lemmas in ((NOUN, NOUNS), (VERB, VERBS), (ADJECTIVE, ADJECTIVES)):
        for lemma in filter(str.isalpha, lemmas.split()):
            for form, _ in paradigm(lemma, pos):
                assert form in (lemma, "cais", "avó", "avós") or lemma in dict(
                    inflections().candidates(form)
                ), form


def test_pronouns_change_the_verb_that_they_join():
    verbs = ["comprar", "fez", "compram", "comprou", "partir"]
    joined = ["comprá-lo", "fê-lo", "compram-no", "comprou-o", "parti-lo"]
    assert [attach(verb, ["o"]) for verb in verbs] == joined
    assert attach("faria", ["a"], splits=True) == "fá-la-ia"


def test_forms_take_any_form_of_a_word_even_a_new_one(real_kb):
    assert [form.form for form in real_kb.forms("casas")] == ["casa", "casas"]
    assert real_kb.forms("gato")[1] == ("gata", "gato", "noun", "Gender=Fem|Number=Sing")
    assert {form.lemma for form in real_kb.forms("casa", "verb")} == {"casar"}
    assert "printaram" in [form.form for form in real_kb.forms("printou")]
    assert real_kb.forms("xyzzyq") == real_kb.forms("") == []


def test_synonyms_answer_in_the_form_typed(real_kb):
    assert "adquiriram" in real_kb.synonyms("compraram", inflect=True, limit=3)
    assert "automóveis" in real_kb.synonyms("carros", inflect=True, limit=3)
    assert "lindas" in real_kb.synonyms("bonitas", inflect=True, limit=5)
    assert "adquiri-lo" in real_kb.synonyms("comprá-lo", inflect=True, limit=3)
    assert real_kb.synonyms("carro", inflect=True, limit=3) == real_kb.synonyms("carro", limit=3)


@given(
    st.lists(st.sampled_from([*"aseorçlm- 'ß²ã", "ar", "-se", "ão", "de"])).map("".join),
    st.sampled_from(["noun", "verb", "adjective", "adverb", None]),
    st.sampled_from(["Gender=Fem|Number=Plur", "Degree=Dim", "Degree=Abs", "Mood=Cnd", ""]),
)
def test_any_text_can_be_inflected(tiny_kb, text, pos, features):
    assert tiny_kb.inflect(text, pos, features) != ""
    assert all(form.form for form in tiny_kb.forms(text, pos))


def test_the_commands(tiny_db):
    assert run_lkb("inflect", "pão", "Number=Plur", "--pos", "noun", db=tiny_db).stdout == "pães\n"
    assert "no such form" in run_lkb("inflect", "casa", "Mood=Cnd", db=tiny_db).stderr
    rows = json.loads(run_lkb("forms", "carro", "--format", "json", db=tiny_db).stdout)
    assert [row["form"] for row in rows] == ["carro", "carros"]
