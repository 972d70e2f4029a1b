"""Contradictions, claims, embeddings and `large`, through Python and the command."""

import importlib.util
import json
import pickle

import numpy as np
import pytest

import sts
from lkb.errors import InputError, ModelError
from sts.alignment.exchanges import exchange_owners
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.alignment.variants import are_other_variants
from sts.alignment.words import WordReader, spellings
from tests.scoring.sts_command import run_sts
from tests.support import require

READER = WordReader(load_lexicon(MODELS / "fast"))
SOURCE = (
    "A piscina municipal abre às 8h, de terça a domingo. Não é permitido entrar sem touca. "
    "O bilhete custa 3 euros. As crianças até aos seis anos não pagam."
)
CLAIMS = {
    "O bilhete custa três euros.": ("supported", "O bilhete custa 3 euros."),
    "O bilhete custa 30 euros.": ("contradicted", "O bilhete custa 3 euros."),
    "É permitido entrar sem touca.": ("contradicted", "Não é permitido entrar sem touca."),
    "Há aulas de hidroginástica para idosos.": ("unsupported", None),
}


@pytest.fixture(scope="module")
def scorer(real_kb):
    return sts.load("accurate", real_kb)


@pytest.mark.parametrize(
    ("a", "b", "label", "relation"),
    [
        ("O pedido foi aceito.", "O pedido não foi aceito.", "none", "contradiction"),
        ("O pedido foi aceito.", "Amanhã vou à praia.", "none", "neutral"),
        ("Comprei uma mochila azul ontem.", "Comprei uma mochila.", "entailment", "entailment"),
        ("vc pode me ligar hj?", "Você pode me ligar hoje?", "paraphrase", "paraphrase"),
    ],
)
def test_the_relation_refines_the_label(scorer, a, b, label, relation):
    found = pickle.loads(pickle.dumps(scorer.entailment(a, b)))
    unpacked_label, probabilities = found
    assert (unpacked_label, found.relation) == (label, relation)
    assert list(probabilities) == ["none", "entailment", "paraphrase"]
    assert 0 <= found.contradiction <= probabilities["none"]
    assert scorer.explain(a, b).as_dict()["relation"] == relation
    assert scorer.predict([(a, b)]).relations() == [relation]


def test_a_model_that_cannot_tell_says_so(tiny_kb):
    overlap = sts.load("cosine+", tiny_kb)
    found = overlap.entailment("Chove muito.", "O banco fechou.")
    assert (found.relation, found.contradiction) == ("neutral", None)
    with pytest.raises(ModelError, match="cannot tell a contradiction"):
        sts.check("Chove.", "Não chove.", overlap)


def test_labelled_pairs_teach_a_contradiction(tiny_kb):
    frames = [
        f"O {who} {verb} o plano {{}}"
        for who in ("cliente", "sócio", "aluno", "gestor")
        for verb in ("quer", "tem", "pediu", "paga", "usa", "renovou")
    ]
    kinds = {"com fatura": "contradiction", "com desconto": "neutral"}
    pairs = [(f.format("pré-pago"), f.format(other)) for f in frames for other in kinds]
    data = sts.LabelledPairs.of(pairs, labels=list(kinds.values()) * len(frames))
    assert (
        sts.train(data[:32], "fast", kb=tiny_kb).predict(pairs[32:]).relations()
        == list(kinds.values()) * 8
    )


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_gets_its_verdict_and_the_sentence_that_shows_it(scorer, claim):
    found, (verdict, evidence) = sts.check(claim, SOURCE, scorer), CLAIMS[claim]
    assert found.verdict == verdict and found.evidence == SOURCE[slice(*found.span)]
    assert evidence in (None, found.evidence)
    assert sum(found.probabilities.values()) == pytest.approx(1)


def test_one_false_sentence_spoils_a_claim(scorer):
    claim = "O bilhete custa 3 euros. É permitido entrar sem touca."
    assert sts.check(claim, SOURCE, scorer).verdict == "contradicted"


@pytest.mark.parametrize(
    ("bound", "verdict"),
    [("no máximo", "supported"), ("pelo menos", "contradicted"), ("mais de", "contradicted")],
)
def test_a_most_is_no_least(scorer, bound, verdict):
    source = "A entrega demora até cinco dias úteis nas capitais, a contar do pagamento."
    assert sts.check(f"A entrega demora {bound} 5 dias úteis.", source, scorer).verdict == verdict


@pytest.mark.parametrize(
    ("frame", "one", "other", "same"),
    [
        ("Vestido midi floral {}", "G", "GG", False),
        ("Casaco polar tam. {}", "S", "L", False),
        ("Máquina de lavar classe {}", "A+++", "A++", False),
        ("Camiseta branca tamanho {}", "G", "L", True),
        ("Camiseta nos tamanhos {}", "P, M, G", "G, M, P", True),
    ],
)
def test_another_size_or_grade_is_another_product(scorer, frame, one, other, same):
    found = scorer.entailment(frame.format(one), frame.format(other))
    assert found.label == ("paraphrase" if same else "none")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Moradia 4 quartos 2 garagens", "Moradia 2 quartos 4 garagens"),
        ("Moradia 4 quartos 2 garagens", "Moradia 4 garagens 2 quartos"),
        ("largura 90cm altura 150cm", "largura 150cm altura 90cm"),
        ("Braga 3-1 Arouca", "Braga 1-3 Arouca"),
        ("Bahia 2 x 0 Ceará", "Ceará 2 x 0 Bahia"),
        ("Cadeira preta pés dourados", "Cadeira dourada pés pretos"),
        ("Banco assento de couro pés de ferro", "Banco assento de ferro pés de couro"),
        ("Bicicleta lisa com cesto grande", "Bicicleta grande com cesto liso"),
        ("café com leite sem açúcar", "café sem leite com açúcar"),
        ("Galaxy S23 Plus 256GB preto", "Galaxy S23 256GB preto"),
        ("iPhone 13 Pro Max 256GB", "iPhone 13 Pro 256GB"),
        ("MacBook Air 13 polegadas", "MacBook Pro 13 polegadas"),
        ("Onix LT 1.0 2021", "Onix LTZ 1.0 2021"),
        ("Lente grau +2,50", "Lente grau -2,50"),
    ],
)
def test_words_with_other_owners_or_tiers_are_neither_implied_nor_merged(scorer, a, b):
    assert scorer.entailment(a, b).label == scorer.entailment(b, a).label == "none"
    assert sts.dedupe([a, b], kb=scorer.kb).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Moradia 4 quartos 2 garagens", "Moradia 2 garagens 4 quartos"),
        ("Bahia 2 x 0 Ceará", "Ceará 0 x 2 Bahia"),
        ("Ventilador 220V preto 90W", "Ventilador 90W preto 220V"),
        ("Edredão casal 240x220 quente", "Edredão quente 240x220 casal"),
        ("Saia preta algodão feminina", "Saia feminina algodão preta"),
        ("tamanhos 36, 38 e 40", "tamanhos 40, 38 e 36"),
        ("cores azul, verde e preto", "cores preto, verde e azul"),
        ("café com leite sem açúcar", "café sem açúcar com leite"),
        ("passou do dia 5 para o dia 20", "passou para o dia 20 do dia 5"),
        ("devolvo o iPhone 13 se vier riscado", "devolvo o iPhone 13 caso venha riscado"),
        ("achei o iPhone 13 super caro", "achei o iPhone 13 muito caro"),
        ("traz 2 mini pizzas", "traz 2 pizzas pequenas"),
        ("Comprei um MacBook Pro", "Comprei um MacBook"),
    ],
)
def test_a_harmless_order_or_word_sets_off_no_rule(a, b):
    pair = READER.read(a), READER.read(b)
    ours, theirs = (set(spellings(words)) for words in pair)
    assert not exchange_owners(pair) and not are_other_variants(pair, ours - theirs, theirs - ours)


@pytest.mark.parametrize(
    ("frame", "small", "plain", "same"),
    [
        ("{} preta", "Capinha", "Capa", True),
        ("me vê um {}", "cafezinho", "café", True),
        ("6 {} de leite", "pãezinhos", "pães", True),
        ("estão {}", "cansadinhas", "cansadas", True),
        ("comprei uma {}", "calcinha", "calça", False),
        ("comprei {}", "garrafinhas", "garrafa", False),
    ],
)
def test_a_diminutive_is_its_plain_word_unless_it_has_its_own_meaning(
    scorer, frame, small, plain, same
):
    texts = frame.format(small), frame.format(plain)
    assert (scorer.score(*texts) == 5) == same
    assert sts.dedupe(texts, kb=scorer.kb).tolist() == [0, 1]


def test_a_terabyte_is_no_verb():
    assert spellings(READER.read("1TB")) == spellings(READER.read("1 tera")) == ("1", "terabyte")
    assert spellings(READER.read("ele tera alta")) == ("ele", "terá", "alta")


def test_the_check_command(real_db, tmp_path):
    (tmp_path / "source.txt").write_bytes(SOURCE.encode("cp1252"))
    options = "--source-file", tmp_path / "source.txt", "--format", "json"
    rows = json.loads(run_sts("check", *CLAIMS, *options, db=real_db).stdout)
    assert [row["verdict"] for row in rows] == [verdict for verdict, _ in CLAIMS.values()]
    assert "then its source" in run_sts("check", "Chove.", db=real_db).stderr


def test_embeddings_are_unit_vectors_that_no_batch_changes():
    texts = [
        "perdi a senha",
        "Não me lembro da palavra-passe.",
        "Qual é o prazo?",
        SOURCE * 9,
        "👍",
    ]
    vectors = sts.embed(texts)
    assert vectors.dtype == np.float32 and np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert np.array([sts.embed(text) for text in texts]) == pytest.approx(vectors, abs=1e-5)
    assert sts.embed([]).shape == (0, 384)
    with pytest.raises(InputError, match=r"texts\[1\] is empty"):
        sts.embed(["olá", ""])


def test_the_embed_command(tmp_path):
    (tmp_path / "texts.csv").write_text("id;pergunta\n1;Qual é o prazo?\n", encoding="utf-8")
    row = json.loads(run_sts("embed", "--file", tmp_path / "texts.csv", db=tmp_path).stdout)
    assert row["embedding"] == pytest.approx(sts.embed(row["text"]), abs=1e-5)


def test_large(real_kb, tmp_path):
    require(importlib.util.find_spec("transformers"), "the large extra")
    large = sts.load("large", real_kb)
    pairs = [
        ("vcs trocam peça com defeito?", "É possível substituir um artigo que veio estragado?"),
        ("A multa foi paga pelo inquilino.", "O inquilino ainda não pagou a multa."),
        (SOURCE * 3, "O bilhete custa três euros."),
    ]
    found = large.predict(pairs)
    assert found.relations() == ["paraphrase", "contradiction", "entailment"]
    assert [large.score(b, a) for a, b in pairs] == pytest.approx(found.scores, abs=1e-3)
    assert large.explain(*pairs[1]).score == pytest.approx(found.scores[1], abs=1e-3)
    large.save(tmp_path / "copy")
    assert {"stack.onnx", "encoder.onnx"} < {path.name for path in (tmp_path / "copy").iterdir()}
