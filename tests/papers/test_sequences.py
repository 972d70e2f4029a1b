import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from sts.papers.sequences import as_letters, bleu, meteor, rouge_n, rouge_s, ter

letters = st.text("abcdefg", max_size=14)


def test_tokens_become_letters():
    assert as_letters(["o", "cão", "o"], ["cão", "gato"]) == ("\0\1\0", "\1\2")


@given(letters.filter(bool), letters.filter(lambda text: len(text) > 2))
def test_bleu_agrees_with_sacrebleu(reference, candidate):
    from sacrebleu import BLEU

    oracle = BLEU(max_ngram_order=3, smooth_method="add-k", tokenize="none", effective_order=True)
    expected = oracle.sentence_score(" ".join(candidate), [" ".join(reference)]).score / 100
    assert bleu(reference, candidate) == pytest.approx(expected)


def test_ter_stays_close_to_sacrebleu():
    """Both search for shifts greedily, and break ties differently."""
    from sacrebleu import TER

    chance, gaps = random.Random(0), []
    for _ in range(100):
        reference = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=14))
        cut = chance.randrange(14)
        moved = reference[cut:] + reference[:cut]
        candidate = "".join(c if chance.random() < 0.7 else chance.choice("01a") for c in moved)
        expected = TER().sentence_score(" ".join(candidate), [" ".join(reference)]).score / 100
        gaps.append(abs(ter(reference, candidate) - expected))
    assert sum(gap < 1e-9 for gap in gaps) >= 85
    assert sum(gaps) / len(gaps) < 0.015


def test_a_moved_phrase_is_one_edit():
    assert ter("abcdefgh", "fghabcde") == 1 / 8


def test_meteor_and_rouge_by_hand():
    # Five matches in two chunks, with precision 5/6 and recall 5/5.
    assert meteor("abcde", "dexabc") == pytest.approx(50 / 51 * (1 - 0.5 * (2 / 5) ** 3))
    assert rouge_n("aabc", "abx") == 2 / 4
    # Lin's example: "police killed the gunman" and "police kill the gunman".
    assert rouge_s("pktg", "pxtg") == 3 / 6


@given(letters, letters)
def test_measures_stay_in_range(a, b):
    assert all(0 <= measure(a, b) <= 1 for measure in (bleu, meteor, rouge_n, rouge_s))
    assert ter(a, b) * len(a) <= Levenshtein.distance(a, b) + 1e-9
    assert ter(a, a) == 0
