"""Real text for the benchmarks, which no speed-up was tuned on."""

import random
from pathlib import Path

import sts
from lkb.text.tokens import words
from sts.datasets.checks import Pair


def news_pairs(data: Path) -> list[Pair]:
    """Return ASSIN's test pairs, shuffled."""
    pairs = sts.read_labelled(*sorted(data.glob("assin/assin-pt??-test.xml"))).pairs
    return random.Random(0).sample(pairs, len(pairs))


def real_sentences(data: Path) -> list[str]:
    """Return the distinct sentences of the corpora's train and dev splits, shuffled."""
    files = [*data.glob("assin/*.xml"), *data.glob("stsb/*-pt-*.csv"), *data.glob("inferbr/*.csv")]
    pairs = sts.read_labelled(*sorted(file for file in files if "test" not in file.name)).pairs
    sentences = sorted({" ".join(text.split()) for pair in pairs for text in pair})
    random.Random(0).shuffle(sentences)
    return sentences


def distinct_forms(data: Path) -> list[str]:
    """Return every form in the corpora once, shuffled: inflected, misspelt, foreign or a name."""
    files = [*data.glob("assin/*.xml"), *data.glob("stsb/*-pt-*.csv"), *data.glob("inferbr/*.csv")]
    pairs = sts.read_labelled(*sorted(files)).pairs
    forms = sorted({word for pair in pairs for text in pair for word in words(text)})
    return random.Random(0).sample(forms, len(forms))
