import numpy as np
import pytest

import lkb
import sts
from sts.results import Predictions


class SharedWords(sts.Scorer):
    """Scores 5 less a fifth for each word of the second text that the first lacks."""

    system, pairs_scored = "test", 0

    def _predict(self, pairs):
        self.pairs_scored += len(pairs)
        return Predictions(np.array([5 - len({*b.split()} - {*a.split()}) / 5 for a, b in pairs]))

    def _save(self, folder):
        return {}


def test_groups_what_says_the_same(real_kb):
    texts = [
        "Perdi o meu telemóvel",
        "Um homem está a cortar uma cebola.",
        "PERDI O MEU TELEMOVEL!!",
        "Perdi o meu cartão",
        "Um homem está cortando uma cebola",
        "Perdi o meu celular",
    ]
    assert sts.dedupe(texts, kb=real_kb).tolist() == [0, 1, 0, 3, 1, 0]
    assert sts.dedupe([], kb=real_kb).tolist() == []


@pytest.mark.parametrize(
    ("one", "other", "groups"),
    [
        ("hoje", "agora", [0, 0]),
        ("2", "dois", [0, 0]),
        ("2", "3", [0, 1]),
        ("hoje", "não", [0, 1]),
        ("Porto", "Faro", [0, 1]),
        ("onde", "quando", [0, 1]),
    ],
)
def test_numbers_names_negations_and_question_words_keep_texts_apart(one, other, groups):
    texts = [f"Quero saber {word} parte o voo direto da companhia aérea" for word in (one, other)]
    assert sts.dedupe(texts, model=SharedWords()).tolist() == groups


def test_groups_do_not_drift_along_a_chain(many_texts):
    words = " ".join(many_texts[:4]).split()
    texts = [" ".join(words[start : start + 20]) for start in range(6)]
    assert sts.dedupe(texts, model=SharedWords()).tolist() == [0, 0, 2, 2, 4, 4]


def test_a_group_larger_than_the_neighbours_stays_whole(many_texts):
    base = " ".join(many_texts[:2])
    texts = [base, *(f"{base} {'z' * length}" for length in range(2, 60))]
    assert set(sts.dedupe(texts, model=SharedWords())) == {0}


def test_finds_planted_duplicates_with_few_comparisons(many_texts):
    scorer, planted = SharedWords(), [f"{text} de" for text in many_texts[:300]]
    groups = sts.dedupe(many_texts + planted, model=scorer)
    assert np.array_equal(groups[: len(many_texts)], np.arange(len(many_texts)))
    assert np.mean(groups[len(many_texts) :] == np.arange(300)) > 0.98
    assert scorer.pairs_scored < 5 * len(many_texts)


def test_a_threshold_on_the_wrong_scale_is_refused():
    with pytest.raises(lkb.InputError, match="from 1 to 5"):
        sts.dedupe(["a"], 0.9, model=SharedWords())
