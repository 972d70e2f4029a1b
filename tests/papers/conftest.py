"""Small model-written data and resources for the tests of the papers' systems."""

import importlib.util

import numpy as np
import pytest

import sts
from lkb.text.tokens import words
from tests.support import ROOT, require


@pytest.fixture(scope="session")
def papers_extra():
    for module in ("spacy", "pt_core_news_md", "doublemetaphone"):
        require(importlib.util.find_spec(module), module)


@pytest.fixture(scope="session")
def pairs_file():
    return ROOT / "examples" / "pairs.csv"


@pytest.fixture(scope="session")
def data(pairs_file):
    return sts.read_labelled(pairs_file)


@pytest.fixture(scope="session")
def vectors_file(data, tmp_path_factory):
    """Random vectors for the words of the sample pairs, in GloVe's format."""
    vocabulary = sorted({word for pair in data.pairs for text in pair for word in words(text)})
    numbers = np.random.default_rng(0).normal(size=(len(vocabulary), 16)).round(3).astype(str)
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    lines = (f"{word} {' '.join(row)}\n" for word, row in zip(vocabulary, numbers, strict=True))
    path.write_text("".join(lines), encoding="utf-8")
    return path
