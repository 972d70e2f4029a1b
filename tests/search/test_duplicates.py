import csv
import shutil

import numpy as np
import pandas
import pytest

import lkb
import sts
from sts.results import Predictions
from tests.scoring.sts_command import run_sts, sts_json
from tests.search.conftest import CASES, labelled_pairs
from tests.support import ROOT


class Credulous(sts.Scorer):
    """Takes any two texts for the same, so only the accounting of words keeps them apart."""

    system, has_entailment, pairs_scored = "test", False, 0

    def __init__(self, kb=None):
        self.kb = kb

    def _predict(self, pairs):
        self.pairs_scored += len(pairs)
        return Predictions(np.full(len(pairs), 5.0))

    def _save(self, folder):
        return {}


@pytest.fixture(scope="module")
def fast(real_kb):
    return sts.load("fast", real_kb)


@pytest.fixture(scope="module")
def credulous(real_kb):
    """The same, sharing a shipped model's aligner, which is slow to make."""
    scorer = sts.load("fast", real_kb)
    scorer._predict, scorer.has_entailment = Credulous()._predict, False
    return scorer


def merged(pairs, model):
    """Put all the pairs in one file, each with a key that only its two rows have."""
    rows = [{"key": str(n), "text": text} for n, (_, *pair) in enumerate(pairs) for text in pair]
    groups = sts.dedupe(rows, column=["key", "text"], model=model)
    return groups[::2] == groups[1::2]


def test_the_reported_pairs(fast):
    same, different = labelled_pairs(CASES / "pairs.tsv")
    assert [pair for pair, one in zip(same, merged(same, fast), strict=True) if not one] == []
    assert not merged(different, fast).any()


def test_floor_on_dev_data(fast, credulous):
    same, different = labelled_pairs(ROOT / "data/training/dev/duplicates.tsv")
    wrong = merged(different, credulous)
    assert [pair for pair, one in zip(different, wrong, strict=True) if one] == []
    surface = [pair for pair in same if pair[0] not in ("small-rewording", "synonym")]
    assert merged(surface, fast).mean() >= 0.88
    assert merged(same, fast).mean() >= 0.68


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Não, quero cancelar", "Não quero cancelar"),
        ("iPhone 15", "iPhone 15 Pro"),
        ("Fiz um Pix", "Recebi um Pix"),
        ("joão lima", "josé lima"),
        ("Maria Silva Santos", "Maria Santos Silva"),
        ("MARCOS ROCHA LIMA", "MARCOS LIMA ROCHA"),
        ("O barraco caiu", "A barraca caiu"),
        ("Envio do Brasil para Portugal", "Envio de Portugal para o Brasil"),
        ("Voo de Lisboa", "Voo para Lisboa"),
        ("Voo Lisboa Recife", "Voo Recife Lisboa"),
        ("Belo Horizonte - Salvador", "Salvador - Belo Horizonte"),
        ("Van Bom Jesus - Pedra Azul", "Van Pedra Azul - Bom Jesus"),
        ("Conversor HDMI VGA", "Conversor VGA HDMI"),
        ("Sala 5 bloco 2", "Sala 2 bloco 5"),
        ("Camisa azul gola branca", "Camisa branca gola azul"),
        ("O meu cartão foi clonado", "O seu cartão foi clonado"),
        ("Só eu paguei a conta", "Eu paguei só a conta"),
        ("Sangue tipo A", "Sangue tipo O"),
        ("Sangue tipo A positivo", "Sangue tipo O positivo"),
        ("Quero falar com o gerente", "Quero falar com a gerente"),
        ("Bolsa de couro", "Mala de couro"),
        ("Filtro de gasóleo", "Filtro de gasolina"),
        ("Fatura da Oi", "Fatura"),
        ("Bom dia", "Boa noite"),
        ("Arroz e feijão", "Arroz ou feijão"),
        ("👍", "👎"),
        ("Quero saber onde parte o voo", "Quero saber quando parte o voo"),
    ],
)
def test_what_differs_stays_apart_whatever_the_model_says(a, b, credulous):
    assert sts.dedupe([a, b], model=credulous).tolist() == [0, 1]


def test_groups_what_says_the_same(fast):
    texts = [
        "Perdi o meu telemóvel",
        "Um homem está a cortar uma cebola.",
        "PERDI O MEU TELEMOVEL!!",
        "Perdi o meu cartão",
        "Um homem está cortando uma cebola",
        "Olá, bom dia! Perdi meu celular. Obrigada",
        "Perdi o meu cartão",
    ]
    assert sts.dedupe(texts, model=fast).tolist() == [0, 1, 0, 3, 1, 0, 3]
    assert sts.dedupe([], model=fast).tolist() == []
    assert sts.dedupe(texts[2:5], against=texts[:2], model=fast).tolist() == [0, -1, 1]


def test_the_users_synonym_needs_no_model(own_db):
    kb = lkb.open(own_db)
    texts, scorer = ["O zupt chegou atrasado", "A fatura mensal chegou atrasada"], Credulous(kb)
    assert sts.dedupe(texts, model=scorer).tolist() == [0, 1]
    kb.add("zupt", "synonym", "fatura mensal")
    assert sts.dedupe(texts, model=scorer).tolist() == [0, 0] and not scorer.pairs_scored


def test_an_abbreviation_does_not_join_two_words(fast):
    assert sts.dedupe(["Cad. azul", "Cadeira azul", "Caderno azul"], model=fast).tolist() == [
        0,
        0,
        2,
    ]


def test_loose_trusts_the_model_except_with_values_and_negation():
    texts = [
        "O voo 2 parte hoje",
        "O voo 2 sai hoje",
        "O voo 3 parte hoje",
        "O voo 2 não parte hoje",
    ]
    assert sts.dedupe(texts, model=Credulous()).tolist() == [0, 1, 2, 3]
    assert sts.dedupe(texts, model=Credulous(), loose=True).tolist() == [0, 0, 2, 3]


def test_every_column_of_sentences_is_compared(fast):
    frame = pandas.read_csv(CASES / "title-and-message.csv")
    assert sts.dedupe(frame, model=fast).tolist() == [0, 1, 2]
    assert sts.dedupe(frame, column="titulo", model=fast).tolist() == [0, 0, 2]
    assert sts.dedupe(frame.assign(assunto=list("abc"), mensagem="Olá"), model=fast)[1] == 1
    frame.loc[1, "mensagem"] = None
    assert sts.dedupe(frame, model=fast).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("name", "rows"), [("shared-footer", 12), ("title-and-message", 3)])
def test_the_reported_files_lose_no_row(name, rows, tiny_db):
    assert len(sts_json("dedupe", CASES / f"{name}.csv", "--unique", db=tiny_db)) == rows


def test_one_file_against_another_with_near_misses(tiny_db, tmp_path):
    shutil.copy(CASES / "title-and-message.csv", old := tmp_path / "old.csv")
    (new := tmp_path / "new.csv").write_text(
        "mensagem,titulo\nquero cancelar a conta ja,problema c/ a conta\n"
        "Perdi o cartão hoje na rua,Problema com a conta\n",
        encoding="utf-8",
    )
    review = tmp_path / "review.csv"
    rows = sts_json("dedupe", new, "--against", old, "--review", review, db=tiny_db)
    assert [(row["match"], row["duplicate"]) for row in rows] == [(1, True), (None, False)]
    [miss] = csv.DictReader(review.read_text(encoding="utf-8-sig").splitlines())
    assert [miss[key] for key in ("position", "other_position", "only_here", "only_there")] == [
        *("1", "0", "hoje", "ontem")
    ]
    assert "'titulo', 'mensagem'" in run_sts("dedupe", old, db=tiny_db).stderr


def test_finds_planted_duplicates_in_a_large_file(many_texts):
    texts = many_texts[:5200]
    planted = [f"Bom dia, {text.upper()}, por favor" for text in texts[:300]]
    groups = sts.dedupe(texts + planted, model=Credulous())
    assert np.array_equal(groups[: len(texts)], np.arange(len(texts)))
    assert np.mean(groups[len(texts) :] == np.arange(300)) > 0.95


def test_a_group_larger_than_the_neighbours_stays_whole():
    texts = [f"A encomenda chegou{'!' * count}" for count in range(60)]
    assert set(sts.dedupe(texts, model=Credulous())) == {0}


def test_a_threshold_on_the_wrong_scale_is_refused():
    with pytest.raises(lkb.InputError, match="from 1 to 5"):
        sts.dedupe(["a"], 0.9, model=Credulous())
