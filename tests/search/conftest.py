import csv
import random

import pytest

from tests.support import FIXTURES, ROOT

CASES, BANK = FIXTURES / "cases", ROOT / "examples" / "bank.csv"


@pytest.fixture(scope="session")
def faq_file():
    return ROOT / "examples" / "faq.csv"


@pytest.fixture(scope="session")
def faq_rows(faq_file):
    with faq_file.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def many_texts():
    """More texts than one cell of vectors holds, each of eight common words."""
    import wordfreq

    words, chance = wordfreq.top_n_list("pt", 3000)[300:], random.Random(0)
    words = [word for word in words if word.isalpha()]
    return [" ".join(chance.sample(words, 8)) for _ in range(12_000)]


def labelled_pairs(path):
    """Return the (kind, a, b) that mean the same, and those that do not."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    return [[row[:3] for row in rows if row[3] == meaning] for meaning in ("same", "different")]
