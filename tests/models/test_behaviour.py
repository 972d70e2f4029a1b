"""What both shipped models promise, on sentences written for these tests."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lkb
import sts
from lkb.errors import InputError, LimitError
from lkb.morphology.normal_form import unaccented
from tests.support import TINY_SOURCES

# A sentence, a rewording of it, and a small change that alters its meaning.
CHANGES = {
    "negation": (
        "O tribunal aceitou o recurso da defesa.",
        "O recurso da defesa foi aceito pelo tribunal.",
        "O tribunal não aceitou o recurso da defesa.",
    ),
    "never": (
        "A minha avó bebe café depois do jantar.",
        "A minha avó toma café após o jantar.",
        "A minha avó nunca bebe café depois do jantar.",
    ),
    "antonym": (
        "As vendas de livros aumentaram no verão.",
        "As vendas de livros cresceram no verão.",
        "As vendas de livros diminuíram no verão.",
    ),
    "adjective": (
        "O exame de química foi fácil.",
        "O exame de química foi simples.",
        "O exame de química foi difícil.",
    ),
    "number": (
        "O incêndio destruiu 12 casas na aldeia.",
        "O incêndio destruiu doze casas na aldeia.",
        "O incêndio destruiu 40 casas na aldeia.",
    ),
    "roles": (
        "O pescador resgatou o turista.",
        "O turista foi resgatado pelo pescador.",
        "O turista resgatou o pescador.",
    ),
}
PAIRS = [(a, other) for a, *others in CHANGES.values() for other in others] + [
    ("sim", "O comboio das oito chegou atrasado à estação por causa da neve que caiu de noite."),
    ("Quanto custa renovar o passaporte?", "Qual é o preço da renovação do passaporte?"),
]
STORY = [
    "A biblioteca municipal reabriu na segunda-feira depois de dois anos de obras no telhado.",
    "Os leitores encontraram salas maiores, com mesas novas e muita luz natural.",
    "O presidente da junta agradeceu a paciência dos moradores durante a cerimónia.",
    "A coleção infantil ganhou quinhentos volumes oferecidos por uma editora do norte.",
    "Aos sábados haverá sessões de leitura para as crianças das escolas vizinhas.",
    "O bar do primeiro andar serve refeições ligeiras até ao fim da tarde.",
    "A entrada continua a ser gratuita para todos os visitantes.",
]


@pytest.fixture(scope="module", params=["fast", "accurate"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def scorer(name, real_kb):
    return sts.load(name, real_kb)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_of_meaning_counts_for_more_than_a_rewording(scorer, change):
    text, reworded, changed = CHANGES[change]
    assert scorer.score(text, reworded) > scorer.score(text, changed) + 0.4
    assert scorer.entailment(text, changed).label == "none"


UNDER_RATED = pytest.mark.xfail(
    strict=True, reason="both models under-rate these two swaps at once"
)


@pytest.mark.parametrize(
    "change", [pytest.param(name, marks=[UNDER_RATED] * (name == "never")) for name in CHANGES]
)
def test_a_rewording_scores_high(scorer, change):
    text, reworded, _ = CHANGES[change]
    assert scorer.score(text, reworded) > 4.2
    assert scorer.entailment(text, reworded).label != "none"


@pytest.mark.parametrize(
    ("european", "brazilian"),
    [
        ("Deixei o telemóvel no autocarro.", "Deixei o celular no ônibus."),
        ("Os telemóveis estão a tocar.", "Os celulares estão tocando."),
        ("Ela prepara o pequeno-almoço.", "Ela prepara o café da manhã."),
        ("O director aprovou o projecto económico.", "O diretor aprovou o projeto econômico."),
        ("A equipa ficou num hotel.", "A equipe ficou em um hotel."),
    ],
)
def test_the_varieties_mean_the_same(scorer, european, brazilian):
    assert scorer.score(european, brazilian) > 4.9
    assert scorer.entailment(european, brazilian).label == "paraphrase"


def test_case_and_accents_hardly_matter(scorer):
    text = "É verdade que o avião já está em São Paulo à espera?"
    assert scorer.score(text, unaccented(text).lower()) == scorer.score(text, text.upper()) == 5
    typed = [(unaccented(a).lower(), unaccented(b).lower()) for a, b in PAIRS]
    assert scorer.score_pairs(typed) == pytest.approx(scorer.score_pairs(PAIRS), abs=0.15)


def test_an_accent_that_makes_another_word_is_kept(scorer):
    assert scorer.score("Os pais gastaram muito.", "O país gastou muito.") < 4.3


def test_unrelated_texts_score_low(scorer):
    assert scorer.score("A sopa precisa de mais sal.", "O satélite entrou em órbita ontem.") < 1.6


def test_entailment_has_a_direction(scorer):
    specific, general = "Uma mulher de vestido azul pinta um muro.", "Uma mulher pinta um muro."
    forward, backward = scorer.entailments([(specific, general), (general, specific)])
    assert (forward.label, backward.label) == ("entailment", "none")
    assert forward.probabilities["paraphrase"] == pytest.approx(
        backward.probabilities["paraphrase"], abs=1e-4
    )


def test_a_pair_scores_the_same_alone_in_a_batch_and_turned_round(name, scorer, real_kb):
    alone = [scorer.score(a, b) for a, b in PAIRS]
    assert sts.load(name, real_kb).score_pairs(PAIRS) == pytest.approx(alone, abs=1e-3)
    assert scorer.score_pairs([(b, a) for a, b in PAIRS]) == pytest.approx(alone, abs=1e-3)


def test_threads_change_nothing(scorer, monkeypatch):
    expected = scorer.score_pairs(PAIRS)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(scorer, "cells_per_run", 100)
    with ThreadPoolExecutor(2) as pool:
        for scores in pool.map(scorer.score_pairs, [PAIRS] * 2):
            assert scores == pytest.approx(expected, abs=1e-3)


WORDS = st.sampled_from(
    [
        "o",
        "a",
        "está",
        "correr",
        "num",
        "não",
        "1.500,5",
        "-3",
        "pais",
        "país",
        "autocarro",
        "ônibus",
        ".",
        "!",
        "😀",
    ]
)
TEXTS = st.tuples(st.lists(WORDS | st.text(max_size=5), max_size=5), WORDS).map(
    lambda parts: " ".join([*parts[0], parts[1]])
)


@given(TEXTS, TEXTS)
def test_any_text_gets_a_sound_answer(scorer, a, b):
    answers = scorer.predict([(a, b), (b, a), (a, a)])
    assert 1 <= answers.scores[0] <= answers.scores[2] == 5
    assert answers.scores[0] == pytest.approx(answers.scores[1], abs=1e-3)
    assert answers.probabilities.sum(1) == pytest.approx(1)
    assert answers.labels()[2] == "paraphrase"
    for link in scorer.explain(a, b).links:
        assert link.a and link.b


def test_the_end_of_a_long_text_counts(scorer):
    story = " ".join(STORY)
    denied = story.replace("continua a ser gratuita", "não é gratuita")
    other_half = " ".join([*STORY[:3], *(a for a, *_ in CHANGES.values())])
    assert max(scorer.score(story, denied), scorer.score(story, other_half)) < 3.8
    assert scorer.score(story, denied) == pytest.approx(scorer.score(denied, story), abs=1e-3)
    assert scorer.entailment(story, denied).label == "none"
    assert scorer.entailment(story, STORY[-1]).label == "entailment"
    assert scorer.entailment(STORY[-1], story).label == "none"
    assert scorer.explain(story, denied).factors[0].name == "negation"
    assert scorer.explain(story, " ".join(STORY[:0:-1])).factors[0].name.startswith("passage")


def test_shared_text_of_any_length_leaves_a_difference_as_it_is(scorer):
    opening = " ".join(STORY * 2).split()
    pairs = [
        (f"{shared} Quero ativar o alarme.", f"{shared} Quero desativar o alarme.")
        for count in (20, 40, 59, 60, 61, 62, 150)
        for shared in [" ".join(opening[-count:])]
    ]
    found = scorer.predict(pairs)
    assert np.ptp(found.scores) < 0.01 and found.scores[0] < 4
    assert set(found.labels()) == {"none"}


def test_no_length_makes_a_step(scorer):
    first, second = " ".join(STORY).split(), " ".join(b for _, b, _ in CHANGES.values())
    scores = scorer.score_pairs([(" ".join(first[:count]), second) for count in range(58, 72)])
    assert np.abs(np.diff(scores)).max() < 0.2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("👍", "👎"),
        ("Gostei 😍", "Gostei 🤮"),
        ("Я люблю чай", "Поезд опоздал"),
        ("今天很冷", "我要喝水"),
        ("https://um.pt/a", "https://outro.pt/b"),
        ("Não, pode cobrar", "Não pode cobrar"),
        ("Comprei dois copos", "Comprei duas copas"),
        ("Pintei o ponto", "Pintei a ponta"),
        ("Junte 20 ml de xarope", "Junte 20 l de xarope"),
        ("naum recebi o boleto", "Recebi o boleto"),
        ('<div class="x"><p>Bom preço.</p></div>', '<div class="x"><p>Tenho sono.</p></div>'),
    ],
)
def test_what_only_looks_alike_is_not_implied(scorer, a, b):
    assert scorer.entailment(a, b).label == "none" and scorer.score(a, b) < 4.2


def test_long_texts_without_sentences_or_spaces(scorer):
    codes = " ".join(f"xq{n}zk" for n in range(70))
    scores = scorer.score_pairs(
        [(codes, f"{codes} fim"), ("x" * 9000, "x y"), ("qzxjkw" * 40,) * 2]
    )
    assert np.isfinite(scores).all() and 3 < scores[0] < 5


def test_empty_and_overlong_texts_are_refused(scorer):
    with pytest.raises(InputError, match="second text is empty"):
        scorer.score("olá", " ")
    with pytest.raises(LimitError):
        scorer.score("olá", "palavra " * 10_000)


def test_the_users_synonyms_count_at_once(name, own_db):
    kb = lkb.open(own_db)
    scorer = sts.load(name, kb)
    pairs = [
        ("Quero pagar os zurbos.", "Quero pagar os impostos."),
        ("Perdi o meu CC.", "Perdi o meu cartão de cidadão."),
    ]
    before = scorer.score_pairs(pairs)
    kb.add("zurbo", "synonym", "imposto")
    kb.add("CC", "synonym", "cartão de cidadão")
    assert (before < 4.3).all() and (scorer.score_pairs(pairs) == 5).all()
    link = scorer.explain(*pairs[1]).links[-1]
    assert (link.a, link.b, link.relation) == ("CC", "cartão de cidadão", "synonym")
    assert link.sources == ("user",)
    kb.undo()
    assert scorer.score(*pairs[1]) == pytest.approx(before[1], abs=1e-3)


def test_the_users_antonyms_count(name, own_db):
    kb = lkb.open(own_db)
    scorer = sts.load(name, kb)
    pair = (
        "O técnico disse que o sinal está estável.",
        "O técnico disse que o sinal está constante.",
    )
    before = scorer.score(*pair)
    kb.add("estável", "antonym", "constante")
    assert scorer.score(*pair) < before - 0.1


def test_a_database_of_pt_lkb_alone_serves(name, scorer, tmp_path):
    lkb.build(tmp_path / "lkb.db", sources_dir=TINY_SOURCES, offline=True, only=["pt-lkb"])
    small = sts.load(name, tmp_path / "lkb.db")
    assert np.corrcoef(small.score_pairs(PAIRS), scorer.score_pairs(PAIRS))[0, 1] > 0.9


def test_a_scorer_can_be_pickled(name, tiny_kb):
    scorer = sts.load(name, tiny_kb)
    assert pickle.loads(pickle.dumps(scorer)).score(*PAIRS[0]) == scorer.score(*PAIRS[0])


def test_an_explanation_names_links_leftovers_and_effects(scorer):
    a, b = "A polícia levou a cabo 3 buscas difíceis.", "A polícia não realizou 4 buscas fáceis."
    found = scorer.explain(a, b)
    links = {(link.a, link.b): link for link in found.links}
    assert links["polícia", "polícia"].relation == "same"
    assert links["levou a cabo", "realizou"].relation == "synonym"
    opposite = links["difíceis", "fáceis"]
    assert opposite.relation == "antonym" and opposite.votes > 1 and "pt-lkb" in opposite.sources
    assert (a[slice(*opposite.span_a)], b[slice(*opposite.span_b)]) == ("difíceis", "fáceis")
    assert (found.unmatched_a, found.unmatched_b) == (["3"], ["não", "4"])


def test_an_effect_is_the_change_in_the_score(scorer):
    text, _, negated = CHANGES["negation"]
    found = scorer.explain(text, negated)
    assert found.factors[0] == ("negation", pytest.approx(found.score - 5, abs=1e-3), "não")
