import pytest

from lkb.morphology.lists import obscene_words, stop_words
from lkb.morphology.normal_form import normalise
from lkb.morphology.suggest import suggest
from lkb.morphology.varieties import exclusive_words, variety_pairs
from lkb.paths import DATA
from lkb.pos import NOUN


@pytest.mark.parametrize("path", sorted((DATA / "words").iterdir()), ids=lambda path: path.name)
def test_every_list_says_how_it_was_made(path):
    header = " ".join(path.read_text(encoding="utf-8").splitlines()[:2])
    assert "Model-written" in header or "Fitted by sts.recipe" in header


def test_listed_words_are_in_stored_form():
    paired = [word for pair in variety_pairs() for word in pair[:2]]
    for word in [*stop_words(), *obscene_words(), *paired]:
        assert word == normalise(word)
        assert "*" not in word


def test_pairs_are_distinct():
    pairs = variety_pairs()
    assert ("autocarro", "ônibus", NOUN) in pairs
    assert len(set(pairs)) == len(pairs)
    assert all(european != brazilian for european, brazilian, _ in pairs)


def test_a_word_with_another_sense_abroad_is_not_foreign():
    exclusive = exclusive_words()
    assert (exclusive["telemóvel"], exclusive["ônibus"]) == ("pt-PT", "pt-BR")
    assert not {"comboio", "trem", "fato", "terno", "rapariga", "moça"} & exclusive.keys()


def test_harmless_words_are_in_neither_list():
    assert not {"pau", "rapariga", "estado", "casa"} & (obscene_words() | stop_words())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("carrro", "carro"), ("automovle", "automóvel"), ("caxorro", "cachorro"), ("geito", "jeito")],
)
def test_suggestions_put_the_likely_word_first(typed, meant):
    words = ["feito", "carro", "jeito", "cargo", "cachorro", "automóvel", *["z"] * 9000, "caiorro"]
    assert suggest(typed, words, 1) == [meant]


def test_nothing_is_suggested_for_gibberish():
    assert suggest("xyzzyq", ["carro", "xadrez"], 3) == []
