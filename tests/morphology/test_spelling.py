import pytest
from hypothesis import given
from hypothesis import strategies as st

from lkb.morphology.archaic import modernise
from lkb.morphology.normal_form import normalise, unaccented
from lkb.morphology.orthography import listed_spellings, respell
from lkb.morphology.spelling import Spelling, unify

COMMON = """farmácia aceitar ciência monarquia época condenar automóvel avião animais forma
mulher força fábrica país piza pizza teatro alemã que passatempo ação"""
RIGHT = """pacto facto apto rapto ficção adepto convicto compacto óptico opção corrupto bactéria
egípcio intelecto plâncton herói papéis pôr pôde têm fêmea estômago água destróier müller àquele
amámos anti-herói micro-ondas super-homem inter-racial auto-da-fé guarda-chuva"""


def zipf(word):
    return 4.5 if word in COMMON.split() else 0.0


def rows(text):
    return [tuple(item.replace("_", " ").split(":")) for item in text.split()]


def groups(*words, **uses):
    attested = dict.fromkeys(words, 5) | uses
    unified = unify(attested, zipf)
    return {word: unified[word].word if word in unified else word for word in attested}


@pytest.mark.parametrize(
    ("old", "european", "brazilian"),
    rows(
        """acção:ação:ação efectuar:efetuar:efetuar óptimo:ótimo:ótimo idéia:ideia:ideia
        heróico:heroico:heroico vôo:voo:voo lêem:leem:leem freqüente:frequente:frequente
        pêra:pera:pera feiúra:feiura:feiura sòmente:somente:somente producto:produto:produto
        económico:económico:econômico gênero:género:gênero electrónico:eletrónico:eletrônico
        recepção:receção:recepção aspecto:aspeto:aspecto contacto:contacto:contato
        amnistia:amnistia:anistia sumptuoso:sumptuoso:suntuoso peremptório:perentório:peremptório
        húmido:húmido:úmido conosco:connosco:conosco bebé:bebé:bebê
        auto-estrada:autoestrada:autoestrada anti-social:antissocial:antissocial
        co-autor:coautor:coautor antiinflamatório:anti-inflamatório:anti-inflamatório
        fim-de-semana:fim_de_semana:fim_de_semana pára-quedas:paraquedas:paraquedas
        acção_económica:ação_económica:ação_econômica"""
    ),
)
def test_todays_spelling_in_each_variety(old, european, brazilian):
    assert respell(old) == (european, brazilian)


@pytest.mark.parametrize(
    "word",
    RIGHT.split(),
)
def test_a_right_spelling_stays(word):
    assert respell(word) == (word, word)


def test_listed_spellings_are_stable():
    for pair in listed_spellings().values():
        assert respell(pair[0]) == respell(pair[1]) == pair


@pytest.mark.parametrize(
    ("a", "b"),
    rows(
        """pais:país avó:avô avo:avó pacto:pato facto:fato apto:ato rapto:rato óptico:ótico
        forca:força fabrica:fábrica pizza:piza invicto:invito por_telefone:pôr_telefone
        sobre_tudo:sobretudo"""
    ),
)
def test_different_words_never_merge(a, b):
    found = groups(a, "fabricar", "pai", **{b: 500, "fabricar": 50, "pai": 50})
    assert found[a] != found[b]


@pytest.mark.parametrize(
    ("variant", "word"),
    rows(
        """acção:ação pharmácia:farmácia acceitar:aceitar sciência:ciência monarchia:monarquia
        condemnar:condenar theatro:teatro automovel:automóvel aviao:avião
        guarda_chuva:guarda-chuva passa-tempo:passatempo receção:recepção"""
    ),
)
def test_variants_share_a_word(variant, word):
    assert groups(variant, **{word: 500}) == {variant: word, word: word}


def test_a_word_attested_only_in_an_old_spelling_comes_out_in_todays():
    assert unify({"electrónico": 1, "hydróphyto": 1, "carro": 9}, zipf) == {
        "electrónico": Spelling("eletrônico", "eletrónico", "eletrônico"),
        "hydróphyto": Spelling("hidrófito", "hidrófito", "hidrófito"),
    }


def test_a_group_agrees_on_its_spellings_in_any_order():
    words = ["receção", "recepção", "recepçao"]
    for attested in (words, words[::-1]):
        unified = unify({word: 1 if word == "recepçao" else 50 for word in attested}, lambda w: 0.0)
        assert set(unified.values()) == {Spelling("recepção", "receção", "recepção")}


def test_names_keep_their_letters():
    names = ["anna karenina", "botticelli", "shuttle", "turbellaria"]
    assert unify(dict.fromkeys(names, 1), zipf) == {}


def test_old_running_text_is_modernised():
    old = "Sciência que dá fórma ás pharmácias, e aos animaes."
    assert modernise(old, zipf) == "Ciência que dá forma às farmácias, e aos animais."


@given(st.lists(st.text("acpçtéóêômnhyü- ", min_size=1, max_size=9).map(normalise), max_size=12))
def test_every_group_leads_to_one_word(words):
    unified = unify(dict.fromkeys(filter(None, words), 3), zipf)
    assert set(unified) <= set(words)
    for spelling in unified.values():
        assert unified.get(spelling.word, spelling).word == spelling.word


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  AC\u0327A\u0303O ", "ação"),
        ("Fim_de\u00a0 semana", "fim de semana"),
        ("guarda\u2011chuva", "guarda-chuva"),
        ("d\u2019água", "d'água"),
        ("\ufeffcar\u00adro", "carro"),
    ],
)
def test_normalise(typed, stored):
    assert normalise(typed) == stored


def test_unaccented():
    assert unaccented("ação à pôr freqüente") == "acao a por frequente"
