import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lkb
import sts
from benchmarks.quality.context import dev_sentences, sense_misses
from lkb.errors import InputError
from tests.support import run_lkb

BENCH, BANK = "Os idosos conversam no banco da praça.", "Fui ao banco sacar dinheiro."


def test_the_dev_sentences_keep_their_quality(real_kb):
    misses = sense_misses(real_kb)
    assert len(misses) <= 0.12 * len(list(dev_sentences())), misses


def test_a_context_orders_the_senses_and_keeps_their_numbers(real_kb):
    senses = real_kb.senses("banco", context=BENCH)
    assert "assento" in senses[0].members
    assert sorted(senses) == real_kb.senses("banco")
    assert real_kb.senses("banco", context="") == real_kb.senses("banco")
    assert real_kb.senses("banco", context="madeira, jardim, sentar")[0].members[1] == "assento"
    assert real_kb.senses("xyzzyq", context=BENCH) == []


def test_class_and_gender_choose_too(real_kb):
    assert real_kb.senses("casa", context="Ele casa em maio.")[0].lemma == "casar"
    genders = [real_kb.senses("capital", context=f"Vi {a} capital.")[0].gender for a in "oa"]
    assert genders == ["masculine", "feminine"]


def test_related_words_keep_to_the_sense(real_kb):
    assert "assento" in real_kb.synonyms("banco", context=BENCH)
    assert "assento" not in real_kb.synonyms("banco", context=BANK)
    assert "assentos" in real_kb.synonyms("banco", context="Sentados nos bancos.", inflect=True)
    with pytest.raises(InputError, match="not both"):
        real_kb.related("banco", context=BANK, sense=1)


def test_substitutes_are_inflected_ranked_and_agree(real_kb):
    found = real_kb.substitutes("Comprei os carros novos.", "carros")
    assert found[0].word == "automóveis"
    assert "Comprei as viaturas novas." in [one.text for one in found]
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    assert real_kb.substitutes("Comprei os carros novos.", "carro", 2) == found[:2]


def test_substitutes_follow_the_sense_and_the_variety(real_kb):
    assert real_kb.substitutes("O juiz reduziu a pena do réu.", "pena")[0].lemma in (
        "punição",
        "castigo",
        "condenação",
        "sanção",
        "sentença",
    )
    lemmas = [
        one.lemma
        for one in real_kb.substitutes("Perdi o telefone.", "telefone", None, variety="pt-BR")
    ]
    assert "telemóvel" not in lemmas


def test_a_later_use_of_a_word_can_be_replaced(tiny_kb):
    found = tiny_kb.substitutes("Vi o carro e lavei o carro.", "carro", None, start=21)
    assert "Vi o carro e lavei o automóvel." in [one.text for one in found]


def test_a_hard_word_gets_a_plain_one(real_kb):
    found = real_kb.substitutes("O ministro vai elucidar as dúvidas.", "elucidar", 2)
    assert {one.word for one in found} == {"esclarecer", "explicar"}
    assert real_kb.substitutes("Vendo Carros Usados", "Carros")[0].word == "Automóveis"


def test_another_senses_synonyms_are_not_offered(real_kb):
    found = real_kb.substitutes("O juiz reduziu a pena do réu.", "pena", None)
    assert {one.lemma for one in found}.isdisjoint({"pluma", "dó"})


def test_substitutes_obey_the_users_edits(own_db):
    kb = lkb.open(own_db)
    kb.block("carro", "synonym", "automóvel")
    kb.add("carro", "synonym", "caranga")
    texts = [one.text for one in kb.substitutes("Vi o carro.", "carro", None)]
    assert "Vi a caranga." in texts
    assert "Vi o automóvel." not in texts


def test_a_word_that_the_text_lacks_is_an_error(tiny_kb):
    with pytest.raises(InputError, match="not a word of the text"):
        tiny_kb.substitutes("Vi o cão.", "carro")
    assert tiny_kb.substitutes("Vi o cão.", "o") == []


WORDS = ["quero", "o", "meu", "carro", "de", "do", "que", "ver", "-", "?", "não", "bom", "Eu", "1"]


@given(st.lists(st.sampled_from(WORDS), min_size=1), st.text(max_size=3))
def test_any_text_can_be_rewritten(tiny_kb, words, noise):
    text = " ".join(words) + " " + noise
    tiny_kb.senses("carro", context=text)
    assert all(one.text != text for one in tiny_kb.substitutes(text, words[-1]))
    found = sts.augment(text, 8, kb=tiny_kb, model=sts.load("jaccard+", tiny_kb))
    assert len({text, *found}) == len(found) + 1


@pytest.mark.parametrize(
    ("text", "rewording"),
    [
        ("Quero cancelar a encomenda.", "Gostaria de cancelar a encomenda."),
        ("Quanto custa a entrega?", "Qual é o preço da entrega?"),
        ("Como faço para mudar a senha?", "Como posso mudar a senha?"),
        ("Perdi o meu cartão.", "Eu perdi o meu cartão."),
        ("O técnico virá amanhã.", "O técnico vai vir amanhã."),
    ],
)
def test_augment_rewords(real_kb, text, rewording):
    assert rewording in sts.augment(text, 30, kb=real_kb)


def test_augment_keeps_the_sense_the_terms_and_the_values(real_kb):
    for new in sts.augment(BANK, 20, kb=real_kb):
        assert "assento" not in new
    found = sts.augment("Não quero pagar 30 euros no cartão de crédito da Ana.", 20, kb=real_kb)
    assert found
    for new in found:
        assert all(part in new.lower() for part in ("não", "30 euros", "cartão de crédito", "ana"))
    assert len(sts.augment("Quero cancelar a minha encomenda.", 3, kb=real_kb)) == 3


def test_sts_substitute_gives_grammatical_text(real_kb):
    a, b = "Eles compraram uns carros.", "Ela adquiriu uma viatura nova."
    assert sts.substitute(a, b, kb=real_kb) == (a, "Ela comprou um carro novo.")


def test_the_commands(tiny_db):
    printed = run_lkb(
        "substitutes", "Vi os carros.", "carros", "--format", "json", db=tiny_db
    ).stdout
    assert json.loads(printed)[0]["text"] == "Vi os automóveis."
    assert "automóveis" in run_lkb("related", "carros", "--inflect", db=tiny_db).stdout
