import pytest
from hypothesis import given
from hypothesis import strategies as st

from lkb.errors import InputError
from lkb.morphology.lists import rows, word_set
from lkb.pos import parse_pos
from tests.support import run_lkb

BOTH_WAYS = [
    ("Estou a ver o ecrã.", "Estou vendo a tela."),
    ("O frigorífico antigo é castanho.", "A geladeira antiga é marrom."),
    ("Tomei o pequeno-almoço na casa de banho.", "Tomei o café da manhã no banheiro."),
    ("A receção do hotel económico fechou.", "A recepção do hotel econômico fechou."),
    ("Ela está a vestir-se e a cantar.", "Ela está se vestindo e cantando."),
    ("Os utilizadores acedem à aplicação móvel.", "Os usuários acessam o aplicativo móvel."),
    ("Liga o rato ao computador.", "Liga o mouse ao computador."),
    ("Custou 3 mil milhões em Moscovo.", "Custou 3 bilhões em Moscou."),
    ("Telemóvel  com ECRÃ grande\n", "Celular  com TELA grande\n"),
    ("Pedi uma sandes e falei do facto.", "Pedi um sanduíche e falei do fato."),
    ("Comprei duas carrinhas novas.", "Comprei duas vans novas."),
]


@pytest.mark.parametrize(("european", "brazilian"), BOTH_WAYS)
def test_both_ways(real_kb, european, brazilian):
    assert real_kb.convert(european, "pt-BR") == real_kb.convert(brazilian, "pt-BR") == brazilian
    assert real_kb.convert(brazilian, "pt-PT") == real_kb.convert(european, "pt-PT") == european


@pytest.mark.parametrize(
    "text",
    [
        "O rato comeu o queijo na quinta.",
        "A membrana celular e a tela do pintor.",
        "O António Mota e a Mônica correram 100 metros até à estação.",
        "Começou a chover, e ele acabou saindo.",
        "Está a dois passos: veja https://exemplo.pt/ecrã 😀",
        "O pacto não é legal, e a ficção é apta.",
    ],
)
def test_other_senses_and_names_stay(real_kb, text):
    assert real_kb.convert(text, "pt-BR") == real_kb.convert(text, "pt-PT") == text


WORDS = word_set("ecrã tela está a o ver vendo me . mil milhões um bilhão aceder site à")


@given(st.lists(st.sampled_from(sorted(WORDS))), st.text(max_size=5), st.sampled_from(["pt", "br"]))
def test_any_text_keeps_its_ends(tiny_kb, words, noise, variety):
    converted = tiny_kb.convert(f"<{noise} {' '.join(words)} >", variety)
    assert (converted[0], converted[-1]) == ("<", ">")


def test_the_variety_is_needed(tiny_kb):
    for variety in (None, "pt-AO"):
        with pytest.raises(InputError, match="pt-PT or pt-BR"):
            tiny_kb.convert("Olá", variety)


def test_the_rules_are_well_formed():
    for variety, kind, _, _, *conditions in rows("conversions.tsv"):
        assert variety in ("pt-PT", "pt-BR")
        assert kind == "name" or parse_pos(kind)
        assert all(condition.startswith(("if ", "unless ")) for condition in conditions)


def test_the_command_keeps_the_lines(tiny_db):
    printed = run_lkb("convert", "--to", "pt-BR", db=tiny_db, stdin="O ecrã.\n\n  Sim\n").stdout
    assert printed == "A tela.\n\n  Sim\n"
